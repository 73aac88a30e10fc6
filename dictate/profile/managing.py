"""List, create, export, import and erase profiles."""

import json
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dictate import paths
from dictate.errors import DictateError
from dictate.profile import (
    DEFAULT_NAME,
    SUFFIX,
    DamagedProfile,
    Profile,
    choice_file,
    folder,
    path_of,
    plain_reason,
    put_in_place,
)
from dictate.profile.saving import replacing

if TYPE_CHECKING:
    from dictate.writing.settings import OwnCommand

LARGEST_IMPORT = 1_000_000_000  # Bytes.
_TYPES = {"INTEGER": int, "REAL": float, "TEXT": str, "BLOB": bytes}
# Numbers are ids, counts, lengths and Unix times. Ids must leave room for more in 32 bits.
_NUMBER_LIMITS = {"INTEGER": 2**30, "REAL": 32e9}
_RANDOM_COLUMN = "token"
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")  # These could steer a terminal.

KeyCommands = Sequence["OwnCommand"]


def profile_names() -> list[str]:
    """The default one is always among them."""
    names = {DEFAULT_NAME, *(file.stem for file in folder().glob(f"*{SUFFIX}"))}
    return sorted(names, key=str.casefold)


def create_profile(name: str) -> Profile:
    profile = Profile(_unused_path(name))
    profile.create()
    return profile


def choose_profile(name: str) -> None:
    """It then serves the window and every command, unless they are given another."""
    Profile.named(name).create()
    with replacing(choice_file()) as new:
        new.write_text(name, "utf-8")


def export_profile(profile: Profile, path: Path) -> None:
    """A consistent copy, even while another process writes."""
    profile.check()
    with (
        replacing(path) as new,
        closing(sqlite3.connect(new)) as copy,
        profile.reading() as database,
    ):
        try:
            database.backup(copy)
        except sqlite3.OperationalError as error:
            raise DictateError(f"{path}: {plain_reason(error)}") from error


def import_profile(
    path: Path, name: str, allows: Callable[[KeyCommands], object] = lambda commands: False
) -> Profile:
    """Only the rows of our own tables are taken, so nothing else in the file is ever run.

    Commands that press keys can start any program. They are left out unless `allows` agrees.
    """
    target = _unused_path(name)
    if not path.is_file():
        raise DictateError(f"{path}: no such file")
    if path.stat().st_size > LARGEST_IMPORT:
        raise DictateError(f"{path}: larger than {LARGEST_IMPORT // 10**9} GB, so not a profile")
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder()) as scratch:
            new = Profile(Path(scratch) / target.name)
            _copy_profile(Profile(path, is_foreign=True), new)
            _vet_commands(new, allows)
            put_in_place(new.path, target)
    except DamagedProfile as error:
        raise DictateError(f"{path} is not a whole profile; export it again.") from error
    except ValueError as error:
        raise DictateError(f"{path} cannot be imported ({error}); export it again.") from error
    except OSError as error:
        _unused_path(name)  # Another process may have been quicker.
        raise DictateError(
            f"The profile {target} cannot be made: {plain_reason(error)}."
        ) from error
    return Profile(target)


def add_commands(profile: Profile, commands: KeyCommands) -> None:
    """For those that an import left out."""
    from dictate.writing.settings import WritingSettings

    settings = WritingSettings.load(profile)
    replace(settings, commands=(*settings.commands, *commands)).save(profile)


def describe_keys(commands: KeyCommands) -> list[str]:
    return [f"“{each.phrase}” presses {' '.join(map(str, each.keys))}" for each in commands]


def erase_profile(name: str) -> None:
    """With its journals of dictated text. A damaged profile can be erased too."""
    path, journals = path_of(name), paths.home() / "journals" / name
    if not (path.exists() or journals.exists() or name == DEFAULT_NAME):
        raise DictateError(f"There is no profile called “{name}”. See `dictate profiles list`.")
    try:
        if journals.exists():
            shutil.rmtree(journals)
        path.unlink(missing_ok=True)
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)  # SQLite's, after a crash.
    except OSError as error:
        raise DictateError(f"{error.filename} cannot be erased: {error.strerror}.") from error


def _unused_path(name: str) -> Path:
    if (path := path_of(name)).exists():
        raise DictateError(f"There is already a profile called “{name}”; choose another name.")
    return path


def _vet_commands(new: Profile, allows: Callable[[KeyCommands], object]) -> None:
    from dictate.writing.settings import WritingSettings

    settings = WritingSettings.load(new)
    pressing = [command for command in settings.commands if command.keys]
    if pressing and not allows(pressing):
        replace(settings, commands=tuple(c for c in settings.commands if not c.keys)).save(new)


def _copy_profile(source: Profile, new: Profile) -> None:
    """Raises ValueError at what Dictate would never have stored."""
    from dictate.vocabulary.soundness import DERIVED_TABLES, check_and_compile

    with source.reading() as theirs, new.writing() as ours:
        theirs.execute("PRAGMA cell_size_check = ON")
        try:
            ours.execute("PRAGMA defer_foreign_keys = ON")
            _copy_tables(theirs, ours, DERIVED_TABLES, source.path.stat().st_size)
            for (value,) in ours.execute("SELECT value FROM settings"):
                json.loads(value)
            check_and_compile(ours)
        except (sqlite3.Error, RecursionError) as error:
            if "disk is full" in str(error):
                raise  # Which is no fault of the file.
            raise ValueError(error) from error


def _copy_tables(
    theirs: sqlite3.Connection, ours: sqlite3.Connection, skipping: tuple[str, ...], size_bytes: int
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
        insert = f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(columns))})'
        for row in theirs.execute(f'SELECT * FROM "{table}" NOT INDEXED'):
            if not all(_fits(value, *each[:2]) for value, each in zip(row, columns, strict=True)):
                raise ValueError(f"a value among its {table} makes no sense")
            # Any number of rows may share one long default value, or the same pages.
            size_bytes -= 1 + sum(len(value) for value in row if isinstance(value, str | bytes))
            if size_bytes < 0:
                raise ValueError("it claims to hold more than its size allows")
            ours.execute(insert, [_CONTROL.sub("", v) if isinstance(v, str) else v for v in row])
    if ours.execute("PRAGMA foreign_key_check").fetchone():
        raise ValueError("it refers to something that it lacks")


def _fits(value: object, column: str, kind: str) -> bool:
    if value is not None and not isinstance(value, _TYPES[kind]):
        return False
    is_bounded = column != _RANDOM_COLUMN
    return not (isinstance(value, int | float) and is_bounded) or 0 <= value < _NUMBER_LIMITS[kind]


def _columns(database: sqlite3.Connection, table: str) -> list[tuple[str, str, int]]:
    """The name and type of each, and whether it is generated."""
    rows = database.execute(f'PRAGMA table_xinfo("{table}")')
    return [(name, kind, hidden) for _, name, kind, *_, hidden in rows]
