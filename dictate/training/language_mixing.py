"""Interpolate two back-off trigrams into a third."""

from collections.abc import Sequence

import numpy as np

from dictate.arrays import Array
from dictate.language.ngram_compiler import Order
from dictate.training.kneser_ney import GAP

_WORD_BITS = 21
_LEAST_MASS = 1e-6  # What is left over for backing off may be no more than rounding.


class Trigram:
    """A back-off model that can be asked about many n-grams at once."""

    def __init__(self, orders: Sequence[Order]) -> None:
        self.keys: list[Array] = []
        self._weights: list[Array] = []
        self._backoffs: list[Array] = []
        for order in orders:
            keys = _keys(order.words)
            ranks = np.argsort(keys, kind="stable")
            self.keys.append(keys[ranks])
            self._weights.append(np.append(order.weights[ranks], -np.inf))
            self._backoffs.append(np.append(order.backoffs[ranks], 0))

    def weigh(self, keys: Array, length: int) -> Array:
        """The weight of each n-gram's last word; -infinity for one that the model lacks."""
        places = self._places(keys, length)
        weights = self._weights[length - 1][places]
        if length > 1:
            unlisted = keys[places < 0]
            backoffs = self._backoffs[length - 2][self._places(unlisted >> _WORD_BITS, length - 1)]
            weights[places < 0] = backoffs + self.weigh(_suffixes(unlisted, length), length - 1)
        return weights

    def probabilities(self, text: Array, start: int) -> Array:
        """Of each word that is predicted in a text, which is as `estimate_trigram` takes it."""
        unknown = 2**_WORD_BITS - 1
        words = np.append([unknown, unknown], np.where(text == GAP, unknown, text))
        earlier = np.where(words[1:-1] == start, unknown, words[:-2])
        keys = _keys(np.column_stack((earlier, words[1:-1], words[2:])))
        return np.exp(self.weigh(keys[(text != GAP) & (text != start)], 3))

    def _places(self, keys: Array, length: int) -> Array:
        """-1 for those that are not listed."""
        places = self.keys[length - 1].searchsorted(keys)
        return np.where(np.append(self.keys[length - 1], -1)[places] == keys, places, -1)


def interpolate(first: Trigram, second: Trigram, share: float) -> list[Order]:
    """`share` is the second's. What either lists gets its exact mixed probability, and the rest
    backs off by as much as makes each history's probabilities sum to one."""
    orders: list[Order] = []
    for length in (1, 2, 3):
        listed = [first.keys[length - 1], second.keys[length - 1]]
        if length == 2:  # A history needs a place for its back-off weight.
            listed += [first.keys[2] >> _WORD_BITS, second.keys[2] >> _WORD_BITS]
        keys = np.sort(np.concatenate(listed), kind="stable")
        keys = keys[np.diff(keys, prepend=-1) > 0]
        mixed = (1 - share) * np.exp(first.weigh(keys, length))
        mixed += share * np.exp(second.weigh(keys, length))
        if orders:
            shorter = Trigram(orders)
            below = np.exp(shorter.weigh(_suffixes(keys, length), length - 1))
            histories = shorter.keys[-1].searchsorted(keys >> _WORD_BITS)
            left, left_below = (
                np.maximum(1 - np.bincount(histories, each, len(shorter.keys[-1])), _LEAST_MASS)
                for each in (mixed, below)
            )
            orders[-1] = orders[-1]._replace(backoffs=np.log(left / left_below))
        else:
            mixed /= mixed.sum()
        words = (keys[:, None] >> _WORD_BITS * np.arange(length)[::-1]) % 2**_WORD_BITS
        with np.errstate(divide="ignore"):
            orders.append(Order(words.astype(np.int32), np.log(mixed), np.zeros(len(keys))))
    return orders


def _keys(words: Array) -> Array:
    keys = np.zeros(len(words), np.int64)
    for column in words.T:
        keys = keys << _WORD_BITS | column
    return keys


def _suffixes(keys: Array, length: int) -> Array:
    return keys & (2 ** (_WORD_BITS * (length - 1)) - 1)
