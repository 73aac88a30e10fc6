"""The unit of audio that speech detection hands to recognition."""

from dataclasses import dataclass
from enum import Enum, auto

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE


class Stage(Enum):
    SPEAKING = auto()  # More will follow.
    PAUSED = auto()  # A pause has begun; the phrase ends here unless speech resumes.
    ENDED = auto()
    CUT = auto()  # Too long to wait for a pause. The next phrase starts at its very next sample.


@dataclass(frozen=True)
class Excerpt:
    """Positions and times count from the start of the recording."""

    start_sample: int
    samples: Floats

    @property
    def start_s(self) -> float:
        return self.start_sample / SAMPLE_RATE

    @property
    def end_s(self) -> float:
        return (self.start_sample + len(self.samples)) / SAMPLE_RATE


@dataclass(frozen=True)
class Phrase(Excerpt):
    """A snapshot of a phrase so far. Later ones extend it, but a phrase that grows too long is
    completed at its best recent pause, and so may end up shorter."""

    number: int
    stage: Stage
    speech_end_sample: int  # Equal in a PAUSED and an ENDED snapshot if only silence was added.

    @property
    def is_complete(self) -> bool:
        return self.stage in (Stage.ENDED, Stage.CUT)
