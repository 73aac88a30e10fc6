"""The user's word pairs, interpolated with the shipped bigram.

    P(w | h) = (1 - listed(h)) * ((1 - u) * shipped(w | h) + u * unigram(w)) + listed(h, w)

`listed(h, w)` is a discounted relative frequency, and `listed(h)` its sum. Both it and `u` grow
with the counts. A counted word that no lexicon has keeps its share, but cannot be recognised.
"""

from functools import cached_property

import numpy as np

from dictate.arrays import Array, Floats, Ints, concatenated_ranges, starts_from_counts
from dictate.language.grammar import sorted_rows
from dictate.language.lexicon import PHRASE_END, Lexicon, find_sorted
from dictate.language.ngram import Ngram
from dictate.language.pairs import PairCounts
from dictate.language.spoken_forms import fold
from dictate.language.user_lexicon import UserLexicon, key_of

_DISCOUNT = 0.6
_HALF_TRUST_PAIRS = 10  # After one word.
_MOST_LISTED_SHARE = 0.4  # People also dictate what is unlike their documents.
_HALF_TRUST_WORDS = 5000
_MOST_UNIGRAM_SHARE = 0.1


class UserBigram:
    """Its words are numbered as in `pairs.spellings`."""

    def __init__(self, pairs: PairCounts, lexicon: Lexicon, ngram: Ngram) -> None:
        self.pairs, self._lexicon, self._ngram = pairs, lexicon, ngram
        n_words, counts = len(pairs.spellings), pairs.counts.astype(float)
        totals = np.bincount(pairs.previous, counts, n_words)
        discounted = counts - _DISCOUNT * np.minimum(counts, 1)
        self.listed = _MOST_LISTED_SHARE * discounted / (totals[pairs.previous] + _HALF_TRUST_PAIRS)
        self.unlisted = 1 - np.bincount(pairs.previous, self.listed, n_words)  # [word]
        self.unigram_share = _MOST_UNIGRAM_SHARE * counts.sum() / (counts.sum() + _HALF_TRUST_WORDS)
        seen = np.bincount(pairs.following, counts, n_words)
        self.unigrams = self.unigram_share * seen / counts.sum()
        self._pair_starts = starts_from_counts(np.bincount(pairs.previous, minlength=n_words))

        # A word's language state is its number in the lexicon, or one past the lexicon's end.
        self.states = lexicon.find_all(pairs.spellings)
        self.is_shipped = self.states >= 0
        self.states[~self.is_shipped] = len(lexicon) + np.arange(self.n_unshipped)

    def find(self, spelling: str) -> int | None:
        return find_sorted(self.pairs.spellings, fold(spelling))

    def probability(self, previous: str, word: str, shipped: float) -> float:
        """Given the shipped bigram's."""
        history, predicted = self.find(previous), self.find(word)
        mixed = (1 - self.unigram_share) * shipped
        mixed += 0 if predicted is None else self.unigrams[predicted]
        if history is None:
            return float(mixed)
        first, end = self._pair_starts[history : history + 2]
        listed = self.listed[first:end][self.pairs.following[first:end] == predicted].sum()
        return float(self.unlisted[history] * mixed + listed)

    def ending_probabilities(self, shipped: Array) -> Array:
        """For each language state, given the shipped bigram's."""
        ending, end = (1 - self.unigram_share) * shipped, self.find(PHRASE_END)
        ending += 0 if end is None else self.unigrams[end]
        ending[self.states] *= self.unlisted
        ends = self.pairs.following == end
        ending[self.states[self.pairs.previous[ends]]] += self.listed[ends]
        return ending

    @cached_property
    def shipped_rows(self) -> tuple[Ints, Ints, Floats]:
        """Rows over the shipped lexicon: one after each counted word, then one of unigrams.

        A listed arc has its word's whole probability, so that it beats every other route.
        """
        lexicon, pairs, n_words = self._lexicon, self.pairs, len(self.pairs.spellings)
        n_entries = np.zeros(n_words, np.int32)
        n_entries[self.is_shipped] = np.diff(lexicon.entry_starts)[self.states[self.is_shipped]]
        said = n_entries[pairs.following] > 0
        previous, following = pairs.previous[said], pairs.following[said]
        histories = np.where(self.is_shipped, self.states, lexicon[PHRASE_END])[previous]
        words = self.states[following]
        entries = lexicon.word_entries[lexicon.entry_starts[words]]
        shipped = np.exp(self._ngram.weights(histories, words, entries))
        mixed = (1 - self.unigram_share) * shipped + self.unigrams[following]
        alone = np.flatnonzero((n_entries > 0) & (self.unigrams > 0))

        rows = np.concatenate((previous, np.full(len(alone), n_words)))
        following = np.concatenate((following, alone))
        whole = self.unlisted[previous] * mixed + self.listed[said]
        weights = np.log(np.concatenate((whole, self.unigrams[alone])))
        counts = n_entries[following]
        places = concatenated_ranges(lexicon.entry_starts[self.states[following]], counts)
        arcs = np.repeat(rows, counts), lexicon.word_entries[places], np.repeat(weights, counts)
        return sorted_rows(*arcs, n_words + 1)

    @property
    def n_unshipped(self) -> int:
        return int((~self.is_shipped).sum())

    def numbers_of(self, added: UserLexicon) -> Array:
        """For each added word, its number here if the shipped lexicon lacks it, or -1."""
        keys, numbers = self._unshipped_keys
        places = np.minimum(keys.searchsorted(added.written_keys), len(keys) - 1)
        return np.where(keys[places] == added.written_keys, numbers[places], -1)

    def arcs_into(self, words: Array) -> tuple[Array, Array, Array]:
        """Each counted pair that ends in one of some unshipped words: its first word, the place
        of its second among `words`, and its probability. Their unigrams follow, as a last row."""
        order, starts = self._by_following
        counts = np.diff(starts)[words]
        pairs = order[concatenated_ranges(starts[words], counts)]
        previous, following = self.pairs.previous[pairs], self.pairs.following[pairs]
        whole = self.unlisted[previous] * self.unigrams[following] + self.listed[pairs]
        places = np.arange(len(words))
        alone = places[self.unigrams[words] > 0]
        return (
            np.concatenate((previous, np.full(len(alone), len(self.states)))),
            np.concatenate((np.repeat(places, counts), alone)),
            np.concatenate((whole, self.unigrams[words[alone]])),
        )

    @cached_property
    def _unshipped_keys(self) -> tuple[Array, Array]:
        """In order, after one that matches nothing."""
        numbers = np.flatnonzero(~self.is_shipped)
        spellings = self.pairs.spellings[numbers].tolist()
        keys = np.array(
            [-1, *(key_of(spelling.decode(errors="replace")) for spelling in spellings)]
        )
        order = keys.argsort()
        return keys[order], np.insert(numbers, 0, -1)[order]

    @cached_property
    def _by_following(self) -> tuple[Array, Ints]:
        counts = np.bincount(self.pairs.following, minlength=len(self.states))
        return self.pairs.following.argsort(), starts_from_counts(counts)
