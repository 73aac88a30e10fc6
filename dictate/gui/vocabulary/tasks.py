"""Long work for the window: one piece at a time, off its thread, and giving way to its drawing."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from dictate.cancellation import Cancellation
from dictate.errors import Cancelled
from dictate.gui.background import Courier
from dictate.gui.banner import Banner
from dictate.session.faults import explain
from dictate.vocabulary.progress import Progress

_GIVE_WAY_S = 0.01
_STEPS = 200


class Drawing:
    """A table calls into Python for each cell that it draws. Beside a busy Python thread each call
    would wait some milliseconds for the interpreter, so busy threads pause while tables draw."""

    last_s = 0.0

    @classmethod
    def note(cls) -> None:
        cls.last_s = time.monotonic()

    @classmethod
    def give_way(cls) -> None:
        while time.monotonic() - cls.last_s < _GIVE_WAY_S:
            time.sleep(_GIVE_WAY_S)


class Tasks:
    def __init__(self, banner: Banner, on_change: Callable[[], object]) -> None:
        self.courier = Courier()
        self._banner, self._on_change = banner, on_change
        self._worker = ThreadPoolExecutor(1, "vocabulary")  # So changes are made in their order.
        self._everything = Cancellation()

    def change(
        self,
        work: Callable[[], Any],
        on_done: Callable[[Any], object] = lambda result: None,
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Once asked for, it is made, even if the program is closing."""

        def work_and_report() -> None:
            try:
                self.courier.post(on_done, work())
            except Exception as error:
                self.courier.post(on_error or self.complain, error)
            self.courier.post(self._on_change)

        self._worker.submit(work_and_report)

    def watched(
        self, text: str, work: Callable[[Progress], Any], on_done: Callable[[Any], object]
    ) -> None:
        """With a progress bar and a way to cancel."""
        cancellation, shown = self._everything.child(), 0

        def progress(share: float) -> None:
            nonlocal shown
            cancellation.check()
            Drawing.give_way()
            if (step := int(share * _STEPS)) != shown:
                shown = step
                self.courier.post(self._banner.set_progress, share)

        def announce_and_work() -> Any:
            self.courier.post(self._banner.begin_task, text, cancellation.request)
            return work(progress)

        def finish(result: Any) -> None:
            self._banner.hide()
            on_done(result)

        self.change(announce_and_work, finish)

    def complain(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self._banner.tell("Cancelled. Nothing was changed.")
        else:
            self._banner.tell(explain(error), is_problem=True)

    def shut_down(self) -> None:
        self._everything.request()
        self.courier.close()
        self._worker.shutdown()
