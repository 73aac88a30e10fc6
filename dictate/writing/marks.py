"""Spoken punctuation: tell a mark from the word that names it, and let it oust the model's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from dictate.writing.numerals import Keys, is_numeric
from dictate.writing.prose import plain_words, shipped_prose
from dictate.writing.tables import listed, rows
from dictate.writing.tokens import STOPS, Kind, Token, keys_of, merged

_LONGEST_NAME = 3
_CONTEXT_TOKENS = 8
_ALSO_NOUNS = ("period", "colon", "dash")
_ALSO_VERBS = ("dash", "dot", "slash", "cap", "cap on", "cap off", "underscore")
# Below these odds that a sentence could end before it, "period" is a word.
_DICTATED_ODDS, _RECORDED_ODDS = -3.0, 0.0
_PREPOSITIONS = frozenset({"in", "for", "from", "during", "when", "with", "where", "to"})
_PREDICATES = frozenset({"is", "was", "has", "had", "started", "began", "came", "will", "and"})


@dataclass(frozen=True)
class Mark:
    spoken: tuple[str, ...]
    written: str
    joins: str  # The side that takes no space: left, right, both or none.
    role: str  # Punctuation, symbol, spacing or style.
    help: str


@cache
def marks() -> tuple[Mark, ...]:
    def unescaped(text: str) -> str:
        return text.replace(r"\n", "\n").replace(r"\t", "\t").replace(r"\s", " ")

    return tuple(
        Mark(
            tuple(r["spoken"].split("|")), unescaped(r["written"]), r["joins"], r["role"], r["help"]
        )
        for r in rows("marks")
    )


@cache
def marks_by_name() -> dict[str, Mark]:
    return {name: mark for mark in marks() for name in mark.spoken}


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
        for name, end in _names_at(keys, at):
            mark = marks_by_name()[name]
            if mark.role == "punctuation" and not hearing.punctuation:
                continue
            place = _Place(name, tokens, at, end, _left_of(found, before))
            if hearing.always or not place.is_word(hearing.wary):
                found.append(_token(mark, tokens[at:end]))
                at = end
                break
        else:
            follows_mark = bool(found) and found[-1].kind in (Kind.SPOKEN, Kind.STYLE)
            found.append(replace(tokens[at], opens=True) if follows_mark else tokens[at])
            at += 1
    return _without_ousted_marks(found, before)


def starts_with_mark(keys: Keys) -> bool:
    return bool(_names_at(keys, 0))


def _names_at(keys: Keys, at: int) -> list[tuple[str, int]]:
    """With where each ends, the longest first."""
    ends = (end for end in range(at + _LONGEST_NAME, at, -1) if keys[end - 1])
    names = ((" ".join(keys.between(at, end)).replace("-", " "), end) for end in ends)
    return [(name, end) for name, end in names if name in marks_by_name()]


def _token(mark: Mark, said: Sequence[Token]) -> Token:
    token = merged(said, mark.written, Kind.STYLE if mark.role == "style" else Kind.SPOKEN)
    return replace(
        token,
        joins_left=mark.joins in ("left", "both"),
        joins_right=mark.joins in ("right", "both"),
    )


def _left_of(found: Sequence[Token], before: str) -> list[str]:
    """The words since the last spoken mark. What precedes a pause counts only if it leads on."""
    recent = found[-_CONTEXT_TOKENS:]
    spoken = [n for n, token in enumerate(recent) if token.kind in (Kind.SPOKEN, Kind.STYLE)]
    words = plain_words(" ".join(token.text for token in recent[spoken[-1] + 1 if spoken else 0 :]))
    earlier = [] if found else plain_words(before)[-_CONTEXT_TOKENS:]
    return earlier if earlier and earlier[-1] in listed("articles") else words


@dataclass(frozen=True)
class _Place:
    """Where a mark's name was said."""

    name: str
    tokens: Sequence[Token]
    start: int
    end: int
    left: list[str]

    def is_word(self, wary: bool) -> bool:
        name, previous, following = self.name, self._previous(1), self._following
        is_set_off = self.start > 0 and self.tokens[self.start - 1].is_punctuation
        if name.startswith(("close", "end ")) or name.endswith("caps off") or name == "hyphen":
            return previous in ("a", "the") and not self._is_letter_a
        if previous in listed("articles") and not self._is_letter_a:
            leads_on = marks_by_name()[name].role == "style" or name.startswith("open")
            if not leads_on or not following or following in listed("function words"):
                return True
            if name in ("cap on", "cap off", "caps on"):
                return True
        if name == "dot" and following in listed("domains"):
            return False
        if following in listed(name, "before") and not self._opens_idiom:
            return True
        if previous in listed(name, "after") and not is_set_off and self._leads_to_noun:
            return True
        if name in _ALSO_VERBS and self._is_verb_or_noun(wary):
            return True
        if name in _ALSO_NOUNS and not is_set_off and self._is_noun(wary):
            return True
        return wary and name not in _ALSO_NOUNS and previous in listed("determiners")

    def _previous(self, distance: int) -> str:
        return self.left[-distance] if len(self.left) >= distance else ""

    @property
    def _following(self) -> str:
        """Empty if the model put a mark after the name."""
        token = self.tokens[self.end] if self.end < len(self.tokens) else None
        return (token.key or token.text.lower()) if token and token.is_word else ""

    @property
    def _is_letter_a(self) -> bool:
        label = self._previous(2)
        return self._previous(1) == "a" and (label in listed("lettered") or label == "0")

    @property
    def _opens_idiom(self) -> bool:
        words = [token.key for token in self.tokens[self.end : self.end + 2]]
        return words in (["of", "course"], ["of", "note"])

    @property
    def _leads_to_noun(self) -> bool:
        """So "A long period" has a word in it, but "it took too long period" has a mark."""
        if self.name not in _ALSO_NOUNS or self._previous(1) in ("menstrual", "sigmoid", "grace"):
            return True
        determiners = listed("articles") | listed("determiners")
        goes_on = self._following in _PREDICATES or self._is_followed_by_mark or self._runs_on
        is_complete = shipped_prose().odds_of_ending(self.left) > 0.5
        has_determiner = not determiners.isdisjoint(self.left[-3:-1])
        is_cut_short = self._odds < -1 and self._previous(2) not in ("is", "was", "came", "too")
        return goes_on or is_cut_short or (has_determiner and not is_complete)

    @property
    def _is_followed_by_mark(self) -> bool:
        rest = [token for token in self.tokens[self.end : self.end + 4] if token.is_word]
        names = _names_at(keys_of(rest), 0)
        if not names or keys_of(rest)[names[0][1]] in listed(names[0][0], "before") - {"of"}:
            return False
        return marks_by_name()[names[0][0]].role == "punctuation"

    @property
    def _odds(self) -> float:
        return shipped_prose().odds_of_ending(self.left)

    def _is_verb_or_noun(self, wary: bool) -> bool:
        previous, following = self._previous(1), self._following
        if self.name == "dash":
            return previous in listed("modals")
        if self.name in ("cap on", "cap off"):
            is_noun = previous in listed("cap", "after") or previous in listed("determiners")
            return is_noun or previous in listed("modals") or wary
        if self.name == "cap":
            if not following:  # It may be meant for the next phrase, or the model set it off.
                return bool(self.left) and (wary or self.end + 1 >= len(self.tokens))
            if following in listed("function words") or self._is_followed_by_mark:
                return bool(self.left) or following != "the"
            return wary or previous in listed("modals") - {"to"} or previous in ("his", "her")
        if self.name == "dot" and wary:
            ahead = self.tokens[self.end : self.end + _CONTEXT_TOKENS]
            return not any(token.key.rpartition(".")[2] in listed("domains") for token in ahead)
        if self.name == "slash" and following in ("or", "her", "she"):
            return False
        is_between_words = bool(previous and following) and following not in listed(
            "function words"
        )
        return (
            previous in listed("modals")
            or (previous in listed("determiners") - {"one"})
            or (not is_between_words and len(following) != 1 and (wary or bool(following)))
            or (wary and previous in listed("function words"))
        )

    def _is_noun(self, wary: bool) -> bool:
        previous, following = self._previous(1), self._following
        if self.name != "dash" and previous and self._is_followed_by_mark:
            return True
        if not previous:
            return bool(following) and (wary or following in _PREDICATES)
        if previous in listed("determiners") and (wary or previous != "one"):
            is_timed = self._previous(2) in listed("time prepositions") - {"to", "for", "of", "at"}
            if following in _PREDICATES or previous in ("his", "each") or wary:
                return True
            return self.name == "period" and is_timed and previous != "her"
        if self.name != "period":
            return wary and (self._odds < _RECORDED_ODDS or self._runs_on)
        if self._is_span_of_time or (wary and self._runs_on):
            return True
        right = plain_words(" ".join(token.text for token in self.tokens[self.end : self.end + 3]))
        if right and shipped_prose().odds_of_breaking(self.left, right) < _DICTATED_ODDS:
            return True
        has_article = not listed("articles").isdisjoint(self.left[-3:-1])
        if has_article and following in _PREPOSITIONS and self._odds < 0:
            return True
        determiners = listed("articles") | listed("determiners")
        if wary and not determiners.isdisjoint(self.left[-4:-1]):
            return self._odds < _RECORDED_ODDS
        return (wary or has_article) and self._odds < _DICTATED_ODDS

    @property
    def _runs_on(self) -> bool:
        """The model, which marks where sentences end, saw no end here."""
        is_punctuated = any(token.kind is Kind.AUTOMATIC for token in self.tokens[-1:])
        rest = (token.text for token in self.tokens[self.end : self.end + 2] if token.text != ",")
        return is_punctuated and next(rest, "").islower()

    @property
    def _is_span_of_time(self) -> bool:
        """As in "over a six month period" and "in that time period"."""
        if self._previous(1) == "time":
            is_named = self._previous(2) in ("the", "that", "same", "given", "a", "longer")
            is_idiom = self._previous(3) in ("at", "all", "of", "by")
            return self._following in _PREDICATES or (is_named and not is_idiom)
        count = self._previous(2)
        if self._previous(1) not in listed("singular times") or not is_numeric(count):
            return False
        if count not in ("one", "0"):
            return True
        return self._previous(3) in listed("articles") | listed("determiners")


def _without_ousted_marks(tokens: Sequence[Token], before: str) -> list[Token]:
    kept: list[Token] = []
    for at, token in enumerate(tokens):
        if token.kind is not Kind.AUTOMATIC or not token.is_punctuation:
            kept.append(token)
            continue
        rest = tokens[at + 1 : at + 1 + _CONTEXT_TOKENS]
        previous = kept[-1] if kept and kept[-1].kind in (Kind.SPOKEN, Kind.STYLE) else None
        following = rest[0] if rest and rest[0].kind in (Kind.SPOKEN, Kind.STYLE) else None
        if not previous and not following:
            kept.append(token)
        elif text := _surviving_mark(token.text, kept, rest, before):
            kept.append(replace(token, text=text))
    return kept


def _surviving_mark(text: str, left: Sequence[Token], rest: Sequence[Token], before: str) -> str:
    """Beside a spoken mark, the model's own stays only to end what would otherwise have no end."""
    written = [token for token in left[-_CONTEXT_TOKENS:] if token.kind is not Kind.STYLE]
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
