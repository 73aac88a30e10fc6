"""Streaming perceptual linear prediction (Hermansky, 1990), on mel bands."""

import numpy as np

from dictate.arrays import Array, Floats
from dictate.features.filterbank import FilterbankStream, mel_spaced_hz, speech_filters
from dictate.features.mfcc import N_CEPSTRA

_N_BANDS = 23
_CORNERS_HZ = mel_spaced_hz(60, 7600, _N_BANDS + 2)
_FLOOR = 0.1
_SCALES = 10.0 * np.sqrt(np.arange(1, N_CEPSTRA + 1))  # To about the spread of the MFCCs.


class PlpStream:
    """The filterbank's pre-emphasis stands for the equal-loudness curve."""

    def __init__(self, warp: float = 1.0) -> None:
        self._energies = FilterbankStream(speech_filters(_CORNERS_HZ, warp))

    def push(self, samples: Floats) -> Floats:
        """[frame][N_CEPSTRA], for the frames that `samples` completes."""
        loudness = np.cbrt(self._energies.push(samples).astype(float) + _FLOOR)
        spectra = np.hstack((loudness[:, :1], loudness, loudness[:, -1:]))
        correlations = np.fft.irfft(spectra)[:, :N_CEPSTRA]
        return (all_pole_cepstra(correlations) * _SCALES).astype(np.float32)


def all_pole_cepstra(correlations: Array) -> Array:
    """The cepstra of the all-pole power spectra that have these autocorrelations, [frame][lag]."""
    predictor, cepstra = np.zeros_like(correlations), np.zeros_like(correlations)
    error, order = correlations[:, 0], correlations.shape[1]
    for lag in range(1, order):  # Levinson and Durbin's recursion.
        predicted = (predictor[:, 1:lag] * correlations[:, lag - 1 : 0 : -1]).sum(axis=1)
        reflection = (correlations[:, lag] - predicted) / error
        predictor[:, 1:lag] -= reflection[:, None] * predictor[:, lag - 1 : 0 : -1]
        predictor[:, lag] = reflection
        error = error * (1 - reflection**2)
    cepstra[:, 0] = np.log(error)
    for lag in range(1, order):
        echoes = (cepstra[:, 1:lag] * predictor[:, lag - 1 : 0 : -1]) @ np.arange(1, lag)
        cepstra[:, lag] = predictor[:, lag] + echoes / lag
    return cepstra
