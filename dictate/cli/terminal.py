"""Standard error: messages, questions and progress. Results alone go to standard output."""

import sys
from threading import RLock
from typing import Any, TextIO

_AUDIO_BAR = "{percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def complain(message: str) -> None:
    say("dictate: " + " ".join(message.splitlines()))


def shows_progress() -> bool:
    return sys.stderr.isatty()


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def agrees(question: str) -> bool:
    """Enter means yes, and the end of input no."""
    while True:
        print(f"{question} [Y/n] ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        answer = line.strip().lower()
        if not line or answer in ("n", "no"):
            return False
        if answer in ("", "y", "yes"):
            return True


class ProgressBar:
    """Drawn only at a terminal, and kept clear of the output. Any thread may advance it."""

    def __init__(self, total: float, **style: Any) -> None:
        self._lock = RLock()
        self._bar: Any = None
        self._undrawn = 0.0
        self._is_mid_line = False
        if shows_progress() and total > 0:
            from tqdm import tqdm

            style = style or {"bar_format": _AUDIO_BAR}
            self._bar = tqdm(total=total, leave=False, dynamic_ncols=True, miniters=0, **style)

    def advance(self, amount: float) -> None:
        with self._lock:
            self._undrawn += amount
            if self._bar is not None and not self._is_mid_line:
                self._bar.update(min(self._undrawn, self._bar.total - self._bar.n))
                self._undrawn = 0.0

    def write(self, text: str, stream: TextIO) -> None:
        with self._lock:
            self._clear()
            stream.write(text)
            stream.flush()
            self._is_mid_line = stream.isatty() and not text.endswith("\n")
            self._redraw()

    def complain(self, message: str) -> None:
        with self._lock:
            self._clear()
            complain(message)
            self._redraw()

    def close(self) -> None:
        with self._lock:
            if self._bar is not None:
                self._bar.close()
                self._bar = None

    def _clear(self) -> None:
        if self._bar is not None and not self._is_mid_line:
            self._bar.clear()

    def _redraw(self) -> None:
        if self._bar is not None and not self._is_mid_line:
            self._bar.refresh()
