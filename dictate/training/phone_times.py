"""An alignment as phones and their times, which outlasts any one tying of their states."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dictate.acoustic.topology import N_STATES, Position, Topology
from dictate.arrays import Array, Ints
from dictate.search.path import Path


@dataclass(frozen=True)
class PhoneTimes:
    phones: Ints
    positions: Ints
    lengths: Ints  # [phone][state], in frames.

    @classmethod
    def of_words(cls, words: Sequence[Sequence[int]], lengths: Array) -> "PhoneTimes":
        """Silence is a word of one phone. `lengths` has one for each state of each phone."""
        positions = [
            Position.FIRST * (index == 0) + Position.LAST * (index == len(word) - 1)
            for word in words
            for index in range(len(word))
        ]
        phones = np.array([phone for word in words for phone in word], np.int32)
        by_phone = np.array(lengths, np.int32).reshape(-1, N_STATES)
        return cls(phones, np.array(positions, np.int32), by_phone)

    @classmethod
    def of_path(cls, path: Path) -> "PhoneTimes":
        """The path must pass through every state of its phones."""
        starts = [visit.start_frame for span in path.spans for visit in span.visits]
        words = [[visit.phone for visit in span.visits[::N_STATES]] for span in path.spans]
        return cls.of_words(words, np.diff([*starts, path.spans[-1].end_frame]))

    @classmethod
    def joined(cls, parts: Sequence["PhoneTimes"]) -> "PhoneTimes":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def ends(self) -> Array:
        """One past the last frame of each phone."""
        return np.cumsum(self.lengths.sum(axis=1))

    def contexts(self, silence: int) -> tuple[Array, Array, Array, Array]:
        """Each phone's index into a topology's senones."""
        around = np.pad(self.phones, 1, constant_values=silence)
        return self.positions, self.phones, around[:-2], around[2:]

    def state_senones(self, topology: Topology) -> Array:
        """[phone][state]"""
        return topology.senones[self.contexts(topology.silence)]

    def frame_senones(self, topology: Topology) -> Array:
        return np.repeat(self.state_senones(topology).ravel(), self.lengths.ravel())

    def with_onsets(self, ends: Array, onset_frames: int) -> "PhoneTimes":
        """Phones that end there, in two states: their first few frames, and any others."""
        lengths = np.diff(ends, prepend=0)
        onsets = np.minimum(lengths, onset_frames)
        by_state = np.column_stack((onsets, lengths - onsets, 0 * lengths))
        return replace(self, lengths=by_state.astype(np.int32))

    def with_single_silences(self, silence: int) -> "PhoneTimes":
        is_silent = self.phones == silence
        kept = np.flatnonzero(~(is_silent & np.append(False, is_silent[:-1])))
        lengths = np.add.reduceat(self.lengths, kept, dtype=np.int32)
        return PhoneTimes(self.phones[kept], self.positions[kept], lengths)
