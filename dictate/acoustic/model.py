"""What the recogniser needs of an acoustic model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from dictate.acoustic.draft import DraftWord
from dictate.acoustic.topology import Topology
from dictate.arrays import Floats
from dictate.cancellation import Cancellation
from dictate.search.settings import SearchSettings

# Few enough frames for a block of scores to stay in the cache until the search has read it.
BLOCK_FRAMES = 32

# Takes a phrase's next samples, and gives blocks of scores for the frames that they complete.
Follower = Callable[[Floats], Iterable[Floats]]


@dataclass(frozen=True)
class Evidence:
    """What a model makes of a window of audio."""

    scores: Callable[[], Iterable[Floats]]  # Gives blocks of [frame][senone], afresh at each call.
    draft: tuple[DraftWord, ...] | None = None


class AcousticModel(Protocol):
    """Immutable; any number of threads may use it at once."""

    name: str
    topology: Topology
    frame_s: float
    settings: SearchSettings

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        """`earlier` is speech from before the window, to learn the voice and microphone from."""

    def follow(self, earlier: Floats) -> Follower | None:
        """Scores a phrase as it is spoken. None if the model can only hear whole windows."""
