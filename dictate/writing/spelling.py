"""Spell mode and numbers mode. A word that is no letter or digit is still written, as a word."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

from dictate.writing import numerals
from dictate.writing.numerals import Keys, Number
from dictate.writing.outcome import Mode
from dictate.writing.tables import mapping
from dictate.writing.tokens import Kind, Token, merged

_SIGNS = {"point": ".", "minus": "-", "plus": "+", "space": " "}


def vocabulary_of(mode: Mode) -> tuple[str, ...]:
    """All that is listened for in a mode, besides marks and commands."""
    digits = (*numerals.SMALL[:10], "double", *_SIGNS)
    if mode is Mode.SPELL:
        return (*ascii_lowercase, *mapping("letters"), *digits)
    if mode is Mode.NUMBERS:
        larger = (*numerals.SMALL[10:], *numerals.TENS, "hundred", "thousand", "million")
        return (*digits, "oh", *larger)
    return ()


def spelled(tokens: Sequence[Token], mode: Mode, continues: bool) -> list[Token]:
    """Characters join one another, and with `continues` the first joins the text before it."""
    tokens = [token for token in tokens if token.kind is not Kind.AUTOMATIC]
    homophones = mapping("digit homophones")
    keys = Keys([homophones.get(token.key, token.key) for token in tokens])
    written: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        found = (mode is Mode.SPELL and _letters(keys, at, token)) or _digits(keys, at, mode)
        if found:
            token = merged(tokens[at : found.end], found.digits, Kind.SPELLED)
            token = replace(token, joins_left=continues)
        elif token.text == "—":
            token = replace(token, text="-")
        written.append(token)
        if token.kind is not Kind.STYLE:
            continues = bool(found) or token.kind is Kind.SPOKEN
        at = found.end if found else at + 1
    return written


def _letters(keys: Keys, at: int, token: Token) -> Number | None:
    key = keys[at]
    if key == "double" and keys[at + 1] == "you":
        return Number("w", at + 2)
    if key == "double" and (letter := _letter(keys[at + 1])):
        return Number(2 * letter, at + 2)
    if (key, keys[at + 1]) == ("x", "ray"):
        return Number("x", at + 2)
    parts = [_letter(part) for part in key.replace(".", "-").split("-")]
    if letters := _letter(key) or (all(parts) and "".join(parts)):
        return Number(letters, at + 1)
    if key.isalnum() and token.text.isupper():  # The model ran the letters together.
        return Number(key, at + 1)
    return None


def _letter(key: str) -> str:
    if len(key) == 1 and key.isalpha():
        return key
    return mapping("letters").get(key) or mapping("letter homophones").get(key, "")


def _digits(keys: Keys, at: int, mode: Mode) -> Number | None:
    key = keys[at]
    if key in _SIGNS:
        return Number(_SIGNS[key], at + 1)
    if key in ("double", "triple") and (digit := numerals.DIGITS.get(keys[at + 1])):
        return Number(digit * (2 if key == "double" else 3), at + 2)
    if key[:1].isdigit() and keys[at + 1] not in ("hundred", *numerals.SCALES):
        return Number(key.replace(",", ""), at + 1)
    if key != "a" and (found := numerals.cardinal(keys, at)):
        return Number(str(found.value), found.end)
    return Number("0", at + 1) if key in ("oh", "o") and mode is Mode.NUMBERS else None
