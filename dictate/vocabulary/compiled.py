"""A profile's vocabulary in the form that the search takes, stored so that it loads at once."""

import sqlite3
from contextlib import suppress

import numpy as np

from dictate.arrays import pack_arrays, unpack_arrays
from dictate.errors import DictateError
from dictate.language.lexicon import shipped_lexicon
from dictate.language.pairs import PairCounts
from dictate.language.user_lexicon import UserLexicon, UserWord
from dictate.vocabulary.sayings import PHONES, SUPPRESSED, read_sounds

_LAYOUT = 1  # Raise it when UserLexicon changes; a lexicon stored otherwise is then made again.
_MOST_UNCOMPILED = 100  # Sayings. So few are compiled afresh at each load in a few milliseconds.
_IN_USE = "SELECT id FROM dictionaries WHERE is_on AND lower(application) IN ('', lower(?))"


def keep_up(database: sqlite3.Connection, after_removal: bool) -> None:
    """Call in the transaction that changed the vocabulary."""
    database.execute("UPDATE vocabulary_revision SET token = random()")
    (uncompiled,) = database.execute(
        "SELECT count(*) FROM sayings WHERE id >"
        " (SELECT coalesce(max(last_saying), 0) FROM compiled_lexicon WHERE layout = ?)",
        (_layout(),),
    ).fetchone()
    if not after_removal and uncompiled <= _MOST_UNCOMPILED:
        return
    lexicon = _whole_lexicon(database)
    ids = np.array([row[0] for row in database.execute("SELECT id FROM sayings")], np.int32)
    arrays = pack_arrays(vars(lexicon.only(np.isin(lexicon.ids, ids))))
    database.execute("DELETE FROM compiled_lexicon")
    row = (_layout(), int(ids.max(initial=0)), arrays)
    database.execute("INSERT INTO compiled_lexicon VALUES (?, ?, ?)", row)


def revision(database: sqlite3.Connection) -> int:
    return database.execute("SELECT token FROM vocabulary_revision").fetchone()[0]


def active_words(database: sqlite3.Connection, application: str) -> UserLexicon:
    """Those of the dictionaries that are on there, for the shipped lexicon."""
    dictionaries = [row[0] for row in database.execute(_IN_USE, (application,))]
    lexicon = _whole_lexicon(database)
    if len(lexicon.groups):  # For no words at all, NumPy would import its masked arrays.
        lexicon = lexicon.only(np.isin(lexicon.groups, dictionaries))
    return lexicon


def active_spellings(database: sqlite3.Connection, application: str) -> list[tuple[int, str, str]]:
    """The dictionary, written form and spoken form of the same words."""
    return database.execute(
        f"SELECT DISTINCT dictionary, written, CASE WHEN kind = '{PHONES}' OR said = ''"
        f" THEN written ELSE said END FROM sayings WHERE kind != '{SUPPRESSED}'"
        f" AND dictionary IN ({_IN_USE}) ORDER BY id",
        (application,),
    ).fetchall()


def suppressed_words(database: sqlite3.Connection, application: str) -> list[str]:
    rows = database.execute(
        f"SELECT written FROM sayings WHERE kind = '{SUPPRESSED}' AND dictionary IN ({_IN_USE})",
        (application,),
    )
    return [row[0] for row in rows]


def lessons_with_pairs(database: sqlite3.Connection) -> list[tuple[int, float]]:
    return database.execute("SELECT id, made_at FROM lessons WHERE pairs NOT NULL").fetchall()


def stored_pairs(database: sqlite3.Connection) -> PairCounts:
    rows = database.execute("SELECT pairs FROM lessons WHERE pairs NOT NULL")
    try:
        return PairCounts.merged([PairCounts(**unpack_arrays(packed)) for (packed,) in rows])
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError("its word pairs make no sense") from error


def _whole_lexicon(database: sqlite3.Connection) -> UserLexicon:
    lexicon, last_saying = UserLexicon.empty(), 0
    stored = "SELECT last_saying, arrays FROM compiled_lexicon WHERE layout = ?"
    if row := database.execute(stored, (_layout(),)).fetchone():
        with suppress(ValueError, TypeError):
            lexicon, last_saying = UserLexicon(**unpack_arrays(row[1])), row[0]
    rows = database.execute(
        "SELECT id, dictionary, written, kind, said, sounds FROM sayings"
        f" WHERE id > ? AND kind != '{SUPPRESSED}' AND sounds != ''",
        (last_saying,),
    )
    words = [
        UserWord(written, read_sounds(sounds), said * (kind != PHONES), kind == PHONES, group, id_)
        for id_, group, written, kind, said, sounds in rows
    ]
    try:
        return lexicon.extended(words, shipped_lexicon())
    except DictateError as error:
        raise sqlite3.DatabaseError("a pronunciation makes no sense") from error


def _layout() -> str:
    """It holds the shipped lexicon's numbers for words and phones."""
    shipped = shipped_lexicon()
    return f"{_LAYOUT} {len(shipped)} {len(shipped.phones)}"
