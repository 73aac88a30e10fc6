"""From audio to a TDNN-F's input: every three frames less their mean, and a speaker vector."""

from dataclasses import dataclass

import numpy as np

from dictate.acoustic.speaker_vector import SpeakerVectors
from dictate.arrays import Floats
from dictate.features.kinds import FeatureKind
from dictate.features.normalisation import RunningMean

STACKED = 3
_FRAMES_BETWEEN_VECTORS = 15


def stacked(frames: Floats) -> Floats:
    """Any frames left over are dropped."""
    n_whole = len(frames) // STACKED
    return frames[: n_whole * STACKED].reshape(n_whole, STACKED * frames.shape[1])


@dataclass(frozen=True)
class NetworkInput:
    """`earlier` is the frames of speech to learn the voice and the microphone from."""

    kind: FeatureKind
    typical: Floats
    speakers: SpeakerVectors
    known: Floats | float = 0.0  # Statistics of the user's voice, to start each vector from.

    def whole(self, frames: Floats, earlier: Floats) -> Floats:
        """With one mean and one vector, both from all of the speech."""
        centred = RunningMean(self.kind, self.typical).subtract_overall(
            np.vstack((earlier, frames))
        )
        vector = self.speakers.vector(self.known + self.speakers.statistics(stacked(centred)))
        return _beside(stacked(centred[len(earlier) :]), vector)

    def statistics(self, frames: Floats) -> Floats:
        """For `known`."""
        centred = RunningMean(self.kind, self.typical).subtract_overall(frames)
        return self.speakers.statistics(stacked(centred))


class InputStream:
    """Each frame's mean and vector come from the speech before it, however that is divided."""

    def __init__(self, source: NetworkInput, earlier: Floats) -> None:
        self._speakers = source.speakers
        self._mean = RunningMean(source.kind, source.typical)
        heard = stacked(self._mean.subtract_overall(earlier))
        self._statistics = source.known + self._speakers.statistics(heard)
        self._vector = self._speakers.vector(self._statistics)
        self._until_next = _FRAMES_BETWEEN_VECTORS
        self._unstacked = earlier[:0]

    def push(self, frames: Floats) -> Floats:
        centred = np.vstack((self._unstacked, self._mean.subtract_so_far(frames)))
        waiting = stacked(centred)
        self._unstacked = centred[STACKED * len(waiting) :]
        done = [_beside(waiting[:0], self._vector)]
        while len(waiting):
            block, waiting = waiting[: self._until_next], waiting[self._until_next :]
            done.append(_beside(block, self._vector))
            self._statistics = self._statistics + self._speakers.statistics(block)
            self._until_next -= len(block)
            if not self._until_next:
                self._vector = self._speakers.vector(self._statistics)
                self._until_next = _FRAMES_BETWEEN_VECTORS
        return np.vstack(done)


def _beside(frames: Floats, vector: Floats) -> Floats:
    return np.hstack((frames, np.broadcast_to(vector, (len(frames), len(vector)))))
