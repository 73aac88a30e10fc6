"""Check the vocabulary in a profile that came from elsewhere."""

import io
import sqlite3
from zipfile import BadZipFile, ZipFile

from dictate.arrays import pack_arrays, unpack_arrays
from dictate.errors import DictateError
from dictate.language.pairs import PairCounts
from dictate.vocabulary import compiled
from dictate.vocabulary.sayings import PHONES, SPELLED, SUPPRESSED, read_sounds
from dictate.vocabulary.store import MOST_SAYINGS, LessonKind, Listed, checked_name

# They are made afresh rather than trusted.
DERIVED_TABLES = ("compiled_lexicon", "vocabulary_revision")
_MOST_PHONES = 5000  # In one pronunciation: the longest spoken form, in digits.
_LATEST_TIME = 32e9


def check_and_compile(database: sqlite3.Connection) -> None:
    """Within a transaction. Raises ValueError at what Dictate would never have stored."""
    try:
        for (name,) in database.execute("SELECT name FROM dictionaries"):
            checked_name(name)
        _check_sayings(database)
        lessons = database.execute("SELECT id, kind, made_at, pairs FROM lessons").fetchall()
        for lesson, kind, made_at, packed in lessons:
            if kind not in {each.value for each in LessonKind} or not 0 <= made_at < _LATEST_TIME:
                raise ValueError("a lesson makes no sense")
            if packed is not None:
                update = "UPDATE lessons SET pairs = ? WHERE id = ?"
                database.execute(update, (_repacked(packed), lesson))
    except DictateError as error:
        raise ValueError("a word or a dictionary makes no sense") from error
    compiled.keep_up(database, after_removal=True)


def _check_sayings(database: sqlite3.Connection) -> None:
    count, highest_id, highest_dictionary, lowest = database.execute(
        "SELECT count(*), max(id), (SELECT max(id) FROM dictionaries), min(min(id, dictionary))"
        " FROM sayings"
    ).fetchone()
    # The compiled lexicon holds ids in 32 bits, and an array with a place for each dictionary.
    if count > MOST_SAYINGS or (highest_dictionary or 0) > 10**6:
        raise ValueError("it has too many words or dictionaries")
    if count and not (lowest > 0 and highest_id < 2**30):
        raise ValueError("its words are misnumbered")
    for written, kind, said, sounds in database.execute(
        "SELECT written, kind, said, sounds FROM sayings"
    ):
        if not (
            kind in (SPELLED, PHONES, SUPPRESSED)
            and Listed("", written, ((kind, said, sounds),)).entry.written == written
            and (kind == SUPPRESSED) == (not read_sounds(sounds))
            and all(0 < len(sound) <= _MOST_PHONES for sound in read_sounds(sounds))
        ):
            raise ValueError("a word makes no sense")


def _repacked(packed: bytes) -> bytes:
    """Counting them again also puts them in the order that the search relies on."""
    try:
        with ZipFile(io.BytesIO(packed)) as archive:
            if sum(part.file_size for part in archive.infolist()) > len(packed):
                raise ValueError("ours are not compressed")
        return pack_arrays(vars(PairCounts.of(dict(PairCounts(**unpack_arrays(packed)).items()))))
    except (ValueError, TypeError, AttributeError, BadZipFile, MemoryError) as error:
        raise ValueError("its word pairs make no sense") from error
