"""Streaming log-mel energies over nearly the whole band."""

from functools import lru_cache

import numpy as np

from dictate.arrays import Floats
from dictate.features.filterbank import Filterbank, FilterbankStream, mel_spaced_hz, speech_filters

N_BANDS = 40
_FLOOR = 0.1  # About the rounding noise of 16-bit samples.


@lru_cache(maxsize=32)
def _filterbank(warp: float) -> Filterbank:
    return speech_filters(mel_spaced_hz(60, 7600, N_BANDS + 2), warp)


class LogMelStream:
    def __init__(self, warp: float = 1.0) -> None:
        self._energies = FilterbankStream(_filterbank(warp))

    def push(self, samples: Floats) -> Floats:
        """[frame][N_BANDS], for the frames that `samples` completes."""
        return np.log(self._energies.push(samples) + _FLOOR)
