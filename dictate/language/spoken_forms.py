"""The ways in which a piece of written text, such as "$99.50" or "1980s", may have been said.

The audio chooses among them, so a needless form does little harm and a missing one does more.
"""

import re
import unicodedata
from itertools import islice, product

_MOST_FORMS = 48
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_SYMBOLS = {
    "%": ["percent"],
    "&": ["and"],
    "@": ["at"],
    "+": ["plus"],
    "=": ["equals"],
    "°": ["degrees"],
    "#": ["number", "hash"],
    ".": ["point", "", "dot"],
    "/": ["slash", "", "over"],
    "-": ["", "to", "dash"],
    "_": ["underscore", ""],
}
_PIECE = re.compile(
    r"(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?P<suffix>(?:st|nd|rd|th|'?s)(?![a-z]))?"
    r"|(?P<letters>[a-z]+(?:'[a-z]+)*)|\S",
    re.ASCII,
)
_NOT_DECOMPOSED = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "th", "þ": "th", "ħ": "h"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i"}
    | {"\N{RIGHT SINGLE QUOTATION MARK}": "'", "\N{MODIFIER LETTER APOSTROPHE}": "'"}
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MARKS = "\"'“”‘’«»()[]{}.,;:!?¿¡…—–-*"  # noqa: RUF001


def split_marks(token: str) -> tuple[str, str, str]:
    """The punctuation before a word, the word, and the punctuation after it."""
    start = len(token) - len(token.lstrip(_MARKS))
    if token[start - 1 : start] in ("-", ".") and token[start : start + 1].isdigit():
        start -= 1  # A sign or a decimal point is part of the number.
    word = token[start:].rstrip(_MARKS)
    return token[:start], word, token[start + len(word) :]


def fold(written: str) -> str:
    """In lower case, with plain apostrophes and no accents."""
    if written.isascii():
        return written.lower()
    letters = unicodedata.normalize("NFKD", written).casefold().translate(_NOT_DECOMPOSED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def ends_sentence(marks: str) -> bool:
    return any(mark in marks for mark in ".?!")


def with_capital(written: str) -> str:
    """For the start of a sentence. A word that has capitals of its own, as "iPhone", stays."""
    return written[0].upper() + written[1:] if written.islower() else written


def letters_of(written: str) -> str:
    """Folded, with nothing but its letters and digits."""
    return _NOT_ALPHANUMERIC.sub("", fold(written))


def spoken_forms(folded: str) -> list[tuple[str, ...]]:
    """Sequences of words, the likeliest first. Empty if the text cannot be said."""
    slots: list[list[str]] = []
    currency = None
    for piece in _PIECE.finditer(folded):
        if piece["digits"]:
            slots.append(_number_forms(piece["digits"].replace(",", ""), piece["suffix"]))
            if currency:
                slots.append([f"{currency}s", "", currency])
                currency = None
        elif piece["letters"]:
            slots.append([piece["letters"]])
        elif piece[0] in _CURRENCIES:
            currency = _CURRENCIES[piece[0]]
        elif piece[0] == "-" and piece.start() == 0:
            slots.append(["minus", "negative", ""])
        elif piece[0] == "-" and not any(map(str.isdigit, folded)):
            continue
        elif piece[0] in _SYMBOLS:
            slots.append(_SYMBOLS[piece[0]])
    if re.fullmatch(r"\$[\d,]+\.\d\d", folded):
        slots[-2:] = [["", "and"], slots[-1][:1], ["", "cents"]]
    forms = (tuple(" ".join(choice).split()) for choice in islice(product(*slots), _MOST_FORMS))
    return [form for form in dict.fromkeys(forms) if form]


def _number_forms(digits: str, suffix: str | None) -> list[str]:
    forms = []
    if len(digits) <= 15 and (digits == "0" or not digits.startswith("0")):
        plain = _cardinal(int(digits), "")
        forms += [plain, _cardinal(int(digits), "and "), re.sub("^one ", "a ", plain)]
    if len(digits) in (3, 4) and not digits.startswith("0"):
        forms.append(f"{_cardinal(int(digits[:-2]), '')} {_last_pair(int(digits[-2:]))}")
    one_by_one = " ".join(_SMALL[int(digit)] for digit in digits)
    forms += [one_by_one.replace("zero", "oh"), one_by_one]
    if digits == "00":
        forms += ["", "o'clock"]
    if suffix:
        inflect = _plural if suffix.lstrip("'") == "s" else _ordinal
        forms = [" ".join([*f.split()[:-1], inflect(f.split()[-1])]) for f in forms if f]
    return list(dict.fromkeys(forms))


def _cardinal(value: int, joint: str) -> str:
    for size, name in _SCALES.items():
        if value >= size:
            head, rest = f"{_cardinal(value // size, joint)} {name}", value % size
            return f"{head} {joint * (rest < 100)}{_cardinal(rest, joint)}" if rest else head
    if value < len(_SMALL):
        return _SMALL[value]
    return _TENS[value // 10 - 2] + (f" {_SMALL[value % 10]}" if value % 10 else "")


def _last_pair(value: int) -> str:
    """As in a year."""
    return "hundred" if value == 0 else "oh " * (value < 10) + _cardinal(value, "")


def _ordinal(word: str) -> str:
    return _IRREGULAR_ORDINALS.get(word) or re.sub("y$", "ie", word) + "th"


def _plural(word: str) -> str:
    return re.sub("y$", "ie", word) + ("es" if word.endswith("x") else "s")
