"""Unsaved text, kept on disk as it changes so that it outlives a crash or a power cut.

A journal is lines of JSON: the whole text, and then one line for each edit.
"""

import json
import os
import uuid
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Lock, Timer

from dictate import paths
from dictate.errors import DictateError
from dictate.lock import locked
from dictate.writing.history import Edit

_LOCK = ".lock"
_MOST_EDITS = 5000  # Then it starts again from the whole text, so that recovery stays quick.
_SYNC_DELAY_S = 0.5  # What a power cut may cost. The window never waits for the disk meanwhile.


@dataclass(frozen=True)
class Draft:
    text: str
    path: str = ""  # Where it is to be saved,
    form: str = ""  # and as what.


class Journal:
    """One window's. A lock that ends with the process tells others that it is in use."""

    def __init__(self, profile_name: str, kind: str = "journal") -> None:
        """Journals of one kind know nothing of the others."""
        self._folder = paths.home() / "journals" / profile_name
        self._suffix = f".{kind}"
        self._file: Path | None = None
        self._held = ExitStack()
        self._size = -1  # As we left it; -1 if no edit may be added.
        self._edits = 0
        self._syncer = _Syncer()

    def record(self, edit: Edit, draft: Draft) -> None:
        """`draft` is the text with the edit made. After a DictateError, the next catches up."""
        try:
            if self._file and self._edits < _MOST_EDITS and self._is_intact(self._file):
                self._size, size = -1, self._size
                added = _append(self._file, [edit.start, len(edit.removed), edit.inserted])
                self._size, self._edits = size + added, self._edits + 1
                self._syncer.sync_soon(self._file)
            else:
                self._begin(draft)
        except OSError as error:
            raise DictateError(
                f"Unsaved text cannot be kept in {self._folder} ({error.strerror}), "
                "so a crash would lose it. Save it soon."
            ) from error

    def clear(self) -> None:
        self._syncer.cancel()
        if self._file:
            _remove(self._file, self._held)
        self._file = None

    def recover(self) -> Draft | None:
        """Take over the newest journal whose window has gone, in place of ours."""
        for file in self._all():
            if not (held := _take(file)):
                continue
            try:
                draft = _replay(file.read_bytes())
            except OSError:
                held.close()
                continue
            if draft and draft.text.strip():
                self.clear()
                self._file, self._held, self._size = file, held, -1
                return draft
            _remove(file, held)
        return None

    def count_abandoned(self) -> int:
        locks = [held for file in self._all() if (held := _take(file))]
        for held in locks:
            held.close()
        return len(locks)

    def erase_all(self) -> None:
        """Ours, and those of the profile's windows that have gone."""
        self.clear()
        for file in self._all():
            if held := _take(file):
                _remove(file, held)

    def close(self) -> None:
        """Leave it to be recovered."""
        self._syncer.cancel()
        if self._file:
            _sync(self._file)
        self._held.close()
        self._file = None

    def _all(self) -> list[Path]:
        try:
            return sorted(self._folder.glob(f"*{self._suffix}"), key=os.path.getmtime, reverse=True)
        except OSError:
            return []

    def _is_intact(self, file: Path) -> bool:
        try:
            return file.stat().st_size == self._size and file.with_suffix(_LOCK).exists()
        except FileNotFoundError:
            return False

    def _begin(self, draft: Draft) -> None:
        """The old file goes only once the new one is whole."""
        self._size = -1
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        file, held = self._folder / f"{uuid.uuid4().hex}{self._suffix}", ExitStack()
        try:
            _lock(file, held)
            file.touch(0o600)
            size = _append(file, asdict(draft))
        except OSError:
            _remove(file, held)
            raise
        if self._file:
            _sync(file)
        self.clear()
        self._file, self._held, self._size, self._edits = file, held, size, 0
        self._syncer.sync_soon(file)


class _Syncer:
    """Takes a run of edits to the disk in one go, on another thread."""

    def __init__(self) -> None:
        self._timer: Timer | None = None
        self._syncing = Lock()

    def sync_soon(self, file: Path) -> None:
        def sync() -> None:
            with self._syncing:
                if self._timer is timer:
                    self._timer = None
                    _sync(file)

        if not self._timer:
            timer = self._timer = Timer(_SYNC_DELAY_S, sync)
            timer.daemon = True
            timer.start()

    def cancel(self) -> None:
        """Afterwards the file is not open, so that Windows lets it be deleted."""
        with self._syncing:
            timer, self._timer = self._timer, None
        if timer:
            timer.cancel()


def _sync(file: Path) -> None:
    """Its content, and then its name. Windows neither allows nor needs the second."""
    for path, mode in ((file, os.O_RDWR), (file.parent, os.O_RDONLY)):
        with suppress(OSError):
            descriptor = os.open(path, mode)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _append(file: Path, record: object) -> int:
    with file.open("r+b") as stream:  # Never makes a file that was erased.
        stream.seek(0, os.SEEK_END)
        return stream.write(json.dumps(record).encode() + b"\n")


def _replay(content: bytes) -> Draft | None:
    """As far as the records are whole."""
    text, draft = "", None
    with suppress(ValueError, TypeError, KeyError):
        first, *edits = content.splitlines()
        head = json.loads(first)
        draft = Draft(*(str(head[name]) for name in ("text", "path", "form")))
        text = draft.text
        for line in edits:
            start, removed, inserted = json.loads(line)
            text = text[:start] + inserted + text[start + removed :]
    return draft and Draft(text, draft.path, draft.form)


def _lock(file: Path, held: ExitStack) -> None:
    def give_up() -> None:
        raise BlockingIOError

    file.with_suffix(_LOCK).touch(0o600)
    held.enter_context(locked(file.with_suffix(_LOCK), give_up))


def _take(file: Path) -> ExitStack | None:
    held = ExitStack()
    try:
        _lock(file, held)
    except OSError:
        return None
    return held


def _remove(file: Path, held: ExitStack) -> None:
    with suppress(OSError):
        file.unlink()
    held.close()
    with suppress(OSError):
        file.with_suffix(_LOCK).unlink()
