"""A model's own guess at the words, which the search may overrule."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol


@dataclass(frozen=True)
class DraftWord:
    """Times count from the start of the window, and are only roughly right."""

    text: str  # As written between spaces: case, digits and punctuation included.
    start_s: float
    end_s: float
    confidence: float  # The model's own probability; not calibrated.
    tokens: tuple[Any, ...] = field(default=(), compare=False, repr=False)  # The model's own.


class Opinion(Protocol):
    """What the model thinks of other text for consecutive words of its draft, before another."""

    def odds(
        self, words: Sequence[DraftWord], following: DraftWord | None, text: str, floor: float
    ) -> float:
        """The log-odds of the text, in any case, against the words; or the floor, if lower."""

    def rivals(
        self, words: Sequence[DraftWord], following: DraftWord | None, count: int
    ) -> list[str]:
        """Its own likeliest texts, without marks."""
