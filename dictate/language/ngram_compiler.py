"""Lay out a back-off trigram for the search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dictate.arrays import Array, concatenated_ranges, starts_from_counts
from dictate.language.lexicon import PHRASE_END, PHRASE_START, Lexicon
from dictate.language.ngram import Ngram

_NO_WORD = -1
_ROUNDING_NATS = 1e-5


class Order(NamedTuple):
    """The n-grams of one length, as in an ARPA file but in natural logarithms."""

    words: Array  # [n-gram][position], oldest first
    weights: Array
    backoffs: Array


def compile_ngram(lexicon: Lexicon, vocabulary: Sequence[str], orders: Sequence[Order]) -> Ngram:
    """`orders` holds unigrams, bigrams and trigrams of indices into `vocabulary`. Words that the
    lexicon lacks are left out, and the bigram is normalised."""
    found = [lexicon.find(spelling) for spelling in vocabulary]
    numbers = np.array([-1 if word is None else word for word in found])
    unigrams, bigrams, trigrams = (_renumbered(order, numbers) for order in orders)
    bigram = _NormalisedBigram(lexicon, unigrams, bigrams)
    every_word = np.arange(len(lexicon))
    phrase_end = np.full(len(lexicon), lexicon[PHRASE_END])
    return Ngram(
        **_rows(lexicon, bigram),
        backoffs=bigram.backoffs.astype(np.float32),
        unigrams=bigram.unigrams.astype(np.float32),
        final_weights=bigram.weigh(every_word, phrase_end).astype(np.float32),
        **_trigram_gains(len(lexicon), bigram, bigrams, trigrams),
    )


def decompile_ngram(lexicon: Lexicon, ngram: Ngram) -> list[Order]:
    """The model that `compile_ngram` was given, in the lexicon's word numbers."""
    every_word, end = np.arange(len(lexicon)), lexicon[PHRASE_END]
    log_totals = ngram.context_backoffs[ngram.context_starts[:-1]]
    first_entries = np.append(lexicon.word_entries, -1)[lexicon.entry_starts[:-1]]

    def weigh(previous: Array, word: Array) -> Array:
        weights = ngram.weights(previous, word, first_entries[word])
        return np.where(word == end, ngram.final_weights[previous], weights)

    rows = np.repeat(every_word, np.diff(ngram.row_starts)[:-1])
    entries = ngram.arc_entries[: len(rows)]
    once = first_entries[lexicon.entry_words[entries]] == entries
    kept = np.column_stack((rows[once], lexicon.entry_words[entries[once]]))
    kept_weights = ngram.arc_weights[: len(rows)][once] + log_totals[kept[:, 0]]
    backed_off = ngram.backoffs + ngram.unigrams[end]
    ending = np.flatnonzero(ngram.final_weights > backed_off + _ROUNDING_NATS)

    previous = np.repeat(every_word, np.diff(ngram.context_starts))
    contexts = np.column_stack((ngram.context_words, previous))
    listed = np.column_stack((np.repeat(contexts, np.diff(ngram.word_starts), 0), ngram.words))
    with np.errstate(invalid="ignore"):  # The start of a phrase is listed, but never predicted.
        weights = ngram.word_gains + weigh(listed[:, 1], listed[:, 2])
    is_pair = listed[:, 0] == _NO_WORD
    is_triple = ~is_pair & np.isfinite(weights)

    ends = np.column_stack((ending, np.full(len(ending), end)))
    pairs = np.concatenate((kept, ends, listed[is_pair, 1:]))
    pair_weights = (kept_weights, (ngram.final_weights + log_totals)[ending], weights[is_pair])
    keys, wanted = _pair_keys(previous, ngram.context_words + 1), _pair_keys(*pairs.T[::-1]) + 1
    places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    pair_backoffs = np.where(keys[places] == wanted, ngram.context_backoffs[places], 0)
    return [
        Order(every_word[:, None], ngram.unigrams, ngram.backoffs + log_totals),
        Order(pairs, np.concatenate(pair_weights), pair_backoffs),
        Order(listed[is_triple], weights[is_triple], np.zeros(is_triple.sum())),
    ]


def _renumbered(order: Order, numbers: Array) -> Order:
    words = numbers[order.words]
    known = (words >= 0).all(axis=1)
    return Order(words[known], order.weights[known], order.backoffs[known])


def _pair_keys(first: Array, second: Array) -> Array:
    return first.astype(np.int64) << 32 | second


