"""A model's own guess at the words, which the search may overrule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class DraftWord:
    """Times count from the start of the window, and are only roughly right."""

    text: str  # As written between spaces: case, digits and punctuation included.
    start_s: float
    end_s: float
    confidence: float  # The model's own probability; not calibrated.
    runners_up: tuple[str, ...] = ()  # Other spellings that the model considered, best first.
    tokens: tuple[Any, ...] = field(default=(), compare=False, repr=False)  # The model's own.


# Takes consecutive draft words, the word after them, other text for them, and a floor. Gives the
# log-odds of that text, in any case, against the draft's; or the floor, if they are lower.
Opinion = Callable[[Sequence[DraftWord], DraftWord | None, str, float], float]
