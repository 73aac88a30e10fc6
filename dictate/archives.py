"""Zip files from elsewhere, which may be damaged or made to exhaust memory."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LARGEST_READ = 1 << 23  # zipfile reads the list of members in one go: about 100,000 of them.
# Other methods are unpacked with no limit, whatever size a member claims.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_FAULTS = (EOFError, NotImplementedError, OverflowError, UnicodeError, zlib.error)
_ENCRYPTED = 1


class _ModestReader(io.BufferedReader):
    def read(self, size: int | None = -1) -> bytes:
        if size and size > _LARGEST_READ:
            raise zipfile.BadZipFile("too many members")
        return super().read(size)


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    """Read its members in blocks; none gives more than its `file_size`. Damage is BadZipFile."""
    try:
        with _ModestReader(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
            size = path.stat().st_size
            for member in archive.infolist():
                is_plain = member.compress_type in _METHODS and not member.flag_bits & _ENCRYPTED
                if not (is_plain and 0 <= member.header_offset < size):
                    raise zipfile.BadZipFile("a member cannot be unpacked")
            yield archive
    except _FAULTS as error:
        raise zipfile.BadZipFile(str(error)) from error
