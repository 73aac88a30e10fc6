"""Which window is active, by wlr-foreign-toplevel-management."""

from array import array
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from dictate.desktop.wayland.wire import Arguments, Wire

MANAGER = "zwlr_foreign_toplevel_manager_v1"
_TITLE, _APP_ID, _STATE, _CLOSED = 0, 1, 4, 6
_ACTIVATED, _DESTROY = 2, 7


@dataclass(frozen=True)
class Window:
    number: int = 0
    application: str = ""
    title_hash: int = 0
    is_active: bool = False


class Windows:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._windows: dict[int, Window] = {}
        self._numbers = count(1)  # The compositor uses its ids again.
        self.are_known = MANAGER in wire.offers
        if self.are_known:
            wire.bind(MANAGER, self._on_new_window)

    @property
    def active(self) -> Window:
        return next((each for each in self._windows.copy().values() if each.is_active), Window())

    def _on_new_window(self, opcode: int, arguments: Arguments) -> None:
        if opcode == 0:
            handle = arguments.number()
            self._windows[handle] = Window(next(self._numbers))
            self._wire.handlers[handle] = partial(self._on_event, handle)

    def _on_event(self, handle: int, opcode: int, arguments: Arguments) -> None:
        window = self._windows[handle]
        if opcode == _TITLE:
            self._windows[handle] = replace(window, title_hash=hash(arguments.array()))
        elif opcode == _APP_ID:
            self._windows[handle] = replace(window, application=arguments.string().lower())
        elif opcode == _STATE:
            is_active = _ACTIVATED in array("I", arguments.array())
            self._windows[handle] = replace(window, is_active=is_active)
        elif opcode == _CLOSED:
            del self._windows[handle], self._wire.handlers[handle]
            self._wire.send(handle, _DESTROY)
