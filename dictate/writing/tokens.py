"""The pieces that a phrase is made of while it is being formatted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from dictate.language.spoken_forms import fold
from dictate.transcript import Origin, Word
from dictate.writing.numerals import NUMBER_WORDS, Keys
from dictate.writing.prose import shipped_prose
from dictate.writing.tables import listed

STOPS = frozenset(".?!")
PUNCTUATION = frozenset(".?!,;:…—") | {"..."}
OPENERS = "([{“‘«¿¡"  # noqa: RUF001
CLOSERS = ")]}”’»"  # noqa: RUF001

_MARK = re.compile(r"\.\.\.|.", re.DOTALL)
_DOTTED = re.compile(r"([a-z]{1,2}\.)+[a-z]")
_NUMBER_WITH_SUFFIX = re.compile(r"([0-9.,:]*[0-9])(mg|mcg|kg|ml|mm|cm|km|cc|[ap]\.?m\.?)", re.I)


class Kind(Enum):
    WORD = auto()
    FORMED = auto()  # Written by a rule, in its final case.
    SPELLED = auto()  # Characters, which even a sentence's start leaves as they are.
    USER = auto()
    AUTOMATIC = auto()  # A mark that the model put in.
    SPOKEN = auto()  # A mark that was asked for.
    STYLE = auto()  # An instruction about case or spaces, which `text` names.


@dataclass(frozen=True)
class Token:
    text: str
    words: range  # The recognised words that it comes from.
    kind: Kind = Kind.WORD
    key: str = ""  # What marks and rules match. Only a WORD has one.
    joins_left: bool = False
    joins_right: bool = False
    opens: bool = False  # Its capital, if any, may be due only to its place.

    @property
    def is_word(self) -> bool:
        return self.kind in (Kind.WORD, Kind.FORMED, Kind.SPELLED, Kind.USER)

    @property
    def is_punctuation(self) -> bool:
        """Of the kind that ends a sentence or a clause, as the dot in an address does not."""
        is_dot = self.text == "." and self.joins_right
        return not self.is_word and self.text in PUNCTUATION and not is_dot


def keys_of(tokens: Sequence[Token]) -> Keys:
    return Keys([token.key for token in tokens])


def merged(tokens: Sequence[Token], text: str, kind: Kind) -> Token:
    """One token in place of several."""
    words = range(tokens[0].words.start, tokens[-1].words.stop)
    return Token(text, words, kind, joins_left=tokens[0].joins_left)


def tokens_of(words: Sequence[Word]) -> list[Token]:
    """The model's marks become tokens of their own, so that no rule reaches across them."""
    tokens: list[Token] = []
    opens = True
    for index, word in enumerate(words):
        source = range(index, index + 1)
        written, trailing = _with_own_dot(word, words[index + 1 : index + 2])
        for mark in _MARK.findall(word.leading_marks):
            tokens.append(Token(mark, source, Kind.AUTOMATIC, joins_right=True))
        if word.origin in (Origin.USER, Origin.FOREIGN):
            tokens += [_users_token(written, source)] if written else []
        else:
            for part in written.split():
                follows_number = bool(tokens) and tokens[-1].key in NUMBER_WORDS
                first, *rest = _split(part, source, follows_number)
                tokens += [replace(first, opens=opens), *rest]
                opens = False
        for mark in _MARK.findall(trailing):
            tokens.append(Token(mark, source, Kind.AUTOMATIC, joins_left=True))
        opens = not STOPS.isdisjoint(trailing)
    return tokens


def without_fillers(tokens: Sequence[Token]) -> list[Token]:
    """The commas around a filler go with it. A stop after it stays, unless it stood alone."""
    kept: list[Token] = []
    is_after_filler = opens = False
    for token in tokens:
        is_acronym = token.text.isupper()
        if token.key in listed("fillers") and not is_acronym:
            if kept and kept[-1].kind is Kind.AUTOMATIC and kept[-1].text == ",":
                kept.pop()
            is_after_filler, opens = True, opens or token.opens
        elif is_after_filler and token.is_punctuation:
            if token.text in STOPS and kept and kept[-1].is_word:
                kept.append(replace(token, words=kept[-1].words))
        else:
            kept.append(replace(token, opens=True) if opens else token)
            is_after_filler = opens = False
    return kept


def _with_own_dot(word: Word, following: Sequence[Word]) -> tuple[str, str]:
    """An abbreviation takes its dot from the marks. If a sentence ends there, both have it."""
    key = fold(word.written)
    if not word.trailing_marks.startswith(".") or word.trailing_marks.startswith(".."):
        return word.written, word.trailing_marks
    after = following[0].written if following else ""
    begins_sentence = after == "I" or (
        after[:1].isupper() and shipped_prose().is_ordinary(after.lower())
    )
    is_initial = len(key) == 1 and word.written.isupper() and after.istitle()
    if not (
        key in listed("abbreviations")
        or _DOTTED.fullmatch(key)
        or (is_initial and not begins_sentence)
    ):
        return word.written, word.trailing_marks
    is_end = (not after or begins_sentence) and key not in listed("leading abbreviations")
    is_end = is_end and word.trailing_marks[1:2] not in PUNCTUATION
    return word.written + ".", word.trailing_marks[0 if is_end else 1 :]


def _users_token(written: str, source: range) -> Token:
    if written in PUNCTUATION or written in tuple(CLOSERS):
        return Token(written, source, Kind.SPOKEN, joins_left=True, joins_right=written == "—")
    if written in tuple(OPENERS):
        return Token(written, source, Kind.SPOKEN, joins_right=True)
    return Token(written, source, Kind.USER, joins_left=written in ("%", "°", "™", "®"))


def _split(text: str, source: range, follows_number: bool) -> Iterator[Token]:
    """Parts "5mg" and "twenty-one", so that they read as they do when written apart."""
    parts = text.split("-")
    count = next((n for n, part in enumerate(parts) if part.lower() not in NUMBER_WORDS), None)
    if suffixed := _NUMBER_WITH_SUFFIX.fullmatch(text):
        pieces = [suffixed[1], suffixed[2]]
    elif count is None:
        pieces = [parts[0], *("-" + part for part in parts[1:])]
    elif count and not follows_number:  # "Twenty three-year terms" holds no 23.
        pieces = [parts[0], *("-" + part for part in [*parts[1:count], "-".join(parts[count:])])]
    else:
        pieces = [text]
    for index, piece in enumerate(pieces):
        key = fold(piece.lstrip("-") if index else piece).removesuffix(".")
        yield Token(piece, source, key=key, joins_left=index > 0)
