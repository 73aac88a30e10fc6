"""Streaming mel filterbank energies."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE

HOP_SAMPLES = 160
FRAME_S = HOP_SAMPLES / SAMPLE_RATE
FFT_SIZE = 512
BIN_HZ = SAMPLE_RATE / FFT_SIZE
PRE_EMPHASIS = 0.97
_KNEE_HZ = 4800
_FRAMES_PER_BATCH = 256  # Keeps a batch's spectra inside the cache.


def mel_spaced_hz(low_hz: float, high_hz: float, count: int) -> Array:
    low, high = np.log1p(np.array([low_hz, high_hz]) / 700)
    return 700 * np.expm1(np.linspace(low, high, count))


def triangles(corners_hz: Array) -> Floats:
    """Filters of unit area, [bin][band]. Band i spans corners i to i + 2."""
    bins_hz = np.arange(FFT_SIZE // 2 + 1)[:, None] * BIN_HZ
    left, peak, right = corners_hz[:-2], corners_hz[1:-1], corners_hz[2:]
    shape = np.minimum((bins_hz - left) / (peak - left), (right - bins_hz) / (right - peak))
    return (np.maximum(shape, 0) * 2 / (right - left)).astype(np.float32)


@dataclass(frozen=True)
class Filterbank:
    window: Floats
    filters: Floats

    def energies(self, samples: Floats) -> Floats:
        """[frame][band], for every whole frame of `samples`."""
        return FilterbankStream(self).push(samples)


def speech_filters(corners_hz: Array, warp: float) -> Filterbank:
    """On the scale of 16-bit samples. A `warp` above 1 suits a short vocal tract, whose formants
    are high: the bands up to a knee move by that factor, and those above make up the difference."""
    top_hz = corners_hz[-1]
    warped_hz = np.interp(corners_hz, (0, _KNEE_HZ, top_hz), (0, warp * _KNEE_HZ, top_hz))
    return Filterbank((32768 * np.hamming(410)).astype(np.float32), triangles(warped_hz))


class FilterbankStream:
    """Frame i starts at sample i * HOP_SAMPLES, however the audio is divided among calls."""

    def __init__(self, filterbank: Filterbank) -> None:
        self._filterbank = filterbank
        self._last_sample = np.zeros(1, np.float32)
        self._unframed: Floats = np.zeros(0, np.float32)

    def push(self, samples: Floats) -> Floats:
        """The energies, [frame][band], of the frames that `samples` completes."""
        joined = np.concatenate((self._last_sample, samples), dtype=np.float32)
        self._last_sample = joined[-1:].copy()
        audio = np.concatenate((self._unframed, joined[1:] - PRE_EMPHASIS * joined[:-1]))

        window, filters = self._filterbank.window, self._filterbank.filters
        n_frames = max(0, (len(audio) - len(window)) // HOP_SAMPLES + 1)
        self._unframed = audio[n_frames * HOP_SAMPLES :]
        energies = np.empty((n_frames, filters.shape[1]), np.float32)
        for first in range(0, n_frames, _FRAMES_PER_BATCH):
            batch = slice(first, first + _FRAMES_PER_BATCH)
            frames = sliding_window_view(audio, len(window))[::HOP_SAMPLES][batch]
            spectra = np.fft.rfft(frames * window, FFT_SIZE)
            energies[batch] = (spectra.real**2 + spectra.imag**2) @ filters
        return energies
