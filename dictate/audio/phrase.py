"""The unit of audio that speech detection hands to recognition."""

from dataclasses import dataclass
from enum import Enum, auto

from dictate.arrays import Floats


class Stage(Enum):
    SPEAKING = auto()  # More will follow.
    PAUSED = auto()  # A pause has begun; the phrase ends here unless speech resumes.
    ENDED = auto()
    CUT = auto()  # Too long to wait for a pause. The next phrase starts at its very next sample.


@dataclass(frozen=True)
class Phrase:
    """A snapshot of a phrase so far. A later snapshot with its number extends its samples.

    Only a phrase that reaches its greatest length may end earlier than a snapshot of it did: the
    rest then opens the next phrase. Samples are read-only.

    Positions count samples from the start of the recording.
    """

    number: int
    stage: Stage
    start_sample: int
    speech_end_sample: int  # Equal in a PAUSED and an ENDED snapshot if only silence was added.
    samples: Floats

    @property
    def is_complete(self) -> bool:
        return self.stage in (Stage.ENDED, Stage.CUT)
