"""Find spoken words in the text, whether they stand there as words, digits or abbreviations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest

import regex

from dictate.language.spoken_forms import fold, spoken_forms
from dictate.transcript import Word
from dictate.writing import numerals
from dictate.writing.field import Span
from dictate.writing.phrasing import formatted_tokens
from dictate.writing.settings import Punctuation, WritingSettings
from dictate.writing.tables import mapping
from dictate.writing.tokens import Kind, tokens_of

_GAP = r"[^\w\n]{0,4}"
_WORD_CHARACTER = regex.compile(r"\w")  # Unlike re's, it includes combining marks.
_ACCENTED = re.compile("[\xe0-\u017f]")
_GRAPHEME = regex.compile(r"\X")
_FIRST_REACH = 20_000  # Characters on each side. The whole text is searched only if need be.
_FIELD = re.compile(r"\[[^\[\]\n]{0,80}\]")


def find(words: Sequence[Word], text: str, near: Span, most: int) -> list[Span]:
    """The nearest first, except that a match which is already selected comes last."""
    patterns = [re.compile(pattern) for pattern in dict.fromkeys(_patterns(words)) if pattern]
    for reach in (_FIRST_REACH, len(text)):
        start = max(near.start - reach, 0)
        window = _plain(text[start : near.end + reach])
        ends: dict[int, int] = {}
        for found in (found for pattern in patterns for found in pattern.finditer(window)):
            first, last = start + found.start(), start + found.end()
            if _is_edge(text, first) and _is_edge(text, last):
                ends[first] = max(ends.get(first, 0), last)
        if len(ends) > most or len(window) == len(text):
            break
    spans = [Span(*ends) for ends in _outermost(ends)]

    def distance(span: Span) -> tuple[bool, int, int]:
        return span == near, max(near.start - span.end, span.start - near.end, 0), span.start

    return nsmallest(most, spans, key=distance)


def whole_graphemes(text: str, span: Span) -> Span:
    """Widened so that it splits none."""
    start = max(text.rfind(" ", 0, span.start), text.rfind("\n", 0, span.start), 0)
    edges = [start]
    for grapheme in _GRAPHEME.finditer(text, start):
        if edges[-1] >= span.end:
            break
        edges.append(grapheme.end())
    return Span(max(edge for edge in edges if edge <= span.start), edges[-1])


def fields(text: str, within: Span) -> Iterator[Span]:
    return (Span(*found.span()) for found in _FIELD.finditer(text, *within))


def _outermost(ends: dict[int, int]) -> Iterator[tuple[int, int]]:
    reached = -1
    for start, end in sorted(ends.items()):
        if end > reached:
            reached = end
            yield start, end


def _is_edge(text: str, at: int) -> bool:
    """So "5" is not found in "12.5", nor "don" in "don't"."""
    left, right = text[max(at - 2, 0) : at], text[at : at + 2]
    if _WORD_CHARACTER.match(left[-1:]) and _WORD_CHARACTER.match(right):
        return False
    if re.fullmatch(r"\d[.,]\d", left[-1:] + right) or re.fullmatch(r"\d[.,]\d", left + right[:1]):
        return False
    return not re.fullmatch(r"\w['\u2019][^\Ws]", left[-1:] + right) and not re.fullmatch(
        r"\w['\u2019]\w", left + right[:1]
    )


def _patterns(words: Sequence[Word]) -> Iterator[str]:
    plain = [replace(word, leading_marks="", trailing_marks="") for word in words]
    formatted = formatted_tokens(plain, "", WritingSettings(Punctuation.SPOKEN))
    yield _pattern_of([t.text for t in formatted if t.kind is not Kind.STYLE])
    keys = [token.key or token.text for token in tokens_of(plain)]
    yield _pattern_of(keys)
    yield from (_pattern_of(list(_in_digits(keys, short))) for short in (False, True))
    yield _pattern_of([said for key in keys for said in _in_words(key)])


def _in_digits(keys: list[str], is_short: bool) -> Iterator[str]:
    """Every number in digits and, if `is_short`, every unit and title abbreviated."""
    scan, at = numerals.Keys(keys), 0
    while at < len(keys):
        if ordinal := numerals.ordinal(scan, at):
            text, at = f"{ordinal.value}{numerals.ordinal_suffix(ordinal.value)}", ordinal.end
        elif paired := numerals.paired(scan, at):
            text, at = str(paired.value), paired.end
        elif number := numerals.number(scan, at):
            text, at = number
        else:
            text, at = keys[at], at + 1
            short = mapping("units").get(text.removesuffix("s")) or mapping("titles").get(text)
            text = short if short and is_short else text
        yield text


def _in_words(key: str) -> Sequence[str]:
    forms = spoken_forms(fold(key)) if key[:1].isdigit() else []
    return forms[0] if forms else [key]


def _pattern_of(pieces: Sequence[str]) -> str:
    """Blind to accents, to the form of an apostrophe, and to marks between words."""
    parts = (part for piece in pieces for part in re.split(r"\s+|(?<=\w)-(?=\w)", fold(piece)))
    return _GAP.join("".join(map(_like, part)) for part in parts if part)


def _like(character: str) -> str:
    special = {"'": "['\u2019]", ",": ",?"}
    return special.get(character) or re.escape(character) + "[\u0300-\u036f]*"


def _plain(text: str) -> str:
    """In lower case and without accents, and of the same length. Literal patterns are quicker."""
    text = text.replace("İ", "i").lower()  # Only this letter grows in lower case.
    for letter in () if text.isascii() else set(_ACCENTED.findall(text)):
        if len(fold(letter)) == 1:
            text = text.replace(letter, fold(letter))
    return text
