"""Make clean speech sound as if it came from other rooms and microphones."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE
from dictate.training import noises
from dictate.training.signals import (
    amplitude,
    band_curve,
    convolved,
    excerpt,
    filtered,
    log_uniform,
    normalised,
    rms,
    room_response,
    uneven_curve,
)

_NOISE_SAMPLES = 6 * SAMPLE_RATE


class Augmenter:
    """Synthesises its rooms and noises once, from `seed`, so that `apply` only has to mix.

    `babble` is a few dozen training utterances, from which distant crowds are made.
    `recorded_noise`, such as `corpora.noise_recordings`, joins the synthetic noise.
    `farthest` is as `distance` in `room_response`. `variety` is the size of each stock of sounds.
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        babble: Sequence[Floats] = (),
        recorded_noise: Sequence[Floats] = (),
        snr_db: tuple[float, float] = (5, 30),
        farthest: float = 1,
        variety: int = 140,
    ) -> None:
        rng = np.random.default_rng(seed)
        self._snr_db = snr_db
        self._rooms = [room_response(rng, farthest * rng.random()) for _ in range(variety)]
        self._backgrounds = self._stock(rng, noises.BACKGROUNDS, variety)
        self._events = self._stock(rng, noises.EVENTS, variety)
        self._recorded = [normalised(noise) for noise in recorded_noise if noise.any()]
        self._crowds = [_crowd(rng, babble) for _ in range(variety // 5 + 1)] if babble else []

    def apply(self, samples: Floats, rng: Generator) -> Floats:
        """A changed copy of the same length, in which every sound starts when it did."""
        if not len(samples):
            return samples.copy()
        speech = self.in_room(samples, rng) if rng.random() < 0.5 else samples
        if rng.random() < 0.8:
            level = rms(speech) * amplitude(-rng.uniform(*self._snr_db))
            speech = speech + level * self.noise(len(samples), rng)
        return through_microphone(speech, rng)

    def in_room(self, samples: Floats, rng: Generator) -> Floats:
        return convolved(samples, _pick(rng, self._rooms))

    def noise(self, length: int, rng: Generator) -> Floats:
        """A background, often with events over it. Its RMS is 1."""
        kind = rng.random()
        if self._crowds and kind < 0.15:
            stock = self._crowds
        elif self._recorded and kind > 0.7:
            stock = self._recorded
        else:
            stock = self._backgrounds
        noise = excerpt(rng, _pick(rng, stock), length)
        if rng.random() < 0.5:
            noise += log_uniform(rng, 0.3, 30) * excerpt(rng, _pick(rng, self._events), length)
        return normalised(noise)

    def _stock(self, rng: Generator, kinds: Sequence[noises.Sound], count: int) -> list[Floats]:
        sounds = (normalised(kinds[i % len(kinds)](rng, _NOISE_SAMPLES)) for i in range(count))
        return [self.in_room(sound, rng) if rng.random() < 0.5 else sound for sound in sounds]


def through_microphone(samples: Floats, rng: Generator) -> Floats:
    """Colouring, band limits and gain; sometimes clipping; then 16-bit samples."""
    if rng.random() < 0.7:
        samples = filtered(samples, _microphone_curve(rng))
    is_clipped = rng.random() < 0.1
    peak = amplitude(rng.uniform(0, 15) if is_clipped else rng.uniform(-32, 0))
    scaled = samples * (peak / (np.abs(samples).max() + 1e-9))
    if is_clipped and rng.random() < 0.3:
        scaled = np.tanh(scaled)
    return (np.round(scaled.clip(-1, 1) * 32768) / 32768).astype(np.float32)


def _microphone_curve(rng: Generator) -> Array:
    curve = uneven_curve(rng, rng.uniform(1, 5), rng.normal(0, 1.5))
    curve *= band_curve(log_uniform(rng, 20, 350), 20_000)
    if rng.random() < 0.3:  # Telephones, Bluetooth headsets and lossy codecs.
        curve *= band_curve(1, rng.uniform(3400, 7500), order=int(rng.integers(3, 30)))
    return curve


def _crowd(rng: Generator, utterances: Sequence[Floats]) -> Floats:
    """Enough voices, far enough away, that no word can be made out."""
    voices = [
        excerpt(rng, normalised(_pick(rng, utterances)), _NOISE_SAMPLES)
        for _ in range(rng.integers(6, 16))
    ]
    return normalised(convolved(np.sum(voices, axis=0), room_response(rng, distance=1.2)))


def _pick(rng: Generator, sounds: Sequence[Floats]) -> Floats:
    return sounds[int(rng.integers(len(sounds)))]
