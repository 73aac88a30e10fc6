"""Send each phrase to a dialog, to the correction list or to the page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QDialog

from dictate.audio.phrase import Excerpt
from dictate.gui.correcting import Correcting
from dictate.gui.page import Page
from dictate.gui.panels import by_voice
from dictate.language.expected import Expected
from dictate.language.spoken_forms import letters_of
from dictate.session.destination import Destination
from dictate.transcript import Word
from dictate.writing.field import MemoryField
from dictate.writing.outcome import Heard, Outcome, Request

Clickables = Callable[[], Mapping[str, Callable[[], object]]]  # By their spoken labels.

_IN_DIALOG = "A dialog is open. Say the name of one of its buttons, or “close”."


class Routing(QObject):
    told = Signal(str)
    microphone_off = Signal()
    help_wanted = Signal()

    def __init__(self, page: Page, correcting: Correcting, clickables: Clickables) -> None:
        super().__init__(page)
        self._page, self._correcting, self._clickables = page, correcting, clickables
        self._manner = page.destination.manner

    def preview(self, words: Sequence[Word]) -> None:
        self._page.preview(() if self._dialog() or self._correcting.is_open else words)

    def deliver(self, words: Sequence[Word], audio: Excerpt | None = None) -> None:
        dialog = self._dialog()
        self._page.preview(())
        if words and (outcome := self._outcome(words, audio, dialog)):
            self.answer(outcome)

    def answer(self, outcome: Outcome) -> None:
        """Do what a phrase asks that is the same wherever it was said."""
        self.told.emit(outcome.notice)
        if outcome.request is Request.MICROPHONE_OFF:
            self.microphone_off.emit()
        elif outcome.request is Request.HELP:
            self.help_wanted.emit()

    def expected(self) -> Expected:
        if self._manner.is_asleep:
            return self._page.destination.expected()
        if dialog := self._dialog():
            return by_voice.expected_in(dialog)
        if self._correcting.is_open:
            return self._correcting.expected()
        expected = self._page.destination.expected()
        clicks = (f"click {label}" for label in self._clickables())
        return replace(expected, commands=(*expected.commands, *clicks))

    def _dialog(self) -> QDialog | None:
        """A phrase that has begun to show on the page stays there, whatever opens meanwhile."""
        return None if self._page.editor.live.text else by_voice.active_dialog()

    def _outcome(
        self, words: Sequence[Word], audio: Excerpt | None, dialog: QDialog | None
    ) -> Outcome | None:
        if self._manner.is_asleep:
            return self._page.write(words)
        if dialog:
            is_used = by_voice.obey(dialog, words, self._manner.settings)
            return None if is_used else self._beside_dialog(words)
        if self._correcting.is_open:
            return self._correcting.hear(words)
        said = letters_of("".join(word.spoken for word in words))
        for label, click in self._clickables().items() if said.startswith("click") else ():
            if said == letters_of(f"click{label}"):
                QTimer.singleShot(0, self, click)  # It may wait for a dialog.
                return None
        return self._page.write(words, audio)

    def _beside_dialog(self, words: Sequence[Word]) -> Outcome:
        """The microphone can be worked, but the text behind the dialog is left alone."""
        manner = replace(self._manner)
        outcome = Destination(MemoryField(), manner).write(words)
        self._manner.is_asleep = manner.is_asleep
        is_used = manner.is_asleep or outcome.request in (Request.MICROPHONE_OFF, Request.HELP)
        return outcome if is_used else Outcome(Heard.IGNORED, _IN_DIALOG)
