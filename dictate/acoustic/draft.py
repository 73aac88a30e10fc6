"""A model's own guess at the words, which the search may overrule."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DraftWord:
    """Times count from the start of the window, and are only roughly right."""

    text: str  # As written between spaces: case, digits and punctuation included.
    start_s: float
    end_s: float
    confidence: float  # The model's own probability; not calibrated.
    runners_up: tuple[str, ...] = ()  # Other spellings that the model considered, best first.
