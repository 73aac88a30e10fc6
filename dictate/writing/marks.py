"""Spoken punctuation: turn names into marks, and let those oust the model's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dictate.writing.mark_names import Mark, marks_by_name, names_at
from dictate.writing.mark_or_word import CONTEXT_TOKENS, Place
from dictate.writing.prose import plain_words, shipped_prose
from dictate.writing.tables import listed
from dictate.writing.tokens import STOPS, Kind, Token, keys_of, merged


@dataclass(frozen=True)
class Hearing:
    """How readily a name is taken for its mark."""

    punctuation: bool = True  # If not, only lines, case and spaces are obeyed.
    always: bool = False  # Whatever the context, as in spelling.
    wary: bool = False  # The speech may not be dictation at all.


def with_marks(tokens: Sequence[Token], before: str, hearing: Hearing) -> list[Token]:
    """`before` is the unfinished sentence that the phrase may continue."""
    keys = keys_of(tokens)
    found: list[Token] = []
    at = 0
    while at < len(tokens):
        for name, end in names_at(keys, at):
            mark = marks_by_name()[name]
            if mark.role == "punctuation" and not hearing.punctuation:
                continue
            place = Place(name, tokens, at, end, _left_of(found, before))
            if hearing.always or not place.is_word(hearing.wary):
                found.append(_token(mark, tokens[at:end]))
                at = end
                break
        else:
            follows_mark = bool(found) and found[-1].kind in (Kind.SPOKEN, Kind.STYLE)
            found.append(replace(tokens[at], opens=True) if follows_mark else tokens[at])
            at += 1
    return _without_ousted_marks(found, before)


def _token(mark: Mark, said: Sequence[Token]) -> Token:
    token = merged(said, mark.written, Kind.STYLE if mark.role == "style" else Kind.SPOKEN)
    return replace(
        token,
        joins_left=mark.joins in ("left", "both"),
        joins_right=mark.joins in ("right", "both"),
    )


def _left_of(found: Sequence[Token], before: str) -> list[str]:
    """The words since the last spoken mark. What precedes a pause counts only if it leads on."""
    recent = found[-CONTEXT_TOKENS:]
    spoken = [n for n, token in enumerate(recent) if token.kind in (Kind.SPOKEN, Kind.STYLE)]
    words = plain_words(" ".join(token.text for token in recent[spoken[-1] + 1 if spoken else 0 :]))
    earlier = [] if found else plain_words(before)[-CONTEXT_TOKENS:]
    return earlier if earlier and earlier[-1] in listed("articles") else words


def _without_ousted_marks(tokens: Sequence[Token], before: str) -> list[Token]:
    kept: list[Token] = []
    for at, token in enumerate(tokens):
        if token.kind is not Kind.AUTOMATIC or not token.is_punctuation:
            kept.append(token)
            continue
        rest = tokens[at + 1 : at + 1 + CONTEXT_TOKENS]
        previous = kept[-1] if kept and kept[-1].kind in (Kind.SPOKEN, Kind.STYLE) else None
        following = rest[0] if rest and rest[0].kind in (Kind.SPOKEN, Kind.STYLE) else None
        if not previous and not following:
            kept.append(token)
        elif text := _surviving_mark(token.text, kept, rest, before):
            kept.append(replace(token, text=text))
    return kept


def _surviving_mark(text: str, left: Sequence[Token], rest: Sequence[Token], before: str) -> str:
    """Beside a spoken mark, the model's own stays only to end what would otherwise have no end."""
    written = [token for token in left[-CONTEXT_TOKENS:] if token.kind is not Kind.STYLE]
    coming = [token for token in rest if token.kind in (Kind.SPOKEN, Kind.WORD, Kind.USER)]
    if (
        not written
        or written[-1].joins_right
        or any(t.is_punctuation for t in written[-2:-1] if not written[-1].is_word)
    ):
        return ""
    if written[-1].is_punctuation or (left[-1].kind is Kind.STYLE and " off" not in left[-1].text):
        return ""
    if any(token.text == "case off" for token in [left[-1], *rest[:1]]):
        return ""  # A heading.
    line = " ".join([before, *(token.text for token in written)]).rsplit("\n", 1)[-1]
    if coming and coming[0].text.startswith("\n"):
        return ending_of_line(line, text)
    if text not in STOPS or (coming and coming[0].joins_left):
        return ""
    right = plain_words(" ".join(token.text for token in coming))
    is_end = not right or shipped_prose().odds_of_breaking(plain_words(line), right) > 1
    return text if is_end else ""


def ending_of_line(line: str, mark: str) -> str:
    """What becomes of the model's mark before a spoken line break."""
    words = plain_words(line)
    if not words or line.isupper():
        return ""
    is_short = len(words) <= 5
    if is_short and (words[0] in listed("salutations") or words[-1] in listed("closings")):
        return ","
    if mark in "?!":
        return mark
    return "." if len(words) > 2 and shipped_prose().odds_of_ending(words) > -2 else ""
