"""An interpolated Kneser-Ney n-gram over graphones, laid out as dt_graphones in dictate.h."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dictate.arrays import Array
from dictate.language.letter_to_sound import BOUNDARY, COST_STEP_NATS
from dictate.training.graphone_alignment import Entry

MOST_GRAPHONES = 254  # With the boundary, both a graphone and a count of them fit in a byte.
ORDER = 9


@dataclass(frozen=True)
class _Level:
    """The n-grams of one length, sorted. Each is a child of the n-gram without its last token."""

    parents: Array
    tokens: Array
    occurrences: Array
    counts: Array  # Kneser-Ney's: of different tokens before it, where those are known.


def numbered(alignments: Sequence[Sequence[Entry]]) -> tuple[list[Entry], list[list[int]]]:
    """The graphones, and each word as their numbers, from its last letter to its first."""
    inventory = [(BOUNDARY, ()), *sorted({graphone for word in alignments for graphone in word})]
    numbers = {graphone: number for number, graphone in enumerate(inventory)}
    return inventory, [[numbers[graphone] for graphone in reversed(word)] for word in alignments]


def estimate(
    inventory: list[Entry], words: list[list[int]], order: int = ORDER
) -> dict[str, Array]:
    """The n-gram's share of the arrays that LetterToSound takes."""
    tokens, shares = [np.zeros(1)], [np.ones(1)]  # The root.
    child_counts, backoffs = [], []
    is_kept = is_context = np.ones(1, bool)
    for level in _levels([[0, *word, 0] for word in words], order):
        n_parents = len(is_kept)
        discounts = _discounts(level.counts)
        totals = np.maximum(np.bincount(level.parents, level.counts, n_parents), 1)
        children = np.bincount(level.parents, minlength=n_parents) * is_context
        child_counts.append(children[is_kept])
        backoffs.append((np.bincount(level.parents, discounts, n_parents) / totals)[is_kept])

        is_kept = is_context[level.parents]
        is_context = level.occurrences > 1  # Those seen once are most of the size and little use.
        tokens.append(level.tokens[is_kept])
        shares.append(((level.counts - discounts) / totals[level.parents])[is_kept])

    n_leaves = len(tokens[-1])
    return {
        "letters": np.array([letter for letter, _ in inventory]),
        "sounds": np.array([" ".join(phones) for _, phones in inventory]),
        "graphones": np.concatenate(tokens).astype(np.uint8),
        "child_counts": np.pad(np.concatenate(child_counts), (0, n_leaves)).astype(np.uint8),
        "share_costs": _costs(np.concatenate(shares)),
        "backoff_costs": np.pad(_costs(np.concatenate(backoffs)), (0, n_leaves)),
    }


def _levels(words: list[list[int]], order: int) -> Iterator[_Level]:
    text = np.array([token for word in words for token in word])
    depths = np.array([depth for word in words for depth in range(len(word))])
    ending_at = np.zeros(len(text), int)  # The n-gram of the last level that ends at each place.
    for length in range(1, order + 1):
        ends = np.flatnonzero(depths >= length - 1)
        keys, ngrams = np.unique(ending_at[ends - 1] * 256 + text[ends], return_inverse=True)
        ending_at[ends] = ngrams
        occurrences = counts = np.bincount(ngrams)
        if length < order:
            has_past = depths[ends] >= length
            extended = np.unique(ngrams[has_past] * 256 + text[ends[has_past] - length])
            counts = np.bincount(extended // 256, minlength=len(keys))
            counts = np.where(counts > 0, counts, occurrences)
        yield _Level(keys // 256, keys % 256, occurrences, counts)


def _discounts(counts: Array) -> Array:
    """Chen and Goodman's, for counts of one, two and more."""
    seen = np.maximum(np.bincount(counts, minlength=5)[1:5], 1)
    classes = np.arange(1, 4)
    by_class = classes - (classes + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
    return np.clip(by_class, 0.1, 0.98 * classes)[np.minimum(counts, 3) - 1]


def _costs(probabilities: Array) -> Array:
    steps = -np.log(np.maximum(probabilities, 1e-30)) / COST_STEP_NATS
    return np.minimum(steps.round(), 255).astype(np.uint8)