class _NormalisedBigram:
    """Keeps only the pairs that beat backing off, since the search takes the better route."""

    def __init__(self, lexicon: Lexicon, unigrams: Order, bigrams: Order) -> None:
        self.unigrams, self.backoffs = np.full(len(lexicon), -np.inf), np.zeros(len(lexicon))
        self.unigrams[unigrams.words[:, 0]] = unigrams.weights
        self.backoffs[unigrams.words[:, 0]] = unigrams.backoffs
        self.unigrams[lexicon[PHRASE_START]] = -np.inf

        previous, word = bigrams.words.T
        backed_off = self.backoffs[previous] + self.unigrams[word]
        self.dropped = (bigrams.weights <= backed_off) & np.isfinite(backed_off)
        kept = np.flatnonzero((bigrams.weights > backed_off) & np.isfinite(backed_off))
        kept = kept[np.argsort(_pair_keys(previous[kept], word[kept]))]
        self.previous, self.word = previous[kept], word[kept]

        surplus = np.exp(bigrams.weights[kept]) - np.exp(backed_off[kept])
        totals = np.exp(self.backoffs) * np.exp(self.unigrams).sum()
        self.log_totals = np.log(totals + np.bincount(self.previous, surplus, len(lexicon)))
        self.weights = bigrams.weights[kept] - self.log_totals[self.previous]
        self.backoffs -= self.log_totals

    def weigh(self, previous: Array, word: Array) -> Array:
        keys, wanted = _pair_keys(self.previous, self.word), _pair_keys(previous, word)
        weights = self.backoffs[previous] + self.unigrams[word]
        places = keys.searchsorted(wanted)
        listed = np.append(keys, -1)[places] == wanted
        weights[listed] = self.weights[places[listed]]
        return weights


def _rows(lexicon: Lexicon, bigram: _NormalisedBigram) -> dict[str, Array]:
    known = np.flatnonzero(np.isfinite(bigram.unigrams))
    rows = np.concatenate((bigram.previous, np.full(len(known), len(lexicon))))
    words = np.concatenate((bigram.word, known))
    weights = np.concatenate((bigram.weights, bigram.unigrams[known]))

    variants = np.diff(lexicon.entry_starts)[words]
    entries = lexicon.word_entries[concatenated_ranges(lexicon.entry_starts[words], variants)]
    rows = np.repeat(rows, variants)
    order = np.argsort(_pair_keys(rows, entries))
    return {
        "row_starts": starts_from_counts(np.bincount(rows, minlength=len(lexicon) + 1)),
        "arc_entries": entries[order],
        "arc_weights": np.repeat(weights, variants)[order].astype(np.float32),
    }


def _trigram_gains(
    n_words: int, bigram: _NormalisedBigram, bigrams: Order, trigrams: Order
) -> dict[str, Array]:
    """What the model as given adds to the normalised bigram, by context."""
    # The pairs that the bigram dropped are listed in contexts of one word, marked by _NO_WORD.
    dropped = bigram.dropped
    pairs = np.column_stack((np.full(dropped.sum(), _NO_WORD), bigrams.words[dropped]))
    earlier, previous, word = np.concatenate((pairs, trigrams.words)).T
    weights = np.concatenate((bigrams.weights[dropped], trigrams.weights))

    def context_keys(earlier: Array | int, previous: Array) -> Array:
        return _pair_keys(previous, np.subtract(earlier, _NO_WORD))

    backs_off = bigrams.backoffs != 0
    of_one = context_keys(_NO_WORD, np.arange(n_words))
    of_two = context_keys(*bigrams.words[backs_off].T)
    contexts = np.unique(np.concatenate((of_one, of_two, context_keys(earlier, previous))))
    backoffs = np.zeros(len(contexts), np.float32)
    backoffs[contexts.searchsorted(of_one)] = bigram.log_totals
    backoffs[contexts.searchsorted(of_two)] = bigrams.backoffs[backs_off]

    context = contexts.searchsorted(context_keys(earlier, previous))
    order = np.argsort(_pair_keys(context, word))
    return {
        "context_starts": starts_from_counts(np.bincount(contexts >> 32)),
        "context_words": ((contexts & 0xFFFFFFFF) + _NO_WORD).astype(np.int32),
        "context_backoffs": backoffs,
        "word_starts": starts_from_counts(np.bincount(context, minlength=len(contexts))),
        "words": word[order].astype(np.int32),
        "word_gains": (weights - bigram.weigh(previous, word))[order].astype(np.float32),
    }
