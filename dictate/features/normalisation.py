"""Mean subtraction, which takes out the colour of the microphone and the room."""

import numpy as np

from dictate.arrays import Array, Floats
from dictate.features.kinds import FeatureKind

_TYPICAL_WEIGHT_FRAMES = 60


class RunningMean:
    """The mean of all frames seen, drawn towards a typical one while they are few."""

    def __init__(self, kind: FeatureKind, typical: Array) -> None:
        self._kind = kind
        self._sum = typical.astype(float) * _TYPICAL_WEIGHT_FRAMES
        self._frames = float(_TYPICAL_WEIGHT_FRAMES)

    def add(self, frames: Floats) -> None:
        counted = self._kind.are_audible(frames)  # Digital silence says nothing of the microphone.
        self._sum = self._sum + (frames * counted).sum(axis=0, dtype=float)
        self._frames += float(counted.sum())

    def subtract_so_far(self, frames: Floats) -> Floats:
        """For a stream: from each frame, subtract the mean up to and including that frame."""
        counted = self._kind.are_audible(frames)
        sums = np.cumsum(np.vstack((self._sum, frames * counted)), axis=0)
        counts = self._frames + np.cumsum(np.vstack((0, counted)), axis=0)
        self._sum, self._frames = sums[-1], counts[-1, 0]
        return (frames - sums[1:] / counts[1:]).astype(np.float32)

    def subtract_overall(self, frames: Floats) -> Floats:
        """For a whole phrase: from every frame, subtract the mean that includes them all."""
        self.add(frames)
        return frames - (self._sum / self._frames).astype(np.float32)


def typical_frame(kind: FeatureKind, frames: Floats) -> Floats | None:
    """None if all are digital silence."""
    audible = frames[kind.are_audible(frames)[:, 0] > 0]
    return audible.mean(axis=0, dtype=float).astype(np.float32) if len(audible) else None
