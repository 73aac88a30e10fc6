"""The words that are said for abbreviations, Roman numerals and Greek letters."""

import re
import unicodedata
from collections.abc import Sequence

from dictate.language.spoken_forms import spoken_forms

_ANYWHERE = {
    "§§": ["sections"],
    "¶¶": ["paragraphs"],
    "e.g.": ["E G"],
    "Jr.": ["junior"],
    "Sr.": ["senior", "sister"],
}
_BEFORE_A_WORD = {
    "Dr.": ["doctor", "drive"],
    "St.": ["saint", "street"],
    "No.": ["number", "no"],
    "v.": ["V", "versus"],
    "v": ["V", "versus"],
    "vs.": ["versus", "V"],
}
_ROMAN = re.compile(r"(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})([a-dA-D]?)")
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_GREEK, _LETTER = r"[\u0370-\u03ff]", r"[\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9]"
_LONE_GREEK = re.compile(f"(?<!{_GREEK}){_LETTER}(?!{_GREEK})")


def with_named_signs(text: str) -> str:
    """A Greek letter that stands alone becomes its name. A trade mark is not said."""
    if text.isascii():
        return text
    text = text.replace("™", "").replace("\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}")
    text = re.sub(r"\N{GREEK SMALL LETTER MU}g\b", " micrograms ", text)
    return _LONE_GREEK.sub(lambda letter: f" {_name_of(letter[0])} ", text)


def readings(tokens: Sequence[str], place: int) -> list[str]:
    """Of one token of a phrase, the likeliest first. Empty if it is said as it is spelled."""
    token = tokens[place].strip("(),;:")
    if (place, token) == (0, "Dr."):
        return ["doctor"]
    if place + 1 < len(tokens) and token in _BEFORE_A_WORD:
        return _BEFORE_A_WORD[token]
    # With no word before it, "IV" is a drip, and must not be written for every "four".
    if place and (numeral := _ROMAN.fullmatch(token)):
        return _numeral_readings(numeral, may_be_regnal=tokens[place - 1].istitle())
    return _ANYWHERE.get(token, [])


def _numeral_readings(numeral: re.Match[str], may_be_regnal: bool) -> list[str]:
    tens, units, letter = numeral.groups()
    value = 10 * len(tens) + _UNITS.index(units)
    cardinal, ordinal = (" ".join(spoken_forms(f"{value}{end}")[0]) for end in ("", "th"))
    said = [cardinal, *[f"the {ordinal}"] * (may_be_regnal and not letter)]
    if len(tens + units) == 1:  # "Malcolm X".
        said.insert(0, tens + units)
    elif len(tens + units) == 2:  # "heparin IV".
        said.append(" ".join(tens + units))
    return [f"{each} {letter.upper()}".strip() for each in said]


def _name_of(letter: str) -> str:
    return unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
