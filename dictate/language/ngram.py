"""A back-off bigram laid out for the search, and the trigram that rescores its lattices."""

from dataclasses import dataclass

import numpy as np

from dictate.arrays import Array, Floats, Ints


@dataclass(frozen=True)
class Ngram:
    """Words are a lexicon's, and weights are natural logarithms of probabilities.

    Row h holds the words listed after word h, once for each pronunciation, and the last row holds
    the unigrams. A listed word is never less likely than backing off would make it, so the better
    of the two is its probability. The arrays of dt_trigram follow; their gains restore the trigram
    exactly, with the pairs that it makes less likely than that.
    """

    row_starts: Ints
    arc_entries: Ints
    arc_weights: Floats
    backoffs: Floats  # [word]
    unigrams: Floats  # [word]; -infinity for a word outside the model.
    final_weights: Floats  # [word]: of the phrase ending after it.

    context_starts: Ints
    context_words: Ints
    context_backoffs: Floats
    word_starts: Ints
    words: Ints
    word_gains: Floats

    @property
    def unigram_row(self) -> int:
        return len(self.unigrams)

    def weight(self, previous: int, word: int, entry: int) -> float:
        """The bigram weight of a word, given any one of its entries in the lexicon."""
        first, end = self.row_starts[previous : previous + 2]
        arc = first + self.arc_entries[first:end].searchsorted(self.arc_entries.dtype.type(entry))
        if arc < end and self.arc_entries[arc] == entry:
            return float(self.arc_weights[arc])
        return float(self.backoffs[previous] + self.unigrams[word])

    def weights(self, previous: Array, words: Array, entries: Array) -> Array:
        """`weight` for many pairs at once, by bisecting all their rows together."""
        low, ends = self.row_starts[previous], self.row_starts[previous + 1]
        high, last = ends, len(self.arc_entries) - 1
        for _ in range(int((ends - low).max(initial=0)).bit_length()):
            middle = (low + high) // 2
            is_above = (middle < high) & (self.arc_entries[np.minimum(middle, last)] < entries)
            low, high = np.where(is_above, middle + 1, low), np.where(is_above, high, middle)
        arcs = np.minimum(low, last)
        is_listed = (low < ends) & (self.arc_entries[arcs] == entries)
        backed_off = self.backoffs[previous] + self.unigrams[words]
        return np.where(is_listed, self.arc_weights[arcs], backed_off)
