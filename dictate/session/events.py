"""What a session tells its listener."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from dictate.audio.phrase import Phrase
from dictate.transcript import Transcript

if TYPE_CHECKING:
    from dictate.desktop import Focus


class State(Enum):
    OFF = auto()  # The text of everything that was said has been delivered.
    OPENING = auto()
    LISTENING = auto()  # Samples are arriving.
    FINISHING = auto()  # The microphone is off, and text is still to come.


@dataclass(frozen=True)
class StateChanged:
    state: State


@dataclass(frozen=True)
class ModelLoaded:
    name: str


@dataclass(frozen=True)
class ModelFailed:
    """The model before it goes on serving. If there was none, speech waits for `load_model`."""

    message: str


@dataclass(frozen=True)
class Level:
    peak: float  # From 0 to 1.


@dataclass(frozen=True)
class MuteChanged:
    """The microphone gives only zeros, or has stopped doing so. It stays open."""

    muted: bool
    has_sounded: bool  # If it has, this may be no more than a noise gate between phrases.


@dataclass(frozen=True)
class MicrophoneFailed:
    """Listening has stopped. What was heard until then is still recognised."""

    message: str


@dataclass(frozen=True)
class MicrophoneLost:
    """A microphone that recovers has failed. The session stays on, and keeps trying it.

    What was heard until then is recognised now.
    """

    message: str


@dataclass(frozen=True)
class MicrophoneRestored:
    """Sound is arriving again after MicrophoneLost, or the system's default has changed."""

    device: str
    is_another: bool  # Than the one before.


@dataclass(frozen=True)
class Partial:
    """A guess at the whole phrase so far. The next Partial or Final replaces it."""

    phrase: Phrase
    transcript: Transcript
    focus: "Focus | None" = None  # As in its Final.


@dataclass(frozen=True)
class Final:
    """Comes once for each phrase, in order, even if it held no words."""

    phrase: Phrase
    transcript: Transcript
    focus: "Focus | None" = None  # What `Session.look_at_focus` gave as the phrase began.


@dataclass(frozen=True)
class RecognitionFailed:
    """One phrase was lost; its Final is empty."""

    message: str


@dataclass(frozen=True)
class FileProgress:
    fraction: float


@dataclass(frozen=True)
class FileText:
    transcript: Transcript  # One phrase.


@dataclass(frozen=True)
class FileFinished:
    """Comes once for each `transcribe_file`, however it ends."""

    path: Path
    error: str | None = None
    cancelled: bool = False


Event = (
    StateChanged
    | ModelLoaded
    | ModelFailed
    | Level
    | MuteChanged
    | MicrophoneFailed
    | MicrophoneLost
    | MicrophoneRestored
    | Partial
    | Final
    | RecognitionFailed
    | FileProgress
    | FileText
    | FileFinished
)
Listener = Callable[[Event], None]
