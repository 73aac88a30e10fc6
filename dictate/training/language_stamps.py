"""Tell whether a stage's inputs are those that its result was made from."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from dictate.errors import DictateError


def digest_of(texts: Iterable[str], files: Iterable[Path] = ()) -> str:
    """Of the texts and of what the files hold, wherever they lie."""
    digest = hashlib.sha256()
    for text in texts:
        digest.update(text.encode(errors="replace") + b"\0")
    for path in files:
        try:
            if path.exists() and not path.is_file():
                raise DictateError(f"{path}: not an ordinary file; give a file's name")
            with path.open("rb") as file:
                digest.update(f"{path.suffix} {path.stat().st_size}\0".encode(errors="replace"))
                while block := file.read(2**20):
                    digest.update(block)
        except OSError as error:
            raise DictateError(f"{path}: {error.strerror}") from error
    return digest.hexdigest()
