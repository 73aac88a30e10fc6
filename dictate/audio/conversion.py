"""Any sample rate and channel count to mono at SAMPLE_RATE."""

import numpy as np
import soxr

from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE

RATES = range(1000, 768_001)  # Any other is damage, and could exhaust the resampler's memory.
_STEP_S = 0.01
_KEPT_PER_STEP = 0.99  # Of the sums, so that they cover the last second.


class _Polarity:
    """Turns the second channel over where it would cancel the first, as a miswired lead does."""

    def __init__(self, rate: float) -> None:
        self._step = max(round(rate * _STEP_S), 1)
        self._unfinished = np.zeros((2, 0), np.float32)
        self._agreement, self._power = 0.0, 0.0
        self._gain = 1.0

    def gains(self, channels: Floats) -> Floats:
        """For each frame of [2][frame], from the steps before its own."""
        n_given, step = self._unfinished.shape[1], self._step
        both = np.concatenate((self._unfinished, channels), axis=1)
        end = both.shape[1] // step * step
        self._unfinished = both[:, end:]
        left, right = (np.ascontiguousarray(each).reshape(-1, step) for each in both[:, :end])
        agreements, powers = (2 * left * right).sum(axis=1), (left**2 + right**2).sum(axis=1)
        gains = [self._gain]
        for agreement, power in zip(agreements.tolist(), powers.tolist(), strict=True):
            self._agreement = _KEPT_PER_STEP * self._agreement + agreement
            self._power = _KEPT_PER_STEP * self._power + power
            # From 1 for equal channels to -1 for opposite ones.
            likeness = self._agreement / self._power if self._power else 1.0
            gains.append(max(-1.0, min(1.0, 10 * (likeness + 0.6))))
        self._gain = gains[-1]
        return np.repeat(np.array(gains, np.float32), step)[n_given : both.shape[1]]


class Converter:
    """Converts one stream. The samples that come out do not depend on how it is divided."""

    def __init__(self, rate: float, channels: int) -> None:
        self._rate, self._channels = rate, channels
        self._polarity = _Polarity(rate)
        self._resampler = None if rate == SAMPLE_RATE else soxr.ResampleStream(rate, SAMPLE_RATE, 1)

    def push(self, block: Array) -> Floats:
        """`block` holds floats, [frame][channel] or interleaved. The result may be empty."""
        # One NaN would spread through the resampler and every running mean after it.
        frames = np.nan_to_num(block, nan=0, posinf=0, neginf=0).clip(-1, 1)
        channels = frames.astype(np.float32, copy=False).reshape(-1, self._channels).T
        first, *others = channels
        if self._channels == 2:
            others = [others[0] * self._polarity.gains(channels)]
        return self._resample(sum(others, first) / np.float32(self._channels), last=False)

    def flush(self) -> Floats:
        """What the resampler still holds. A later `push` starts a new stream."""
        rest = self._resample(np.zeros(0, np.float32), last=True)
        self._polarity = _Polarity(self._rate)
        if self._resampler is not None:
            self._resampler.clear()
        return rest

    def _resample(self, mono: Floats, last: bool) -> Floats:
        if self._resampler is None:
            return mono
        return self._resampler.resample_chunk(mono, last=last).clip(-1, 1)
