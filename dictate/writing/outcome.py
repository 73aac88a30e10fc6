"""What a writer tells its host about a phrase."""

from dataclasses import dataclass
from enum import Enum

from dictate.writing.field import Span


class Heard(Enum):
    DICTATION = "dictation"
    COMMAND = "command"
    IGNORED = "ignored"  # Asleep, or nothing but "um". Neither text nor audio may be kept.


class Mode(Enum):
    NORMAL = "normal"
    SPELL = "spell"
    NUMBERS = "numbers"


class Request(Enum):
    """What only the host can do. The values are actions in the table of commands."""

    MICROPHONE_OFF = "microphone_off"
    HELP = "help"
    CORRECT = "correct"  # With a span, which is selected if the field can select.
    SPELL = "spell"  # Likewise.
    PLAY = "play"  # With a span.
    CHOOSE = "choose"  # With a number, for a list of the host's own.


@dataclass(frozen=True)
class Placed:
    """A piece of the text, such as "$99.50", and the recognised words that it was made of."""

    span: Span
    words: range  # Indexes into the phrase. Several pieces may share a word.


@dataclass(frozen=True)
class Outcome:
    """Spans are in the field's text as it is after the phrase."""

    heard: Heard
    notice: str = ""  # One line for the user. It never quotes dictated text.
    placed: tuple[Placed, ...] = ()
    matches: tuple[Span, ...] = ()  # To be shown numbered from 1, until the next outcome.
    request: Request | None = None
    span: Span | None = None  # What was dictated, or what the request is about.
    number: int | None = None
