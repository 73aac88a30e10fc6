"""Write a copy of the user's data: whole or not at all, and for their eyes only."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dictate.errors import DictateError
from dictate.profile import folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty private file to fill, which then takes the place of `path`."""
    try:
        target = path.resolve()
        if target.parent == folder().resolve():
            raise DictateError(f"{path}: the profiles themselves are kept there; choose elsewhere")
        if target.exists() and not target.is_file():
            raise DictateError(f"{path}: not an ordinary file; give a file's name")
        with tempfile.TemporaryDirectory(prefix=".dictate-", dir=target.parent) as scratch:
            new = Path(scratch) / "new"
            new.touch(0o600)
            yield new
            with new.open("r+b") as file:
                os.fsync(file.fileno())
            new.replace(target)
    except OSError as error:
        raise DictateError(f"{path}: {error.strerror}") from error
