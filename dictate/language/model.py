"""The shipped n-gram with the user's words and word pairs layered over it.

    P(w | h) = (1 - sum of added) * P_counted(w | h) + added(w)

P_counted is the shipped bigram, or its interpolation in user_bigram.py. An added word shares its
probability with its plural. Suppressing a word bars it from the search, outside this model.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from dictate.arrays import Array, Floats, Ints, map_arrays
from dictate.language.grammar import (
    COUNTED_LAYER,
    OWN_TARGET,
    ROUTE,
    SHIPPED_LAYER,
    USER_LAYER,
    Grammar,
    Label,
    Layer,
    States,
    number_phones,
    sorted_rows,
)
from dictate.language.lexicon import (
    PHRASE_END,
    PHRASE_START,
    Lexicon,
    Pronunciation,
    run_together,
    shipped_lexicon,
)
from dictate.language.ngram import Ngram
from dictate.language.pairs import PairCounts
from dictate.language.user_bigram import UserBigram
from dictate.language.user_lexicon import MARKS, UserLexicon, UserWord, key_of
from dictate.language.word_graph import Row, WordGraph
from dictate.paths import EN_US
from dictate.transcript import Origin

# An added word is about as likely as the 2,000th commonest, until its dictionary is so long that
# it would crowd out other words. So a large import does not dilute the words added one by one.
SHARE_OF_A_WORD = 3e-5
_MOST_SHARE_OF_A_DICTIONARY = 0.005
_SHARE_OF_A_MARK = 2e-4
_MOST_ADDED_SHARE = 0.05
_ORDINARY_NATS = math.log(3e-6)  # As "baker" and "slack" are, and "katharine" is not.
_ADDED_ROW, _EMPTY_ROW, _FIRST_PAIR_ROW = range(3)


class LanguageModel:
    """Immutable, so that threads can share it; `with_user` makes a replacement."""

    def __init__(
        self,
        lexicon: Lexicon,
        ngram: Ngram,
        added: UserLexicon | None = None,
        bigram: UserBigram | None = None,
        suppressed: Iterable[str] = (),
    ) -> None:
        self.lexicon, self.ngram, self._bigram = lexicon, ngram, bigram
        self.added = added or UserLexicon.empty()
        self.suppressed = frozenset(map(lexicon.spelled, suppressed))
        self.shares = _shares(self.added)  # The probability of each added word.
        self._unadded = 1 - float(self.shares.sum())
        self._numbered = number_phones(lexicon.phone_names)
        self._marked: tuple[tuple[str, ...], LanguageModel | None] = (), None  # The latest.

    @classmethod
    def load(cls, folder: Path) -> "LanguageModel":
        """Of arrays that the build made. Any others are for `stored.load_language`."""
        ngram = Ngram(**map_arrays(folder / "ngram"))
        if folder == EN_US:
            return cls(shipped_lexicon(), ngram)
        return cls(Lexicon(**map_arrays(folder / "lexicon")), ngram)

    def bigram_of(self, pairs: PairCounts) -> UserBigram | None:
        """For `with_user`. It is slow to make, and outlasts changes to the user's words."""
        return UserBigram(pairs, self.lexicon, self.ngram) if pairs else None

    def with_user(
        self, added: UserLexicon, bigram: UserBigram | None = None, suppressed: Iterable[str] = ()
    ) -> "LanguageModel":
        """The shipped model with these, in place of any earlier ones."""
        return LanguageModel(self.lexicon, self.ngram, added, bigram, suppressed)

    def with_marks(self, marks: tuple[str, ...]) -> "LanguageModel":
        """This model, listening for spoken marks too. Any that the lexicon lacks are left out."""
        if not (marks and self.lexicon.is_english):
            return self
        known, marked = self._marked
        if known != marks:
            parts = {mark: map(self.lexicon.pronunciations, mark.split()) for mark in marks}
            words = [UserWord(m, tuple(run_together(p)), group=MARKS) for m, p in parts.items()]
            added = self.added.extended(words, self.lexicon)
            marked = self.with_user(added, self._bigram, self.suppressed)
            self._marked = marks, marked
        assert marked
        return marked

    def shipped_words_after(self, previous: str) -> list[tuple[Row, float]]:
        """The rows that offer shipped words after a history, each with the weight of its route."""
        history = self._shipped_history(previous)
        unigrams = SHIPPED_LAYER, self.ngram.unigram_row
        rows = [((SHIPPED_LAYER, history), 0.0), (unigrams, float(self.ngram.backoffs[history]))]
        if self._bigram and (counted := self._bigram.find(previous)) is not None:
            rows.append(((COUNTED_LAYER, counted), 0.0))
        return rows

    @property
    def any_added_word(self) -> Row:
        return USER_LAYER, _ADDED_ROW

    def pronunciations(self, spelling: str) -> Sequence[Pronunciation]:
        """Of a folded word: the shipped ones, then the user's. Empty if it is unknown."""
        sounds = self.lexicon.pronunciations(spelling)
        for word in self.added_spelled(spelling):
            sounds += self.added.pronunciations(2 * word, self.lexicon)
        return list(dict.fromkeys(sounds))

    def homophones(self, spelling: str) -> list[str]:
        """Those that the shipped n-gram knows, commonest first."""
        word, unigrams = self.lexicon.find(spelling), self.ngram.unigrams
        alike = [] if word is None else self.lexicon.homophones(word)
        known = sorted((-unigrams[other], other) for other in alike if unigrams[other] > -math.inf)
        spellings = (self.lexicon.spelling(other) for _, other in known)
        return [other for other in spellings if other not in self.suppressed]

    @property
    def unigrams(self) -> Floats:
        """The shipped weight of each word of the lexicon."""
        return self.ngram.unigrams

    def unigram_nats(self, spelling: str) -> float:
        """The shipped weight of a folded word, whatever came before."""
        word = self.lexicon.find(spelling)
        return -math.inf if word is None else float(self.ngram.unigrams[word])

    def is_ordinary(self, spelling: str) -> bool:
        return self.unigram_nats(spelling) > _ORDINARY_NATS

    def added_spelled(self, spelling: str) -> list[int]:
        """The added words that fold to this."""
        alike = self.added.written_as(spelling) if key_of(spelling) in self.added_keys else []
        return [
            word for word in alike if self.lexicon.spelled(self.added.written(word)) == spelling
        ]

    @cached_property
    def added_keys(self) -> frozenset[int]:
        return frozenset(np.concatenate((self.added.written_keys, self.added.spoken_keys)).tolist())

    def probability(self, previous: str, word: str) -> float:
        """Of a folded word, or PHRASE_END, after another or PHRASE_START."""
        counted = math.exp(self._shipped_weight(previous, word))
        if self._bigram:
            counted = self._bigram.probability(previous, word, counted)
        return self._unadded * counted + float(self.shares[self.added_spelled(word)].sum())

    def counted_probability(self, previous: str, word: str) -> float:
        """The part of `probability` that comes from the user's word pairs."""
        return self._bigram.probability(previous, word, 0.0) if self._bigram else 0.0

    def grammar(
        self, graph: WordGraph | None = None, with_ngram: bool = True, after: str = PHRASE_START
    ) -> Grammar:
        """The n-gram from a given word on, a graph, or both as rivals."""
        layers: tuple[Layer, ...] = self._layers
        runs: tuple[States, ...] = (self._histories,) if with_ngram else ()
        starts: tuple[int, ...] = (self._state(after),) if with_ngram else ()
        if graph:
            first_state = sum(run.n_states for run in runs)
            layer, nodes = graph.compile(first_state, self._numbered)
            layers, runs, starts = (*layers, layer), (*runs, nodes), (*starts, first_state)
        return Grammar(layers, runs, starts, self.ngram, self.lexicon[PHRASE_END])

    def _state(self, spelling: str) -> int:
        if self._bigram and (counted := self._bigram.find(spelling)) is not None:
            return int(self._bigram.states[counted])
        return self._shipped_history(spelling)

    def _shipped_weight(self, previous: str, word: str) -> float:
        history, predicted = self._shipped_history(previous), self.lexicon.find(word)
        if predicted is None or word == PHRASE_START:
            return -math.inf
        if word == PHRASE_END:
            return float(self.ngram.final_weights[history])
        return self.ngram.weight(history, predicted, self.lexicon.entries(predicted)[0])

    def _shipped_history(self, previous: str) -> int:
        """Nothing is listed after the end of a phrase, so it can stand in for an unknown word."""
        history = self.lexicon.find(previous)
        return self.lexicon[PHRASE_END] if history is None else history

    @cached_property
    def _layers(self) -> tuple[Layer, Layer, Layer]:
        ngram = self.ngram
        shipped = self._shipped_tree(ngram.row_starts, ngram.arc_entries, ngram.arc_weights)
        counted = self._shipped_tree(*self._bigram.shipped_rows) if self._bigram else shipped
        return shipped, counted, self._user_layer()

    def _shipped_tree(self, row_starts: Ints, arc_entries: Ints, arc_weights: Floats) -> Layer:
        lexicon = self.lexicon
        origin = Origin.LEXICON if lexicon.is_english else Origin.FOREIGN

        def label(word: int) -> Label:
            spelling = lexicon.spelling(word)
            return Label(spelling, spelling, origin)

        if barred := [word for word in map(lexicon.find, self.suppressed) if word is not None]:
            is_barred = np.isin(lexicon.entry_words, barred)[arc_entries]
            arc_weights = np.where(is_barred, np.float32(-np.inf), arc_weights)
        tree = (lexicon.phone_starts, lexicon.phones, lexicon.entry_words, lexicon.entry_words)
        return Layer(*tree, row_starts, arc_entries, arc_weights, label)

    def _user_layer(self) -> Layer:
        """A row of every word, then of those that were counted: after each word, and alone."""
        added, words = self.added, self.added.entry_forms >> 1
        states = np.where(added.histories < 0, self.lexicon[PHRASE_END], added.histories)
        weights = np.log(self.shares).astype(np.float32)
        for spelling in self.suppressed:
            weights[self.added_spelled(spelling)] = -np.inf
        n_entries = len(words)
        row_starts = np.array([0, n_entries, n_entries], np.int32)
        arc_entries: Ints = np.arange(n_entries, dtype=np.int32)
        arc_weights = weights[words] + added.entry_weights
        if bigram := self._bigram:
            counted = bigram.numbers_of(added)
            states[counted >= 0] = bigram.states[counted[counted >= 0]]
            is_counted = (counted >= 0) & (weights > -np.inf)
            entries: Array = np.flatnonzero(is_counted[words] & (added.entry_forms % 2 == 0))
            rows, places, probabilities = bigram.arcs_into(counted[words[entries]])
            entries = entries[places]
            listed = self._unadded * probabilities + self.shares[words[entries]]
            whole = np.log(np.where(rows < len(bigram.states), listed, probabilities))
            starts, entries, whole = sorted_rows(rows, entries, whole, len(bigram.states) + 1)
            row_starts = np.concatenate((row_starts, n_entries + starts[1:]))
            arc_entries = np.concatenate((arc_entries, entries))
            arc_weights = np.concatenate((arc_weights, whole))
        tree = (added.phone_starts, added.phones, added.entry_forms, states[words])
        return Layer(*tree, row_starts, arc_entries, arc_weights, added.label)

    @cached_property
    def _histories(self) -> States:
        """A state for each word, with a route to each row that may follow it."""
        ngram, bigram = self.ngram, self._bigram
        as_shipped = np.arange(len(self.lexicon) + (bigram.n_unshipped if bigram else 0))
        as_shipped[len(self.lexicon) :] = self.lexicon[PHRASE_END]
        unadded = math.log(self._unadded)
        shipped, ending = np.array(unadded, np.float32), ngram.final_weights[as_shipped]
        columns: list[tuple[int, object, object]] = []
        if bigram:
            unlisted = np.full(len(as_shipped), unadded, np.float32)
            unlisted[bigram.states] += np.log(bigram.unlisted)
            shipped = unlisted + math.log1p(-bigram.unigram_share)
            with np.errstate(divide="ignore"):
                ending = np.log(bigram.ending_probabilities(np.exp(ending))).astype(np.float32)
            rows = np.full(len(as_shipped), -1)
            rows[bigram.states] = np.arange(len(bigram.states))
            columns += [
                (COUNTED_LAYER, len(bigram.states), unlisted),
                (COUNTED_LAYER, np.maximum(rows, 0), np.where(rows < 0, -np.inf, unadded)),
                (USER_LAYER, _FIRST_PAIR_ROW + len(bigram.states), unlisted),
                (USER_LAYER, _FIRST_PAIR_ROW + rows, 0.0),
            ]
        columns += [
            (SHIPPED_LAYER, as_shipped, shipped),
            (SHIPPED_LAYER, ngram.unigram_row, shipped + ngram.backoffs[as_shipped]),
        ]
        if self.added:
            columns.append((USER_LAYER, _ADDED_ROW, 0.0))
        routes = np.empty((len(as_shipped), len(columns)), ROUTE)
        routes["target"] = OWN_TARGET
        for column, (layer, row, weights) in zip(routes.T, columns, strict=True):
            column["layer"], column["row"], column["weight"] = layer, row, weights
        route_starts = np.arange(0, routes.size + 1, len(columns), dtype=np.int32)
        return States(route_starts, routes.ravel(), ending + np.float32(unadded))


def _shares(added: UserLexicon) -> Array:
    sizes = np.bincount(added.groups - MARKS)[added.groups - MARKS]
    shares = np.minimum(SHARE_OF_A_WORD, _MOST_SHARE_OF_A_DICTIONARY / sizes)
    shares[added.groups == MARKS] = _SHARE_OF_A_MARK
    return shares * _MOST_ADDED_SHARE / max(shares.sum(), _MOST_ADDED_SHARE)
