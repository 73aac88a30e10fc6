"""How likely each frame is to belong to each HMM state, given a forced alignment's states."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dictate.arrays import Array, Floats
from dictate.search.path import StateVisit

_LEAST_POSTERIOR = 0.02


class Occupancy(NamedTuple):
    """Parallel arrays, with several entries for a frame whose state is in doubt."""

    frames: Array
    senones: Array
    posteriors: Array

    @classmethod
    def certain(cls, senones: Array) -> "Occupancy":
        return cls(np.arange(len(senones)), senones, np.ones(len(senones), np.float32))


def forward_backward(
    visits: Sequence[StateVisit], scores: Floats, transitions: Floats, reach: int = 10
) -> Occupancy:
    """Sums over every timing of the visits that stays within `reach` frames of theirs, so the
    work is linear in the frames. scores: [frame][senone]; transitions: a Topology's."""
    n_frames = len(scores)
    starts = np.array([visit.start_frame for visit in visits])
    firsts = np.maximum(starts - reach, 0)
    ends = np.minimum(np.append(starts[1:], n_frames) + reach, n_frames)
    # Every path leaves each state once, so only staying tells paths apart.
    gains = [
        scores[first:end, visit.senone].astype(float) + transitions[visit.phone, visit.state, 0]
        for visit, first, end in zip(visits, firsts, ends, strict=True)
    ]
    forward = _sweep(gains, firsts)
    backward = _sweep([gain[::-1] for gain in gains[::-1]], n_frames - ends[::-1])
    through = np.concatenate(forward) + np.concatenate(backward)[::-1] - np.concatenate(gains)
    posteriors = np.exp(through - forward[-1][-1])
    frames = np.concatenate([np.arange(*band) for band in zip(firsts, ends, strict=True)])
    senones = np.repeat([visit.senone for visit in visits], ends - firsts)
    likely = posteriors >= _LEAST_POSTERIOR
    return Occupancy(frames[likely], senones[likely], posteriors[likely])


def _sweep(gains: Sequence[Array], firsts: Array) -> list[Array]:
    """For each state and each frame of its band, the log-sum of the paths from frame 0 to there."""
    sums, before, before_first = [], np.zeros(1), -1
    for gain, first in zip(gains, firsts.tolist(), strict=True):
        entering = np.full(len(gain), -np.inf)
        shift = before_first + 1 - first
        arrivals = before[max(0, -shift) :][: len(gain) - max(0, shift)]
        entering[max(0, shift) :][: len(arrivals)] = arrivals
        total = np.cumsum(gain)
        before, before_first = total + np.logaddexp.accumulate(entering - total + gain), first
        sums.append(before)
    return sums
