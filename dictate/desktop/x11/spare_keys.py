"""Symbols that the layout lacks go on keys that it leaves empty.

An application reads the keymap only when it gets round to a key press. So a symbol stays on its
key until the application has shown that it has caught up.
"""

from collections.abc import Iterable
from typing import Any

from Xlib import Xatom

from dictate.desktop.x11.layout import Layout
from dictate.desktop.x11.xkb import Xkb


class SpareKeys:
    def __init__(self, display: Any, xkb: Xkb) -> None:
        self._xkb = xkb
        self._root = display.screen().root
        # A note on the root window lets the next run clear up after one that was killed.
        self._note = display.get_atom("_DICTATE_BORROWED_KEYS")
        left = self._root.get_full_property(self._note, Xatom.CARDINAL)
        pairs = list(left.value) if left and left.format == 32 else []
        self.borrowed = dict(zip(pairs[::2], pairs[1::2], strict=False))  # Keycode: first keysym.

    def borrow(self, layout: Layout, keysyms: Iterable[int], *, unshifted: bool = False) -> None:
        """Place as many as fit, in order, and disturb none that were placed before."""
        waiting = list(keysyms)
        keys = {code: list(layout.keymap.keys[code].keysyms) for code in self._ours(layout)}
        keys |= {code: [0] * layout.room for code in reversed(layout.unused)}
        changed = {}
        for keycode, levels in keys.items():
            for level in range(1 if unshifted else len(levels)):
                if waiting and not levels[level]:
                    levels[level] = waiting.pop(0)
                    changed[keycode] = levels
        self._write_note({code: levels[0] for code, levels in keys.items() if levels[0]})
        for keycode, levels in changed.items():
            self._xkb.set_key(layout.keymap, keycode, layout.roomiest_type, levels)

    def give_back(self, layout: Layout) -> None:
        for keycode in self._ours(layout):
            self._xkb.set_key(layout.keymap, keycode, 0, [])
        self._write_note({})

    def _ours(self, layout: Layout) -> list[int]:
        """The user may have loaded another keymap since."""
        keys = layout.keymap.keys
        return [
            keycode
            for keycode, first in self.borrowed.items()
            if keycode in keys and keys[keycode].keysyms[:1] == (first,)
        ]

    def _write_note(self, borrowed: dict[int, int]) -> None:
        self.borrowed = borrowed
        if numbers := [number for pair in borrowed.items() for number in pair]:
            self._root.change_property(self._note, Xatom.CARDINAL, 32, numbers)
        else:
            self._root.delete_property(self._note)
