"""Model-labelled scenes of speech and noise, for training the speech detector."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from dictate.arrays import Array, Floats
from dictate.audio.detector import STEP_SAMPLES, WINDOW_SAMPLES, StepFeatures
from dictate.training.augmentation import Augmenter, through_microphone
from dictate.training.signals import amplitude, log_uniform, rms

SCENE_STEPS = 240
UNSURE = -1  # A label that the loss ignores. The others are 0 and 1.
_SCENE_SAMPLES = SCENE_STEPS * STEP_SAMPLES


@dataclass(frozen=True)
class LabelledSpeech:
    samples: Floats  # The speech in it has an RMS of 1.
    labels: Array  # [step]


def label(samples: Floats, teacher_probabilities: Floats) -> LabelledSpeech | None:
    """Sharpen the teacher's late, blurred edges by energy. None if it heard too little speech."""
    heard = teacher_probabilities > 0.5
    if heard.mean() < 0.2:
        return None
    steps = samples[: len(heard) * STEP_SAMPLES].reshape(-1, STEP_SAMPLES)
    emphasised = steps[:, 1:] - 0.9 * steps[:, :-1]
    level_db = 10 * np.log10(emphasised.var(axis=1) + 1e-12)
    floor_db, peak_db = np.percentile(level_db, [5, 95])
    audible = level_db > np.clip(floor_db + 6, peak_db - 38, peak_db - 18)

    speech = _widened(heard, before=3, after=0) & audible
    speech = ~_widened(~_widened(speech, 2, 2), 2, 2)  # The closure of a stop is no pause.
    doubtful = (level_db > peak_db - 12) | (audible & _widened(speech, 2, 2))
    if not speech.any():
        return None
    labels = np.where(speech, 1, np.where(doubtful, UNSURE, 0)).astype(np.int8)
    return LabelledSpeech(steps.ravel() / rms(steps[speech].ravel()), labels)


def _widened(flags: Array, before: int, after: int) -> Array:
    return np.convolve(flags, np.ones(before + after + 1))[before : before + len(flags)] > 0


def scene(
    speech: list[LabelledSpeech], augmenter: Augmenter, rng: Generator
) -> tuple[Floats, Array]:
    """Features, [SCENE_STEPS][feature], and labels for a random stretch of a recording."""
    if rng.random() < 0.25:
        samples, labels = np.zeros(_SCENE_SAMPLES, np.float32), np.zeros(SCENE_STEPS, np.int8)
    else:
        samples, labels = _dictation(speech, rng)
        if rng.random() < 0.5:
            samples = augmenter.in_room(samples, rng)
    for share, lowest_snr_db, highest_snr_db in ((0.75, -3, 25), (0.6, 15, 50)):
        if rng.random() < share:
            level = amplitude(-rng.uniform(lowest_snr_db, highest_snr_db))
            samples = samples + level * augmenter.noise(_SCENE_SAMPLES, rng)
    samples = through_microphone(samples, rng)
    if rng.random() < 0.18:  # The gain is far off: few bits are left, or most peaks are clipped.
        peak = amplitude(rng.uniform(-58, -38) if rng.random() < 0.5 else rng.uniform(10, 32))
        samples = (samples * (peak / (np.abs(samples).max() + 1e-9))).clip(-1, 1)
        samples = np.round(samples * 32768) / 32768

    # Devices deliver zeros while they start, and the cutter appends zeros at the end.
    first = rng.integers(1, 40) if rng.random() < 0.15 else 0
    end = SCENE_STEPS - (rng.integers(1, 40) if rng.random() < 0.3 else 0)
    samples[: first * STEP_SAMPLES] = samples[end * STEP_SAMPLES :] = 0
    labels[:first] = labels[end:] = 0
    features, _ = StepFeatures().push(np.pad(samples, (0, WINDOW_SAMPLES)))
    return features[:SCENE_STEPS], labels


def _dictation(speech: list[LabelledSpeech], rng: Generator) -> tuple[Floats, Array]:
    """Pieces from one word to a sentence long, with pauses between them."""
    samples = np.zeros((SCENE_STEPS, STEP_SAMPLES), np.float32)
    labels = np.zeros(SCENE_STEPS, np.int8)
    position = 0 if rng.random() < 0.3 else int(rng.integers(100))
    while position < SCENE_STEPS:
        source = speech[rng.integers(len(speech))]
        steps = source.samples.reshape(-1, STEP_SAMPLES)
        first, end = _piece(steps, source.labels, int(log_uniform(rng, 8, 200)), rng)
        end = min(end, first + SCENE_STEPS - position)
        place = slice(position, position + end - first)
        samples[place] = steps[first:end] * amplitude(rng.normal(0, 3))
        labels[place] = source.labels[first:end]
        position = place.stop + int(log_uniform(rng, 3, 120))
    return samples.ravel(), labels


def _piece(steps: Floats, labels: Array, length: int, rng: Generator) -> tuple[int, int]:
    """About `length` steps, cut at quiet places; often an utterance's natural start or end."""
    spoken = np.flatnonzero(labels == 1)
    choice = rng.random()
    if choice < 0.35:
        return int(rng.integers(spoken[0] + 1)), _quietest_near(steps, spoken[0] + length)
    if choice < 0.7:
        return _quietest_near(steps, spoken[-1] - length), len(steps)
    first = _quietest_near(steps, rng.choice(spoken))
    return first, max(first + 1, _quietest_near(steps, first + length))


def _quietest_near(steps: Floats, index: int) -> int:
    first = int(np.clip(index - 3, 0, len(steps) - 1))
    return first + int(steps[first : first + 7].var(axis=1).argmin())
