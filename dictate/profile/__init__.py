"""One user's words, settings and learning, in one SQLite file."""

import json
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from dictate import paths
from dictate.errors import DictateError
from dictate.lock import locked

DEFAULT_NAME = "default"
SUFFIX = ".sqlite"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"Dict", "big")
_PATIENCE_S = 30.0  # For another process's write.
_NAME = re.compile(r"\w[\w .-]{0,63}(?<![ .])")
_FULL = "the disk is full; make room and try again"
_READ_ONLY = "it may not be written there; allow that, or set DICTATE_HOME to another folder"
_REASONS = {
    **dict.fromkeys(("disk is full", "No space left", "quota exceeded"), _FULL),
    **dict.fromkeys(("readonly", "Read-only", "Permission denied"), _READ_ONLY),
}


class DamagedProfile(DictateError):
    def __init__(self, path: Path, problem: object) -> None:
        super().__init__(
            f"The profile {path} is damaged ({problem}), and was left as it is. "
            "Restore a copy, or move it away to start afresh."
        )


def folder() -> Path:
    return paths.home() / "profiles"


def path_of(name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise DictateError(f"{name!r} cannot name a profile; use up to 64 letters and digits.")
    return folder() / (name + SUFFIX)


def choice_file() -> Path:
    return paths.home() / "chosen-profile"


def chosen_name() -> str:
    """Of the profile that serves when none is named: the default, unless another was chosen."""
    with suppress(OSError, UnicodeError, DictateError):
        if path_of(name := choice_file().read_text("utf-8").strip()).exists():
            return name
    return DEFAULT_NAME


def put_in_place(new: Path, path: Path) -> None:
    """Raises FileExistsError rather than replace a profile. FAT has no hard links to do that."""
    with locked(path.with_name(".lock"), lambda: time.sleep(0.01)):
        if path.exists():
            raise FileExistsError
        new.rename(path)


class Profile:
    """Holds no connection, so any number of threads and processes may use a profile at once.

    Until something is written there is no file, and the profile reads as empty.
    """

    def __init__(self, path: Path, is_foreign: bool = False) -> None:
        """Of a foreign file, nothing is written and no journal beside it is read."""
        self.path = path
        self._options = "mode=ro&immutable=1" if is_foreign else "mode=rw"
        self._is_checked = False

    @classmethod
    def named(cls, name: str | None = None) -> "Profile":
        """Only the default one need not have been created."""
        profile = cls(path_of(chosen_name() if name is None else name))
        if profile.name != DEFAULT_NAME and not profile.path.exists():
            raise DictateError(
                f"There is no profile called “{name}”. See `dictate profiles list`, "
                "or make it with `dictate profiles create`."
            )
        return profile

    @property
    def name(self) -> str:
        return self.path.stem

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Writers wait for it, so keep it short."""
        with self._connected() as database:
            database.execute("PRAGMA query_only = ON")
            database.execute("BEGIN")
            yield database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is kept, or none. What it deletes is overwritten."""
        self.create()
        if not self._is_checked:
            self.check()  # A write could make damage worse.
        with self._connected() as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("BEGIN IMMEDIATE")
            yield database
            database.execute("COMMIT")

    def compact(self) -> None:
        """Deleted rows are overwritten, but until this copies linger where SQLite moved them."""
        with self._connected() as database:
            database.execute("PRAGMA temp_store = MEMORY")
            database.execute("VACUUM")

    def create(self) -> None:
        """Make the file, whole and private, unless it is there."""
        if self.path.exists():
            return
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.path.parent) as scratch:
                new = Path(scratch) / "new"
                new.touch(0o600)
                with closing(sqlite3.connect(new)) as database:
                    _lay_out(database)
                with suppress(FileExistsError):  # Another process was quicker.
                    put_in_place(new, self.path)
        except (OSError, sqlite3.Error) as error:
            reason = plain_reason(error)
            raise DictateError(f"The profile {self.path} cannot be made: {reason}.") from error

    def check(self) -> None:
        """Read the whole file, and raise if it is damaged."""
        with self.reading() as database:
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise DamagedProfile(self.path, verdict.splitlines()[-1])
        self._is_checked = True

    def setting(self, name: str, default: Any = None) -> Any:
        with self.reading() as database:
            row = database.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        try:
            return json.loads(row[0]) if row else default
        except (ValueError, TypeError, RecursionError) as error:
            raise DamagedProfile(self.path, f"the setting {name} makes no sense") from error

    def set_setting(self, name: str, value: Any) -> None:
        """`value` is anything that JSON can hold."""
        with self.writing() as database:
            database.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        exists = self.path.exists()
        address = f"{self.path.absolute().as_uri()}?{self._options}" if exists else ":memory:"
        try:
            with closing(
                sqlite3.connect(address, _PATIENCE_S, isolation_level=None, uri=True)
            ) as database:
                database.execute("PRAGMA trusted_schema = OFF")
                if exists:
                    self._check_version(database)
                else:
                    _lay_out(database)
                yield database
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # Our fault, not the file's.
        except sqlite3.OperationalError as error:
            raise DictateError(
                f"The profile {self.path} cannot be used: {plain_reason(error)}."
            ) from error
        except UnicodeDecodeError as error:  # SQLite's complaint quoted the damage.
            raise DamagedProfile(self.path, "its tables make no sense") from error
        except sqlite3.DatabaseError as error:
            raise DamagedProfile(self.path, error) from error

    def _check_version(self, database: sqlite3.Connection) -> None:
        if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise DamagedProfile(self.path, "it is not a Dictate profile")
        if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise DictateError(
                f"The profile {self.path} is from a newer version of Dictate; upgrade to use it."
            )


def plain_reason(error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    return next((plain for sign, plain in _REASONS.items() if sign in reason), reason)


def _lay_out(database: sqlite3.Connection) -> None:
    tables = "".join(
        file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.sql"))
    )
    database.executescript(
        f"BEGIN; PRAGMA application_id = {_APPLICATION_ID};"
        f"PRAGMA user_version = {FORMAT_VERSION}; {tables} COMMIT;"
    )
