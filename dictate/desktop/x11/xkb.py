"""The few requests of the XKEYBOARD extension that typing needs, which python-xlib lacks."""

import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from Xlib.protocol import rq

from dictate.errors import DictateError

_USE_EXTENSION, _GET_STATE, _LATCH_LOCK_STATE, _GET_MAP, _SET_MAP = 0, 4, 5, 8, 9
_CORE_KEYBOARD = 0x100
_TYPES, _SYMBOLS, _MODIFIER_MAP = 1, 2, 4
_CLAMP, _REDIRECT = 0x40, 0x80
_HEAD = rq.Card8("opcode"), rq.Card8("minor"), rq.RequestLength()


class _Command(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(*_HEAD, rq.Binary("body"))


class _Question(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(*_HEAD, rq.Binary("body"))
    _reply = rq.Struct(rq.Pad(2), rq.Card16("sequence_number"), rq.Pad(4), rq.Binary("answer"))


class Level(NamedTuple):
    keysym: int
    mask: int  # The modifiers that choose it.


@dataclass(frozen=True)
class KeySymbols:
    types: bytes  # One for each group.
    group_info: int
    width: int
    keysyms: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Keymap:
    keycodes: range
    types: list[list[int | None]]  # For each level, the fewest modifiers that choose it.
    keys: dict[int, KeySymbols]
    modifiers: dict[int, int]  # The mask that a key sets.

    def levels(self, keycode: int, group: int) -> list[Level]:
        key = self.keys[keycode]
        if not (groups := key.group_info & 0xF):
            return []
        if group >= groups and key.group_info & _REDIRECT:
            group = key.group_info >> 4 & 3
        group = min(group, groups - 1) if key.group_info & _CLAMP else group % groups
        keysyms = key.keysyms[group * key.width :]
        masks = self.types[key.types[group]]
        return [Level(s, m) for s, m in zip(keysyms, masks, strict=False) if s and m is not None]


class Xkb:
    def __init__(self, display: Any) -> None:
        if not (extension := display.query_extension("XKEYBOARD")):
            raise DictateError("The X server lacks the XKEYBOARD extension. Turn it on.")
        self._address = {"display": display.display, "opcode": extension.major_opcode}
        self._ask(_USE_EXTENSION, struct.pack("=HH", 1, 0))

    def locks_and_group(self) -> tuple[int, int]:
        state = self._ask(_GET_STATE, struct.pack("=H2x", _CORE_KEYBOARD))
        return state[3], state[4]

    def set_locks(self, affected: int, locked: int) -> None:
        """Also drops any modifiers that sticky keys have latched."""
        body = struct.pack("=HBB2xB5x", _CORE_KEYBOARD, affected, locked, 0xFF)
        _Command(**self._address, minor=_LATCH_LOCK_STATE, body=body)

    def keymap(self) -> Keymap:
        parts = _TYPES | _SYMBOLS | _MODIFIER_MAP
        return _parse(self._ask(_GET_MAP, struct.pack("=HH20x", _CORE_KEYBOARD, parts)))

    def set_key(self, keymap: Keymap, keycode: int, kind: int, keysyms: list[int]) -> None:
        """In every group. `keysyms` is empty, or has one for each level of the type `kind`."""
        count, ends = len(keysyms), (keymap.keycodes[0], keymap.keycodes[-1])
        body = struct.pack("=HH2xBB2xBBH18x", _CORE_KEYBOARD, _SYMBOLS, *ends, keycode, 1, count)
        body += struct.pack(f"=B3xBBH{count}I", kind, bool(count), count, count, *keysyms)
        _Command(**self._address, minor=_SET_MAP, body=body)

    def _ask(self, minor: int, body: bytes) -> bytes:
        return bytes(_Question(**self._address, minor=minor, body=body).answer)


@lru_cache(maxsize=1)
def _parse(answer: bytes) -> Keymap:
    low, high, n_types, first_key, n_keys, n_modifiers = struct.unpack_from(
        "=2xBB3xBxB2xB12xB", answer
    )
    offset, types, keys = 32, [], {}
    for _ in range(n_types):
        n_levels, n_entries, has_preserve = struct.unpack_from("=4xBBB", answer, offset)
        entries = answer[offset + 8 : offset + 8 + 8 * n_entries]
        choices = [
            (0, 0),
            *((m, n) for is_on, m, n in struct.iter_unpack("=BBB5x", entries) if is_on),
        ]
        types.append(
            [min((m for m, n in choices if n == level), default=None) for level in range(n_levels)]
        )
        offset += 8 + n_entries * (12 if has_preserve else 8)
    for keycode in range(first_key, first_key + n_keys):
        kinds, group_info, width, count = struct.unpack_from("=4sBBH", answer, offset)
        keysyms = struct.unpack_from(f"={count}I", answer, offset + 8)
        keys[keycode] = KeySymbols(kinds, group_info, width, keysyms)
        offset += 8 + 4 * count
    modifiers = dict(struct.iter_unpack("BB", answer[offset : offset + 2 * n_modifiers]))
    return Keymap(range(low, high + 1), types, keys, modifiers)
