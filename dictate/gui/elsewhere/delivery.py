"""Send each phrase, in order, to our own window, to another application or into the held text."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect, QTimer, Signal

from dictate.desktop import Focus
from dictate.gui.background import Courier
from dictate.gui.correcting import Correcting
from dictate.gui.elsewhere.held import DISCARD, EDIT, INSERT, Held
from dictate.gui.elsewhere.overlay import Overlay
from dictate.gui.elsewhere.typist import Report, Typist, put_at_cursor
from dictate.language.expected import Expected
from dictate.language.spoken_forms import letters_of
from dictate.session import events
from dictate.session.destination import Destination
from dictate.session.dictated import Said
from dictate.transcript import Word
from dictate.writing.field import Ability, MemoryField, Span
from dictate.writing.outcome import Heard, Outcome, Request

if TYPE_CHECKING:
    from dictate.gui.window import MainWindow

_ABILITIES = Ability.SELECT | Ability.DELETE | Ability.KEYS
_LIST_MS = 60_000  # Nothing but the voice can close it, and the microphone may be off.
_ANYWHERE = (Request.MICROPHONE_OFF, Request.HELP)
_NO_COMMAND = "The focus has moved since you spoke, so the command was not carried out."
_NOT_ACCEPTED = "This was said to the list of corrections, and was not put in."
_NO_PASSWORD = "What you said for the password field was not typed, and has not been kept."
_NO_OVERLAY = "The list of corrections needs Xwayland here. Say “scratch that” or “select” instead."


@dataclass(frozen=True)
class _Passage:
    """Another application's text as it was when a correction was asked for."""

    report: Report
    correct: Callable[[Span, str], None]

    def text(self) -> str:
        return self.report.text

    def said(self, _: Span) -> list[Said]:
        return self.report.said


