"""Tell speech from other sound with a small causal network (recipes/speech_detector.py)."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dictate.arrays import Array, Floats
from dictate.features.filterbank import (
    HOP_SAMPLES,
    Filterbank,
    FilterbankStream,
    mel_spaced_hz,
    triangles,
)
from dictate.paths import RESOURCES

WEIGHTS = RESOURCES / "speech-detector.npz"
BANDS = 56
FRAMES_PER_STEP = 3
STEP_SAMPLES = FRAMES_PER_STEP * HOP_SAMPLES
WINDOW_SAMPLES = 512  # Long enough to resolve the harmonics of a low voice.
N_FEATURES = (FRAMES_PER_STEP + 1) * BANDS
DILATIONS = (1, 2, 4, 8, 16)
HINDSIGHT_STEPS = 10  # How long the network listens on before it gives its considered verdict.

_MEMORY_STEPS = 50  # Over which the peak and the noise floor are taken.
_RANGE_NATS = 16.0  # Sound further below the peak, about 70 dB, is the same as digital silence.
_SILENT_ENERGY = 1e-16
_PROMPT_THRESHOLD = -1.2  # Low, because ending a phrase early costs more than ending it late.
_CONSIDERED_THRESHOLD = 1.0  # Clear speech reaches 3 to 15, and a sneeze about 1.


class Verdict(NamedTuple):
    """What is known at the end of a step. Scores are log odds; above 0 counts as speech."""

    prompt: float  # For this step.
    considered: float  # For the step HINDSIGHT_STEPS ago: slower, but not fooled by a cough.
    level: float  # The step's log energy.


class Detector(Protocol):
    def push(self, samples: Floats) -> list[Verdict]:
        """A verdict for each further STEP_SAMPLES of one stream, possibly a little late."""


class StepFeatures:
    """Log mel energies and their noise floor, relative to the recent peak so that gain cancels."""

    def __init__(self) -> None:
        # BLAS rounds differently for different numbers of rows. Double precision, here and in the
        # network, keeps that far too small for the division into chunks to change a decision.
        filters: Array = triangles(mel_spaced_hz(60, 7600, BANDS + 2)).astype(np.float64)
        window = np.hanning(WINDOW_SAMPLES).astype(np.float32)
        self._filterbank = FilterbankStream(Filterbank(window, filters))
        self._spare_frames = np.zeros((0, BANDS), np.float32)
        self._past: Array | None = None

    def push(self, samples: Floats) -> tuple[Floats, Floats]:
        """The features, [step][N_FEATURES], and levels, [step], of the steps now complete."""
        frames = np.concatenate((self._spare_frames, self._filterbank.push(samples)))
        n_steps = len(frames) // FRAMES_PER_STEP
        self._spare_frames = frames[n_steps * FRAMES_PER_STEP :]
        if n_steps == 0:
            return np.zeros((0, N_FEATURES), np.float32), np.zeros(0, np.float32)

        steps = frames[: n_steps * FRAMES_PER_STEP].reshape(n_steps, FRAMES_PER_STEP, BANDS)
        bands = steps.sum(axis=1) / FRAMES_PER_STEP
        loudness = bands.sum(axis=1, keepdims=True) / BANDS
        least = self._trailing_minimum(np.concatenate((bands, -loudness), axis=1))
        floor, peak = least[:, :-1], -least[:, -1:]

        energies = np.concatenate((steps.reshape(n_steps, -1), floor), axis=1)
        relative = np.log(energies / (peak + _SILENT_ENERGY) + np.float32(np.exp(-_RANGE_NATS)))
        features: Array = relative / 4 + 1
        return features, np.log(loudness[:, 0] + _SILENT_ENERGY)

    def _trailing_minimum(self, rows: Array) -> Array:
        if self._past is None:
            self._past = np.repeat(rows[:1], _MEMORY_STEPS - 1, axis=0)
        recent = np.concatenate((self._past, rows))
        self._past = recent[len(rows) :]
        return sliding_window_view(recent, _MEMORY_STEPS, axis=0).min(axis=2)


class Network:
    """Two dense layers, then residual causal convolutions over time, for one stream."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights
        width = len(weights["narrow.bias"])
        self._pasts = [np.zeros((2 * dilation, width)) for dilation in DILATIONS]

    def push(self, features: Floats) -> Array:
        """Prompt and considered log odds, [step][2]."""
        n_steps = len(features)
        hidden = self._layer("narrow", np.maximum(self._layer("wide", features), 0))
        for index, dilation in enumerate(DILATIONS):
            recent = np.concatenate((self._pasts[index], hidden))
            self._pasts[index] = recent[n_steps:]
            taps = np.concatenate((recent[:n_steps], recent[dilation:-dilation], hidden), axis=1)
            hidden = hidden + np.maximum(self._layer(f"context.{index}", taps), 0)
        return self._layer("odds", hidden)

    def _layer(self, name: str, inputs: Array) -> Array:
        return inputs @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


@cache
def _shipped_weights() -> dict[str, Array]:
    with np.load(WEIGHTS) as file:
        return {name: file[name].astype(np.float64) for name in file}


class SpeechDetector:
    """The shipped Detector."""

    def __init__(self) -> None:
        self._features = StepFeatures()
        self._network = Network(_shipped_weights())

    def push(self, samples: Floats) -> list[Verdict]:
        features, levels = self._features.push(samples)
        if not len(features):
            return []
        scores = self._network.push(features) - (_PROMPT_THRESHOLD, _CONSIDERED_THRESHOLD)
        return list(map(Verdict._make, np.column_stack((scores, levels)).tolist()))
