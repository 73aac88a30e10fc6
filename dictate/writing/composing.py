"""Fit a phrase into the text around the cursor, and decide what a pause before or after it means.

The model ends nearly every phrase with a full stop. That is a guess, which is withheld after words
that cannot end a sentence, and which the next phrase may revise either way.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from dictate.transcript import Word
from dictate.writing import context
from dictate.writing.field import Span
from dictate.writing.layout import Style, capitalised, lay_out, loses_capital
from dictate.writing.marks import ending_of_line
from dictate.writing.outcome import Placed
from dictate.writing.prose import plain_words, shipped_prose
from dictate.writing.tables import listed
from dictate.writing.tokens import STOPS, Kind, Token

# Odds as in prose.py. Most pauses at which the model writes a stop do end a sentence.
_WITHHOLD_BELOW, _JOIN_BELOW, _END_ABOVE = -4.0, -1.0, 1.0
_FIRM_ABOVE = -1.0
_STAY_FIRM_ABOVE = 0.0  # What came before the comma is then known to be a clause.
_AFTER_A_FUNCTION_WORD = -2.0  # Any other stop had better wait for the next phrase's verdict.
_IF_STOPS_ARE_SPOKEN = -2.0  # Then a phrase with none is probably unfinished.
_IF_MODEL_RUNS_ON = -2.0  # It hears the end of the last phrase, and began this one in lower case.
_REPLACEABLE = ".,;:?!"
_NEXT_WORD = re.compile(r"( *)([^\W\d_][\w'\u2019]*)(?: (\w+))?")


class Ending(Enum):
    PLAIN = auto()
    GUESSED = auto()  # The last character is the model's mark.
    FIRMED = auto()  # It is a full stop for the model's comma, in case nothing follows.
    WITHHELD = auto()  # The model's mark was left out.


@dataclass(frozen=True)
class Thread:
    """What a phrase leaves to one that follows straight on."""

    style: Style
    ending: Ending = Ending.PLAIN
    speaks_stops: bool = False
    is_spelling: bool = False
    last_words: tuple[Word, ...] = ()  # For a format rule to reach back to.


@dataclass(frozen=True)
class Surroundings:
    before: str
    selected: str
    after: str
    may_revise: bool  # The text on either side.


@dataclass(frozen=True)
class Composition:
    """`text` replaces the selection, and so many characters before and after it."""

    text: str
    erased_before: int
    erased_after: int
    cursor: int  # This and the spans are within `text`.
    placed: tuple[Placed, ...]
    thread: Thread


def compose(
    tokens: Sequence[Token], around: Surroundings, thread: Thread, trusts_model: bool
) -> Composition:
    spoken_stops = [t.kind is Kind.SPOKEN for t in tokens if t.is_punctuation and t.text == "."]
    speaks_stops = any(spoken_stops) or (thread.speaks_stops and len(spoken_stops) < 2)
    erased, mended, tokens = _seam(list(tokens), around, thread)
    before = around.before[: len(around.before) - erased] + mended
    tokens, ending = _with_ending(tokens, before, around, speaks_stops)
    layout = lay_out(tokens, before, thread.style, trusts_model)
    text = mended + layout.text
    if ending in (Ending.GUESSED, Ending.FIRMED) and (not text or text[-1] not in _REPLACEABLE):
        ending = Ending.PLAIN
    erased_after, sequel = 0, ""
    if layout.text:
        if context.takes_space_before(around.after) and not layout.style.joins_next:
            text += " " * context.takes_space_after(before + layout.text)
        if around.may_revise:
            erased_after, sequel = _sequel(tokens, before + layout.text, around)
    placed = tuple(
        Placed(Span(p.span.start + len(mended), p.span.end + len(mended)), p.words)
        for p in layout.placed
    )
    is_spelling = bool(tokens) and any(token.kind is Kind.SPELLED for token in tokens)
    thread = Thread(layout.style, ending, speaks_stops, is_spelling)
    return Composition(text + sequel, erased, erased_after, len(text), placed, thread)


def _seam(
    tokens: list[Token], around: Surroundings, thread: Thread
) -> tuple[int, str, list[Token]]:
    """How much to erase before the cursor, what to put there, and the tokens that remain."""
    before = around.before
    first = next((token for token in tokens if token.kind is not Kind.STYLE), None)
    guess = before[-1:] if thread.ending in (Ending.GUESSED, Ending.FIRMED) else ""
    if not first:
        is_heading = any(token.text == "case off" for token in tokens)
        return (len(guess) if is_heading and around.may_revise else 0), "", tokens
    if first.kind is Kind.SPOKEN and first.joins_left and not first.text.isspace():
        spaces = len(before) - len(before.rstrip(" "))
        old = before[: len(before) - spaces][-1:]
        is_repeat = first.is_punctuation and old == first.text
        if not around.may_revise:
            is_blocked = is_repeat or (guess and first.is_punctuation)
            return 0, "", [token for token in tokens if not (is_blocked and token is first)]
        if first.text in ('"', ")", "]") and guess in STOPS and tokens[-1] is first:
            return 1, "", [*tokens, Token(guess, first.words, Kind.AUTOMATIC, joins_left=True)]
        return spaces + (bool(guess) or is_repeat), "", tokens
    if thread.ending is Ending.PLAIN or guess in ("?", "!"):
        return 0, "", tokens
    heard = "," if thread.ending is Ending.FIRMED else guess
    wanted = _mark_at_pause(before.removesuffix(guess), heard, tokens, first, thread)
    if wanted == guess or (guess and not around.may_revise):
        return 0, "", tokens
    return len(guess), wanted, tokens


def _mark_at_pause(
    before: str, guess: str, tokens: Sequence[Token], first: Token, thread: Thread
) -> str:
    if first.text.startswith("\n"):
        return ending_of_line(before.rsplit("\n", 1)[-1], guess or ".")
    if first.joins_left or tokens[0].text == "unspaced":
        return ""
    sentence = context.last_sentence(before)
    left = plain_words(sentence)
    right = plain_words(" ".join(token.text for token in tokens[:6] if token.is_word))
    if not left or not right:
        return guess
    odds = shipped_prose().odds_of_breaking(left, right)
    odds += _IF_STOPS_ARE_SPOKEN * thread.speaks_stops
    odds += _IF_MODEL_RUNS_ON * (first.kind is Kind.WORD and first.opens and first.text.islower())
    if guess == "," and left[0] in listed("subordinators") and "," not in sentence:
        return guess
    if guess == ".":
        return "" if odds < _JOIN_BELOW else guess
    is_greeting = guess == "," and ending_of_line(before.rsplit("\n", 1)[-1], guess) == ","
    least = _STAY_FIRM_ABOVE if thread.ending is Ending.FIRMED else _END_ABOVE
    return "." if odds > least and not is_greeting else guess


def _with_ending(
    tokens: list[Token], before: str, around: Surroundings, speaks_stops: bool
) -> tuple[list[Token], Ending]:
    last = tokens[-1] if tokens else None
    if last and last.kind in (Kind.WORD, Kind.FORMED) and not (around.after or around.selected):
        # A model that marks its sentences may forget the last stop.
        is_marked = any(token.kind is Kind.AUTOMATIC and token.text in STOPS for token in tokens)
        return tokens, Ending.WITHHELD if is_marked else Ending.PLAIN
    if not last or last.kind is not Kind.AUTOMATIC or not last.is_punctuation:
        return tokens, Ending.PLAIN
    body = tokens[:-1]
    said = " ".join(token.text for token in body if token.kind is not Kind.STYLE)
    if not body or (body[-1].kind is Kind.USER and ("\n" in said or said[-1] in ".?!:]")):
        return body, Ending.PLAIN  # A snippet ends as it was written.
    left = plain_words(context.last_sentence(f"{before} {said}") or said)
    rest = around.after.split("\n")[0].strip()
    is_whole = context.opens_sentence(before) and last.text in STOPS
    if around.selected.rstrip()[-1:] in STOPS:
        return tokens, Ending.GUESSED
    if rest[:1] in STOPS:  # That serves for now, as in a snippet; another sentence may come first.
        return body, Ending.WITHHELD if last.text == "." else Ending.PLAIN
    if rest:
        is_apart = rest[0].isupper() and (is_whole or not around.selected)
        odds = shipped_prose().odds_of_breaking(left, plain_words(rest))
        return (tokens, Ending.GUESSED) if is_apart and odds > 0 else (body, Ending.PLAIN)
    if around.selected and not (is_whole and len(left) > 3):
        return body, Ending.PLAIN
    odds = shipped_prose().odds_of_ending(left) + _IF_STOPS_ARE_SPOKEN * speaks_stops
    is_month = body[-1].text == "May"  # Which the table cannot tell from the verb.
    odds += _AFTER_A_FUNCTION_WORD * (body[-1].key in listed("function words"))
    if last.text in ("...", "…") or (last.text in ".," and odds < _WITHHOLD_BELOW and not is_month):
        return body, Ending.WITHHELD
    if said.endswith("."):
        return body, Ending.PLAIN  # The dot is an abbreviation's, and must not be taken back.
    if (
        last.text == ","
        and around.may_revise
        and odds > _FIRM_ABOVE
        and _is_clause(left, before + said)
    ):
        return [*body, replace(last, text=".")], Ending.FIRMED
    return tokens, Ending.GUESSED


def _is_clause(words: Sequence[str], text: str) -> bool:
    """One that could stand alone, as a greeting and "If it rains" cannot."""
    is_greeting = ending_of_line(text.rsplit("\n", 1)[-1], ",") == ","
    return len(words) > 2 and words[0] not in listed("subordinators") and not is_greeting


def _sequel(tokens: Sequence[Token], written: str, around: Surroundings) -> tuple[int, str]:
    """How much to erase after the cursor, and what to put there."""
    after, last = around.after, tokens[-1]
    if last.is_punctuation and after[:1] and after[0] in _REPLACEABLE and after[:2] != "..":
        return 1, ""
    found = _NEXT_WORD.match(after)
    is_inside_word = around.selected[-1:].isalnum() or around.before[-1:].isalnum()
    if not found or (is_inside_word and not found[1]):
        return 0, ""
    spaces, word = "" if written.endswith("\n") else found[1], found[2]
    was_first = context.opens_sentence(around.before + around.selected)
    if context.opens_sentence(written):
        word = word if was_first else capitalised(word)
    elif was_first and not written.endswith("\n") and loses_capital(word, found[3] or "", written):
        word = word[0].lower() + word[1:]
    return (0, "") if spaces + word == found[1] + found[2] else (found.end(2), spaces + word)


def apart(thread: Thread) -> Thread:
    """What holds wherever the cursor has gone."""
    return Thread(thread.style.lasting, speaks_stops=thread.speaks_stops)
