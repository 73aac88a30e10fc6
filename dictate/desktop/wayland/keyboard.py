"""A virtual keyboard. It has a keymap of its own, so the user's layout and locks do not matter."""

import os
from collections.abc import Callable
from itertools import takewhile
from time import monotonic, sleep

from dictate.desktop.keys import (
    KEYS,
    KEYS_OF_CONTROLS,
    MODIFIERS,
    US_ROWS,
    keysym_of,
    modifier_mask,
)
from dictate.desktop.route import PIECE
from dictate.desktop.wayland.wire import Wire
from dictate.writing.field import Key

MANAGER = "zwp_virtual_keyboard_manager_v1"
_KEYMAP, _KEY, _MODIFIERS = range(3)
_LEVEL_MASKS = (0, 0x1, 0x80, 0x81)
_LEVEL_THREE_KEY = 84
_REST_S = 0.005  # A compositor drops an application that falls too far behind.
_CATCH_UP_S = 0.3  # Under Xwayland, an application reads the keymap only when it handles a key.

# A character's key and level. Those beyond ASCII are given levels 3 and 4 as they come.
_ASCII = {
    **{c: (KEYS[name].evdev, 0) for c, name in {" ": "space", **KEYS_OF_CONTROLS}.items()},
    **{
        character: (first + column, level)
        for first, rows in US_ROWS.items()
        for level, row in enumerate(rows)
        for column, character in enumerate(row)
    },
}
_SPARE = [(code, level + 2) for c, (code, level) in _ASCII.items() if not c.isspace()]


class VirtualKeyboard:
    def __init__(self, wire: Wire, seat: int) -> None:
        self._wire = wire
        self._id = wire.create(wire.bind(MANAGER), 0, seat)
        self._places = dict(_ASCII)
        self._send_keymap()

    def type(self, text: str, before_piece: Callable[[int], None]) -> None:
        done = 0
        while done < len(text):
            if text[done] not in self._places:
                self._place(text[done : done + 64 * PIECE])
            piece = takewhile(self._places.__contains__, text[done : done + PIECE])
            places = [self._places[character] for character in piece]
            before_piece(done)
            self._strike([(code, _LEVEL_MASKS[level]) for code, level in places])
            done += len(places)

    def press(self, key: Key, times: int) -> None:
        self._strike([(KEYS[key.name].evdev, modifier_mask(key))] * times)

    def _strike(self, strokes: list[tuple[int, int]]) -> None:
        time_ms, held = int(monotonic() * 1000) & 0xFFFFFFFF, None
        for code, mask in strokes:
            if mask != held:
                self._wire.send(self._id, _MODIFIERS, held := mask, 0, 0, 0)
            for is_down in (1, 0):
                self._wire.send(self._id, _KEY, time_ms, code, is_down)
        self._wire.send(self._id, _MODIFIERS, 0, 0, 0, 0)
        self._wire.sync()
        sleep(_REST_S)

    def _place(self, text: str) -> None:
        if len(self._places) == len(_ASCII) + len(_SPARE):
            sleep(_CATCH_UP_S)
            self._places = dict(_ASCII)
        missing = [character for character in dict.fromkeys(text) if character not in self._places]
        self._places.update(zip(missing, _SPARE[len(self._places) - len(_ASCII) :], strict=False))
        self._send_keymap()

    def _send_keymap(self) -> None:
        with os.fdopen(os.memfd_create("keymap"), "wb", buffering=0) as file:
            size = file.write(self._keymap().encode() + b"\0")
            self._wire.send(self._id, _KEYMAP, 1, size, files=[file.fileno()])

    def _keymap(self) -> str:
        keys = {codes.evdev: [codes.keysym_name] for codes in (KEYS | MODIFIERS).values()}
        keys |= {code: ["NoSymbol"] * 4 for code, _ in _SPARE}
        keys[_LEVEL_THREE_KEY] = ["ISO_Level3_Shift"]
        for character, (code, level) in self._places.items():
            keys[code][level] = hex(keysym_of(character))
        kinds = {1: "ONE_LEVEL", 4: "FOUR_LEVEL"}
        modifiers = zip(
            ("Control", "Mod1", "Shift", "Mod4", "Mod5"),
            (*(codes.evdev for codes in MODIFIERS.values()), _LEVEL_THREE_KEY),
            strict=True,
        )
        return "\n".join(
            [
                'xkb_keymap { xkb_keycodes "dictate" { minimum = 8; maximum = 255;',
                *(f"<K{code}> = {code + 8};" for code in keys),
                '}; xkb_types "dictate" { include "complete" };',
                'xkb_compat "dictate" { include "complete" }; xkb_symbols "dictate" {',
                *(
                    f'key <K{code}> {{ type = "{kinds[len(levels)]}", [ {", ".join(levels)} ] }};'
                    for code, levels in keys.items()
                ),
                *(f"modifier_map {name} {{ <K{code}> }};" for name, code in modifiers),
                "}; };",
            ]
        )
