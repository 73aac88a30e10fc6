"""Tie the states of phones in context by decision trees (Young, Odell and Woodland, 1994).

The questions come from clustering the phones, so no knowledge of the language is needed.
"""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from dictate.acoustic.topology import N_STATES, Position
from dictate.arrays import Array, Floats, Ints, starts_from_counts
from dictate.training.phone_times import PhoneTimes

_LEAST_FRAMES = 100
_VARIANCE_FLOOR = 0.01
_POSITION_QUESTIONS = np.array(
    [[mask >> bit & 1 for bit in Position] for mask in range(1, 8)], bool
)
_POSITION, _PHONE, _LEFT, _RIGHT, _STATE = range(5)


@dataclass(frozen=True)
class ContextMoments:
    """For each state in each context that was heard: its frames' count, sums and squares."""

    n_phones: int
    silence: int
    contexts: Array  # [context][position, phone, left, right, state]
    moments: Array

    @classmethod
    def of(
        cls, aligned: Iterable[tuple[Floats, PhoneTimes]], n_phones: int, silence: int
    ) -> "ContextMoments":
        shape = (len(Position), n_phones, n_phones, n_phones, N_STATES)
        keys, moments = [], []
        for features, times in aligned:
            lengths = times.lengths.ravel()
            index = (*(column[:, None] for column in times.contexts(silence)), np.arange(N_STATES))
            powers = np.hstack((np.ones_like(features[:, :1]), features, features * features))
            by_visit = np.add.reduceat(powers, starts_from_counts(lengths[lengths > 0])[:-1])
            found, sums = sums_by(np.ravel_multi_index(index, shape).ravel()[lengths > 0], by_visit)
            keys.append(found)
            moments.append(sums)
        found, sums = sums_by(np.concatenate(keys), np.concatenate(moments))
        return cls(n_phones, silence, np.column_stack(np.unravel_index(found, shape)), sums)


def sums_by(keys: Array, rows: Array) -> tuple[Array, Array]:
    """The distinct keys, and the sum of the rows of each."""
    order = np.argsort(keys, kind="stable")
    distinct, firsts = np.unique(keys[order], return_index=True)
    return distinct, np.add.reduceat(rows[order], firsts).astype(float)


def tie(
    heard: ContextMoments,
    n_senones: int,
    n_codebooks: int = 0,
    n_states: int = N_STATES,
    by_right: bool = True,
) -> tuple[Array, Ints]:
    """A topology's senones, and where each codebook's start. A codebook is a branch near the root
    of a tree, or a whole one: a phone's state. Later states than the first `n_states` repeat the
    last of those. Silence is the same in every context."""
    n = heard.n_phones
    grower = _Grower(heard, (_POSITION, _LEFT, _RIGHT) if by_right else (_POSITION, _LEFT))
    for phone in range(n):
        for state in range(n_states):
            is_own = (heard.contexts[:, _PHONE] == phone) & (heard.contexts[:, _STATE] == state)
            grower.add_root(phone, state, np.flatnonzero(is_own))
    grower.grow(n_codebooks)
    grower.number_codebooks()
    leaves = sorted(grower.grow(n_senones), key=lambda leaf: leaf.codebook)

    senones = np.zeros((len(Position), n, n, n, N_STATES), np.uint16)
    for number, leaf in enumerate(leaves):
        box = np.ix_(leaf.covers[_POSITION], leaf.covers[_LEFT], leaf.covers[_RIGHT])
        senones[:, leaf.phone, :, :, leaf.state][box] = number
    senones[..., n_states:] = senones[..., n_states - 1 : n_states]
    return senones, starts_from_counts(np.bincount([leaf.codebook for leaf in leaves]))


@dataclass
class _Leaf:
    phone: int
    state: int
    members: Array  # Its heard contexts.
    covers: dict[int, Array]  # For each column of a context, the values that lead here.
    codebook: int = 0


