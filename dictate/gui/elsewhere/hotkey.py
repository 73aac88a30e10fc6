"""Keep the user's hotkey bound, and say so if it cannot be."""

from collections.abc import Callable
from threading import Lock
from time import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from dictate.desktop.route import NoHotkeys
from dictate.gui.background import Courier
from dictate.gui.banner import Banner
from dictate.gui.elsewhere.typist import Typist
from dictate.gui.panels.preferences import Preferences
from dictate.session.faults import explain

_TICK_S = 5
_SLEEP_S = 20  # A longer gap between two ticks is taken for the computer's sleep.
_ADVISED = "hotkey_advice_seen"


class Hotkey(QObject):
    changed = Signal()
    failed = Signal(object)  # With the error, if the user has just chosen it.

    def __init__(
        self,
        typist: Typist,
        preferences: Preferences,
        courier: Courier,
        on_key: Callable[[bool], None],
    ) -> None:
        super().__init__(preferences)
        self.banner = Banner("Hotkey")
        self.description = ""  # Empty unless it is bound.
        self._typist, self._preferences, self._courier = typist, preferences, courier
        self._on_key = on_key
        self._turn = Lock()
        self._wanted: str | None = None
        self._ticked_at = time()
        self.clock = QTimer(self, interval=1000 * _TICK_S, timerType=Qt.TimerType.VeryCoarseTimer)
        self.clock.timeout.connect(self._bind_after_sleep)
        self.clock.start()
        preferences.changed.connect(self._on_preference)
        self._bind(is_chosen=False)

    def close(self) -> None:
        self.clock.stop()
        self._wanted = None

    def _on_preference(self, name: str) -> None:
        if name == "hotkey":
            self._bind(is_chosen=True)

    def _bind_after_sleep(self) -> None:
        """A desktop may drop its registrations then. Only the wall clock runs on everywhere."""
        before, self._ticked_at = self._ticked_at, time()
        if self._ticked_at - before > _SLEEP_S and self.description:
            self._bind(is_chosen=False)

    def _bind(self, is_chosen: bool) -> None:
        """A portal may wait minutes for the user, so this has a thread to itself."""
        self._wanted = self._preferences.hotkey or None

        def bind() -> str:
            with self._turn:
                self._typist.desktop.bind_hotkey(self._wanted, self._on_key)
                return self._typist.desktop.hotkey or ""

        self._courier.run(bind, self._on_bound, lambda error: self._on_refused(error, is_chosen))

    def _on_bound(self, description: str) -> None:
        self.description = description
        self.banner.hide()
        self.changed.emit()

    def _on_refused(self, error: Exception, is_chosen: bool) -> None:
        """Where there are no hotkeys at all, the advice is given until it has been dismissed."""
        self._on_bound("")
        if not isinstance(error, NoHotkeys):
            choices = {"Try again": lambda: self._bind(False), "Dismiss": self.banner.hide}
            self.banner.tell(explain(error), choices, is_problem=True)
        elif is_chosen or not self._preferences.file.contains(_ADVISED):
            self.banner.tell(str(error), {"Dismiss": self._dismiss_advice})
        if is_chosen:
            self.failed.emit(error)

    def _dismiss_advice(self) -> None:
        self._preferences.file.setValue(_ADVISED, True)
        self.banner.hide()
