"""What the hotkey, `dictate toggle` and hands-free listening do to the microphone."""

from collections.abc import Callable
from threading import Lock

from PySide6.QtCore import QObject, QTimer, Signal

from dictate.gui.dictation import Dictation
from dictate.gui.panels.preferences import HOLD, Preferences
from dictate.session.events import State

_RETRY_MS = 3000


class Switch(QObject):
    """`toggle`, `on_key` and `hold` work on any thread, so a busy window costs no first word."""

    refused = Signal(str)

    def __init__(self, dictation: Dictation, preferences: Preferences) -> None:
        super().__init__(dictation)
        self.is_hands_free = preferences.hands_free
        self._is_hold = preferences.hotkey_mode == HOLD
        self._dictation, self._preferences = dictation, preferences
        self._lock = Lock()
        self._at_release: Callable[[], object] | None = None
        self._is_closed = False
        self._retry = QTimer(self, interval=_RETRY_MS)
        self._retry.timeout.connect(self._try_hands_free)
        preferences.changed.connect(self._on_preference)
        dictation.changed.connect(self._on_dictation)
        if self.is_hands_free:
            self._begin_hands_free(is_asleep=True)  # Nobody has asked for anything to be typed.

    @property
    def reaches_out(self) -> bool:
        """Dictation that was started in our own window stays there, wherever the user clicks."""
        return self.is_hands_free or self._dictation.is_for_anywhere

    def toggle(self) -> None:
        with self._lock:
            if self._dictation.session.is_on and not self._dictation.manner.is_asleep:
                self._dictation.session.stop()
            else:
                self._start()

    def on_key(self, is_down: bool) -> None:
        if self._is_hold:
            self.hold(is_down)
        elif is_down:
            self.toggle()

    def hold(self, is_down: bool) -> None:
        with self._lock:
            if is_down:
                self._at_release = self._at_release or self._way_back()
                self._start()
            elif at_release := self._at_release:
                self._at_release = None
                at_release()

    def close(self) -> None:
        self._retry.stop()
        with self._lock:
            self._is_closed, self._at_release = True, None

    def _way_back(self) -> Callable[[], object]:
        """Hands-free listening goes on as it was before the key went down."""
        dictation = self._dictation
        if not (self.is_hands_free and dictation.session.is_on):
            return dictation.session.stop
        was_asleep = dictation.manner.is_asleep

        def sleep_again() -> None:
            if was_asleep and dictation.session.is_on:
                dictation.listen_anew(True)

        return sleep_again

    def _start(self) -> None:
        if not self._dictation.can_listen:
            self.refused.emit("Dictate cannot listen just now. Its window says why.")
        elif not self._is_closed:
            self._dictation.start(is_for_anywhere=True)

    def _begin_hands_free(self, is_asleep: bool) -> None:
        """At login there may be no microphone yet, so it is tried until it gives sound."""
        self._dictation.manner.is_asleep = is_asleep
        self._retry.start()
        self._try_hands_free()

    def _try_hands_free(self) -> None:
        if self._dictation.can_listen and not self._dictation.session.is_on:
            self._dictation.listen()
        self._dictation.refresh()

    def _on_dictation(self) -> None:
        if self._dictation.state is State.LISTENING:
            self._retry.stop()

    def _on_preference(self, name: str) -> None:
        self._is_hold = self._preferences.hotkey_mode == HOLD
        self.is_hands_free = self._preferences.hands_free
        if name == "hands_free" and self.is_hands_free:
            self._begin_hands_free(is_asleep=False)
        elif name == "hands_free":
            self._retry.stop()
            self._dictation.session.stop()
