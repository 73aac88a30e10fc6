"""Counts the user's key presses and clicks, and keeps nothing else of them. Drives the hotkey."""

import socket
import struct
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from select import select
from threading import RLock, Thread
from typing import Any

from Xlib import X
from Xlib.error import ConnectionClosedError
from Xlib.ext import ge, xinput

from dictate.desktop.keys import KEYS, is_modifier_keysym
from dictate.desktop.route import taken
from dictate.desktop.x11.hotkey import Hotkey
from dictate.writing.field import Key

_RAW_KEYS = {xinput.RawKeyPress: X.KeyPress, xinput.RawKeyRelease: X.KeyRelease}
_RAW_TOUCH_BEGIN = 22
_WHEEL = range(4, 8)


class Watcher:
    """Sleeps until the server has news. Others may use its connection inside `up_to_date`."""

    def __init__(
        self, display: Any, sent: deque[tuple[int, int]], borrowed: Callable[[], Collection[int]]
    ) -> None:
        self.activity = 0
        self._display = display
        self._sent, self._borrowed = sent, borrowed
        self._lock = RLock()
        self._hotkey: Hotkey | None = None
        self._read_keymap()
        # From version 2.1, raw events come even while another client has a grab.
        opcode = display.query_extension(xinput.extname).major_opcode
        xinput.XIQueryVersion(
            display=display.display, opcode=opcode, major_version=2, minor_version=2
        )
        kinds = *_RAW_KEYS, xinput.RawButtonPress, _RAW_TOUCH_BEGIN
        mask = sum(1 << kind for kind in kinds)
        display.screen().root.xinput_select_events([(xinput.AllMasterDevices, mask)])
        display.sync()
        self._closing, self._closer = socket.socketpair()
        self._thread = Thread(target=self._watch, name="x11", daemon=True)
        self._thread.start()

    @contextmanager
    def up_to_date(self) -> Iterator[None]:
        with self._lock:
            self._display.sync()
            self._handle_events()
            try:
                yield
            finally:
                self._handle_events()  # Any that were read with a reply would not wake the thread.

    def bind(self, display: Any, key: Key, on_change: Callable[[bool], None]) -> Hotkey:
        with self.up_to_date():
            hotkey = Hotkey(display, key, on_change, self._unbind)
            if not hotkey.grab(self._keycode_of(key)):
                hotkey.ungrab()
                raise taken(key)
            self._hotkey = hotkey
            return hotkey

    def close(self) -> None:
        self._closer.close()
        self._thread.join()
        self._closing.close()

    def _unbind(self) -> None:
        with self._lock, suppress(ConnectionClosedError, OSError):
            hotkey, self._hotkey = self._hotkey, None
            if hotkey:
                hotkey.ungrab()

    def _keycode_of(self, key: Key) -> int:
        """A letter that the layout lacks is where a US keyboard has it."""
        codes, borrowed = KEYS[key.name], self._borrowed()
        places = [
            (keysyms.index(codes.keysym), keycode)
            for keycode, keysyms in self._keysyms.items()
            if codes.keysym in keysyms and keycode not in borrowed
        ]
        return min(places)[1] if places else codes.evdev + 8

    def _read_keymap(self) -> None:
        info = self._display.display.info
        count = info.max_keycode - info.min_keycode + 1
        rows = self._display.get_keyboard_mapping(info.min_keycode, count)
        self._keysyms = dict(enumerate(rows, info.min_keycode))

    def _watch(self) -> None:
        with suppress(ConnectionClosedError, OSError):
            while True:
                with self._lock:
                    self._handle_events()
                if self._closing in select([self._display, self._closing], [], [])[0]:
                    return

    def _handle_events(self) -> None:
        while count := self._display.pending_events():
            is_remapped = False
            for event in [self._display.next_event() for _ in range(count)]:
                if event.type == ge.GenericEventCode:
                    self._on_raw(event.evtype, *struct.unpack_from("=2xII", event.data))
                is_remapped |= event.type == X.MappingNotify
            if is_remapped:
                self._read_keymap()
                if self._hotkey:
                    self._hotkey.grab(self._keycode_of(self._hotkey.key))

    def _on_raw(self, kind: int, time_ms: int, detail: int) -> None:
        """These come for real presses and releases, and never for auto-repeat."""
        hotkey = self._hotkey if self._hotkey and self._hotkey.keycode == detail else None
        if kind not in _RAW_KEYS:
            self.activity += kind != xinput.RawButtonPress or detail not in _WHEEL
        elif self._sent and self._sent[0] == (_RAW_KEYS[kind], detail):
            self._sent.popleft()
        elif kind == xinput.RawKeyRelease:
            if hotkey:
                hotkey.release()
        elif not (hotkey and hotkey.press(time_ms)):
            self.activity += not is_modifier_keysym(self._keysyms[detail][0])