class _Grower:
    """Of all the leaves of all the trees, always splits the one that gains most."""

    def __init__(self, heard: ContextMoments, columns: tuple[int, ...]) -> None:
        self._heard, self._columns = heard, columns
        self._floor = _VARIANCE_FLOOR * _variances(heard.moments.sum(axis=0))
        self._leaves: list[tuple[float, int, _Leaf, int, Array]] = []
        self._ages = count()
        # What touches a phone is its left neighbour's end and its right neighbour's start.
        last = int(heard.contexts[:, _STATE].max())
        sets = np.unique(np.vstack([self._phone_sets(s) for s in range(last + 1)]), axis=0)
        self._questions = {_POSITION: _POSITION_QUESTIONS, _LEFT: sets, _RIGHT: sets}

    def add_root(self, phone: int, state: int, members: Array) -> None:
        covers = {column: np.ones(q.shape[1], bool) for column, q in self._questions.items()}
        self._add(_Leaf(phone, state, members, covers))

    def grow(self, n_leaves: int) -> list[_Leaf]:
        while len(self._leaves) < n_leaves and self._leaves[0][0] < 0:
            _, _, leaf, column, question = heapq.heappop(self._leaves)
            for side in (question, ~question):
                members = leaf.members[side[self._heard.contexts[leaf.members, column]]]
                covers = leaf.covers | {column: leaf.covers[column] & side}
                self._add(replace(leaf, members=members, covers=covers))
        return [entry[2] for entry in self._leaves]

    def number_codebooks(self) -> None:
        """One for each leaf so far, in order of phone and state."""
        leaves = sorted((entry[2] for entry in self._leaves), key=lambda x: (x.phone, x.state))
        for number, leaf in enumerate(leaves):
            leaf.codebook = number

    def _add(self, leaf: _Leaf) -> None:
        gain, best_column, question = 0.0, _POSITION, _POSITION_QUESTIONS[0]
        moments = self._heard.moments[leaf.members]
        whole = moments.sum(axis=0)
        if leaf.phone != self._heard.silence and whole[0] >= 2 * _LEAST_FRAMES:
            for column in self._columns:
                values, by_value = sums_by(self._heard.contexts[leaf.members, column], moments)
                yes = self._questions[column][:, values] @ by_value
                gains = self._fit(yes) + self._fit(whole - yes) - self._fit(whole)
                gains[np.minimum(yes[:, 0], whole[0] - yes[:, 0]) < _LEAST_FRAMES] = 0
                if gains.max() > gain:
                    gain, best_column = gains.max(), column
                    question = self._questions[column][gains.argmax()]
        heapq.heappush(self._leaves, (-gain, next(self._ages), leaf, best_column, question))

    def _phone_sets(self, state: int) -> Array:
        """Every cluster on the way from single phones to all, merging by the sound of one state."""
        heard = self._heard
        own = heard.contexts[:, _STATE] == state
        sets = np.eye(heard.n_phones, dtype=bool)
        moments = sets[:, heard.contexts[own, _PHONE]] @ heard.moments[own]
        moments /= np.sqrt(np.maximum(moments[:, :1], 1))  # Or rare phones would merge first.
        found = list(sets.copy())
        while len(sets) > 2:
            alone = self._fit(moments)
            losses = alone[:, None] + alone - self._fit(moments[:, None] + moments)
            np.fill_diagonal(losses, np.inf)
            kept, merged = np.unravel_index(losses.argmin(), losses.shape)
            sets[kept] |= sets[merged]
            moments[kept] += moments[merged]
            found.append(sets[kept].copy())
            sets, moments = np.delete(sets, merged, axis=0), np.delete(moments, merged, axis=0)
        return np.array(found)

    def _fit(self, moments: Array) -> Array:
        """The log-likelihood of some frames under their own Gaussian, less a constant for each."""
        return -0.5 * moments[..., 0] * np.log(np.maximum(_variances(moments), self._floor)).sum(-1)


def _variances(moments: Array) -> Array:
    means, squares = np.split(moments[..., 1:] / np.maximum(moments[..., :1], 1e-6), 2, axis=-1)
    return squares - means * means
