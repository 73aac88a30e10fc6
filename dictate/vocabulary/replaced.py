"""The sayings that a suppression replaced, or the reverse, so that undoing it brings them back.

The table is made when it is first needed, and is no part of an imported profile.
"""

import sqlite3
from collections.abc import Sequence

from dictate.vocabulary.sayings import SUPPRESSED

_COLUMNS = "written, dictionary, lesson, kind, said, sounds"
_CONTRARY = f"written = ? AND dictionary = ? AND (kind = '{SUPPRESSED}') != ?"
_TABLE = """CREATE TABLE IF NOT EXISTS replaced_sayings (
    written TEXT NOT NULL,
    dictionary INTEGER NOT NULL REFERENCES dictionaries ON DELETE CASCADE,
    lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
    kind TEXT NOT NULL,
    said TEXT NOT NULL,
    sounds TEXT NOT NULL,
    replaced_by INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE
)"""

Wish = tuple[str, int, bool]  # A written form, its dictionary, and whether it is suppressed.


def is_kept(database: sqlite3.Connection) -> bool:
    found = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'replaced_sayings'")
    return bool(found.fetchone())


def set_aside(database: sqlite3.Connection, wishes: Sequence[Wish], lesson: int) -> bool:
    """Takes out the sayings that go against a lesson's wishes. Returns whether there were any."""
    select = f"SELECT {_COLUMNS} FROM sayings WHERE {_CONTRARY} ORDER BY id"
    rows = [(*row, lesson) for wish in wishes for row in database.execute(select, wish)]
    if rows:
        database.execute(_TABLE)
        database.executemany("INSERT INTO replaced_sayings VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        database.executemany(f"DELETE FROM sayings WHERE {_CONTRARY}", wishes)
    return bool(rows)


def put_back(database: sqlite3.Connection, lesson: int) -> None:
    """Once the lesson's own sayings are gone. A later wish still holds."""
    if not is_kept(database):
        return
    select = f"SELECT {_COLUMNS} FROM replaced_sayings WHERE replaced_by = ? ORDER BY rowid"
    for row in database.execute(select, (lesson,)).fetchall():
        wish = (*row[:2], row[3] == SUPPRESSED)
        if not database.execute(f"SELECT 1 FROM sayings WHERE {_CONTRARY}", wish).fetchone():
            insert = f"INSERT OR IGNORE INTO sayings ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)"
            database.execute(insert, row)


def forget_removed(database: sqlite3.Connection) -> None:
    """Nothing may stay of an entry that the user has taken away."""
    if is_kept(database):
        database.execute(
            "DELETE FROM replaced_sayings AS old WHERE NOT EXISTS (SELECT * FROM sayings"
            " WHERE written = old.written AND dictionary = old.dictionary)"
        )
