"""What recognition returns, whatever the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol, TypeVar


class Origin(Enum):
    """What proposed a word to the search."""

    LEXICON = "lexicon"
    FOREIGN = "foreign"  # A lexicon of another language, which English marks and rules pass over.
    DRAFT = "draft"
    USER = "user"
    COMMAND = "command"  # One of the commands, marks or letters that were expected.
    GIVEN = "given"  # The text of a forced alignment.


@dataclass(frozen=True)
class Word:
    """Times count from the start of the recording."""

    written: str  # With its case, and without the punctuation around it.
    spoken: str  # Lower-case words, separated by spaces.
    start_s: float
    end_s: float
    confidence: float  # The estimated probability that the word is right.
    origin: Origin = Origin.LEXICON
    leading_marks: str = ""  # Punctuation that the model put around the word, unspoken.
    trailing_marks: str = ""

    @property
    def text(self) -> str:
        return self.leading_marks + self.written + self.trailing_marks


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class AlignedPhone:
    phone: str
    start_s: float
    end_s: float


@dataclass(frozen=True)
class AlignedWord:
    written: str
    start_s: float
    end_s: float
    phones: tuple[AlignedPhone, ...]


class _HasTimes(Protocol):
    @property
    def start_s(self) -> float: ...
    @property
    def end_s(self) -> float: ...


_Timed = TypeVar("_Timed", bound=_HasTimes)


def between(words: Sequence[_Timed], start_s: float, end_s: float) -> list[_Timed]:
    """The words whose middles lie in a stretch of time."""
    return [word for word in words if start_s <= (word.start_s + word.end_s) / 2 < end_s]
