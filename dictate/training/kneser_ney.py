"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman), for words and for graphones."""

from typing import NamedTuple

import numpy as np

from dictate.arrays import Array
from dictate.language.ngram_compiler import Order

GAP = -1  # In a text, something that is no word. No n-gram spans it.


class Level(NamedTuple):
    """The n-grams of one length, sorted. They refer to those that are one token shorter."""

    parents: Array  # The n-gram without its last token.
    suffixes: Array  # The n-gram without its first.
    tokens: Array
    occurrences: Array
    counts: Array  # Kneser-Ney's: of different tokens before it, where those are known.


def count_levels(text: Array, depths: Array, order: int) -> list[Level]:
    """`depths` says, for each token, how many of those before it are its history."""
    levels: list[Level] = []
    n_tokens = int(text.max(initial=0)) + 1
    ending_at = np.zeros(len(text), np.int64)  # The n-gram of the last level that ends there.
    for length in range(1, order + 1):
        ends = np.flatnonzero(depths >= length - 1)
        keys, ngrams = np.unique(ending_at[ends - 1] * n_tokens + text[ends], return_inverse=True)
        suffixes = np.zeros(len(keys), np.int64)
        suffixes[ngrams] = ending_at[ends]
        ending_at[ends] = ngrams
        if levels:
            shorter = levels[-1]
            counts = np.bincount(suffixes, minlength=len(shorter.counts))
            levels[-1] = shorter._replace(counts=np.where(counts > 0, counts, shorter.occurrences))
        occurrences = np.bincount(ngrams)
        levels.append(Level(keys // n_tokens, suffixes, keys % n_tokens, occurrences, occurrences))
    return levels


def smoothed(level: Level, n_parents: int) -> tuple[Array, Array]:
    """Each n-gram's own share of its probability, and what each parent leaves for backing off."""
    seen = np.maximum(np.bincount(np.minimum(level.counts, 5), minlength=5)[1:5], 1)
    classes = np.arange(1, 4)
    by_class = classes - (classes + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
    # On a small text the formula can give any number at all.
    discounts = np.append(0, np.clip(by_class, 0.1, 0.98 * classes))[np.minimum(level.counts, 3)]
    totals = np.maximum(np.bincount(level.parents, level.counts, n_parents), 1)
    left = np.bincount(level.parents, discounts, n_parents) / totals
    return (level.counts - discounts) / totals[level.parents], left


def estimate_trigram(text: Array, start: int, unseen: Array) -> list[Order]:
    """`text` holds word numbers and GAPs. Each sentence opens with `start`, and closes with a
    word of its own. The `unseen` words get a probability whether or not they occur."""
    places = np.arange(len(text))
    opens = (text == start) | np.append(True, text[:-1] == GAP)
    depths = places - np.maximum.accumulate(np.where(opens, places, 0))
    first, *longer = count_levels(text[text != GAP], depths[text != GAP], order=3)

    shares, left = smoothed(first._replace(counts=first.counts * (first.tokens != start)), 1)
    vocabulary = np.union1d(first.tokens, unseen).astype(np.int64)
    unigrams = np.where(vocabulary == start, 0, left[0] / (len(vocabulary) - 1))
    seen = vocabulary.searchsorted(first.tokens)
    unigrams[seen] += shares

    orders = []
    words, probabilities = vocabulary[:, None], unigrams
    longer[0] = longer[0]._replace(
        parents=seen[longer[0].parents], suffixes=seen[longer[0].suffixes]
    )
    with np.errstate(divide="ignore"):
        for level in longer:
            shares, left = smoothed(level, len(words))
            orders.append(Order(words, np.log(probabilities), np.log(np.where(left > 0, left, 1))))
            words = np.column_stack((words[level.parents], level.tokens))
            probabilities = shares + left[level.parents] * probabilities[level.suffixes]
    return [*orders, Order(words, np.log(probabilities), np.zeros(len(words)))]
