"""Check the vocabulary in a profile that came from elsewhere."""

import sqlite3

from dictate.arrays import pack_arrays, unpack_arrays
from dictate.errors import DictateError
from dictate.language.pairs import PairCounts
from dictate.vocabulary import compiled
from dictate.vocabulary.lessons import LessonKind, forget_empty
from dictate.vocabulary.sayings import PHONES, SPELLED, SUPPRESSED, Listed, read_sounds
from dictate.vocabulary.store import MOST_SAYINGS, checked_name

# They are made afresh rather than trusted.
DERIVED_TABLES = ("compiled_lexicon", "vocabulary_revision")
_MOST_PHONES = 5000  # In one pronunciation: the longest spoken form, in digits.
_MOST_DICTIONARIES = 10**6  # The search has an array with a place for each id.
_MOST_TIMES = 1e15  # That a pair was counted. Sums of such counts stay finite in 32 bits.


def check_and_compile(database: sqlite3.Connection) -> None:
    """Within a transaction. Raises ValueError at what Dictate would never have stored."""
    try:
        for name, application in database.execute("SELECT name, application FROM dictionaries"):
            if checked_name(name) != name or (application and not checked_name(application)):
                raise ValueError("a dictionary makes no sense")
        _check_sayings(database)
        lessons = database.execute("SELECT id, kind, pairs FROM lessons").fetchall()
        for lesson, kind, packed in lessons:
            if kind not in {each.value for each in LessonKind}:
                raise ValueError("a lesson makes no sense")
            if packed is not None:
                update = "UPDATE lessons SET pairs = ? WHERE id = ?"
                database.execute(update, (_repacked(packed), lesson))
    except DictateError as error:
        raise ValueError("a word or a dictionary makes no sense") from error
    forget_empty(database)
    compiled.keep_up(database, after_removal=True)


def _check_sayings(database: sqlite3.Connection) -> None:
    count, highest_dictionary, has_zero = database.execute(
        "SELECT count(*), (SELECT max(id) FROM dictionaries), min(id) = 0"
        " OR (SELECT min(id) FROM dictionaries) = 0 FROM sayings"
    ).fetchone()
    if count > MOST_SAYINGS or (highest_dictionary or 0) > _MOST_DICTIONARIES:
        raise ValueError("it has too many words or dictionaries")
    if has_zero:
        raise ValueError("its words are misnumbered")
    if database.execute(
        "SELECT 1 FROM sayings GROUP BY written, dictionary HAVING count(*) > 1 AND max(kind = ?)",
        (SUPPRESSED,),
    ).fetchone():
        raise ValueError("a word is both added and suppressed")
    for written, kind, said, sounds in database.execute(
        "SELECT written, kind, said, sounds FROM sayings"
    ):
        if not (
            kind in (SPELLED, PHONES, SUPPRESSED)
            and Listed("", written, ((kind, said, sounds),)).entry.written == written
            and (kind == SPELLED or (kind == SUPPRESSED) == (not read_sounds(sounds)))
            and all(0 < len(sound) <= _MOST_PHONES for sound in read_sounds(sounds))
        ):
            raise ValueError("a word makes no sense")


def _repacked(packed: bytes) -> bytes:
    """Counting them again also puts them in the order that the search relies on."""
    try:
        pairs = PairCounts(**unpack_arrays(packed))
        if pairs.spellings.ndim != 1 or pairs.counts.dtype.kind != "f":
            raise ValueError("not as we write them")
        if pairs.counts.max(initial=0) > _MOST_TIMES:
            raise ValueError("nobody writes so much")
        return pack_arrays(vars(PairCounts.of(dict(pairs.items()))))
    except (ValueError, TypeError) as error:
        raise ValueError("its word pairs make no sense") from error
