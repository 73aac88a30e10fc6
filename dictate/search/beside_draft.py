"""Recognise a window for which the model has a draft: align it, then see what should change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dictate.acoustic.model import Evidence
from dictate.arrays import Array, Floats
from dictate.cancellation import Cancellation
from dictate.language.expected import Expected
from dictate.language.model import LanguageModel
from dictate.language.word_graph import WordGraph
from dictate.search.commands import proposed_command
from dictate.search.draft_graph import Choice, DraftGraph, with_open_noise
from dictate.search.path import Path
from dictate.search.search import Search
from dictate.search.settings import SearchSettings, widening
from dictate.search.spotting import spotted, spotting_grammar, spotting_settings
from dictate.search.verdicts import Judge, Proposal


class DraftSearch:
    def __init__(
        self,
        evidence: Evidence,
        language: LanguageModel,
        settings: SearchSettings,
        searches: tuple[Search, Search],
        noise_senones: Array,
        cancellation: Cancellation,
    ) -> None:
        self._evidence, self._language, self._settings = evidence, language, settings
        self._search, self._spotter = searches
        self._noise_senones, self._cancellation = noise_senones, cancellation
        self._draft = DraftGraph(evidence.draft or (), language, settings.word_bonus)

    def choices(self, expected: Expected, phrase_frame: int, frame_s: float) -> list[Choice]:
        """What is expected begins at `phrase_frame`."""
        if not self._draft.words:
            return []
        choices = self._aligned()
        if choices is None:
            return self._draft.unaligned(frame_s)
        judge = Judge(self._draft, choices, self._language, self._evidence.opinion)
        proposals: list[Proposal] = []
        if self._language.added:
            lattice = self._spotter.lattice(with_trigram=False)
            proposals += spotted(lattice, [choice.span for choice in choices], self._language)
        if expected.commands:
            proposals += self._commands(choices, judge, expected, phrase_frame)
        return judge.revised(proposals)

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

    def _commands(
        self, choices: Sequence[Choice], judge: Judge, expected: Expected, phrase_frame: int
    ) -> list[Proposal]:
        spans = [choice.span for choice in choices]
        first = sum(span.start_frame + span.end_frame < 2 * phrase_frame for span in spans)
        if first == len(choices):
            return []
        start = spans[first - 1].end_frame if first else 0

        def search(graph: WordGraph) -> Path:
            grammar = self._language.grammar(graph, with_ngram=False)
            self._search.run(
                grammar, next(widening(self._settings)), self._scores(start), self._cancellation
            )
            return self._search.best_path(ended=True)

        sound = judge.sound_of(range(first, len(choices)))
        found = proposed_command(choices, first, sound, expected, self._language, search)
        return [replace(found, spans=tuple(s.moved(start) for s in found.spans))] if found else []

    def _scores(self, start_frame: int = 0) -> Iterator[Floats]:
        return with_open_noise(self._evidence.scores(start_frame), self._noise_senones)
