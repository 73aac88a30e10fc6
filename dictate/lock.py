"""A lock between processes, which the system releases if its holder is killed."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":
    import msvcrt

    def _try_to_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True
else:
    import fcntl

    def _try_to_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


@contextmanager
def locked(file: Path, when_taken: Callable[[], None]) -> Iterator[None]:
    """`when_taken` is called after each failed attempt, to wait or to raise."""
    with file.open("ab") as stream:
        while not _try_to_lock(stream.fileno()):
            when_taken()
        yield
