"""The two graphs of lattice-free MMI (Povey et al., 2016): what was said, and what could be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dictate.acoustic.topology import Position, Topology
from dictate.arrays import Array, Floats, Ints, starts_from_counts
from dictate.native import check, lib, pointer, struct_of
from dictate.training.phone_times import PhoneTimes

_LONGER_HISTORIES = 1500
_RIVALS_LEAK = 0.1
_SAID_LEAK = 1e-10  # Lets a path past a place where the text or its timing is wrong.
_TOLERANCE_FRAMES = 2  # How far a phone may stray from where it was aligned.


@dataclass(frozen=True)
class PhoneGraph:
    """The fields are those of dt_phone_graph in native/dictate.h."""

    n_senones: int
    arc_starts: Ints
    arc_sources: Ints
    arc_chances: Floats
    senones: Array
    opening: Floats
    leak: float

    @property
    def n_states(self) -> int:
        return len(self.opening)

    def sum_paths(self, likelihoods: Floats) -> tuple[Array, Floats]:
        """From [sequence][frame][senone], each sequence's log-total, and the posteriors."""
        n_sequences, n_frames, n_senones = likelihoods.shape
        if n_senones != self.n_senones:
            raise ValueError(f"likelihoods of shape {likelihoods.shape} do not fit the graph")
        totals, posteriors = np.empty(n_sequences), np.empty_like(likelihoods)
        given, graph = pointer("float", likelihoods), struct_of("dt_phone_graph", self)
        wanted = pointer("double", totals), pointer("float", posteriors)
        check(lib.dt_phone_graph_sum(graph, given, n_sequences, n_frames, *wanted))
        return totals, posteriors


def rivals_graph(times: PhoneTimes, topology: Topology) -> PhoneGraph:
    """An unsmoothed trigram of the phones in a corpus, with the commonest 4-grams."""
    n = topology.n_phones
    positions, phones, lefts, _ = times.contexts(topology.silence)
    short = np.ravel_multi_index((positions, phones, lefts), (len(Position), n, n)) * (n + 1)
    longer = short + 1 + np.append(topology.silence, lefts[:-1])
    _, kinds, counts = np.unique(longer, return_inverse=True, return_counts=True)
    is_common = counts[kinds] > np.sort(counts)[-_LONGER_HISTORIES:][0]
    keys = np.where(is_common, longer, short)
    _, examples, states = np.unique(keys, return_index=True, return_inverse=True)

    arcs, uses = np.unique(states * len(examples) + np.roll(states, 1), return_counts=True)
    targets, sources = np.divmod(arcs, len(examples))
    durations = np.bincount(states, times.lengths.sum(axis=1) + 1)
    return PhoneGraph(
        topology.n_senones,
        starts_from_counts(np.bincount(targets)),
        sources.astype(np.int32),
        (uses / np.bincount(states)[sources]).astype(np.float32),
        np.ascontiguousarray(times.state_senones(topology)[examples, :2]),
        (durations / durations.sum()).astype(np.float32),
        _RIVALS_LEAK,
    )


def chain_graph(n_phones: int) -> PhoneGraph:
    """Phones in a row, each with two senones of its own."""
    numbers = np.arange(n_phones, dtype=np.int32)
    return PhoneGraph(
        2 * n_phones,
        np.append(np.int32(0), numbers),
        numbers[:-1],
        np.ones(n_phones - 1, np.float32),
        np.arange(2 * n_phones, dtype=np.uint16),
        np.full(n_phones, 1 / n_phones, np.float32),
        _SAID_LEAK,
    )


class SaidPhones:
    """What was said in a long stretch of frames, for cutting into sequences."""

    def __init__(self, times: PhoneTimes, topology: Topology) -> None:
        self._senones, self._ends = times.state_senones(topology)[:, :2], times.ends
        self._starts = self._ends - times.lengths.sum(axis=1)

    def in_sequences(self, firsts: Sequence[int] | Array, n_frames: int) -> tuple[Array, Array]:
        """For a `chain_graph`: the true senone behind each of its own, [sequence][own], and
        whether that is allowed, [sequence][frame][own]."""
        frames = np.add.outer(firsts, np.arange(n_frames))
        lows = self._ends.searchsorted(frames[:, 0] - _TOLERANCE_FRAMES, "right") - 1
        highs = self._starts.searchsorted(frames[:, -1] + _TOLERANCE_FRAMES, "right")
        wanted = lows[:, None] + np.arange((highs - lows).max())
        phones = wanted.clip(0, len(self._ends) - 1)
        is_allowed = (
            (frames[..., None] >= self._starts[phones][:, None] - _TOLERANCE_FRAMES)
            & (frames[..., None] < self._ends[phones][:, None] + _TOLERANCE_FRAMES)
            & (phones == wanted)[:, None]
        )
        return self._senones[phones].reshape(len(frames), -1), is_allowed.repeat(2, axis=2)
