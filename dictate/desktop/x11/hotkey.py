"""A grab that keeps the hotkey from the focused application."""

from collections import deque
from collections.abc import Callable
from typing import Any

from Xlib import X
from Xlib.error import BadAccess, CatchError

from dictate.desktop.keys import describe, modifier_mask
from dictate.writing.field import Key

_LOCK_STATES = (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask)  # Caps Lock and Num Lock.
_LONGEST_REPEAT_MS = 2000


class Hotkey:
    """It needs a connection of its own, because the holder of a grab is sent no raw events."""

    def __init__(
        self, display: Any, key: Key, on_change: Callable[[bool], None], close: Callable[[], None]
    ) -> None:
        self.key, self.description, self.close = key, describe(key), close
        self.keycode = 0
        self._display, self._on_change = display, on_change
        self._is_down = False
        self._pressed_at_ms = 0
        self._grabbed_at_ms: deque[int] = deque(maxlen=64)

    def grab(self, keycode: int) -> bool:
        if keycode != self.keycode:
            self.ungrab()
            self.keycode = keycode
        root, refusal = self._display.screen().root, CatchError(BadAccess)
        for locks in _LOCK_STATES:
            mask = modifier_mask(self.key) | locks
            root.grab_key(keycode, mask, False, X.GrabModeAsync, X.GrabModeAsync, refusal)
        self._catch_up()
        return not refusal.get_error()

    def ungrab(self) -> None:
        self.release()
        self._display.screen().root.ungrab_key(X.AnyKey, X.AnyModifier)
        self._catch_up()

    def press(self, time_ms: int) -> bool:
        """Its key went down. Returns whether that was with its modifiers, and so went to us."""
        if time_ms - self._pressed_at_ms > _LONGEST_REPEAT_MS:
            self.release()  # If it still seems down, that was missed, as when the machine slept.
        self._pressed_at_ms = time_ms
        self._catch_up()
        if not self._is_down and time_ms in self._grabbed_at_ms:
            self._is_down = True
            self._on_change(True)
        return self._is_down

    def release(self) -> None:
        if self._is_down:
            self._is_down = False
            self._on_change(False)

    def _catch_up(self) -> None:
        self._display.sync()
        while self._display.pending_events():
            if (event := self._display.next_event()).type == X.KeyPress:
                self._grabbed_at_ms.append(event.time)
