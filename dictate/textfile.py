"""Read text as editors and spreadsheets save it."""

import io
import re
from functools import partial
from pathlib import Path

import charset_normalizer

from dictate.errors import DictateError
from dictate.units import size_text

LARGEST_TEXT = 50_000_000  # Bytes.
# Almost any bytes are UTF-16 of some kind, so without its mark it takes many lone zeros too.
_NARROW = ["utf_16", "utf_32", "utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_GARBLED = re.compile("Ã[\xa1-\xbf]|â€")  # UTF-8's accents and quotes, as Windows-1252 shows them.
_BLOCK_BYTES = 1 << 20


def read_text(path: Path, largest_bytes: int = LARGEST_TEXT) -> str:
    """Every kind of line ending comes back as a line feed. Stray NULs are dropped."""
    return decode(_read_bytes(path, largest_bytes), path)


def decode(content: bytes, path: Path) -> str:
    """As `read_text`, for bytes that came from `path`."""
    zeros = content.count(0)
    is_wide = zeros - 2 * content.count(b"\0\0") > (len(content) - zeros) / 3
    matches = charset_normalizer.from_bytes(
        content,
        threshold=100,
        cp_isolation=_WIDE if is_wide else _NARROW,
        preemptive_behaviour=False,
    )
    # Text is never valid UTF-8 by chance, even if "Â£5" looks likelier to the library than "£5".
    found = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    text = str(found)
    if found is None or ("\0" in text and _CONTROL.search(text)):
        raise DictateError(
            f"{path}: not a text file in UTF-8, UTF-16 or Windows-1252; save it as text in UTF-8"
        )
    if found.encoding == "cp1252" and (garbled := _GARBLED.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise DictateError(f"{path}: line {line} is in UTF-8 but others are not; save it in UTF-8")
    text = text.replace("\0", "").removesuffix("\x1a")  # With which DOS ended a file.
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def _read_bytes(path: Path, largest_bytes: int) -> bytes:
    """A pipe or a device has no size to ask for."""
    blocks, size = [], 0
    try:
        with path.open("rb") as file:
            for block in iter(partial(file.read, _BLOCK_BYTES), b""):
                if (size := size + len(block)) > largest_bytes:
                    raise DictateError(f"{path}: larger than {size_text(largest_bytes)}; split it")
                blocks.append(block)
    except OSError as error:
        raise DictateError(f"{path}: {error.strerror}") from error
    return b"".join(blocks)
