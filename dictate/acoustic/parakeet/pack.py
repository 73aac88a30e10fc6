"""The list of the converted model's files, by which damage is found before it is heard."""

import json
import zlib
from pathlib import Path

from dictate.errors import DictateError

CONTENTS_FILE = "pack.json"
_FORMAT = 1
_CHUNK_BYTES = 1 << 18
_REMEDY = "run `dictate models install` to replace it"


class DamagedPack(DictateError):
    pass


def seal(pack: Path) -> None:
    """Record the files that are in `pack` now."""
    checksums = {file.name: _checksum(file) for file in sorted(pack.iterdir())}
    contents = json.dumps({"format": _FORMAT, "checksums": checksums}, indent=1)
    (pack / CONTENTS_FILE).write_text(contents, encoding="utf-8")


def verify(pack: Path) -> list[Path]:
    """The pack's files, if all are as they were sealed."""

    def damaged(problem: str) -> DamagedPack:
        return DamagedPack(f"The accurate model in {pack} {problem}: {_REMEDY}.")

    try:
        contents = json.loads((pack / CONTENTS_FILE).read_bytes())
        if contents["format"] != _FORMAT:
            raise damaged("is from another version of Dictate")
        files = {pack / Path(name).name: value for name, value in contents["checksums"].items()}
        for file, checksum in files.items():
            if _checksum(file) != checksum:
                raise damaged(f"is damaged ({file.name} has changed)")
    except OSError as error:
        name = Path(error.filename or pack).name
        raise damaged(f"cannot be read ({name}: {error.strerror})") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(f"is damaged ({CONTENTS_FILE} makes no sense)") from error
    return [*files, pack / CONTENTS_FILE]


def _checksum(file: Path) -> int:
    """A CRC of the sums of chunks. It runs at the speed of memory, so every start can afford it."""
    import numpy as np

    words = np.empty(_CHUNK_BYTES // 8, "<u8")
    buffer = words.view(np.uint8)
    checksum = 0
    with file.open("rb") as stream:
        while size := stream.readinto(buffer.data):
            buffer[size:] = 0
            checksum = zlib.crc32(f"{size} {words.sum()}".encode(), checksum)
    return checksum
