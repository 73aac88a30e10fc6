"""What the recogniser needs of an acoustic model."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dictate.acoustic.draft import DraftWord, Opinion
from dictate.acoustic.topology import Topology
from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE
from dictate.cancellation import Cancellation
from dictate.search.settings import SearchSettings

_EARLIER_SAMPLES = 8 * SAMPLE_RATE  # As much earlier speech as a model can use.

# Takes a phrase's next samples, and gives blocks of scores for the frames that they complete.
Follower = Callable[[Floats], Iterable[Floats]]


@dataclass(frozen=True)
class Evidence:
    """What a model makes of a window of audio.

    Scores take far more memory than the frames they come from, so they are made as they are read.
    """

    frames: Floats
    score: Callable[[Floats], Iterable[Floats]]  # Frames to blocks of [frame][senone].
    draft: tuple[DraftWord, ...] | None = None
    opinion: Opinion | None = None  # Comes with a draft.
    first_draft: tuple[DraftWord, ...] | None = None  # If `draft` is a rereading of this.

    def scores(self, start_frame: int = 0, end_frame: int | None = None) -> Iterable[Floats]:
        return self.score(self.frames[start_frame:end_frame])


class AcousticModel(Protocol):
    """Immutable; any number of threads may use it at once."""

    name: str
    topology: Topology
    frame_s: float
    context_s: float  # How much of the phrase before it helps to put at the start of a window.
    most_windows: int  # How many may be recognised at once, for the memory that each takes.
    settings: SearchSettings

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        """`earlier` is speech from before the window, to learn the voice and microphone from."""

    def follow(self, earlier: Floats) -> Follower | None:
        """Scores a phrase as it is spoken. None if the model can only hear whole windows."""

    def adapted(self, arrays: Mapping[str, Array]) -> "AcousticModel":
        """This unadapted model, fitted to one speaker by arrays that dictate.learning made.

        Raises ValueError if they make no sense. It takes a few tens of milliseconds.
        """


def add_earlier(earlier: Floats, speech: Floats) -> Floats:
    """What to give as `earlier` once `speech` has been heard."""
    return np.concatenate((earlier, speech[-_EARLIER_SAMPLES:]))[-_EARLIER_SAMPLES:]
