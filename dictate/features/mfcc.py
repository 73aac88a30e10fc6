"""Streaming mel cepstra with noise removal, as CMU's en-us model expects them."""

from functools import lru_cache

import numpy as np

from dictate.arrays import Floats
from dictate.features.filterbank import (
    BIN_HZ,
    Filterbank,
    FilterbankStream,
    mel_spaced_hz,
    triangles,
)
from dictate.native import check, lib, pointer

N_CEPSTRA = 13
_N_BANDS = 25
_INT16_SCALE = 32768
_ENERGY_FLOOR = 1e-4
_LIFTER = 22
_LOW_HZ, _KNEE_HZ, _HIGH_HZ = 130, 4800, 6800


@lru_cache(maxsize=32)
def _filterbank(warp: float) -> Filterbank:
    """The bands up to the knee move by a factor, and those above it make up the difference."""
    corners_hz = np.round(mel_spaced_hz(_LOW_HZ, _HIGH_HZ, _N_BANDS + 2) / BIN_HZ) * BIN_HZ
    warped_hz = np.interp(
        corners_hz, (0, _KNEE_HZ, corners_hz[-1]), (0, warp * _KNEE_HZ, corners_hz[-1])
    )
    return Filterbank((_INT16_SCALE * np.hamming(410)).astype(np.float32), triangles(warped_hz))


def _liftered_dct() -> Floats:
    """[band][cepstrum]"""
    orders = np.arange(N_CEPSTRA)
    cosines = np.cos(np.pi / _N_BANDS * np.outer(np.arange(_N_BANDS) + 0.5, orders))
    lifter = 1 + _LIFTER / 2 * np.sin(np.pi * orders / _LIFTER)
    return (cosines / np.linalg.norm(cosines, axis=0) * lifter).astype(np.float32)


_DCT = _liftered_dct()


class CepstrumStream:
    def __init__(self, warp: float = 1.0) -> None:
        """A `warp` above 1 suits a short vocal tract, whose formants are high."""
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
