"""Any sample rate and channel count to mono at SAMPLE_RATE."""

import numpy as np
import soxr

from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE


class Converter:
    """Converts one stream. The samples that come out do not depend on how it is divided."""

    def __init__(self, rate: float, channels: int) -> None:
        self._channels = channels
        self._resampler = None if rate == SAMPLE_RATE else soxr.ResampleStream(rate, SAMPLE_RATE, 1)

    def push(self, block: Array) -> Floats:
        """`block` holds floats, [frame][channel] or interleaved. The result may be empty."""
        # One NaN would spread through the resampler and every running mean after it.
        frames = np.nan_to_num(block, nan=0, posinf=0, neginf=0).clip(-1, 1)
        first, *others = frames.astype(np.float32, copy=False).reshape(-1, self._channels).T
        return self._resample(sum(others, first) / np.float32(self._channels), last=False)

    def flush(self) -> Floats:
        """What the resampler still holds. A later `push` starts a new stream."""
        rest = self._resample(np.zeros(0, np.float32), last=True)
        if self._resampler is not None:
            self._resampler.clear()
        return rest

    def _resample(self, mono: Floats, last: bool) -> Floats:
        if self._resampler is None:
            return mono
        return self._resampler.resample_chunk(mono, last=last).clip(-1, 1)
