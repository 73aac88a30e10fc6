"""Close the window only once its text has arrived, and has been saved or given up."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

if TYPE_CHECKING:
    from dictate.gui.window import MainWindow


class Closing(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._when_idle: Callable[[], object] | None = None
        self._is_agreed = False

    def may_close(self) -> bool:
        """If words are still on their way, it says no, and closes the window after them."""
        window, dictation = self._window, self._window.dictation
        if window.elsewhere and dictation.is_idle:
            window.elsewhere.before_closing()
        if self._is_agreed or (dictation.is_idle and window.document.may_discard()):
            return True
        if not dictation.is_idle and not self._when_idle:
            was_listening = dictation.session.is_on
            self._when_idle = lambda: self._ask_and_close(was_listening)
            dictation.session.stop()
            window.transcription.cancel()
        return False

    def on_idle(self) -> None:
        if self._when_idle:
            QTimer.singleShot(0, self, self._when_idle)
            self._when_idle = None

    def _ask_and_close(self, is_listening: bool) -> None:
        """The question can be answered by voice, and after "cancel" dictation goes on."""
        window = self._window
        if window.elsewhere:
            window.elsewhere.before_closing()
        if is_listening and window.document.is_unsaved:
            window.dictation.listen()
        self._is_agreed = window.document.may_discard()
        if self._is_agreed:
            window.close()
