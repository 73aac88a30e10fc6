"""The recent part of a stream of samples."""

import numpy as np

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE

_LEAST_ROOM = 4 * SAMPLE_RATE


class Tape:
    """Positions count from the stream's start. Nothing is overwritten, so views stay true."""

    def __init__(self) -> None:
        self.start = 0
        self.end = 0
        self._buffer: Floats = np.zeros(0, np.float32)
        self._buffer_start = 0

    def append(self, samples: Floats) -> None:
        if self.end + len(samples) > self._buffer_start + len(self._buffer):
            kept = self.view(self.start, self.end)
            self._buffer = np.empty(2 * len(kept) + len(samples) + _LEAST_ROOM, np.float32)
            self._buffer[: len(kept)] = kept
            self._buffer_start = self.start
        offset = self.end - self._buffer_start
        self._buffer[offset : offset + len(samples)] = samples
        self.end += len(samples)

    def view(self, start: int, end: int) -> Floats:
        """Read-only, and no copy."""
        samples = self._buffer[start - self._buffer_start : end - self._buffer_start]
        samples.flags.writeable = False
        return samples

    def forget_before(self, position: int) -> None:
        self.start = max(self.start, position)
