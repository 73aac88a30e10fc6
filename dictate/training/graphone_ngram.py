"""An interpolated Kneser-Ney n-gram over graphones, laid out as dt_graphones in dictate.h."""

from collections.abc import Sequence

import numpy as np

from dictate.arrays import Array
from dictate.language.letter_to_sound import BOUNDARY, COST_STEP_NATS
from dictate.training.graphone_alignment import Entry
from dictate.training.kneser_ney import count_levels, smoothed

MOST_GRAPHONES = 254  # With the boundary, both a graphone and a count of them fit in a byte.
ORDER = 9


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
    text = np.array([token for word in words for token in (0, *word, 0)])
    depths = np.array([depth for word in words for depth in range(len(word) + 2)])
    for level in count_levels(text, depths, order):
        n_parents = len(is_kept)
        own, left = smoothed(level, n_parents)
        children = np.bincount(level.parents, minlength=n_parents) * is_context
        child_counts.append(children[is_kept])
        backoffs.append(left[is_kept])

        is_kept = is_context[level.parents]
        is_context = level.occurrences > 1  # Those seen once are most of the size and little use.
        tokens.append(level.tokens[is_kept])
        shares.append(own[is_kept])

    n_leaves = len(tokens[-1])
    return {
        "letters": np.array([letter for letter, _ in inventory]),
        "sounds": np.array([" ".join(phones) for _, phones in inventory]),
        "graphones": np.concatenate(tokens).astype(np.uint8),
        "child_counts": np.pad(np.concatenate(child_counts), (0, n_leaves)).astype(np.uint8),
        "share_costs": _costs(np.concatenate(shares)),
        "backoff_costs": np.pad(_costs(np.concatenate(backoffs)), (0, n_leaves)),
    }


def _costs(probabilities: Array) -> Array:
    steps = -np.log(np.maximum(probabilities, 1e-30)) / COST_STEP_NATS
    return np.minimum(steps.round(), 255).astype(np.uint8)
