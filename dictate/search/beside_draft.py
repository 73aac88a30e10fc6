"""Recognise a window for which the model has a draft: align it, then see what should change."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from dictate.acoustic.model import Evidence
from dictate.arrays import Array, Floats
from dictate.cancellation import Cancellation
from dictate.language.expected import Expected
from dictate.language.model import LanguageModel
from dictate.language.word_graph import WordGraph
from dictate.search.alignment import best_through
from dictate.search.commands import proposed_command
from dictate.search.draft_graph import Choice, DraftGraph, with_open_noise
from dictate.search.marks import made_whole, run_together, weighed_by_marks
from dictate.search.path import Path, Span, count_before
from dictate.search.search import Search
from dictate.search.settings import SearchSettings, widening
from dictate.search.spelling import respelling_graph
from dictate.search.spotting import spotted, spotting_grammar, spotting_settings
from dictate.search.verdicts import Judge, Proposal


class DraftSearch:
    def __init__(
        self,
        evidence: Evidence,
        language: LanguageModel,
        expected: Expected,
        phrase_frame: int,
        settings: SearchSettings,
        searches: tuple[Search, Search],
        noise_senones: Array,
        cancellation: Cancellation,
    ) -> None:
        """What is expected begins at `phrase_frame`."""
        self._expected, self._phrase_frame = expected, phrase_frame
        self._evidence, self._language, self._settings = evidence, language, settings
        self._search, self._spotter = searches
        self._noise_senones, self._cancellation = noise_senones, cancellation
        self._draft = DraftGraph(evidence.draft or (), language, settings.word_bonus)

    def choices(self, frame_s: float) -> list[Choice]:
        if not self._draft.words:
            return []
        choices = self._aligned()
        if choices is None:
            return self._draft.unaligned(frame_s)
        judge = Judge(self._draft, choices, self._language, self._evidence.opinion)
        spans = [choice.span for choice in choices]
        proposals: list[Proposal] = []
        if self._language.added:
            lattice = self._spotter.lattice(with_trigram=False)
            proposals += spotted(lattice, spans, self._language, frame_s)
        if marks := self._expected.marks:
            proposals += run_together(spans, marks, self._language)
            proposals = list(weighed_by_marks(proposals, spans, marks))
        if self._expected.commands:
            proposals += self._commands(choices, judge)
        choices = made_whole(judge.revised(proposals), marks, frame_s)
        return self._confined(choices) if self._expected.only else choices

    def _aligned(self) -> list[Choice] | None:
        """Scores are slow to make and too large to keep, so the spotter reads them in passing."""
        language, scores = self._language, self._scores()
        if language.added:
            grammar = spotting_grammar(self._draft.tokens, language)
            scores = self._spotter.beside(grammar, spotting_settings(self._settings), scores)
        grammar = language.grammar(self._draft.graph, with_ngram=False)
        for settings in widening(self._settings):
            self._search.run(grammar, settings, scores, self._cancellation)
            lattice = self._search.lattice(with_trigram=False)
            if (path := lattice.best_paths(1)[0]).complete:
                return self._draft.read(path.words, lattice)
            scores = self._scores()
        return None

    def _commands(self, choices: Sequence[Choice], judge: Judge) -> list[Proposal]:
        first, start = self._phrase_among(choices)
        if first == len(choices):
            return []
        sound, search = judge.sound_of(range(first, len(choices))), self._searcher(start)
        found = proposed_command(choices, first, sound, self._expected, self._language, search)
        return [found] if found else []

    def _confined(self, choices: list[Choice]) -> list[Choice]:
        """To letters or numbers."""
        first, start = self._phrase_among(choices)
        own = choices[first:]
        drafted = [choice.span.label.written for choice in own]
        path = self._searcher(start)(respelling_graph(drafted, self._expected, self._language))
        if not (own and path.complete):
            return choices

        def confidence(span: Span) -> float:
            return min(own, key=lambda c: abs(c.span.end_frame - span.end_frame)).confidence

        return choices[:first] + [Choice(span, confidence(span)) for span in path.words]

    def _phrase_among(self, choices: Sequence[Choice]) -> tuple[int, int]:
        """Its first choice, and the frame at which the one before that ends."""
        spans = [choice.span for choice in choices]
        first = count_before(spans, self._phrase_frame)
        return first, spans[first - 1].end_frame if first else 0

    def _searcher(self, start_frame: int) -> Callable[[WordGraph], Path]:
        scores = cache(lambda: list(self._scores(start_frame)))
        narrow = [next(widening(self._settings))]

        def search(graph: WordGraph) -> Path:
            path = best_through(
                self._search, self._language, narrow, scores, graph, self._cancellation
            )
            return replace(path, spans=tuple(span.moved(start_frame) for span in path.spans))

        return search

    def _scores(self, start_frame: int = 0) -> Iterator[Floats]:
        return with_open_noise(self._evidence.scores(start_frame), self._noise_senones)
