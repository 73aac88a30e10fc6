"""Random filters, envelopes and rooms, from which training audio is made."""

import numpy as np
import soxr
from numpy.random import Generator

from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE

NYQUIST_HZ = SAMPLE_RATE / 2
_DECAY_PER_RT60 = np.log(1000)
_CURVE_HZ = np.geomspace(10, NYQUIST_HZ, 512)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def rms(samples: Array) -> float:
    """Never zero, so that it can divide."""
    return float(np.sqrt(np.dot(samples, samples) / max(len(samples), 1))) + 1e-9


def normalised(samples: Array) -> Floats:
    return (samples / rms(samples)).astype(np.float32)


def at_speed(samples: Floats, speed: float) -> Floats:
    return soxr.resample(samples, SAMPLE_RATE * speed, SAMPLE_RATE, "MQ")


def times_s(length: int) -> Array:
    return np.arange(length) / SAMPLE_RATE


def white(rng: Generator, length: int) -> Floats:
    return rng.standard_normal(length, np.float32)


def wander(rng: Generator, length: int, hz: float) -> Array:
    """A slow random curve of about unit size that turns `hz` times a second."""
    knots = rng.standard_normal(int(length * hz / SAMPLE_RATE) + 3)
    return np.interp(times_s(length) * hz + rng.random(), np.arange(len(knots)), knots)


def excerpt(rng: Generator, samples: Floats, length: int) -> Floats:
    """From a random place, going round to the start as often as needed."""
    start = rng.integers(len(samples))
    head = samples[start : start + length]
    return np.concatenate((head, np.resize(samples[: length - len(head)], length - len(head))))


def _fast_fft_size(length: int) -> int:
    return min(odd << max(1, ((length - 1) // odd).bit_length()) for odd in (1, 3, 5, 9, 15))


def convolved(samples: Array, response: Array) -> Floats:
    """The ringing past the end of `samples` is dropped."""
    size = _fast_fft_size(len(samples) + len(response))
    product = np.fft.rfft(samples, size) * np.fft.rfft(response, size)
    return np.fft.irfft(product, size)[: len(samples)].astype(np.float32)


def filtered(samples: Array, gains: Array) -> Floats:
    """Apply one of the curves below. Zero phase, so nothing is delayed."""
    size = _fast_fft_size(len(samples) + 512)
    spectrum = np.fft.rfft(samples.astype(np.float32), size)
    spectrum *= np.interp(np.fft.rfftfreq(size, 1 / SAMPLE_RATE), _CURVE_HZ, gains, left=0)
    return np.fft.irfft(spectrum, size)[: len(samples)].astype(np.float32)


def uneven_curve(rng: Generator, ripple_db: float, db_per_octave: float = 0) -> Array:
    knots_db = rng.normal(0, ripple_db, rng.integers(5, 30))
    ripple = np.interp(
        np.linspace(0, 1, len(_CURVE_HZ)), np.linspace(0, 1, len(knots_db)), knots_db
    )
    return 10 ** ((ripple + db_per_octave * np.log2(np.maximum(_CURVE_HZ, 80) / 1000)) / 20)


def band_curve(low_hz: float, high_hz: float, order: int = 2) -> Array:
    """Butterworth magnitudes."""
    below, above = (low_hz / _CURVE_HZ) ** (2 * order), (_CURVE_HZ / high_hz) ** (2 * order)
    return 1 / np.sqrt((1 + below) * (1 + above))


def resonant_curve(peaks_hz: Array, widths_hz: Array) -> Array:
    return (1 / np.hypot(1, (_CURVE_HZ[:, None] - peaks_hz) / widths_hz) ** 1.5).sum(axis=1)


def room_response(rng: Generator, distance: float) -> Floats:
    """The direct sound at sample 0, early echoes, and a tail whose treble dies first.

    `distance` runs from 0, a headset, to 1, the far side of the room. The energy is 1.
    """
    rt60_s = log_uniform(rng, 0.12, 1.0)
    time_s = times_s(int(0.8 * rt60_s * SAMPLE_RATE))
    density = np.minimum(1, 0.01 + (time_s / rng.uniform(0.02, 0.08)) ** 2)
    echoes = white(rng, len(time_s)) * (rng.random(len(time_s)) < density) / density**0.4
    bass = filtered(echoes, band_curve(1, log_uniform(rng, 800, 4000), 1))
    decay = np.exp(-_DECAY_PER_RT60 * time_s / rt60_s)
    tail = bass * decay + (echoes - bass) * decay ** rng.uniform(1, 2.5)
    tail[: rng.integers(16, 160)] = 0

    direct_to_reverberant_db = 18 - 22 * distance
    tail *= amplitude(-direct_to_reverberant_db) / np.linalg.norm(tail)
    tail[0] = 1
    return (tail / np.linalg.norm(tail)).astype(np.float32)
