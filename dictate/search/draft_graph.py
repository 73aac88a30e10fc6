"""A model's draft as a word graph, in which other words may take the place of its own.

Node i stands before draft word i. A rival word leads to a detour node, from which the path
rejoins the draft. Each draft word that it misses costs the odds that
the draft was wrong there. The last words may also be left out: where the audio ends, a transducer
tends to add one that was not said.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from dictate.acoustic.draft import DraftWord
from dictate.arrays import Array, Floats
from dictate.confidence import of_drafted_word
from dictate.language.grammar import GRAPH_LAYER
from dictate.language.lexicon import PHRASE_START
from dictate.language.model import LanguageModel
from dictate.language.spoken_forms import ends_sentence, fold, with_capital
from dictate.language.text_graph import Token, add_token, read_token, token_label
from dictate.language.word_graph import WordGraph
from dictate.search.lattice import Lattice
from dictate.search.path import Span
from dictate.transcript import Origin

_BIGRAM_SCALE = 0.6  # The draft has already been through a language model of its own.
_UNKNOWN_WORD_NATS = -14.0
_CONFIDENCE_SCALE = 2.0
_LEAST_DOUBT = 0.02
_DOUBTFUL = 0.7  # The lexicon competes only with words that the model is less sure of than this.
_SHIPPED_RIVAL_NATS = -13.0
_UNSAID_NATS = -2.5  # For leaving a word out, beyond the odds that the draft was wrong.
_SURELY_SAID = 0.95  # Such a word stays even if it fits badly, as does one whose sound is a guess.
_UNDRAFTED_NATS = 6.5  # In each frame, how far noise scores below the best senone.
_MOST_REPLACED = 3  # Draft words in a row that can be left out, or give way to one rival.


@dataclass(frozen=True)
class Choice:
    """A word that the search chose."""

    span: Span
    confidence: float
    drafted: range = range(0)  # The words of a draft that it is, or stands for.


class DraftGraph:
    def __init__(
        self, draft: Sequence[DraftWord], language: LanguageModel, word_bonus: float
    ) -> None:
        self._language = language
        self.words, self.tokens = _sayable(draft, language)
        self.graph = WordGraph(len(self.words) + 1)
        self.graph.allow_end(len(self.words))
        self._positions: list[int] = []  # In the draft, of each word of the graph.
        self._detours: dict[int, int] = {}

        previous, unsaid = PHRASE_START, []
        for index, (word, token) in enumerate(zip(self.words, self.tokens, strict=True)):
            spelling = token.forms[0][0].spelling
            probability = language.probability(previous, spelling)
            weight = _BIGRAM_SCALE * (math.log(probability) if probability else _UNKNOWN_WORD_NATS)
            # Leaving a word out does not save its weight, so that only sound and doubt decide.
            left_out = weight + word_bonus + self._drop_weight(index) + _UNSAID_NATS
            may_be_unsaid = token.in_lexicon and word.confidence < _SURELY_SAID
            unsaid.append(left_out if may_be_unsaid else -math.inf)
            weight += _CONFIDENCE_SCALE * math.log(max(word.confidence, _LEAST_DOUBT))
            if not self._is_suppressed(index):
                add_token(self.graph, index, index + 1, token, Origin.DRAFT, weight)
            self._positions += [index] * (self.graph.n_words - len(self._positions))
            self._add_rivals(index, previous)
            previous = token.forms[0][-1].spelling
        for count, weight in enumerate(accumulate(unsaid[::-1][:_MOST_REPLACED]), 1):
            self.graph.allow_end(len(unsaid) - count, weight)

    def read(self, spans: Sequence[Span], lattice: Lattice) -> list[Choice]:
        """The words of a path through the lattice."""
        choices: list[Choice] = []
        rivals: list[Span] = []
        passed = 0
        for span in spans:
            if span.layer != GRAPH_LAYER:
                rivals.append(span)
                continue
            position = self._positions[span.word]
            choices += self._in_place_of(rivals, range(passed, position), lattice)
            sure = of_drafted_word(self.words[position].confidence, lattice.confidence(span))
            choices.append(Choice(span, sure, range(position, position + 1)))
            rivals, passed = [], position + 1
        return choices + self._in_place_of(rivals, range(passed, len(self.words)), lattice)

    def dressed(self, spans: Sequence[Span], replaced: range) -> list[Span]:
        """Rivals with the capital and the marks of the words that they replace."""
        first, last = self.tokens[replaced[0]], self.tokens[replaced[-1]]
        labels = [span.label for span in spans]
        written, is_shipped = labels[0].written, labels[0].origin is Origin.LEXICON
        begins = replaced[0] == 0 or ends_sentence(self.tokens[replaced[0] - 1].trailing_marks)
        is_name = is_shipped and not _is_i(first.written)
        if (is_shipped and _is_i(written)) or (first.written[0].isupper() and (begins or is_name)):
            written = with_capital(written)
        labels[0] = replace(labels[0], written=written, leading_marks=first.leading_marks)
        labels[-1] = replace(labels[-1], trailing_marks=last.trailing_marks)
        return [replace(span, label=label) for span, label in zip(spans, labels, strict=True)]

    def unaligned(self, frame_s: float) -> list[Choice]:
        """The draft as it stands, for speech too fast for the HMMs or too unlike its words."""
        choices = []
        for index, (word, token) in enumerate(zip(self.words, self.tokens, strict=True)):
            label = token_label(token, token.forms[0], Origin.DRAFT)
            frames = round(word.start_s / frame_s), round(word.end_s / frame_s)
            span = Span(label, GRAPH_LAYER, index, *frames, visits=())
            choices.append(Choice(span, word.confidence / 2))
        return choices

    def _is_suppressed(self, index: int) -> bool:
        return fold(self.tokens[index].written) in self._language.suppressed

    def _drop_weight(self, index: int) -> float:
        return _CONFIDENCE_SCALE * math.log(max(1 - self.words[index].confidence, _LEAST_DOUBT))

    def _add_rivals(self, index: int, previous: str) -> None:
        language, dropped = self._language, self._drop_weight(index)
        # Digits and names that the lexicon lacks would only be replaced by something worse. But
        # a word on its own leaves the transducer unsure even of the language.
        token, is_alone = self.tokens[index], len(self.words) == 1
        is_open = token.in_lexicon or (is_alone and token.written.isalpha())
        is_suppressed = self._is_suppressed(index)
        if is_suppressed or (is_open and self.words[index].confidence < _DOUBTFUL):
            for row, weight in language.shipped_words_after(previous):
                weight += dropped + (0 if is_alone or is_suppressed else _SHIPPED_RIVAL_NATS)
                self.graph.add_any_word(index, self._detour(index), row, weight)

    def _detour(self, index: int) -> int:
        """The node after a rival for word `index`."""
        if index in self._detours:
            return self._detours[index]
        node = self._detours[index] = self.graph.add_node()
        further = map(self._drop_weight, range(index + 1, len(self.words))[: _MOST_REPLACED - 1])
        for passed, weight in enumerate(accumulate(further, initial=0.0), index + 1):
            if passed == len(self.words):
                self.graph.allow_end(node, weight)
            else:
                self.graph.add_shortcut(node, passed, weight)
        return node

    def _in_place_of(self, rivals: list[Span], replaced: range, lattice: Lattice) -> list[Choice]:
        if not rivals:
            return []
        doubt = 1 - self.words[replaced[0]].confidence
        return [
            Choice(span, of_drafted_word(doubt, lattice.confidence(span)), replaced)
            for span in self.dressed(rivals, replaced)
        ]


def with_open_noise(scores: Iterable[Floats], noise_senones: Array) -> Iterator[Floats]:
    """Lets noise stand for any sound, so no word is dragged over speech that the draft lacks."""
    for block in scores:
        block[:, noise_senones] = block.max(axis=1, keepdims=True) - _UNDRAFTED_NATS
        yield block


def _is_i(written: str) -> bool:
    return written.lower().partition("'")[0] == "i"


def _sayable(
    draft: Sequence[DraftWord], language: LanguageModel
) -> tuple[list[DraftWord], list[Token]]:
    """Text with no sound, such as a dash between spaces, becomes a mark on the word before."""
    words: list[DraftWord] = []
    tokens: list[Token] = []
    for word in draft:
        token = read_token(word.text, language)
        if token.forms:
            words.append(word)
            tokens.append(token)
        elif tokens:
            marks = f"{tokens[-1].trailing_marks} {word.text}"
            tokens[-1] = tokens[-1]._replace(trailing_marks=marks)
    return words, tokens
