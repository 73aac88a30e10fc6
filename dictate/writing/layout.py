"""Set tokens down one after another, with the spaces and capitals that their places call for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dictate.writing import context
from dictate.writing.field import Span
from dictate.writing.outcome import Placed
from dictate.writing.prose import shipped_prose
from dictate.writing.tables import listed, mapping
from dictate.writing.tokens import PUNCTUATION, Kind, Token

_I = re.compile(r"i(?:['\u2019](?:m|d|ll|ve))?")


@dataclass(frozen=True)
class Style:
    """What the case and space words have asked for. A case is "title", "upper" or "lower"."""

    case: str = ""
    is_unspaced: bool = False
    next_case: str = ""
    joins_next: bool = False

    def obeying(self, instruction: str) -> "Style":
        name, _, switch = instruction.partition(" ")
        if name == "unspaced":
            if switch:
                return replace(self, is_unspaced=switch == "on", joins_next=False)
            return replace(self, joins_next=True)
        if switch:
            return replace(self, case=name if switch == "on" else "")
        return replace(self, next_case=name)

    @property
    def lasting(self) -> "Style":
        return Style(self.case, self.is_unspaced)


@dataclass(frozen=True)
class Layout:
    text: str
    placed: tuple[Placed, ...]  # Within `text`.
    style: Style


def lay_out(tokens: Sequence[Token], before: str, style: Style, trusts_model: bool) -> Layout:
    """With `trusts_model`, its capital at the start of a line is kept."""
    pieces: list[str] = []
    placed: list[Placed] = []
    length, tail, follows_word = 0, before, False
    for at, token in enumerate(tokens):
        if token.kind is Kind.STYLE:
            style = style.obeying(token.text)
            continue
        # The dot of "U.S." ends no sentence, unless a stop of its own follows.
        is_abbreviated = follows_word and tail.endswith(".")
        follows_word = token.kind is Kind.WORD
        if _is_doubled(token, tail):
            continue
        text = token.text
        is_joined = token.joins_left or style.joins_next
        if token.is_word:
            if case := style.next_case or style.case:
                text = text if "\n" in text else in_case(text, case)
            elif not (is_joined and tail[-1:].strip() and tail[-1] not in '"(['):
                near = tail[:-1] if is_abbreviated else tail
                text = _cased(token, tokens[at + 1 : at + 2], near, trusts_model)
        space = " " * (not is_joined and context.takes_space_after(tail))
        placed.append(Placed(Span(length + len(space), length + len(space + text)), token.words))
        pieces.append(space + text)
        length += len(space + text)
        tail = (tail + space + text)[-context.CONTEXT_CHARACTERS :]
        style = replace(
            style,
            next_case="" if token.is_word else style.next_case,
            joins_next=token.joins_right or style.is_unspaced,
        )
    return Layout("".join(pieces), tuple(placed), style)


def in_case(text: str, case: str) -> str:
    if case == "title":
        return re.sub(r"""(?<![^\s("\[])[^\W\d_]""", lambda letter: letter[0].upper(), text)
    return text.upper() if case == "upper" else text.lower()


def capitalised(word: str) -> str:
    """So "iPhone" and addresses stay as they are."""
    first = word.split(" ")[0]
    is_plain = first.islower() and not re.search(r"[@/\d]|\.\w\w", first)
    return word[0].upper() + word[1:] if is_plain else word


def loses_capital(word: str, following: str, near: str) -> bool:
    """Whether a word is no name, going by itself, the word after it and the text near it."""
    lower = word.lower().replace("\u2019", "'")
    if (not word[1:].islower() and word != "A") or _I.fullmatch(lower):
        return False
    if lower in listed("function words"):
        return True
    if following[:1].isupper() and following[1:2].islower():
        return False
    if re.search(rf"[a-z,] {re.escape(word)}\b", near):
        return False
    return shipped_prose().is_ordinary(lower) or f" {lower}" in near


def _is_doubled(token: Token, tail: str) -> bool:
    if token.is_punctuation and token.text == "." and tail.endswith("."):
        return True  # An abbreviation's dot ends the sentence too.
    is_closed = tail[-1:] in PUNCTUATION - {"."} or not tail[-1:].strip()
    return token.kind is Kind.AUTOMATIC and token.is_punctuation and is_closed


def _cased(token: Token, following: Sequence[Token], tail: str, trusts_model: bool) -> str:
    text = token.text
    if token.kind is Kind.SPELLED or "\n" in text:
        return text
    if context.opens_sentence(tail) or (token.kind is Kind.WORD and _I.fullmatch(text)):
        return capitalised(text)
    if token.kind is not Kind.WORD:
        return text
    last = tail[-8:].split()[-1:]
    if last and last[0].endswith(".") and last[0] in mapping("titles").values():
        return capitalised(text)
    if not token.opens or (trusts_model and tail.endswith("\n")):
        return text
    next_word = following[0].text if following and following[0].kind is Kind.WORD else ""
    return text[0].lower() + text[1:] if loses_capital(text, next_word, tail) else text
