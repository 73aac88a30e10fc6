"""Keys by name: as they are said after "press", and as they are written in settings."""

import re
from string import ascii_lowercase

from dictate.errors import DictateError
from dictate.writing.field import Key
from dictate.writing.numerals import SMALL
from dictate.writing.tables import mapping

_LETTER_DIGIT_OR_FUNCTION = re.compile(r"[a-z0-9]|f[1-9]|f1[0-2]")
_COMMON_CHORDS = ("shift tab", "shift enter", "alt tab", "control enter", "control shift z")


def said_key(words: list[str]) -> Key | None:
    """From words such as "control shift z", "page down" or "f five"."""
    modifiers, names = mapping("modifiers"), mapping("keys")
    count = next((n for n, word in enumerate(words) if word not in modifiers), len(words))
    rest = [str(SMALL.index(word)) if word in SMALL else word for word in words[count:]]
    said = " ".join(rest)
    name = names.get(said, "".join(rest))
    if count:  # Alone, "press echo" and "press you" are more likely dictation.
        name = mapping("letters").get(said) or mapping("letter homophones").get(said) or name
    return Key(name, frozenset(modifiers[w] for w in words[:count])) if _is_key(name) else None


def read_keys(text: str) -> tuple[Key, ...]:
    """From text such as "ctrl+s enter"."""
    keys = []
    for chord in re.sub(r" ?\+ ?", "+", " ".join(text.lower().split())).split():
        *held, name = chord.split("+")
        name = mapping("keys").get(name, name)
        if not _is_key(name) or not set(held) <= mapping("modifiers").keys():
            raise DictateError(f"“{chord[:40]}” is not a key; write keys like “ctrl+s enter f5”.")
        keys.append(Key(name, frozenset(mapping("modifiers")[word] for word in held)))
    return tuple(keys)


def likely_key_names() -> list[str]:
    """To be listened for. Any other is obeyed too, if it is recognised."""
    functions = (f"f {number}" for number in SMALL[1:13])
    shortcuts = (f"control {letter}" for letter in ascii_lowercase)
    return [*mapping("keys"), *functions, *shortcuts, *_COMMON_CHORDS]


def _is_key(name: str) -> bool:
    return name in mapping("keys").values() or bool(_LETTER_DIGIT_OR_FUNCTION.fullmatch(name))
