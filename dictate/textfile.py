"""Read text as editors and spreadsheets save it."""

import io
from pathlib import Path

import charset_normalizer

from dictate.errors import DictateError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    """Every kind of line ending comes back as a line feed."""
    try:
        text = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=1).best()
    except OSError as error:
        raise DictateError(f"{path}: {error.strerror}") from error
    if text is None or "\0" in str(text):
        raise DictateError(f"{path}: not a text file; save it as plain text in UTF-8")
    return io.StringIO(str(text), newline=None).read()
