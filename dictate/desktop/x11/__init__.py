"""X11: typing through XTEST, and a grab for the hotkey."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout, suppress
from typing import Any

import Xlib.threaded  # noqa: F401
from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.error import ConnectionClosedError, DisplayError, XauthError, XError

from dictate.desktop import applications
from dictate.desktop.route import Focus, Registration, Route, connected_to
from dictate.desktop.x11.keyboard import Keyboard
from dictate.desktop.x11.watcher import Watcher
from dictate.errors import DictateError
from dictate.writing.field import Key


class X11Route(Route):
    """Typing has a connection of its own, so that its waits delay nothing else."""

    name = "X11 (XTEST)"
    sees_input = True

    def __init__(self) -> None:
        with ExitStack() as parts:
            self._typing, self._watching, self._grabbing = (_connect(parts) for _ in range(3))
            self._sent = sent = deque[tuple[int, int]]()
            self._keyboard = Keyboard(self._typing, sent)
            parts.callback(self._keyboard.close)
            self._watcher = Watcher(
                self._watching, sent, lambda: self._keyboard.spare_keys.borrowed
            )
            parts.callback(self._watcher.close)
            self._parts = parts.pop_all()

    def focus(self) -> Focus:
        with self._connected(), self._watcher.up_to_date(), suppress(XError):  # It has just closed.
            if window := _focused_window(self._watching):
                return self._describe(window)
        return Focus()

    def type(self, text: str, before_piece: Callable[[int], None]) -> None:
        with self._sending():
            self._keyboard.type(text, self._target(), before_piece)

    def press(self, key: Key, times: int = 1) -> None:
        with self._sending():
            self._keyboard.press(key, times, self._target())

    def bind(self, key: Key, on_change: Callable[[bool], None]) -> Registration:
        with self._connected():
            return self._watcher.bind(self._grabbing, key, on_change)

    def close(self) -> None:
        with suppress(ConnectionClosedError, OSError):
            self._parts.close()

    def _connected(self) -> AbstractContextManager[None]:
        return connected_to("the X server", self, ConnectionClosedError)

    @contextmanager
    def _sending(self) -> Iterator[None]:
        with self._connected():
            try:
                yield
            finally:
                with self._watcher.up_to_date():
                    self._sent.clear()  # One that the server dropped would hide all later ones.

    def _target(self) -> Any:
        return self._typing.create_resource_object("window", self.focus().window or 0)

    def _describe(self, window: Any) -> Focus:
        def read(name: str) -> Any:
            atom = self._watching.get_atom(name)
            found = window.get_property(atom, X.AnyPropertyType, 0, 256)
            return found.value if found else b""

        names = bytes(read("WM_CLASS")).decode(errors="replace").lower().split("\0")[:2]
        process = next(iter(read("_NET_WM_PID")), 0)
        return Focus(
            window.id,
            names[-1],
            is_own=process == os.getpid(),
            is_terminal=any(map(applications.is_terminal, names)),
            is_password=applications.asks_for_passwords(names[-1]),
            process=process,
            title_hash=hash(bytes(read("_NET_WM_NAME") or read("WM_NAME"))),
            activity=self._watcher.activity,
        )


def _connect(parts: ExitStack) -> Any:
    try:
        with redirect_stdout(sys.stderr):  # python-xlib prints its warnings.
            display = Display()
    except (DisplayError, XauthError, ConnectionClosedError, OSError, OverflowError) as error:
        raise DictateError(
            f"The X server {os.environ['DISPLAY']} cannot be reached. Check DISPLAY."
        ) from error
    parts.callback(display.close)
    display.set_error_handler(lambda *_: None)  # A window may close at any time.
    for extension in ("XTEST", "XInputExtension"):
        if not display.has_extension(extension):
            raise DictateError(f"The X server lacks the {extension} extension. Turn it on.")
    return display


def _focused_window(display: Any) -> Any:
    """The application's top-level window, which lies between the focus and the root."""
    window, root = display.get_input_focus().focus, display.screen().root
    if window == X.PointerRoot:  # With no window manager, keys go to what is under the pointer.
        window = root
        while child := window.query_pointer().child:
            window = child
    line = []
    while window and window != root:
        if window.get_property(display.get_atom("WM_STATE"), X.AnyPropertyType, 0, 0):
            return window
        line.append(window)
        window = window.query_tree().parent
    named = (each for each in line if each.get_property(Xatom.WM_CLASS, X.AnyPropertyType, 0, 0))
    return next(named, line[-1] if line else None)
