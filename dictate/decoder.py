"""A window of audio to words: an acoustic model, a language model and the search between them."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from dictate import confidence
from dictate.acoustic.model import AcousticModel, Evidence
from dictate.arrays import Floats
from dictate.audio.phrase import Excerpt
from dictate.cancellation import Cancellation
from dictate.language.expected import Expected
from dictate.language.grammar import GRAPH_LAYER
from dictate.language.model import LanguageModel
from dictate.language.respelling import respelled, without_needless_capitals
from dictate.search.command_graph import command_graph
from dictate.search.draft_graph import Choice
from dictate.search.path import Span
from dictate.search.search import Search
from dictate.search.spelling import add_loop
from dictate.transcript import Origin, Word, between

LONGEST_COMMAND_S = 6.0
_COMMAND_NATS = -6.0  # For a phrase to be some one command, where there is no draft.
# A command that is less sure, or longer, counts only if the n-gram finds its words too.
_SURE_COMMAND, _MOST_COMMAND_WORDS = 0.5, 8
_LONGEST_LONE_S = 3.0
_LONE_CONFIDENCE = 0.25  # The lattice then favours it over all its rivals together.


@dataclass(frozen=True)
class Window(Excerpt):
    earlier: Floats = field(default_factory=lambda: np.zeros(0, np.float32))  # Not transcribed.
    expected: Expected = field(default_factory=Expected)
    lead_s: float = 0.0  # How much of it comes before the phrase that is expected.


class Decoder:
    """Any number of threads may use it at once. A window's words depend on nothing else."""

    def __init__(self, model: AcousticModel, language: Callable[[], LanguageModel]) -> None:
        self.model = model
        self._language = language
        self.topology = model.topology.with_phones_first(language().lexicon.phone_names)
        noises = [phone for phone in self.topology.fillers if phone != self.topology.silence]
        self.noise_senones = self.topology.senones_of(noises)
        self._own = threading.local()

    @property
    def language(self) -> LanguageModel:
        """That of the moment. A window uses one throughout."""
        return self._language()

    @property
    def search(self) -> Search:
        """The calling thread's."""
        return self._searches[0]

    def words(self, window: Window, cancellation: Cancellation) -> list[Word]:
        evidence = self.model.hear(window.samples, window.earlier, cancellation)
        return self.words_from(
            evidence, window.start_s, cancellation, window.expected, window.lead_s
        )

    def words_from(
        self,
        evidence: Evidence,
        start_s: float,
        cancellation: Cancellation,
        expected: Expected = Expected(),  # noqa: B008
        lead_s: float = 0.0,
    ) -> list[Word]:
        """A draft that was reread gives way to the first, unless the two agree on the spoken
        marks and neither may be a command or a spelling: the n-gram knows nothing of those."""
        read = partial(self._words_from, start_s=start_s, cancellation=cancellation, lead_s=lead_s)
        if evidence.first_draft is None or expected == Expected():
            return read(evidence, expected)
        first = read(replace(evidence, draft=evidence.first_draft), expected)
        if expected.only or _opens_command(_first_said(first, start_s + lead_s), expected):
            return first
        reread = read(evidence, expected)
        is_alike = _marks_among(reread, expected) == _marks_among(first, expected)
        is_command = _opens_command(_first_said(reread, start_s + lead_s), expected)
        return reread if is_alike and not is_command else first

    def _words_from(
        self,
        evidence: Evidence,
        expected: Expected,
        start_s: float,
        cancellation: Cancellation,
        lead_s: float,
    ) -> list[Word]:
        language, model = self.language.with_marks(expected.marks), self.model
        if not language.lexicon.is_english:  # As the commands, marks and letters are.
            expected = Expected()
        if len(evidence.frames) * model.frame_s - lead_s > LONGEST_COMMAND_S:
            expected = replace(expected, commands=())
        if evidence.draft is None:
            choices = self._without_draft(evidence, language, expected, cancellation)
        elif not evidence.draft:
            choices = self._lone_word(evidence, language, expected, cancellation)
        else:
            from dictate.search.beside_draft import DraftSearch  # Slow to import.

            choices = DraftSearch(
                evidence,
                language,
                expected,
                round(lead_s / model.frame_s),
                model.settings,
                self._searches,
                self.noise_senones,
                cancellation,
            ).choices(model.frame_s)
        words = [self.word(choice.span, start_s, choice.confidence) for choice in choices]
        if evidence.draft is None:
            words = without_needless_capitals(words, language)
        parts = [part for word in words for part in _word_by_word(word)]
        return respelled(parts, language, has_case=bool(evidence.draft))

    def word(self, span: Span, start_s: float, confidence: float) -> Word:
        frame_s = self.model.frame_s
        return Word(
            start_s=start_s + span.start_frame * frame_s,
            end_s=start_s + span.end_frame * frame_s,
            confidence=confidence,
            **vars(span.label),
        )

    @property
    def _searches(self) -> tuple[Search, Search]:
        if not hasattr(self._own, "searches"):
            self._own.searches = Search(self.topology), Search(self.topology)
        return self._own.searches

    def _lone_word(
        self,
        evidence: Evidence,
        language: LanguageModel,
        expected: Expected,
        cancellation: Cancellation,
    ) -> list[Choice]:
        """A draft may be empty for a name said alone. The search then has the say, but only for
        what the user taught or the listener expects, since it is readier to hear words in noise."""
        if not language.added or len(evidence.frames) * self.model.frame_s > _LONGEST_LONE_S:
            return []
        choices = self._without_draft(evidence, language, expected, cancellation)
        is_wanted = all(
            choice.span.label.origin is not Origin.LEXICON and choice.confidence > _LONE_CONFIDENCE
            for choice in choices
        )
        return choices if is_wanted else []

    def _without_draft(
        self,
        evidence: Evidence,
        language: LanguageModel,
        expected: Expected,
        cancellation: Cancellation,
    ) -> list[Choice]:
        graph = None
        if expected.commands or expected.only:
            graph = command_graph(
                expected.commands,
                expected.text,
                language,
                _COMMAND_NATS,
                with_repeats=not expected.only,
            )
            if expected.only:
                add_loop(graph, expected, language)
        grammar, settings = language.grammar(graph, not expected.only), self.model.settings
        lattice = self.search.run(grammar, settings, evidence.scores(), cancellation).lattice()
        choices = [
            Choice(
                span, confidence.of_searched_word(lattice.confidence(span), *settings.calibration)
            )
            for span in lattice.best_paths(1)[0].words
        ]
        command = [choice.confidence for choice in choices if choice.span.layer == GRAPH_LAYER]
        is_doubtful = min(command, default=1) < _SURE_COMMAND or len(command) > _MOST_COMMAND_WORDS
        is_repeat = bool(command) and (
            len(command) < len(choices)
            or not _opens_command(choices[0].span.label.written, expected)
        )
        if (is_doubtful or is_repeat) and not expected.only:
            return self._without_draft(
                evidence, language, replace(expected, commands=()), cancellation
            )
        return choices


def _first_said(words: list[Word], start_s: float) -> str:
    return next((word.spoken for word in between(words, start_s, math.inf)), "")


def _opens_command(said: str, expected: Expected) -> bool:
    opening = said.partition(" ")[0]
    return any(command.partition(" ")[0] == opening for command in expected.commands)


def _marks_among(words: list[Word], expected: Expected) -> list[str]:
    from dictate.search.marks import drafted_marks

    said = [part for word in words for part in word.spoken.split()]
    return [name for _, name in drafted_marks(said, expected.marks)]


def _word_by_word(word: Word) -> list[Word]:
    """A mark such as "new line" is searched for as one word. Its parts share its time equally."""
    parts = word.written.split()
    if word.origin is not Origin.COMMAND or len(parts) < 2:
        return [word]
    times = np.linspace(word.start_s, word.end_s, len(parts) + 1).tolist()
    words = [
        Word(part, part.lower(), times[index], times[index + 1], word.confidence, word.origin)
        for index, part in enumerate(parts)
    ]
    words[0] = replace(words[0], leading_marks=word.leading_marks)
    return [*words[:-1], replace(words[-1], trailing_marks=word.trailing_marks)]
