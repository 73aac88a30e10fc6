"""Which keys give which symbols, under the layout that is in use."""

import ctypes
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from dictate.desktop.keys import LEVEL_THREE_KEYSYM, MODIFIERS, keysym_of
from dictate.desktop.x11.xkb import Keymap

_KEYPAD = range(0xFF80, 0xFFBE)  # It follows Num Lock, and terminals give it other meanings.
_LEGACY = range(0x100, 0x2100)  # Keysyms from before Unicode, such as Cyrillic_a.


class Stroke(NamedTuple):
    keycode: int
    modifiers: tuple[int, ...] = ()  # The keycodes to hold.


class Layout:
    def __init__(self, keymap: Keymap, group: int) -> None:
        self.keymap = keymap
        levels = {keycode: keymap.levels(keycode, group) for keycode in keymap.keycodes}
        plain = {each[0].keysym: code for code, each in reversed(levels.items()) if each}
        self.modifier_keys = {
            name: plain.get(codes.keysym, codes.evdev + 8) for name, codes in MODIFIERS.items()
        }
        shift = self.modifier_keys["shift"]
        self._holds: dict[int, tuple[int, ...]] = {0: (), 1: (shift,)}
        if third := keymap.modifiers.get(code := plain.get(LEVEL_THREE_KEYSYM, 0)):
            self._holds |= {third: (code,), third | 1: (shift, code)}

        self.strokes: dict[int, Stroke] = {}  # By keysym.
        reachable = [
            (len(self._holds[level.mask]), keycode, level)
            for keycode, each in levels.items()
            for level in each
            if level.mask in self._holds and level.keysym not in _KEYPAD
        ]
        for _, keycode, level in sorted(reachable):
            self.strokes.setdefault(_modern(level.keysym), Stroke(keycode, self._holds[level.mask]))

        self.unused = [
            keycode
            for keycode, key in keymap.keys.items()
            if not any(key.keysyms) and keycode not in keymap.modifiers
        ]
        # The type of key that holds the most symbols. Shift comes second in all the usual ones.
        self.roomiest_type, masks = max(
            ((i, each) for i, each in enumerate(keymap.types) if self._holds.keys() >= set(each)),
            key=lambda kind: len(kind[1]),
        )
        self.room = len(masks)


@lru_cache(maxsize=1)
def layout_of(keymap: Keymap, group: int) -> Layout:
    return Layout(keymap, group)


def _modern(keysym: int) -> int:
    code_point = _to_code_point()(keysym) if keysym in _LEGACY else 0
    # Libraries disagree about a few of the old symbols, but not about letters.
    return keysym_of(chr(code_point)) if chr(code_point).isalpha() else keysym


@cache
def _to_code_point() -> Callable[[int], int]:
    try:
        return ctypes.CDLL("libxkbcommon.so.0").xkb_keysym_to_utf32
    except OSError:
        return lambda _: 0  # Those letters then go on spare keys.
