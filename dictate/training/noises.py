"""Synthetic sounds that are not speech. Each function returns `length` samples at any level."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from dictate.arrays import Array
from dictate.audio import SAMPLE_RATE
from dictate.training.signals import (
    NYQUIST_HZ,
    band_curve,
    convolved,
    filtered,
    log_uniform,
    normalised,
    resonant_curve,
    times_s,
    uneven_curve,
    wander,
    white,
)

Sound = Callable[[Generator, int], Array]


def coloured(rng: Generator, length: int) -> Array:
    """Hiss, fans and rumble."""
    return filtered(white(rng, length), uneven_curve(rng, rng.uniform(0, 8), rng.uniform(-8, 2)))


def modulated(rng: Generator, length: int) -> Array:
    """Wind, traffic and water: layers that swell independently."""
    hz, depth = log_uniform(rng, 0.3, 25), rng.uniform(0.2, 1.2)
    swells = (np.exp(depth * wander(rng, length, hz)) for _ in range(rng.integers(1, 4)))
    return np.sum([normalised(coloured(rng, length)) * swell for swell in swells], axis=0)


def machine(rng: Generator, length: int) -> Array:
    beat = np.sin(np.pi * log_uniform(rng, 0.7, 30) * times_s(length)) ** (2 * rng.integers(1, 8))
    return coloured(rng, length) * (beat + log_uniform(rng, 0.03, 1))


def hum(rng: Generator, length: int) -> Array:
    """Mains and motors."""
    pitch_hz = rng.choice([50, 60, 100, 120, log_uniform(rng, 40, 500), log_uniform(rng, 40, 500)])
    drift = np.exp(log_uniform(rng, 1e-4, 0.05) * wander(rng, length, log_uniform(rng, 0.3, 3)))
    buzz = filtered(_pulses(pitch_hz * drift), uneven_curve(rng, 8, rng.uniform(-12, 0)))
    return normalised(buzz) + log_uniform(rng, 0.01, 1) * normalised(coloured(rng, length))


def crackle(rng: Generator, length: int) -> Array:
    """Rain, paper and static."""
    rate_hz = log_uniform(rng, 5, 800) * np.exp(rng.uniform(0, 2) * wander(rng, length, 4))
    impulses = white(rng, length) ** 3 * (rng.random(length) < rate_hz / SAMPLE_RATE)
    return convolved(impulses, click(rng, 400))


def music(rng: Generator, length: int) -> Array:
    """Struck or held notes on a steady beat."""
    beat = int(log_uniform(rng, 0.12, 0.7) * SAMPLE_RATE)
    time_s = times_s(beat * int(rng.integers(1, 4)))
    envelope = np.exp(-time_s / log_uniform(rng, 0.08, 3)) * _fades(len(time_s), 80, 400)
    tonic_hz, notes = log_uniform(rng, 80, 500), np.zeros(length + len(time_s))
    for start in range(0, length, beat):
        for semitones in rng.choice([0, 2, 4, 5, 7, 9, 12, 16, 19], rng.integers(1, 4)):
            pitch_hz = np.full(len(time_s), tonic_hz * 2 ** (semitones / 12))
            notes[start : start + len(time_s)] += _pulses(pitch_hz) * envelope
    return filtered(notes[:length], uneven_curve(rng, 5, rng.uniform(-14, -4)))


def click(rng: Generator, length: int) -> Array:
    """Keys, switches and knocks."""
    return coloured(rng, length) * np.exp(-times_s(length) / log_uniform(rng, 0.0005, 0.05))


def clatter(rng: Generator, length: int) -> Array:
    """Crockery and furniture: modes that ring, struck once or bouncing."""
    modes_hz = rng.uniform(log_uniform(rng, 60, 2000), log_uniform(rng, 2000, 7900), (12, 1))
    decays_s = log_uniform(rng, 0.01, 0.3) * rng.uniform(0.2, 1, modes_hz.shape)
    time_s = times_s(length).astype(np.float32)
    modes = np.sin(2 * np.pi * modes_hz * time_s) * np.exp(-time_s / decays_s)
    ring = normalised(rng.random(len(modes)) ** 4 @ modes)
    strikes = np.zeros(length)
    strikes[[0, *rng.integers(0, length // 2 + 1, rng.integers(0, 5))]] = 1
    return convolved(strikes, ring + rng.random() * normalised(click(rng, length)))


def thump(rng: Generator, length: int) -> Array:
    """Footsteps, doors and a handled microphone."""
    rumble = filtered(white(rng, length), band_curve(20, log_uniform(rng, 60, 600)))
    return rumble * np.exp(-times_s(length) / log_uniform(rng, 0.02, 0.2))


def chirp(rng: Generator, length: int) -> Array:
    """Beeps, birds, whistles and sirens."""
    glide = rng.choice([0, 0.05, 0.3]) * wander(rng, length, log_uniform(rng, 1, 30))
    pitch_hz = np.minimum(log_uniform(rng, 300, 5000) * np.exp(glide), 0.95 * NYQUIST_HZ)
    phase = 2 * np.pi * np.cumsum(pitch_hz) / SAMPLE_RATE
    partner = rng.integers(2) * np.sin(phase * rng.uniform(0.4, 1))
    return (np.sin(phase) + partner) * _fades(length, *rng.integers(20, 800, 2))


def cry(rng: Generator, length: int) -> Array:
    """Pets, hinges and squeaks: one long glide, above the pitch of adult speech."""
    arch = rng.uniform(-0.1, 0.4) * np.sin(np.linspace(0, np.pi, length))
    pitch_hz = log_uniform(rng, 380, 1200) * np.exp(arch + 0.04 * wander(rng, length, 8))
    opening, closing = (normalised(filtered(_pulses(pitch_hz), _tract(rng))) for _ in range(2))
    shift = np.linspace(0, 1, length)
    return (opening * (1 - shift) + closing * shift) * _fades(length, *rng.integers(200, 3000, 2))


def breath(rng: Generator, length: int) -> Array:
    """Breaths, sniffs and sighs."""
    air = filtered(white(rng, length), _tract(rng) * band_curve(log_uniform(rng, 50, 1500), 7000))
    return air * np.sin(np.pi * np.linspace(0, 0.999, length) ** rng.uniform(0.5, 2))


def cough(rng: Generator, length: int) -> Array:
    """An explosion, a rush of air and often a rough voiced end; up to three in a row."""
    tract, bout = _tract(rng), []
    for part in np.array_split(np.arange(length), 1 + rng.integers(min(3, 1 + length // 5000))):
        n, time_s = len(part), times_s(len(part))
        burst = np.exp(-time_s / rng.uniform(0.02, 0.07))
        rush = rng.uniform(0.1, 0.6) * np.exp(-time_s / rng.uniform(0.06, 0.2))
        air = white(rng, n) * (burst + rush) * np.exp(0.3 * wander(rng, n, 150))
        pitch_hz = log_uniform(rng, 150, 450) * np.exp(0.15 * wander(rng, n, 120) - time_s)
        voicing = np.exp(-(((time_s - rng.uniform(0.02, 0.25)) / rng.uniform(0.015, 0.04)) ** 2))
        voice = normalised(_pulses(pitch_hz)) * voicing * rng.uniform(0, 0.6)
        bout.append((air + voice) * _fades(n, rng.uniform(30, 300), 400))
    return filtered(np.concatenate(bout), tract + rng.uniform(0, 0.15))


def _tract(rng: Generator) -> Array:
    peaks_hz = rng.uniform([300, 900, 2000, 3200, 4500], [900, 2000, 3200, 4500, 7000])
    tilt = uneven_curve(rng, 3, rng.uniform(-6, 0))
    return resonant_curve(peaks_hz, rng.uniform(60, 350, len(peaks_hz))) * tilt


def _pulses(pitch_hz: Array) -> Array:
    """Equal harmonics up to the Nyquist frequency, in closed form."""
    half_phase = np.pi * (np.cumsum(pitch_hz) / SAMPLE_RATE % 1) + 1e-7
    n_harmonics = int(NYQUIST_HZ / pitch_hz.max())
    return np.sin((2 * n_harmonics + 1) * half_phase) / np.sin(half_phase) - 1


def _fades(length: int, rise: float, fall: float) -> Array:
    position = np.arange(length)
    return np.minimum(1, np.minimum((position + 1) / rise, (length - position) / fall))


def scattered(event: Sound, shortest_s: float, longest_s: float, most_per_s: float) -> Sound:
    """A sound made of a few takes of `event`, repeated at random times and levels."""

    def sound(rng: Generator, length: int) -> Array:
        lengths = [int(log_uniform(rng, shortest_s, longest_s) * SAMPLE_RATE) for _ in range(3)]
        takes = [normalised(event(rng, take_length)) for take_length in lengths]
        count = 1 + rng.poisson(log_uniform(rng, 0.2, most_per_s) * length / SAMPLE_RATE)
        track = np.zeros(length + max(lengths), np.float32)
        for start in rng.integers(0, length, count):
            take = takes[rng.integers(len(takes))]
            track[start : start + len(take)] += take * log_uniform(rng, 0.25, 1)
        return track[:length]

    return sound


BACKGROUNDS: tuple[Sound, ...] = (coloured, coloured, modulated, machine, hum, crackle, music)
EVENTS: tuple[Sound, ...] = (
    scattered(click, 0.05, 0.2, 10),
    scattered(clatter, 0.1, 0.8, 4),
    scattered(thump, 0.2, 0.6, 3),
    scattered(chirp, 0.05, 1.2, 3),
    scattered(cry, 0.25, 1.5, 0.6),
    scattered(breath, 0.15, 1.2, 0.7),
    scattered(cough, 0.25, 1.2, 0.6),
)
