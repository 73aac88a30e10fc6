"""What every rule is given, and what it returns."""

from collections.abc import Sequence
from typing import NamedTuple

from dictate.transcript import Word
from dictate.writing.numerals import Keys
from dictate.writing.tables import listed, mapping
from dictate.writing.tokens import Kind, Token

_CUE_DISTANCE = 8


class Rewrite(NamedTuple):
    """Replaces the tokens from the rule's place up to `end`."""

    text: str
    end: int
    kind: Kind = Kind.FORMED


class Unit(NamedTuple):
    symbol: str  # Empty if it keeps its word.
    end: int


class Scan(Keys):
    """A phrase's keys. At negative places are the words of the sentence that it continues."""

    def __init__(self, tokens: Sequence[Token], words: Sequence[Word], lead: Sequence[str]) -> None:
        super().__init__([token.key for token in tokens])
        self.tokens, self._words, self._lead = tokens, words, lead
        self.is_caseless = not any(t.kind is Kind.WORD and t.text != t.text.lower() for t in tokens)

    def __getitem__(self, at: int) -> str:
        return self._lead[at] if -len(self._lead) <= at < 0 else super().__getitem__(at)

    def token(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else Token("", range(0), Kind.STYLE)

    def spoken(self, at: int) -> str:
        return self._words[self.tokens[at].words.start].spoken

    def spoken_mark(self, at: int) -> str:
        return self.token(at).text if self.token(at).kind is Kind.SPOKEN else ""

    def past_comma(self, at: int) -> int:
        """Steps over a comma of the model's."""
        return at + (self.token(at).kind is Kind.AUTOMATIC and self.token(at).text == ",")

    def has_cue(self, at: int, cues: str) -> bool:
        return any(self[at - back] in listed(cues) for back in range(1, _CUE_DISTANCE + 1))

    def has_capital(self, at: int) -> bool:
        """One that its place does not explain."""
        return self.token(at).text[:1].isupper() and not self.token(at).opens

    def unit(self, at: int) -> Unit | None:
        units = mapping("units")
        for end in (at + 3, at + 2):
            if self[end - 1] and (name := " ".join(self.between(at, end))) in units:
                return Unit(units[name], end)
        for name in (self[at], self[at].removesuffix("s")):
            if name in units:
                return Unit(units[name], at + 1)
        symbols = (s for s in units.values() if s and s.lower() == self[at])
        symbol = next(symbols, None)
        is_sure = len(self[at]) > 1 and self[at] not in ("tb", "mb")
        return (
            Unit(symbol, at + 1) if symbol and (is_sure or self.token(at).text == symbol) else None
        )

    def is_measure(self, at: int) -> bool:
        """Whether a unit of any kind is here, which makes the number before it an amount."""
        key = self[at]
        return bool(
            self.unit(at)
            or key.removesuffix("s") in mapping("currencies")
            or key in ("percent", "people", "patients")
            or key in listed("plural times")
        )
