"""Key presses through XTEST."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby, takewhile
from select import select
from threading import RLock, Timer
from time import monotonic, sleep
from typing import Any

from Xlib import X
from Xlib.error import ConnectionClosedError, XError
from Xlib.protocol.event import ClientMessage

from dictate.desktop.keys import KEYS, keysym_of, ordered_modifiers
from dictate.desktop.route import NotTyped
from dictate.desktop.x11.layout import Layout, Stroke, layout_of
from dictate.desktop.x11.spare_keys import SpareKeys
from dictate.desktop.x11.xkb import Xkb
from dictate.writing.field import Key

KEEP_S = 5.0  # Spare keys are given back this long after the last typing.
_PIECE = 128  # Characters between looks at the focus. The server takes them in one go.
_PING_S = 5.0
_CATCH_UP_S = 0.3  # Allowed to an application that answers no pings, such as xterm.
_LOCKS = X.ShiftMask | X.LockMask | X.Mod5Mask


class Keyboard:
    """`sent` lists our events, so that the watcher can tell them from the user's."""

    def __init__(self, display: Any, sent: deque[tuple[int, int]]) -> None:
        self._display, self._sent = display, sent
        self._lock = RLock()
        self._xkb = Xkb(display)
        self._hidden = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        self.spare_keys = SpareKeys(display, self._xkb)
        self._windows: set[Any] = set()  # Typed into since the spare keys were last free.
        self._typed_at = 0.0
        self._timer: Timer | None = None
        self._tidy()

    def type(self, text: str, window: Any, before_piece: Callable[[int], None]) -> None:
        keysyms = [keysym_of(character) for character in text]
        done = 0
        with self._typing():
            self._check_for_a_grab()
            while done < len(text):
                layout = self._layout()
                piece = keysyms[done : done + _PIECE]
                if piece[0] not in layout.strokes:
                    layout = self._make_room(layout, keysyms[done : done + 16 * _PIECE])
                strokes = [layout.strokes[s] for s in takewhile(layout.strokes.__contains__, piece)]
                before_piece(done)
                self._strike(strokes, window)
                done += len(strokes)

    def press(self, key: Key, times: int, window: Any) -> None:
        keysym = KEYS[key.name].keysym
        with self._typing():
            layout = self._layout()
            stroke = layout.strokes.get(keysym)
            if stroke is None or (stroke.modifiers and stroke.keycode in self.spare_keys.borrowed):
                layout = self._make_room(layout, [keysym], unshifted=True)
                stroke = layout.strokes[keysym]
            held = [layout.modifier_keys[name] for name in ordered_modifiers(key)]
            stroke = Stroke(stroke.keycode, tuple(dict.fromkeys((*held, *stroke.modifiers))))
            self._strike([stroke] * times, window)

    def close(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._tidy()
            self._windows.clear()

    @contextmanager
    def _typing(self) -> Iterator[None]:
        with self._lock:
            # Each keyboard has its own keymap, and the server shows that of the last one used.
            self._send(X.KeyRelease, self._display.display.info.min_keycode)
            self._release_held_keys()
            locks = self._xkb.locks_and_group()[0] & _LOCKS
            self._xkb.set_locks(locks, 0)
            try:
                yield
            finally:
                self._xkb.set_locks(locks, locks)
                self._display.sync()
                if self.spare_keys.borrowed:
                    self._tidy_later()

    def _check_for_a_grab(self) -> None:
        """A hidden window cannot take the keyboard, but asking tells whether another has it."""
        status = self._hidden.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        if status == X.AlreadyGrabbed:
            raise NotTyped("A menu or the lock screen has the keyboard, so the text was not typed.")

    def _layout(self) -> Layout:
        return layout_of(self._xkb.keymap(), self._xkb.locks_and_group()[1])

    def _make_room(self, layout: Layout, keysyms: list[int], unshifted: bool = False) -> Layout:
        """Ensures the first of `keysyms`, and as many of the others as there is room for."""
        for is_last_try in (False, True):
            missing = [s for s in dict.fromkeys(keysyms) if unshifted or s not in layout.strokes]
            self.spare_keys.borrow(layout, missing, unshifted=unshifted)
            layout = self._layout()
            stroke = layout.strokes.get(keysyms[0])
            if stroke and not (unshifted and stroke.modifiers):
                return layout
            if is_last_try:
                break
            if not self._has_caught_up():
                raise NotTyped("The application is not responding, so the text was not typed.")
            self.spare_keys.give_back(layout)
            layout = self._layout()
        raise NotTyped("The keymap has no free key to type this text with. Try another layout.")

    def _strike(self, strokes: list[Stroke], window: Any) -> None:
        self._release_held_keys()
        for modifiers, run in groupby(strokes, lambda stroke: stroke.modifiers):
            for keycode in modifiers:
                self._send(X.KeyPress, keycode)
            for stroke in run:
                self._send(X.KeyPress, stroke.keycode)
                self._send(X.KeyRelease, stroke.keycode)
            for keycode in reversed(modifiers):
                self._send(X.KeyRelease, keycode)
        self._display.sync()
        if self.spare_keys.borrowed:
            self._windows.add(window)
            self._typed_at = monotonic()

    def _release_held_keys(self) -> None:
        """That also ends the hotkey's grab and repeating. Pressed again, a key could stick."""
        down = int.from_bytes(bytes(self._display.query_keymap()), "little")
        for keycode in range(down.bit_length()):
            if down >> keycode & 1:
                self._send(X.KeyRelease, keycode)

    def _send(self, kind: int, keycode: int) -> None:
        self._sent.append((kind, keycode))
        self._display.xtest_fake_input(kind, keycode)

    def _tidy_later(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = Timer(KEEP_S, self._tidy)
        self._timer.daemon = True
        self._timer.start()

    def _tidy(self) -> None:
        with self._lock, suppress(ConnectionClosedError, OSError):
            if not self.spare_keys.borrowed:
                return
            if self._has_caught_up():
                self.spare_keys.give_back(self._layout())
                self._display.sync()

    def _has_caught_up(self) -> bool:
        for window in list(self._windows):
            with suppress(XError):  # It has closed.
                if self._display.get_atom("_NET_WM_PING") not in window.get_wm_protocols():
                    sleep(max(0.0, self._typed_at + _CATCH_UP_S - monotonic()))
                elif not self._answers_ping(window):
                    return False
            self._windows.remove(window)
        return True

    def _answers_ping(self, window: Any) -> bool:
        """The answer, which goes to the root, comes after all earlier keys have been handled."""
        display, root = self._display, self._display.screen().root
        question = [
            display.get_atom("_NET_WM_PING"),
            int(monotonic() * 1000) & 0x7FFFFFFF,
            window.id,
        ]
        protocols = display.get_atom("WM_PROTOCOLS")
        # The specification names the first of these, and Qt uses the second.
        root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
        window.send_event(
            ClientMessage(window=window, client_type=protocols, data=(32, [*question, 0, 0]))
        )
        display.flush()
        deadline = monotonic() + _PING_S
        try:
            while (left_s := deadline - monotonic()) > 0:
                if not display.pending_events():
                    select([display], [], [], left_s)
                    continue
                event = display.next_event()
                if event.type == X.ClientMessage and list(event.data[1][:2]) == question[:2]:
                    return True
            return False
        finally:
            root.change_attributes(event_mask=0)
