"""The converted weights: one flat file that the graphs point into, and its index."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from dictate.arrays import Array

WEIGHTS_FILE = "weights.bin"
INDEX_FILE = "weights.json"
_ALIGNMENT_BYTES = 64


@dataclass(frozen=True)
class Placement:
    dtype: str
    shape: tuple[int, ...]
    offset: int
    size_bytes: int


class WeightWriter:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._placements: dict[str, Placement] = {}

    def add(self, name: str, array: Array) -> Placement:
        self._stream.write(bytes(-self._stream.tell() % _ALIGNMENT_BYTES))
        placement = Placement(array.dtype.name, array.shape, self._stream.tell(), array.nbytes)
        self._stream.write(np.ascontiguousarray(array).data)
        self._placements[name] = placement
        return placement

    def index(self) -> str:
        return json.dumps({name: asdict(place) for name, place in self._placements.items()})


class Weights:
    def __init__(self, folder: Path) -> None:
        self._file = folder / WEIGHTS_FILE
        index = json.loads((folder / INDEX_FILE).read_bytes())
        self.placements = {name: Placement(**fields) for name, fields in index.items()}

    def read(self, name: str) -> Array:
        place = self.placements[name]
        raw = np.fromfile(self._file, np.uint8, place.size_bytes, offset=place.offset)
        return raw.view(place.dtype).reshape(place.shape)
