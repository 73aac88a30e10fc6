"""Stop work that runs on another thread."""

from collections.abc import Callable
from threading import Lock
from weakref import WeakSet

from dictate.errors import Cancelled


class Cancellation:
    """A one-way switch. Any thread may use any method."""

    def __init__(self) -> None:
        self.requested = False
        self._interrupts: list[Callable[[], None]] = []
        self._children: WeakSet[Cancellation] = WeakSet()
        self._lock = Lock()

    def request(self) -> None:
        with self._lock:
            self.requested = True
            for interrupt in self._interrupts:
                interrupt()
            for child in self._children:
                child.request()

    def child(self) -> "Cancellation":
        """For one part of a long job: it follows this one, and takes its interrupts with it."""
        child = Cancellation()
        with self._lock:
            child.requested = self.requested
            self._children.add(child)
        return child

    def on_request(self, interrupt: Callable[[], None]) -> None:
        """Register a way to break into a native call, which cannot poll `check`."""
        with self._lock:
            self._interrupts.append(interrupt)
            if self.requested:
                interrupt()

    def check(self) -> None:
        if self.requested:
            raise Cancelled
