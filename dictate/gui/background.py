"""Get work off the window's thread, and results back on to it."""

from collections.abc import Callable
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal


class Courier(QObject):
    """Lets any thread have a function called on the window's thread, in the order of posting."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()  # No parent: a thread may still post after the window has gone.
        self._is_open = True
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[..., object], *arguments: Any) -> None:
        if self._is_open:
            self._posted.emit(lambda: function(*arguments))

    def run(
        self,
        work: Callable[[], Any],
        on_result: Callable[[Any], object],
        on_error: Callable[[Exception], object],
    ) -> Thread:
        """Do `work` on a new thread. Exactly one of the other two is then posted."""

        def work_and_report() -> None:
            try:
                self.post(on_result, work())
            except Exception as error:
                self.post(on_error, error)

        thread = Thread(target=work_and_report, daemon=True)
        thread.start()
        return thread

    def close(self) -> None:
        """Drop whatever has been or will be posted."""
        self._is_open = False

    def _call(self, function: Callable[[], object]) -> None:
        if self._is_open:
            function()
