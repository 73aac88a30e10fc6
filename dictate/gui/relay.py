"""Pass what the session hears to where the text is going, and tell it what is expected there."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from dictate.session import events

if TYPE_CHECKING:
    from dictate.gui.window import MainWindow

_EXPECT_MS = 100


class Relay(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._is_in_phrase = False
        self._expecting = QTimer(self, singleShot=True, interval=_EXPECT_MS)
        self._expecting.timeout.connect(self.expect)
        window.dictation.partial.connect(self._on_partial)
        window.dictation.final.connect(self._on_final)
        window.dictation.file_event.connect(self._on_file_event)
        window.editor.cursorPositionChanged.connect(self._expect_soon)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._expect_soon)

    def expect(self) -> None:
        window = self._window
        window.dictation.session.expect((window.elsewhere or window.routing).expected())

    def shut_down(self) -> None:
        self._expecting.stop()

    def _on_partial(self, event: events.Partial) -> None:
        window = self._window
        if not self._is_in_phrase:
            self._is_in_phrase = True
            window.profile.reread()  # Another process may have turned private mode on.
        if window.elsewhere:
            window.elsewhere.preview(event)
        else:
            window.routing.preview(event.transcript.words)
        window.lessons.note_speech()
        self._expect_soon()

    def _on_final(self, event: events.Final) -> None:
        window, self._is_in_phrase = self._window, False
        if window.elsewhere:
            window.elsewhere.deliver(event)
        else:
            window.routing.deliver(event.transcript.words, event.phrase)
        window.profile.reread()

    def _on_file_event(self, event: events.FileProgress) -> None:
        self._window.lessons.note_speech()
        self._window.transcription.take(event)

    def _expect_soon(self) -> None:
        if self._window.dictation.session.is_on and not self._expecting.isActive():
            self._expecting.start()
