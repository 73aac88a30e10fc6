"""The shipped n-gram with the user's words and word pairs layered over it.

    P(w | h) = (1 - pair_share(h)) * ((1 - word_share) * shipped(w | h) + word_share * added(w))
               + pair_share(h) * count(h, w) / count(h)

`added` is uniform over the user's words. Only the user's small tree is built when they change.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from dictate.arrays import map_arrays
from dictate.language.grammar import (
    OWN_TARGET,
    ROUTE,
    SHIPPED_LAYER,
    USER_LAYER,
    Arc,
    Entry,
    Grammar,
    Label,
    Layer,
    States,
    number_phones,
)
from dictate.language.lexicon import PHRASE_END, PHRASE_START, Lexicon, Pronunciation
from dictate.language.ngram import Ngram
from dictate.language.word_graph import Row, WordGraph
from dictate.transcript import Origin

# An added word is about as likely as the 2,000th commonest, until the list would crowd out others.
_SHARE_OF_A_WORD = 3e-5
_MOST_WORD_SHARE = 0.02
# The user's pairs get half of their greatest share once a history has been counted this often.
_HALF_TRUST_COUNT = 10
_MOST_PAIR_SHARE = 0.5
_EMPTY_ROW, _ADDED_ROW, _FIRST_PAIR_ROW = range(3)


@dataclass(frozen=True)
class UserWord:
    written: str
    pronunciations: tuple[Pronunciation, ...]


class LanguageModel:
    """Immutable, so that threads can share it; `with_user` makes a replacement."""

    def __init__(
        self,
        lexicon: Lexicon,
        ngram: Ngram,
        words: Sequence[UserWord] = (),
        pairs: Mapping[tuple[str, str], float] | None = None,
    ) -> None:
        self.lexicon, self._ngram = lexicon, ngram
        self._numbered = number_phones(lexicon.phone_names)
        self._added = {word.written.lower(): word for word in words}
        new = [spelling for spelling in self._added if lexicon.find(spelling) is None]
        self._new_numbers = {spelling: len(lexicon) + i for i, spelling in enumerate(new)}
        self._word_share = min(_SHARE_OF_A_WORD * len(self._added), _MOST_WORD_SHARE)

        self._pairs: dict[str, Counter[str]] = {}
        for (previous, word), count in (pairs or {}).items():
            previous, word = previous.lower(), word.lower()
            if count > 0 and self._number(previous) is not None and self.pronunciations(word):
                self._pairs.setdefault(previous, Counter()).update({word: count})
        self._pair_totals = {previous: after.total() for previous, after in self._pairs.items()}
        self._layers = (self._shipped_layer(), self._user_layer())

    @classmethod
    def load(cls, folder: Path) -> "LanguageModel":
        return cls(Lexicon(**map_arrays(folder / "lexicon")), Ngram(**map_arrays(folder / "ngram")))

    def with_user(
        self, words: Sequence[UserWord], pairs: Mapping[tuple[str, str], float] | None = None
    ) -> "LanguageModel":
        """The shipped model with these words and pair counts, in place of any earlier ones."""
        return LanguageModel(self.lexicon, self._ngram, words, pairs)

    def shipped_words_after(self, previous: str) -> list[tuple[Row, float]]:
        """The rows of the shipped bigram for a history, each with the weight of its route."""
        history = self._shipped_history(previous)
        unigrams = SHIPPED_LAYER, self._ngram.unigram_row
        return [((SHIPPED_LAYER, history), 0.0), (unigrams, float(self._ngram.backoffs[history]))]

    @property
    def any_added_word(self) -> Row | None:
        return (USER_LAYER, _ADDED_ROW) if self._added else None

    def pronunciations(self, spelling: str) -> Sequence[Pronunciation]:
        """Of a lower-case word; empty if it is unknown."""
        added = self._added.get(spelling)
        return added.pronunciations if added else self.lexicon.pronunciations(spelling)

    def homophones(self, spelling: str) -> list[str]:
        """Those that the shipped n-gram knows, commonest first."""
        word, unigrams = self.lexicon.find(spelling), self._ngram.unigrams
        alike = [] if word is None else self.lexicon.homophones(word)
        known = sorted((-unigrams[other], other) for other in alike if unigrams[other] > -math.inf)
        return [self.lexicon.spelling(other) for _, other in known]

    def probability(self, previous: str, word: str) -> float:
        """Of a lower-case word, or PHRASE_END, after another or PHRASE_START."""
        mixed = (1 - self._word_share) * math.exp(self._shipped_weight(previous, word))
        if word in self._added:
            mixed += self._word_share / len(self._added)
        if previous not in self._pairs:
            return mixed
        share = self._pair_share(previous)
        counted = self._pairs[previous][word] / self._pair_totals[previous]
        return (1 - share) * mixed + share * counted

    def grammar(
        self, graph: WordGraph | None = None, with_ngram: bool = True, after: str = PHRASE_START
    ) -> Grammar:
        """The n-gram from a given word on, a graph, or both as rivals."""
        layers: tuple[Layer, ...] = self._layers
        runs: tuple[States, ...] = (self._histories,)
        starts: tuple[int, ...] = (self._shipped_history(after),) if with_ngram else ()
        if graph:
            layer, nodes = graph.compile(self._histories.n_states, self._numbered)
            layers, runs = (*layers, layer), (*runs, nodes)
            starts += (self._histories.n_states,)
        return Grammar(layers, runs, starts, self._ngram, self.lexicon[PHRASE_END])

    def _number(self, spelling: str) -> int | None:
        return self._new_numbers.get(spelling) or self.lexicon.find(spelling)

    def _pair_share(self, previous: str) -> float:
        total = self._pair_totals[previous]
        return _MOST_PAIR_SHARE * total / (total + _HALF_TRUST_COUNT)

    def _shipped_weight(self, previous: str, word: str) -> float:
        history, predicted = self._shipped_history(previous), self.lexicon.find(word)
        if predicted is None or word == PHRASE_START:
            return -math.inf
        if word == PHRASE_END:
            return float(self._ngram.final_weights[history])
        return self._ngram.weight(history, predicted, self.lexicon.entries(predicted)[0])

    def _shipped_history(self, previous: str) -> int:
        """Nothing is listed after the end of a phrase, so it can stand in for an unknown word."""
        history = self.lexicon.find(previous)
        return self.lexicon[PHRASE_END] if history is None else history

    def _shipped_layer(self) -> Layer:
        lexicon, ngram = self.lexicon, self._ngram

        def label(word: int) -> Label:
            spelling = lexicon.spelling(word)
            return Label(spelling, spelling, Origin.LEXICON)

        tree = (lexicon.phone_starts, lexicon.phones, lexicon.entry_words, lexicon.entry_words)
        return Layer(*tree, ngram.row_starts, ngram.arc_entries, ngram.arc_weights, label)

    def _user_layer(self) -> Layer:
        """A counted pair's arc has its whole probability, so it beats every other route."""
        labels: list[Label] = []
        entries: list[Entry] = []
        entries_of: dict[str, range] = {}
        counted = (word for after in self._pairs.values() for word in after)
        for spelling in dict.fromkeys((*self._added, *counted)):
            added, first, state = self._added.get(spelling), len(entries), self._number(spelling)
            assert state is not None
            for pronunciation in self.pronunciations(spelling):
                entries.append(Entry(self._numbered(pronunciation), len(labels), state))
            entries_of[spelling] = range(first, len(entries))
            written, origin = (added.written, Origin.USER) if added else (spelling, Origin.LEXICON)
            labels.append(Label(written, spelling, origin))

        added_weight = math.log(self._word_share / len(self._added)) if self._added else 0.0
        arcs = [Arc(_ADDED_ROW, e, added_weight) for word in self._added for e in entries_of[word]]
        for row, (previous, after) in enumerate(self._pairs.items(), _FIRST_PAIR_ROW):
            for word in after:
                weight = math.log(self.probability(previous, word))
                arcs += (Arc(row, entry, weight) for entry in entries_of[word])
        return Layer.build(entries, arcs, _FIRST_PAIR_ROW + len(self._pairs), labels.__getitem__)

    @cached_property
    def _histories(self) -> States:
        """A state for each word, with a route to each row that may follow it."""
        ngram = self._ngram
        as_shipped = np.arange(len(self.lexicon) + len(self._new_numbers))
        as_shipped[len(self.lexicon) :] = self.lexicon[PHRASE_END]
        pair_rows = np.full(len(as_shipped), _EMPTY_ROW)
        uncounted = np.zeros(len(as_shipped), np.float32)
        for row, previous in enumerate(self._pairs, _FIRST_PAIR_ROW):
            pair_rows[self._number(previous)] = row
            uncounted[self._number(previous)] = math.log1p(-self._pair_share(previous))
        shipped = uncounted + math.log1p(-self._word_share)

        columns: list[tuple[int, object, object]] = [
            (SHIPPED_LAYER, as_shipped, shipped),
            (SHIPPED_LAYER, ngram.unigram_row, shipped + ngram.backoffs[as_shipped]),
        ]
        if self._added:
            columns.append((USER_LAYER, _ADDED_ROW, uncounted))
        if self._pairs:
            columns.append((USER_LAYER, pair_rows, 0.0))
        routes = np.empty((len(as_shipped), len(columns)), ROUTE)
        routes["target"] = OWN_TARGET
        for column, (layer, rows, weights) in zip(routes.T, columns, strict=True):
            column["layer"], column["row"], column["weight"] = layer, rows, weights
        route_starts = np.arange(0, routes.size + 1, len(columns), dtype=np.int32)
        return States(route_starts, routes.ravel(), shipped + ngram.final_weights[as_shipped])
