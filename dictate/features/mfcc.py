"""Streaming mel cepstra with noise removal, as CMU's en-us model expects them."""

from functools import lru_cache

import numpy as np

from dictate.arrays import Floats
from dictate.features.filterbank import (
    BIN_HZ,
    Filterbank,
    FilterbankStream,
    mel_spaced_hz,
    speech_filters,
)
from dictate.native import check, lib, pointer

N_CEPSTRA = 13
_N_BANDS = 25
_ENERGY_FLOOR = 1e-4
_LIFTER = 22
_LOW_HZ, _HIGH_HZ = 130, 6800


@lru_cache(maxsize=32)
def _filterbank(warp: float) -> Filterbank:
    corners_hz = np.round(mel_spaced_hz(_LOW_HZ, _HIGH_HZ, _N_BANDS + 2) / BIN_HZ) * BIN_HZ
    return speech_filters(corners_hz, warp)


def liftered_dct(n_bands: int) -> Floats:
    """[band][cepstrum]"""
    orders = np.arange(N_CEPSTRA)
    cosines = np.cos(np.pi / n_bands * np.outer(np.arange(n_bands) + 0.5, orders))
    lifter = 1 + _LIFTER / 2 * np.sin(np.pi * orders / _LIFTER)
    return (cosines / np.linalg.norm(cosines, axis=0) * lifter).astype(np.float32)


_DCT = liftered_dct(_N_BANDS)


class CepstrumStream:
    def __init__(self, warp: float = 1.0) -> None:
        self._energies = FilterbankStream(_filterbank(warp))
        self._noise = np.zeros((4, _N_BANDS))
        self._started = False

    def push(self, samples: Floats) -> Floats:
        """The cepstra, [frame][N_CEPSTRA], of the frames that `samples` completes."""
        energies = self._energies.push(samples)
        frames, noise = pointer("float", energies), pointer("double", self._noise)
        check(lib.dt_remove_noise(frames, len(energies), _N_BANDS, noise, not self._started))
        self._started |= len(energies) > 0
        return np.log(energies + _ENERGY_FLOOR) @ _DCT
