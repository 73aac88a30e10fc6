"""Correct some words of a destination: by choosing, saying again, spelling or typing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, QRect, Signal

from dictate.gui.background import Courier
from dictate.gui.correction_list import CorrectionList
from dictate.gui.playing import Playing
from dictate.gui.user_profile import UserProfile
from dictate.language.expected import Expected
from dictate.language.spoken_forms import with_capital
from dictate.session.dictated import Said
from dictate.session.faults import explain
from dictate.session.pieces import wording
from dictate.transcript import Word
from dictate.writing.context import CONTEXT_CHARACTERS
from dictate.writing.field import MemoryField, Span
from dictate.writing.mimicry import mimicked
from dictate.writing.outcome import Mode, Outcome, Request
from dictate.writing.writer import Writer

if TYPE_CHECKING:
    from dictate.recognizer import Recognizer

_ALTERNATIVES, _LONGEST = 6, 600  # The second is in characters.
_SERVED = (Request.CHOOSE, Request.MICROPHONE_OFF, Request.HELP)
_BUTTONS = {
    "Play": ("play that back", "play", "play that"),
    "Spell": ("spell that", "spell"),
    "Cancel": ("cancel", "close", "press escape"),
    "Accept": ("accept that", "accept", "okay", "ok", "press enter"),
}
_OWN_WORDS = "Say it again, or say “spell that” or “cancel”."
_CHOOSE = "Say “choose 1”, “spell that” or “cancel”, or say it again."
_SPELLING = "Say letters, or alpha, bravo. Then say “accept that”."
_KEPT = "The audio of corrected phrases is kept on this computer."
_NOT_KEPT = "Private mode: nothing is kept or learned."


class Correctable(Protocol):
    def text(self) -> str: ...

    def said(self, span: Span, /) -> list[Said]: ...

    def correct(self, span: Span, text: str, /) -> None: ...


@dataclass
class _Job:
    destination: Correctable
    span: Span
    text: str  # The whole of the field's, in which the span holds.
    said: list[Said]
    speller: Writer | None = None

    @property
    def original(self) -> str:
        return self.text[self.span.start : self.span.end]


class Correcting(QObject):
    told = Signal(str)
    changed = Signal()  # It has opened or closed, or expects other words.
    corrected = Signal(object)  # With what `open` was given.

    def __init__(
        self,
        panel: CorrectionList,
        profile: UserProfile,
        recognizer: Callable[[], "Recognizer | None"],
        playing: Playing,
        courier: Courier,
    ) -> None:
        super().__init__(panel)
        self.panel = panel
        self._profile, self._recognizer = profile, recognizer
        self._playing, self._courier = playing, courier
        self._job: _Job | None = None
        self._spelled = MemoryField()
        panel.chosen.connect(self._put)
        panel.cancelled.connect(self.close)
        panel.buttons["Play"].clicked.connect(lambda: self._job and playing.play(self._job.said))
        panel.buttons["Spell"].clicked.connect(self.spell)

    @property
    def is_open(self) -> bool:
        return self._job is not None

    def open(self, destination: Correctable, span: Span, beside: Callable[[Span], QRect]) -> None:
        """The span is widened to whole recognised words, and loses the marks around them."""
        self.close()
        text, said = destination.text(), destination.said(span)
        is_heard = len(said) == 1 and not wording(
            f"{text[span.start : said[0].span.start]} {text[said[0].span.end : span.end]}"
        )
        span = said[0].span if is_heard else span
        if not 0 < span.end - span.start <= _LONGEST or "\n" in text[span.start : span.end]:
            self.told.emit("Select the words to correct, within one paragraph.")
            return
        self._job = job = _Job(destination, span, text, said)
        privacy = _KEPT * (is_heard and self._profile.may_store)
        privacy = _NOT_KEPT if self._profile.is_private else privacy
        self.panel.open(job.original, beside(span), _OWN_WORDS, privacy or "This teaches nothing.")
        self.panel.buttons["Play"].setEnabled(bool(said))
        if is_heard and (recognizer := self._recognizer()):
            self._look_for_alternatives(job, recognizer)
        self.changed.emit()

    def close(self) -> None:
        if self._job:
            self._job = None
            self._playing.stop()
            self.changed.emit()
            self.panel.hide()

    def spell(self) -> None:
        if self._job:
            self._spelled = MemoryField()
            self._job.speller = Writer(self._spelled, self._profile.manner.settings, _SERVED)
            self._job.speller.mode = Mode.SPELL
            self.panel.entry.clear()
            self.panel.entry.setFocus()
            self.panel.tell(_SPELLING)
            self.changed.emit()

    def expected(self) -> Expected:
        assert self._job
        expected = (self._job.speller or self._in_place(self._job)[0]).expected()
        own = (phrase for phrases in _BUTTONS.values() for phrase in phrases)
        return replace(expected, commands=tuple(dict.fromkeys((*expected.commands, *own))), text="")

    def hear(self, words: Sequence[Word]) -> Outcome | None:
        """Words only fill the entry line, so talk in the room cannot change the text."""
        job, said = self._job, " ".join(word.spoken for word in words)
        assert job
        for name, phrases in _BUTTONS.items():
            if said.removeprefix("click ") in phrases:
                self.panel.buttons[name].click()
                return None
        writer, field = (job.speller, self._spelled) if job.speller else self._in_place(job)
        if job.speller and field.text().lower() != self.panel.entry.text().lower():
            field.replace(Span(0, len(field.text())), self.panel.entry.text())
        size = len(field.text())
        outcome = writer.write(words)
        if writer.is_asleep:
            self._profile.manner.is_asleep = True
            self.close()
        elif outcome.request is Request.CHOOSE:
            self.panel.choose(outcome.number or 0)
        elif job.speller:
            if outcome.placed and outcome.placed[0].span.start == size + 1:
                writer.replace(Span(size, size + 1), "")  # Letters go on from any that were typed.
            spelled = field.text()
            self.panel.entry.setText(
                with_capital(spelled) if job.original[0].isupper() else spelled
            )
        elif writer.mode is Mode.SPELL:
            self.spell()
            return None
        elif text := _written(field, outcome):
            self.panel.entry.setText(text)
            self.panel.tell("Say “accept that” to put it in, or say it again.")
        return outcome

    def _in_place(self, job: _Job) -> tuple[Writer, MemoryField]:
        """On a copy of the text around the words, which decides their capital."""
        start = max(job.span.start - CONTEXT_CHARACTERS, 0)
        field = MemoryField(job.text[start : job.span.end + CONTEXT_CHARACTERS])
        field.select(Span(job.span.start - start, job.span.end - start))
        return Writer(field, self._profile.manner.settings, _SERVED), field

    def _look_for_alternatives(self, job: _Job, recognizer: "Recognizer") -> None:
        _, utterance, indexes = job.said[0]
        words = utterance.words[indexes.start : indexes.stop]
        heard = " ".join(word.text for word in words).removeprefix(words[0].leading_marks)

        def offer(found: list[str]) -> None:
            if job is self._job:
                writer = self._in_place(job)[0]
                texts = [heard.removesuffix(words[-1].trailing_marks), *found]
                shown = (writer.preview(mimicked(text)).strip() for text in texts)
                by_wording = {wording(text): text for text in shown if "\n" not in text}
                others = [t for w, t in by_wording.items() if w and w != wording(job.original)]
                hint = _SPELLING if job.speller else _CHOOSE if others else _OWN_WORDS
                self.panel.offer(others, hint)

        def fail(error: Exception) -> None:
            if job is self._job:
                self.panel.tell(f"{explain(error)} {_OWN_WORDS}")

        self.panel.tell("Looking for alternatives…")
        self._courier.run(
            lambda: recognizer.alternatives(utterance.excerpt(), words, _ALTERNATIVES), offer, fail
        )

    def _put(self, text: str) -> None:
        job, text = self._job, text.strip()
        if not job or not text:
            return
        self.close()
        if job.destination.text()[: job.span.end] != job.text[: job.span.end]:
            self.told.emit("The text has changed meanwhile. Correct the words again.")
        elif text != job.original:
            job.destination.correct(job.span, text)
            self.corrected.emit(job.destination)


def _written(field: MemoryField, outcome: Outcome) -> str:
    """Without a stop at its end, which is only the pause."""
    text = field.text()
    spans = [each.span for each in outcome.placed if wording(text[slice(*each.span)])]
    return text[spans[0].start : spans[-1].end].replace("\n", " ") if spans else ""
