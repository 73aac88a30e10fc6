"""A back-off bigram laid out for the search, and the trigram that rescores its lattices."""

from dataclasses import dataclass

from dictate.arrays import Floats, Ints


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
