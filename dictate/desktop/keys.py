"""The names of keys, and their numbers on each platform."""

from string import ascii_lowercase, digits
from typing import NamedTuple

from dictate.errors import DictateError
from dictate.writing.field import Key

DEFAULT_HOTKEY = "ctrl+alt+space"


class Codes(NamedTuple):
    keysym_name: str
    keysym: int
    evdev: int  # Its place on a US keyboard. X11 and XKB add 8.
    virtual_key: int  # On Windows.


# The rows of a US keyboard, by the evdev code of their first key.
US_ROWS = {
    2: ("1234567890-=", "!@#$%^&*()_+"),
    16: ("qwertyuiop[]", "QWERTYUIOP{}"),
    30: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    43: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
}
_PLACES = {c: first + i for first, (row, _) in US_ROWS.items() for i, c in enumerate(row)}

MODIFIERS = {
    "ctrl": Codes("Control_L", 0xFFE3, 29, 0xA2),
    "alt": Codes("Alt_L", 0xFFE9, 56, 0xA4),
    "shift": Codes("Shift_L", 0xFFE1, 42, 0xA0),
    "super": Codes("Super_L", 0xFFEB, 125, 0x5B),
}
MODIFIER_MASKS = {"shift": 0x1, "ctrl": 0x4, "alt": 0x8, "super": 0x40}  # In X11, XKB and IBus.
LEVEL_THREE_KEYSYM = 0xFE03

KEYS = {
    "enter": Codes("Return", 0xFF0D, 28, 0x0D),
    "tab": Codes("Tab", 0xFF09, 15, 0x09),
    "escape": Codes("Escape", 0xFF1B, 1, 0x1B),
    "space": Codes("space", 0x20, 57, 0x20),
    "backspace": Codes("BackSpace", 0xFF08, 14, 0x08),
    "delete": Codes("Delete", 0xFFFF, 111, 0x2E),
    "insert": Codes("Insert", 0xFF63, 110, 0x2D),
    "home": Codes("Home", 0xFF50, 102, 0x24),
    "end": Codes("End", 0xFF57, 107, 0x23),
    "pageup": Codes("Prior", 0xFF55, 104, 0x21),
    "pagedown": Codes("Next", 0xFF56, 109, 0x22),
    "left": Codes("Left", 0xFF51, 105, 0x25),
    "up": Codes("Up", 0xFF52, 103, 0x26),
    "right": Codes("Right", 0xFF53, 106, 0x27),
    "down": Codes("Down", 0xFF54, 108, 0x28),
    "pause": Codes("Pause", 0xFF13, 119, 0x13),
    "scrolllock": Codes("Scroll_Lock", 0xFF14, 70, 0x91),
    "menu": Codes("Menu", 0xFF67, 127, 0x5D),
    **{
        f"f{number}": Codes(f"F{number}", 0xFFBD + number, evdev, 0x6F + number)
        for number, evdev in enumerate([*range(59, 69), 87, 88], start=1)
    },
    **{c: Codes(c, ord(c), _PLACES[c], ord(c.upper())) for c in ascii_lowercase + digits},
}
KEYS_OF_CONTROLS = {"\n": "enter", "\t": "tab"}

_GOOD_ALONE = {"pause", "scrolllock", "menu", "insert", *(f"f{n}" for n in range(1, 13))}
_OTHER_NAMES = {  # Among them, those that Qt writes.
    **{"control": "ctrl", "meta": "super", "win": "super", "logo": "super", "return": "enter"},
    **{"esc": "escape", "del": "delete", "ins": "insert", "pgup": "pageup", "pgdown": "pagedown"},
}


def parse_hotkey(text: str) -> Key:
    parts = ["".join(part.lower().split()) for part in text.split("+")]
    *modifiers, name = (_OTHER_NAMES.get(part, part) for part in parts)
    if name not in KEYS or not MODIFIERS.keys() >= set(modifiers):
        raise DictateError(f"{text[:40]!r} is not a hotkey. Write one like Ctrl+Alt+Space or F9.")
    key = Key(name, frozenset(modifiers))
    if name not in _GOOD_ALONE and key.modifiers <= {"shift"}:
        raise DictateError(f"{describe(key)} is needed for typing. Add Ctrl, Alt or Super to it.")
    return key


def describe(key: Key) -> str:
    return "+".join(part.title() for part in (*ordered_modifiers(key), key.name))


def ordered_modifiers(key: Key) -> list[str]:
    return [name for name in MODIFIERS if name in key.modifiers]


def modifier_mask(key: Key) -> int:
    return sum(MODIFIER_MASKS[name] for name in key.modifiers)


def keysym_of(character: str) -> int:
    if character in KEYS_OF_CONTROLS:
        return KEYS[KEYS_OF_CONTROLS[character]].keysym
    return ord(character) if ord(character) < 0x100 else 0x1000000 + ord(character)


def is_modifier_keysym(keysym: int) -> bool:
    return 0xFFE1 <= keysym <= 0xFFEE or 0xFE01 <= keysym <= 0xFE13 or keysym in (0xFF7E, 0xFF7F)
