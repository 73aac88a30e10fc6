"""Find which phones each letter of a dictionary's words stands for, by expectation-maximisation.

A graphone is one letter with none, one or two phones: x as K S, or the e of "late" as nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dictate.arrays import Array

Entry = tuple[str, tuple[str, ...]]  # A spelling and its phones. The same type serves a graphone.

_ITERATIONS = 8
_MOST_PHONES = 2
_PAIR_PENALTY = 0.2  # Without it, EM likes to give one letter its silent neighbour's phone.


@dataclass(frozen=True)
class _Batch:
    """Entries with equal numbers of letters and of phones."""

    letters: Array  # [letter position][entry][1], premultiplied to index the table of graphones.
    sounds: list[Array]  # [phones taken][entry][first phone's position]

    @property
    def n_phones(self) -> int:
        return self.sounds[0].shape[1] - 1


def align(entries: Sequence[Entry], most_graphones: int) -> list[list[Entry]]:
    """The graphones of each entry that the commonest `most_graphones` can spell, in any order."""
    letters = sorted({letter for spelling, _ in entries for letter in spelling})
    phones = sorted({phone for _, pronunciation in entries for phone in pronunciation})
    sounds = [(), *((a,) for a in phones), *((a, b) for a in phones for b in phones)]
    graphones = [(letter, sound) for letter in letters for sound in sounds]
    batches = _batches(entries, letters, sounds)

    penalties = np.array([_PAIR_PENALTY if len(sound) == 2 else 1 for _, sound in graphones])
    weights = penalties
    for iteration in range(_ITERATIONS):
        counts = np.sum([_expected_counts(batch, weights) for batch in batches], axis=0)
        if iteration == _ITERATIONS - 1:
            counts[np.argsort(-counts)[most_graphones:]] = 0
        weights = penalties * counts / counts.sum()
    paths = (path for batch in batches for path in _best_paths(batch, weights).tolist())
    return [[graphones[index] for index in path] for path in paths]


def _batches(
    entries: Sequence[Entry], letters: list[str], sounds: list[tuple[str, ...]]
) -> list[_Batch]:
    letter_offsets = {letter: index * len(sounds) for index, letter in enumerate(letters)}
    sound_indices = {sound: index for index, sound in enumerate(sounds)}
    by_shape = defaultdict(list)
    for spelling, phones in entries:
        if 0 < len(phones) <= _MOST_PHONES * len(spelling):
            by_shape[len(spelling), len(phones)].append((spelling, phones))

    batches = []
    for (_, n_phones), group in by_shape.items():
        offsets = np.array([[letter_offsets[letter] for letter in word] for word, _ in group])
        runs = [
            [
                [sound_indices[phones[at : at + taken]] for at in range(n_phones + 1 - taken)]
                for _, phones in group
            ]
            for taken in range(_MOST_PHONES + 1)
        ]
        batches.append(_Batch(offsets.T[:, :, None], [np.array(run, int) for run in runs]))
    return batches


def _expected_counts(batch: _Batch, weights: Array) -> Array:
    n_letters, n_entries, _ = batch.letters.shape
    width = batch.n_phones + 1
    arcs = [batch.letters + sounds for sounds in batch.sounds]
    arc_weights = [weights[graphones] for graphones in arcs]
    forward, backward = np.zeros((2, n_letters + 1, n_entries, width))
    forward[0, :, 0] = backward[-1, :, -1] = 1
    for i, k in zip(range(n_letters), reversed(range(n_letters)), strict=True):
        for taken, weight in enumerate(arc_weights):
            forward[i + 1, :, taken:] += forward[i, :, : width - taken] * weight[i]
            backward[k, :, : width - taken] += backward[k + 1, :, taken:] * weight[k]

    forward /= forward[-1, :, -1:] + 1e-300
    counts = np.zeros(len(weights))
    for taken, weight in enumerate(arc_weights):
        posteriors = forward[:-1, :, : width - taken] * weight * backward[1:, :, taken:]
        counts += np.bincount(arcs[taken].ravel(), posteriors.ravel(), len(weights))
    return counts


def _best_paths(batch: _Batch, weights: Array) -> Array:
    """Graphone indices, [entry][letter position], of the entries that have a path."""
    n_letters, n_entries, _ = batch.letters.shape
    width = batch.n_phones + 1
    best = np.zeros((n_entries, width))
    best[:, 0] = 1
    choices = []
    for letters in batch.letters:
        options = np.zeros((_MOST_PHONES + 1, n_entries, width))
        for taken, sounds in enumerate(batch.sounds):
            options[taken, :, taken:] = best[:, : width - taken] * weights[letters + sounds]
        # Of a doubled letter, it must always be the same one that is silent, whatever the rounding.
        options[0] *= 1 + 1e-9
        best = options.max(axis=0)
        choices.append(options.argmax(axis=0))

    entries = np.flatnonzero(best[:, -1])
    paths = np.empty((len(entries), n_letters), int)
    positions = np.full(len(entries), batch.n_phones)
    for i in reversed(range(n_letters)):
        chosen = choices[i][entries, positions]
        positions -= chosen
        for taken, sounds in enumerate(batch.sounds):
            rows = chosen == taken
            paths[rows, i] = batch.letters[i, entries[rows], 0]
            paths[rows, i] += sounds[entries[rows], positions[rows]]
    return paths
