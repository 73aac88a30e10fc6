"""A window of audio to words: an acoustic model, a language model and the search between them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from dictate import confidence
from dictate.acoustic.model import AcousticModel, Evidence
from dictate.arrays import Floats
from dictate.audio.phrase import Excerpt
from dictate.cancellation import Cancellation
from dictate.language.model import LanguageModel
from dictate.search.draft_graph import DraftGraph, with_open_noise
from dictate.search.path import Span
from dictate.search.search import Search
from dictate.search.settings import widening
from dictate.transcript import Word


@dataclass(frozen=True)
class Window(Excerpt):
    earlier: Floats = field(default_factory=lambda: np.zeros(0, np.float32))  # Not transcribed.


class Decoder:
    """Any number of threads may use it at once. A window's words depend on nothing else."""

    def __init__(self, model: AcousticModel, language: Callable[[], LanguageModel]) -> None:
        self.model = model
        self._language = language
        self.topology = model.topology.with_phones_first(language().lexicon.phone_names)
        noises = [phone for phone in self.topology.fillers if phone != self.topology.silence]
        self._noise_senones = self.topology.senones_of(noises)
        self._own = threading.local()

    @property
    def language(self) -> LanguageModel:
        """That of the moment. A window uses one throughout."""
        return self._language()

    @property
    def search(self) -> Search:
        """The calling thread's."""
        if not hasattr(self._own, "search"):
            self._own.search = Search(self.topology)
        return self._own.search

    def words(self, window: Window, cancellation: Cancellation) -> list[Word]:
        evidence = self.model.hear(window.samples, window.earlier, cancellation)
        return self.words_from(evidence, window.start_s, cancellation)

    def words_from(
        self, evidence: Evidence, start_s: float, cancellation: Cancellation
    ) -> list[Word]:
        if evidence.draft is not None:
            return self._words_beside_draft(evidence, start_s, cancellation)
        grammar = self.language.grammar()
        lattice = self.search.run(
            grammar, self.model.settings, evidence.scores(), cancellation
        ).lattice()
        return [
            self.word(span, start_s, confidence.of_searched_word(lattice.confidence(span)))
            for span in lattice.best_paths(1)[0].words
        ]

    def _words_beside_draft(
        self, evidence: Evidence, start_s: float, cancellation: Cancellation
    ) -> list[Word]:
        language = self.language
        draft = DraftGraph(evidence.draft or (), language, self.model.settings.word_bonus)
        if not draft.words:
            return []
        grammar = language.grammar(draft.graph, with_ngram=False)
        for settings in widening(self.model.settings):
            scores = with_open_noise(evidence.scores(), self._noise_senones)
            lattice = self.search.run(grammar, settings, scores, cancellation).lattice(
                with_trigram=False
            )
            if (path := lattice.best_paths(1)[0]).complete:
                break
        else:
            return draft.unaligned_words(start_s)
        words = []
        for choice in draft.read(path.words):
            posterior = lattice.confidence(choice.searched)
            sure = confidence.of_drafted_word(choice.draft_confidence, posterior)
            words.append(self.word(replace(choice.searched, label=choice.label), start_s, sure))
        return words

    def word(self, span: Span, start_s: float, confidence: float) -> Word:
        frame_s = self.model.frame_s
        return Word(
            start_s=start_s + span.start_frame * frame_s,
            end_s=start_s + span.end_frame * frame_s,
            confidence=confidence,
            **vars(span.label),
        )
