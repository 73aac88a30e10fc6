"""A window of audio to words: an acoustic model, a language model and the search between them."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from dictate.acoustic.model import AcousticModel, Evidence
from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.cancellation import Cancellation
from dictate.language.grammar import Grammar
from dictate.language.model import LanguageModel
from dictate.search.path import Span
from dictate.search.search import Search
from dictate.search.settings import SearchSettings
from dictate.transcript import Word


@dataclass(frozen=True)
class Window:
    start_sample: int
    samples: Floats
    earlier: Floats = field(default_factory=lambda: np.zeros(0, np.float32))  # Not transcribed.

    @property
    def start_s(self) -> float:
        return self.start_sample / SAMPLE_RATE

    @property
    def end_s(self) -> float:
        return (self.start_sample + len(self.samples)) / SAMPLE_RATE


class Decoder:
    """Any number of threads may use it at once. A window's words depend on nothing else."""

    def __init__(self, model: AcousticModel, language: LanguageModel) -> None:
        self.model = model
        self.language = language  # May be replaced at any time; a window uses one throughout.
        self.topology = model.topology.with_phones_first(language.lexicon.phone_names)
        self._own = threading.local()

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
        grammar = self.language.grammar()
        lattice = self.run(grammar, self.model.settings, evidence.scores(), cancellation).lattice()
        spans = lattice.best_paths(1)[0].words
        return [self.word(span, start_s, lattice.confidence(span)) for span in spans]

    def run(
        self,
        grammar: Grammar,
        settings: SearchSettings,
        scores: Iterable[Floats],
        cancellation: Cancellation,
    ) -> Search:
        search = self.search
        search.begin(grammar, settings)
        for block in scores:
            cancellation.check()
            search.advance(block)
        return search

    def word(self, span: Span, start_s: float, confidence: float) -> Word:
        frame_s = self.model.frame_s
        return Word(
            start_s=start_s + span.start_frame * frame_s,
            end_s=start_s + span.end_frame * frame_s,
            confidence=confidence,
            **vars(span.label),
        )
