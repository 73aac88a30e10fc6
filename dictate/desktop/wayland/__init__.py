"""sway and its kin: an input method for text, and a virtual keyboard for keys.

The keyboard also types for applications that take no input method.
"""

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from time import sleep

from dictate.desktop import applications
from dictate.desktop.route import (
    APPLICATION_ID,
    LONGEST_COMMIT,
    Focus,
    Route,
    Surroundings,
    connected_to,
)
from dictate.desktop.wayland import input_method, keyboard
from dictate.desktop.wayland.windows import Windows
from dictate.desktop.wayland.wire import Wire
from dictate.errors import DictateError
from dictate.writing.field import Key

_BETWEEN_COMMITS_S = 0.1  # One that crosses the application's answer to the last may be dropped.


class WaylandRoute(Route):
    name = "Wayland (input method and virtual keyboard)"

    def __init__(self) -> None:
        with self._connected():
            self._wire = wire = Wire()
        try:
            with self._connected():
                wire.discover()
                if not {"wl_seat", keyboard.MANAGER} <= wire.offers.keys():
                    raise DictateError("This compositor has no virtual keyboard.")
                seat = wire.bind("wl_seat")
                self._windows = Windows(wire)
                self._keyboard = keyboard.VirtualKeyboard(wire, seat)
                self._method = input_method.InputMethod()
                if input_method.MANAGER in wire.offers and not _has_own_input_method():
                    self._method.attach(wire, seat)
                wire.sync()
        except DictateError:
            wire.close()
            raise

    def focus(self) -> Focus:
        with self._connected():
            self._wire.sync()
        window, field = self._windows.active, self._method.field
        if self._windows.are_known and not (window.is_active or field.is_active):
            return Focus()
        return Focus(
            window.number,
            window.application,
            is_own=window.application == APPLICATION_ID,
            is_terminal=field.is_terminal or applications.is_terminal(window.application),
            is_password=field.is_password or applications.asks_for_passwords(window.application),
            field=field.number,
            title_hash=window.title_hash,
            activity=field.number,
        )

    def type(self, text: str, before_piece: Callable[[int], None]) -> None:
        with self._connected():
            if not self._method.field.is_active:
                self._keyboard.type(text, before_piece)
                return
            for done in range(0, len(text), LONGEST_COMMIT):
                sleep(_BETWEEN_COMMITS_S if done else 0)
                before_piece(done)
                self._method.commit(text[done : done + LONGEST_COMMIT])

    def press(self, key: Key, times: int = 1) -> None:
        with self._connected():
            self._keyboard.press(key, times)

    def surroundings(self) -> Surroundings | None:
        return self._method.surroundings()

    def close(self) -> None:
        self._wire.close()

    def _connected(self) -> AbstractContextManager[None]:
        return connected_to("the compositor", self)


def _has_own_input_method() -> bool:
    """A seat takes only one, and at login we might be quicker than the user's."""
    settings = (
        os.environ.get(name, "") for name in ("XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE")
    )
    return any(re.search("fcitx|ibus|kime|uim", setting) for setting in settings)
