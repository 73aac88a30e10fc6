"""The log-mel features that Parakeet was trained on."""

import numpy as np

from dictate.acoustic.parakeet.dimensions import MEL_BANDS
from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE
from dictate.features.filterbank import HOP_SAMPLES, PRE_EMPHASIS, Filterbank, triangles

_WINDOW_SAMPLES = 400
_ENERGY_FLOOR = 2.0**-24
_DEVIATION_FLOOR = 1e-5
_MIN_FRAMES = 2  # A deviation needs two.


def _slaney_spaced_hz(count: int) -> Array:
    """Slaney's mel scale is linear up to 1 kHz, which is mel 15, and logarithmic above."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2 / 1000) / log_step, count)
    return np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * log_step))


_FILTERBANK = Filterbank(
    np.hanning(_WINDOW_SAMPLES).astype(np.float32), triangles(_slaney_spaced_hz(MEL_BANDS + 2))
)


def normalised_mels(samples: Floats) -> Floats:
    """[frame][band], each band with mean 0 and deviation 1 over the window.

    Frame i is centred on sample i * HOP_SAMPLES, and there are len(samples) // HOP_SAMPLES.
    """
    n_frames = max(len(samples) // HOP_SAMPLES, _MIN_FRAMES)
    start = _WINDOW_SAMPLES // 2
    end = start + len(samples)
    padded = np.zeros(n_frames * HOP_SAMPLES + _WINDOW_SAMPLES, np.float32)
    padded[start:end] = np.nan_to_num(samples, posinf=0, neginf=0)
    # Pre-emphasis turns this decay into zeros, where a sudden stop would become a click.
    padded[end:] = padded[end - 1] * PRE_EMPHASIS ** np.arange(1, len(padded) - end + 1)

    logs = np.log(_FILTERBANK.energies(padded)[:n_frames] + _ENERGY_FLOOR)
    logs -= logs.mean(axis=0, dtype=np.float64).astype(np.float32)
    return logs / (logs.std(axis=0, ddof=1) + _DEVIATION_FLOOR)