class Delivery(QObject):
    """A phrase waits for the one before, which may put us to sleep or open a list."""

    told = Signal(str)

    def __init__(
        self, window: "MainWindow", typist: Typist, held: Held, overlay: Overlay, courier: Courier
    ) -> None:
        super().__init__(window)
        self.correcting = Correcting(
            overlay.list, window.profile, window.recognizer, window.playing, courier
        )
        self._window, self._typist, self._held = window, typist, held
        self._overlay, self._courier = overlay, courier
        self._manner = window.profile.manner
        self._jobs: deque[Callable[[], None]] = deque()
        self._is_typing = self._is_working = False
        self._known, self._known_at = "", Focus()  # As the typist last reported.
        self._listed = ""  # The words that are being corrected.
        self._list_timer = QTimer(self, singleShot=True, interval=_LIST_MS)
        self._list_timer.timeout.connect(self._abandon_list)
        self.correcting.told.connect(self.told)
        self.correcting.changed.connect(overlay.refresh)

    def preview(self, words: Sequence[Word], focus: Focus) -> str:
        is_hidden = focus.is_password or self.correcting.is_open
        return "" if is_hidden else self._likeness(self._known_in(focus)).preview(words)

    def expected(self) -> Expected:
        if self.correcting.is_open and not self._manner.is_asleep:
            return self.correcting.expected()
        return self._likeness(self._known).expected()

    def queue(self, job: Callable[[], None]) -> None:
        self._jobs.append(job)
        self._work()

    def take(self, event: events.Final) -> None:
        self.queue(partial(self._deliver, event))

    def offer(self, command: str) -> Callable[[], None]:
        """What a button does with the held text."""
        return lambda: self.queue(partial(self._dispose, command, self._typist.focus))

    def _likeness(self, known: str) -> Destination:
        return Destination(MemoryField(known, _ABILITIES), replace(self._manner))

    def _known_in(self, focus: Focus) -> str:
        is_unmoved = self._known_at.holds(focus) and self._known_at.activity == focus.activity
        return self._known if is_unmoved else ""

    def _work(self) -> None:
        if self._is_working:
            return
        self._is_working = True
        try:
            while self._jobs and not self._is_typing:
                self._jobs.popleft()()
        finally:
            self._is_working = False
        self._window.dictation.is_delivering = self._is_typing
        self._window.dictation.refresh()

    def _await(self, job: Future[Report], focus: Focus, then: Callable[[Report], None]) -> None:
        def finish(report: Report) -> None:
            self._is_typing = False
            self._known, self._known_at = report.text, focus
            self._window.lessons.teach(report.revisions)
            self._jobs.appendleft(partial(then, report))
            self._work()

        self._is_typing = self._window.dictation.is_delivering = True
        job.add_done_callback(lambda _: self._courier.post(finish, job.result()))

    def _deliver(self, event: events.Final) -> None:
        words, focus, window = event.transcript.words, event.focus, self._window
        said = letters_of("".join(word.spoken for word in words))
        command = next((c for c in (INSERT, EDIT, DISCARD) if letters_of(c) == said), None)
        if not words or self._manner.is_asleep:
            window.routing.deliver(words)
            return
        if not (focus and self._known_in(focus)):
            self._abandon_list()
        if command and self._held.text:
            window.routing.deliver(())
            self._dispose(command, lambda: focus)
        elif focus is None:
            window.routing.deliver(words, event.phrase)
        elif problem := self._typist.desktop.problem:
            self._deliver_without_a_route(event, focus, problem)
        elif self.correcting.is_open:
            self._list_timer.start()
            outcome = self.correcting.hear(words)
            if outcome and outcome.request is not Request.CHOOSE:
                window.routing.answer(outcome)
        else:
            job = self._typist.write(focus, self._manner, words, event.phrase)
            self._await(job, focus, partial(self._on_written, words, focus, self._known_in(focus)))

    def _deliver_without_a_route(self, event: events.Final, focus: Focus, problem: str) -> None:
        if focus.is_password:  # The route has only just broken.
            self.told.emit(_NO_PASSWORD)
            return
        self._window.routing.deliver(event.transcript.words, event.phrase)
        self._window.dictation.report(f"Your words went into Dictate's document. {problem}")

    def _on_written(self, words: Sequence[Word], focus: Focus, known: str, report: Report) -> None:
        outcome = report.outcome
        if not report.refusal and report.manner:
            if outcome.heard is Heard.COMMAND:  # Otherwise the hotkey may have changed it since.
                self._manner.mode = report.manner.mode
                self._manner.is_asleep = report.manner.is_asleep
            self._answer(outcome, focus, report)
        elif focus.is_password:
            self._on_refused(words, "", report.refusal, is_secret=True)
        elif report.rest is not None and report.rest.strip():
            self._held.add(report.rest, report.refusal)
        elif report.rest is not None:
            self.told.emit(report.refusal)
        else:
            self._on_refused(words, known, report.refusal, is_secret=False)

    def _on_refused(self, words: Sequence[Word], known: str, reason: str, is_secret: bool) -> None:
        """Commands that need no field are obeyed all the same."""
        trial = self._likeness(known)
        outcome = trial.write(words)
        if outcome.heard is Heard.DICTATION and is_secret:
            self.told.emit(_NO_PASSWORD)
        elif outcome.heard is Heard.DICTATION:
            self._held.write(words, reason)
        elif trial.manner != self._manner or outcome.request in _ANYWHERE:
            self._manner.mode, self._manner.is_asleep = trial.manner.mode, trial.manner.is_asleep
            self._window.routing.answer(outcome)
        elif outcome.heard is Heard.COMMAND:
            self.told.emit(self._typist.desktop.problem or _NO_COMMAND)

    def _answer(self, outcome: Outcome, focus: Focus, report: Report) -> None:
        self._window.routing.answer(outcome)
        if (count := len(outcome.matches)) and not outcome.notice:
            self.told.emit(f"This is the nearest of {count}. Say “choose 2” for the next.")
        if outcome.request is Request.PLAY:
            self._window.playing.play(report.said)
        elif outcome.request and outcome.span and not self._overlay.can_be_seen:
            self.told.emit(_NO_OVERLAY)
        elif outcome.request and outcome.span:
            passage = _Passage(report, partial(self._correct, focus, report.text))
            self.correcting.open(passage, outcome.span, lambda _: QRect())
            self._listed = self._overlay.list.entry.text()
            self._list_timer.start()
            if outcome.request is Request.SPELL:
                self.correcting.spell()

    def _abandon_list(self) -> None:
        """What was said into it may have been meant for the application."""
        if self.correcting.is_open:
            if (text := self._overlay.list.entry.text()) != self._listed:
                self._held.add(text, _NOT_ACCEPTED)
            self.correcting.close()

    def _correct(self, focus: Focus, before: str, span: Span, text: str) -> None:
        def on_done(report: Report) -> None:
            if report.refusal:
                self._held.add(text if report.rest is None else report.rest, report.refusal)

        self._await(self._typist.correct(focus, before, span, text), focus, on_done)

    def _dispose(self, command: str, look: Callable[[], Focus | None]) -> None:
        held, editor = self._held, self._window.page.destination.field

        def on_typed(report: Report) -> None:
            rest = held.text if report.rest is None else report.rest
            held.set_text(rest if report.refusal else "", report.refusal)

        if not held.text:
            return
        if command == INSERT and (focus := look()):
            self._await(self._typist.insert(focus, held.text), focus, on_typed)
            return
        if command != DISCARD:
            end = editor.selection().end
            editor.select(Span(end, end))  # What is selected there may be out of sight.
            with self._window.document.journal.withholding(held.is_withheld):
                put_at_cursor(editor, held.text)
            self.told.emit("The held text is now in Dictate's document.")
        held.set_text("")
