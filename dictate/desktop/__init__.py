"""Other applications: typing into them, their focus, and the global hotkey. Free of Qt.

desktop.bind_hotkey("ctrl+alt+space", on_hotkey)
desktop.begin()                  # Just after starting the microphone.
focus = desktop.focus()          # As each phrase starts.
with desktop.aimed_at(focus):    # As its text arrives; raises NotTyped.
    ...                          # Edit desktop.field.
desktop.end()                    # After the last text.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from threading import Lock

from dictate.desktop.field import ApplicationField
from dictate.desktop.keys import DEFAULT_HOTKEY, parse_hotkey
from dictate.desktop.route import Focus, NoRoute, NotTyped, Registration, Route
from dictate.errors import DictateError
from dictate.writing.field import TextField

__all__ = ["DEFAULT_HOTKEY", "Desktop", "Focus", "NotTyped"]


class Desktop:
    """Any thread may use it, but only one at a time may edit `field`.

    `focus` takes about a millisecond. The rest wait for other programs, so keep them off a
    window's thread.
    """

    def __init__(self) -> None:
        self._choosing, self._binding = Lock(), Lock()  # The route; the hotkey.
        self._route = _open_route()
        self._field = ApplicationField(self._route)
        self._registration: Registration | None = None

    @property
    def route(self) -> str:
        """How text is typed, for the user to read. It is empty if there is a `problem`."""
        return self._route.name

    @property
    def problem(self) -> str | None:
        """Why nothing can be typed into other applications, and what to do about it."""
        return self._route.problem

    @property
    def hotkey(self) -> str | None:
        """The one that is bound, as the desktop describes it."""
        return self._registration.description if self._registration else None

    @property
    def field(self) -> TextField:
        """Always the same object. It can be edited only inside `aimed_at`."""
        return self._field

    def bind_hotkey(self, hotkey: str | None, on_change: Callable[[bool], None]) -> None:
        """Replaces any earlier one. Raises DictateError, with advice, if it cannot be had.

        `on_change` is told of each press (True) and release, on some other thread, and must only
        pass that on. A desktop's portal may ask the user first, and let them choose another key.
        """
        key = parse_hotkey(hotkey) if hotkey else None
        with self._binding:
            self._unbind()
            if key:
                self._registration = self._route.bind(key, on_change)

    def begin(self) -> None:
        """Dictation starts. If there was a `problem`, a route is looked for again."""
        with self._choosing:
            with suppress(DictateError):
                self._route.engage()
            if self._route.problem:
                self._route.close()
                self._route = self._field.route = _open_route()
                with suppress(DictateError):
                    self._route.engage()

    def end(self) -> None:
        """Dictation has stopped. Gives back what `begin` borrowed: the user's IBus engine."""
        with suppress(DictateError):
            self._route.disengage()

    def focus(self) -> Focus:
        try:
            return self._route.focus()
        except DictateError:
            return Focus()

    @contextmanager
    def aimed_at(self, focus: Focus) -> Iterator[TextField]:
        """Lets `field` be edited while `focus` keeps the focus.

        Raises NotTyped on entry if it has lost it. If that happens inside, NotTyped is raised on
        leaving too, even if it was caught there.
        """
        if self.problem:
            raise NotTyped(self.problem)
        with self._field.aimed_at(focus):
            yield self._field

    def close(self) -> None:
        with self._choosing, closing(self._route):
            self._unbind()

    def __enter__(self) -> "Desktop":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _unbind(self) -> None:
        registration, self._registration = self._registration, None
        if registration:
            registration.close()


def _open_route() -> Route:
    try:
        if sys.platform == "win32":
            from dictate.desktop.windows import WindowsRoute

            return WindowsRoute()
        if sys.platform != "linux":
            return NoRoute("Dictate cannot yet type into other applications on this system.")
        if os.environ.get("WAYLAND_DISPLAY"):  # XTEST would reach only Xwayland's windows.
            from dictate.desktop.ibus import IBusRoute
            from dictate.desktop.wayland import WaylandRoute

            with suppress(DictateError):
                return WaylandRoute()
            return IBusRoute()
        if os.environ.get("DISPLAY"):
            from dictate.desktop.x11 import X11Route

            return X11Route()
    except DictateError as error:
        return NoRoute(str(error))
    return NoRoute("There is no desktop to type into. Start Dictate from a graphical session.")
