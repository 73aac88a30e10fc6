"""Read the original safetensors file, a tensor at a time."""

import json
import math
from pathlib import Path

import numpy as np

from dictate.arrays import Floats


class Checkpoint:
    """The caller has verified the file's digest, so its header is trusted."""

    def __init__(self, file: Path) -> None:
        self._file = file
        with file.open("rb") as stream:
            header_bytes = int.from_bytes(stream.read(8), "little")
            self._header = json.loads(stream.read(header_bytes))
            self._data_start = stream.tell()

    def __getitem__(self, name: str) -> Floats:
        # Read, not mapped: mapped pages would pile up to the size of the file.
        entry = self._header[name]
        offset = self._data_start + entry["data_offsets"][0]
        values = np.fromfile(self._file, "<f4", math.prod(entry["shape"]), offset=offset)
        return values.reshape(entry["shape"])
