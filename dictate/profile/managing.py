"""List, create, export, import and erase profiles."""

import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from dictate import paths
from dictate.errors import DictateError
from dictate.profile import DEFAULT_NAME, SUFFIX, Profile, folder, path_of
from dictate.profile.saving import replacing

LARGEST_IMPORT = 4_000_000_000  # Bytes.
_TYPES = {"INTEGER": int, "REAL": float, "TEXT": str, "BLOB": bytes}


def profile_names() -> list[str]:
    """The default one is always among them."""
    names = {DEFAULT_NAME, *(file.stem for file in folder().glob(f"*{SUFFIX}"))}
    return sorted(names, key=str.casefold)


def create_profile(name: str) -> Profile:
    profile = Profile(_unused_path(name))
    profile.create()
    return profile


def export_profile(profile: Profile, path: Path) -> None:
    """A consistent copy, even while another process writes."""
    profile.check()
    with (
        replacing(path) as new,
        closing(sqlite3.connect(new)) as copy,
        profile.reading() as database,
    ):
        database.backup(copy)


def import_profile(path: Path, name: str) -> Profile:
    """Only the rows of our own tables are taken, so nothing else in the file is ever run."""
    from dictate.vocabulary.soundness import DERIVED_TABLES, check_and_compile

    target = _unused_path(name)
    if not path.is_file():
        raise DictateError(f"{path}: no such file")
    if path.stat().st_size > LARGEST_IMPORT:
        raise DictateError(f"{path}: larger than {LARGEST_IMPORT // 10**9} GB, so not a profile")
    source = Profile(path)
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder()) as scratch:
        new = Profile(Path(scratch) / target.name)
        try:
            with source.reading() as theirs, new.writing() as ours:
                theirs.execute("PRAGMA cell_size_check = ON")
                try:
                    ours.execute("PRAGMA defer_foreign_keys = ON")
                    _copy_tables(theirs, ours, skipping=DERIVED_TABLES)
                    for (value,) in ours.execute("SELECT value FROM settings"):
                        json.loads(value)
                    check_and_compile(ours)
                except (sqlite3.Error, RecursionError) as error:
                    raise ValueError(error) from error
        except ValueError as error:
            raise DictateError(f"{path} cannot be imported ({error}); export it again.") from error
        try:
            os.link(new.path, target)
        except FileExistsError:
            raise _name_taken(name) from None
    return Profile(target)


def erase_profile(name: str) -> None:
    """With its journals of dictated text. A damaged profile can be erased too."""
    path, journals = path_of(name), paths.home() / "journals" / name
    if not (path.exists() or journals.exists() or name == DEFAULT_NAME):
        raise DictateError(f"There is no profile called “{name}”. See `dictate profiles list`.")
    if journals.exists():
        shutil.rmtree(journals)
    path.unlink(missing_ok=True)
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)  # SQLite's, after a crash.


def _unused_path(name: str) -> Path:
    if (path := path_of(name)).exists():
        raise _name_taken(name)
    return path


def _name_taken(name: str) -> DictateError:
    return DictateError(f"There is already a profile called “{name}”; choose another name.")


def _copy_tables(
    theirs: sqlite3.Connection, ours: sqlite3.Connection, skipping: tuple[str, ...]
) -> None:
    stored = "SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite%'"
    tables = [row[0] for row in ours.execute(f"{stored} AND type = 'table'")]
    tables = [table for table in tables if table not in skipping]
    for table in tables:
        ours.execute(f'DELETE FROM "{table}"')  # The rows that a new profile starts with.
    for table in tables:
        columns = _columns(ours, table)
        # A view, a virtual table or a generated column would run the file's own SQL.
        found = theirs.execute(f"{stored} AND name = ? AND type = 'table' AND rootpage", (table,))
        if not found.fetchone() or _columns(theirs, table) != columns:
            raise ValueError(f"its table of {table} is not as Dictate makes it")
        types = [_TYPES.get(kind, object) for _, kind, _ in columns]
        insert = f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(columns))})'
        for row in theirs.execute(f'SELECT * FROM "{table}" NOT INDEXED'):
            if not all(v is None or isinstance(v, t) for v, t in zip(row, types, strict=True)):
                raise ValueError(f"a value among its {table} is of the wrong type")
            ours.execute(insert, row)
    if ours.execute("PRAGMA foreign_key_check").fetchone():
        raise ValueError("it refers to something that it lacks")


def _columns(database: sqlite3.Connection, table: str) -> list[tuple[str, str, int]]:
    """The name and type of each, and whether it is generated."""
    rows = database.execute(f'PRAGMA table_xinfo("{table}")')
    return [(name, kind, hidden) for _, name, kind, *_, hidden in rows]
