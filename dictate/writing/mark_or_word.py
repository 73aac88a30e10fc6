"""Tell a spoken mark from the word that names it, as in "the grace period"."""

from collections.abc import Sequence
from dataclasses import dataclass

from dictate.writing.mark_names import marks_by_name, names_at
from dictate.writing.numerals import is_numeric
from dictate.writing.prose import plain_words, shipped_prose
from dictate.writing.tables import listed
from dictate.writing.tokens import Kind, Token, keys_of

CONTEXT_TOKENS = 8
_ALSO_NOUNS = ("period", "colon", "dash")
_ALSO_VERBS = ("dash", "dot", "slash", "cap", "cap on", "cap off", "underscore")
# Below these odds that a sentence could end before it, "period" is a word.
_DICTATED_ODDS, _RECORDED_ODDS = -3.0, 0.0
_PREPOSITIONS = frozenset({"in", "for", "from", "during", "when", "with", "where", "to"})
_PREDICATES = frozenset({"is", "was", "has", "had", "started", "began", "came", "will", "and"})


@dataclass(frozen=True)
class Place:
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
        names = names_at(keys_of(rest), 0)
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
            ahead = self.tokens[self.end : self.end + CONTEXT_TOKENS]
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
