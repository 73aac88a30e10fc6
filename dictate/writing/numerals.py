"""Read numbers from words or digits. Each reader takes the keys and a place among them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
SMALL_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth
nineteenth""".split()  # noqa: SIM905
_TENS_WORDS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
TENS = {word: 20 + 10 * index for index, word in enumerate(_TENS_WORDS)}
DECADES = {word[:-1] + "ies": value for word, value in TENS.items()}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_VALUES = {word: value for value, word in enumerate(SMALL)} | TENS
_ORDINALS = {word: value for value, word in enumerate(SMALL_ORDINALS) if value} | {
    word[:-1] + "ieth": value for word, value in TENS.items()
}
DIGITS = {word: str(value) for value, word in enumerate(SMALL[:10])} | {"oh": "0", "o": "0"}
NUMBER_WORDS = frozenset({*_VALUES, *_ORDINALS, *SCALES, "hundred"})
_OPENING_WORDS = NUMBER_WORDS | {*DIGITS, "a", "point", "double", "triple"}
_OPENING_SIGN = re.compile("[0-9%]")
_IN_DIGITS = re.compile(r"([0-9]{1,3}(,[0-9]{3}){1,5}|[0-9]{1,18})(\.[0-9]+)?|\.[0-9]+")


class Keys:
    """Lower-case words by position, with "" for a mark and beyond either end."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._keys = keys

    def __getitem__(self, at: int) -> str:
        return self._keys[at] if 0 <= at < len(self._keys) else ""

    def between(self, start: int, end: int) -> Sequence[str]:
        return self._keys[max(start, 0) : max(end, 0)]


class Whole(NamedTuple):
    value: int
    end: int


class Number(NamedTuple):
    digits: str  # As it is written: "1,250", "12.5", "2.5 million".
    end: int

    @property
    def whole(self) -> int | None:
        plain = self.digits.replace(",", "")
        return int(plain) if plain.isdecimal() else None


def is_digits(key: str) -> bool:
    return key.isascii() and key.isdecimal() and len(key) <= 18


def is_numeric(key: str) -> bool:
    return key in _VALUES or key in SCALES or key == "hundred" or bool(_IN_DIGITS.fullmatch(key))


def may_begin_number(key: str) -> bool:
    """False only if none of the readers here, and no rule for a number, could start at it."""
    return key in _OPENING_WORDS or bool(_OPENING_SIGN.search(key))


def below_hundred(keys: Keys, at: int) -> Whole | None:
    if is_digits(keys[at]) and len(keys[at]) <= 2:
        return Whole(int(keys[at]), at + 1)
    value = _VALUES.get(keys[at])
    if value is None:
        return None
    if value >= 20 and 0 < _VALUES.get(keys[at + 1], 0) < 10:
        return Whole(value + _VALUES[keys[at + 1]], at + 2)
    return Whole(value, at + 1)


def pair(keys: Keys, at: int) -> Whole | None:
    """Two digits, as at the end of a year or a time: "oh five", "thirty one"."""
    if keys[at] in ("oh", "o", "zero") and 0 < _VALUES.get(keys[at + 1], 0) < 10:
        return Whole(_VALUES[keys[at + 1]], at + 2)
    found = below_hundred(keys, at)
    if found and (found.value >= 10 or (is_digits(keys[at]) and len(keys[at]) == 2)):
        return None if keys[found.end] == "hundred" or keys[found.end] in SCALES else found
    return None


def paired(keys: Keys, at: int) -> Whole | None:
    """With "hundred" left unsaid: "one twenty eight", "nineteen oh five"."""
    head = None if is_digits(keys[at]) else below_hundred(keys, at)
    tail = head and head.value and not is_digits(keys[head.end]) and pair(keys, head.end)
    return Whole(100 * head.value + tail.value, tail.end) if head and tail else None


def cardinal(keys: Keys, at: int) -> Whole | None:
    found, ceiling = None, 10**15
    while group := _below_thousand(keys, at, is_first=found is None):
        total, scale = found.value if found else 0, SCALES.get(keys[group.end], 1)
        if group.value * scale >= ceiling or (found and not group.value):
            break  # Another number: "two thousand and three thousand".
        found = Whole(total + group.value * scale, group.end + (scale > 1))
        if scale == 1:
            break
        at, ceiling = found.end + (keys[found.end] == "and"), scale
    return found


def _below_thousand(keys: Keys, at: int, is_first: bool) -> Whole | None:
    head = below_hundred(keys, at)
    is_fraction = keys[at - 1] == "half" or (keys[at - 2], keys[at - 1]) == ("quarter", "of")
    if is_first and keys[at] == "a" and keys[at + 1] in ("hundred", *SCALES) and not is_fraction:
        head = Whole(1, at + 1)
    if not head or not head.value or keys[head.end] != "hundred":
        return head
    rest = below_hundred(keys, head.end + 1 + (keys[head.end + 1] == "and"))
    if rest and rest.value and keys[rest.end] != "hundred":
        return Whole(100 * head.value + rest.value, rest.end)
    return Whole(100 * head.value, head.end + 1)


def number(keys: Keys, at: int) -> Number | None:
    """Digits that the model wrote are kept as they are."""
    whole = cardinal(keys, at)
    if _IN_DIGITS.fullmatch(keys[at]) and (not whole or whole.end == at + 1):
        found = Number("0" * keys[at].startswith(".") + keys[at], at + 1)
    elif whole:
        size = keys[whole.end - 1]
        is_round = SCALES.get(size, 0) > 1000 and whole.value < 1000 * SCALES[size]
        if is_round and keys[whole.end] != "point":
            return Number(f"{whole.value // SCALES[size]} {size}", whole.end)
        found = Number(f"{whole.value:,}", whole.end)
    elif keys[at] == "point" and _decimals(keys, at + 1):
        found = Number("0", at)
    else:
        return None
    found = with_decimals(keys, found)
    if keys[found.end] in SCALES:
        return Number(f"{found.digits} {keys[found.end]}", found.end + 1)
    return found


def with_decimals(keys: Keys, found: Number) -> Number:
    """There may be several points, as in the number of a section."""
    while keys[found.end] == "point" and (decimals := _decimals(keys, found.end + 1)):
        found = Number(f"{found.digits}.{decimals.digits}", decimals.end)
    return found


def _decimals(keys: Keys, at: int) -> Number | None:
    if is_digits(keys[at]):
        return Number(keys[at], at + 1)
    if (two := below_hundred(keys, at)) and two.value >= 10:
        return Number(str(two.value), two.end)
    found = digit_string(keys, at)
    if found and keys[found.end] == "hundred":
        return None
    return found


def digit_string(keys: Keys, at: int) -> Number | None:
    """Digits said one by one."""
    digits, end = "", at
    while True:
        times = {"double": 2, "triple": 3}.get(keys[end], 1)
        key = keys[end + (times > 1)]
        digit = DIGITS.get(key) or (key if len(key) == 1 and is_digits(key) else "")
        if not digit:
            return Number(digits, end) if digits else None
        digits, end = digits + digit * times, end + 1 + (times > 1)


def ordinal(keys: Keys, at: int) -> Whole | None:
    if written := re.fullmatch(r"([0-9]{1,9})(st|nd|rd|th)", keys[at]):
        return Whole(int(written[1]), at + 1)
    if keys[at] in _ORDINALS:
        return Whole(_ORDINALS[keys[at]], at + 1)
    head = None if is_digits(keys[at]) else cardinal(keys, at)
    if not head or not head.value or head.value % 10:
        return None
    is_round = head.value % 100 == 0
    end = head.end + (is_round and keys[head.end] == "and")
    last = _ORDINALS.get(keys[end], 0)
    if last and (is_round or (last < 10 and head.value % 100 >= 20)):
        return Whole(head.value + last, end + 1)
    return None


def ordinal_suffix(value: int) -> str:
    return "th" if 10 < value % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")


def end_of_run(keys: Keys, at: int) -> int:
    """Where the numbers that follow one another from here end."""
    while True:
        found = ordinal(keys, at) or number(keys, at)
        if found:
            at = found.end
        elif is_numeric(keys[at]):  # A bare "hundred".
            at += 1 + (keys[at + 1] == "and" and is_numeric(keys[at + 2]))
        elif keys[at] in ("oh", "o") and is_numeric(keys[at - 1]) and is_numeric(keys[at + 1]):
            at += 1
        else:
            return at
        if keys[at] in _ORDINALS and keys[at] in ("first", "second"):
            return at  # "Ten second", "twenty five first editions".
        if keys[at - 1] in _ORDINALS:
            return at  # "The first twenty".
