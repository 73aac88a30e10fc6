"""Let a format rule reach back over a pause, as from "milligrams" to the "five" before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dictate.transcript import Word
from dictate.writing.layout import loses_capital
from dictate.writing.numerals import NUMBER_WORDS, SCALES, is_numeric
from dictate.writing.phrasing import formatted_tokens
from dictate.writing.rules.scan import Scan
from dictate.writing.settings import WritingSettings
from dictate.writing.tables import listed, mapping
from dictate.writing.tokens import STOPS, Kind, Token, tokens_of

REACH_WORDS = 10


@dataclass(frozen=True)
class Bridge:
    words: list[Word]  # Those before the pause and those after it, as one phrase.
    old: str  # How the end of the first phrase reads on its own.
    tokens: list[Token]  # What takes its place, and all of the second phrase.


def bridge(
    earlier: Sequence[Word], later: Sequence[Word], is_marked: bool, settings: WritingSettings
) -> Bridge | None:
    """None unless a number or a title reads otherwise without the pause.

    `is_marked` says that a mark would stand at the pause. It gives way only to what cannot begin a
    sentence. Two numbers are never run together, since "twenty | five" may not be 25.
    """
    left, right = Scan(tokens_of(earlier), earlier, ()), Scan(tokens_of(later), later, ())
    said = [token.key for token in left.tokens if token.kind is not Kind.AUTOMATIC]
    is_open = any(map(_may_begin_a_format, said[-3:]))
    if not (is_open and right[0]) or earlier[-1].trailing_marks.strip(".,…"):
        return None
    if is_numeric(said[-1]) and is_numeric(right[0]) and right[0] not in (*SCALES, "hundred"):
        return None
    ended, opening = replace(earlier[-1], trailing_marks=""), later[0]
    if opening.written.istitle() and loses_capital(opening.written, "", ""):
        opening = replace(opening, written=opening.written.lower())
    words = [*earlier[:-1], ended, opening, *later[1:]]
    alone = formatted_tokens(words[: len(earlier)], "", settings)
    joint = formatted_tokens(words, "", settings)
    changed = (n for n, (a, b) in enumerate(zip(alone, joint, strict=False)) if a != b)
    first = next(changed, None)
    if first is None or not _is_number_or_title(joint[first]):
        return None
    if not all(token.is_word for token in alone[first:]):
        return None
    rest = [token for token in joint[first:] if token.words.start >= len(earlier)]
    is_fragment = not rest or rest[0].text in STOPS
    if is_marked and not (is_fragment or right.is_measure(0)):
        return None
    old = "".join(" " * (not token.joins_left) + token.text for token in alone[first:])
    return Bridge(words, old.lstrip(), joint[first:])


def _may_begin_a_format(key: str) -> bool:
    is_listed = key in NUMBER_WORDS or key in listed("months") or key in mapping("titles")
    return is_listed or any(map(str.isdigit, key))


def _is_number_or_title(token: Token) -> bool:
    is_title = token.text.partition(" ")[0] in mapping("titles").values()
    return token.kind is Kind.FORMED and (is_title or any(map(str.isdigit, token.text)))
