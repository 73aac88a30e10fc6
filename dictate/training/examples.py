"""The network's examples: aligned recordings, heard at another speed and in another place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from dictate.acoustic.network_input import STACKED, InputStream, NetworkInput
from dictate.acoustic.topology import Position, Topology
from dictate.arrays import Array, Floats
from dictate.audio.files import read_audio
from dictate.features.filterbank import HOP_SAMPLES
from dictate.features.kinds import FeatureKind
from dictate.training.augmentation import Augmenter
from dictate.training.corpora import Utterance
from dictate.training.phone_graphs import SaidPhones
from dictate.training.phone_times import PhoneTimes
from dictate.training.signals import amplitude, at_speed

_SPEEDS = (0.86, 1.14)
_WARPS = (0.92, 0.96, 1.0, 1.0, 1.04, 1.08)
_CLEAN_SHARE = 0.5
_PADDED_SHARE = 0.15
_CHOPPED_SHARE = 0.2  # Dictated phrases are short, and a short one has a poor mean and vector.
_STREAMED_SHARE = 0.2
_MASKED_BANDS = 0.15  # At most this share of a sequence's features is hidden.

Transcribed = tuple[Utterance, PhoneTimes]


@dataclass(frozen=True)
class Batch:
    inputs: Floats  # [sequence][frame][input]
    senones: Array  # [sequence][frame], as aligned.
    said: Array  # These two are from SaidPhones.in_sequences.
    is_allowed: Array


def varied(
    recording: Transcribed, kind: FeatureKind, augmenter: Augmenter, silence: int, rng: Generator
) -> tuple[Floats, PhoneTimes]:
    """Its frames, and its phones' times in stacked frames."""
    utterance, times = recording
    speed = rng.uniform(*_SPEEDS)
    before, after = rng.integers(60, size=2) if rng.random() < _PADDED_SHARE else (0, 0)
    samples = at_speed(read_audio(utterance.audio), speed)
    samples = np.pad(samples, (before * HOP_SAMPLES, after * HOP_SAMPLES))
    if rng.random() < _CLEAN_SHARE:
        samples *= amplitude(rng.uniform(-20, 10))
    else:
        samples = augmenter.apply(samples, rng)
    frames = kind.frames(samples, float(rng.choice(_WARPS)))
    n_stacked = len(frames) // STACKED

    ends = np.append(0, times.ends) / speed + before
    if before:
        pause = PhoneTimes(*(np.array([a], np.int32) for a in (silence, Position.ALONE, (0, 0, 0))))
        times, ends = PhoneTimes.joined([pause, times, pause]), np.append(ends, len(frames))
    else:
        ends = ends[1:]
    counted = np.arange(1, len(ends) + 1)
    ends = counted + np.maximum.accumulate(np.maximum((ends / STACKED).round() - counted, 0))
    ends = np.append(np.minimum(ends[:-1], n_stacked), n_stacked)  # Each phone has had a frame.
    return frames[: n_stacked * STACKED], times.with_onsets(ends, 1)


def heard(frames: Floats, source: NetworkInput, rng: Generator) -> Floats:
    """The network's input, made in one of the ways that it is in use."""
    choice = rng.random()
    if choice < _STREAMED_SHARE:
        return InputStream(source, frames[:0]).push(frames)
    cuts = STACKED * np.cumsum(rng.integers(30, 130, size=len(frames) // 100))
    is_chopped = choice < _STREAMED_SHARE + _CHOPPED_SHARE
    pieces = np.split(frames, cuts[cuts < len(frames)]) if is_chopped else [frames]
    return np.concatenate([source.whole(piece, piece[:0]) for piece in pieces])


class Examples:
    """Recordings end to end, to be cut anywhere."""

    def __init__(
        self,
        recordings: Sequence[Transcribed],
        source: NetworkInput,
        augmenter: Augmenter,
        topology: Topology,
        seed: int,
    ) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._n_bands = source.kind.width
        inputs, parts = [], []
        for recording in recordings:
            frames, times = varied(recording, source.kind, augmenter, topology.silence, rng)
            inputs.append(heard(frames, source, rng))
            parts.append(times)
        times = PhoneTimes.joined(parts).with_single_silences(topology.silence)
        times = times.with_onsets(times.ends, 1)
        self._inputs, self._senones = np.concatenate(inputs), times.frame_senones(topology)
        self._said = SaidPhones(times, topology)

    def batches(self, n_sequences: int, n_frames: int) -> list[Batch]:
        """They cover the examples once."""
        n_frames = min(n_frames, len(self._inputs))
        firsts = n_frames * self._rng.permutation(len(self._inputs) // n_frames)
        groups = np.array_split(firsts, max(1, round(len(firsts) / n_sequences)))
        return [self._batch(group, n_frames) for group in groups]

    def _batch(self, firsts: Array, n_frames: int) -> Batch:
        frames = np.add.outer(firsts, np.arange(n_frames))
        inputs = self._inputs[frames]
        for sequence, hidden in zip(inputs, self._hidden_bands(), strict=False):
            sequence[:, np.add.outer(self._n_bands * np.arange(STACKED), hidden).ravel()] = 0
        return Batch(inputs, self._senones[frames], *self._said.in_sequences(firsts, n_frames))

    def _hidden_bands(self) -> Iterator[Array]:
        while True:
            count = self._rng.integers(round(_MASKED_BANDS * self._n_bands) + 1)
            yield self._rng.integers(self._n_bands - count + 1) + np.arange(count)
