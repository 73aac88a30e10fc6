"""Cepstral mean subtraction, which takes out the colour of the microphone and the room."""

import numpy as np

from dictate.arrays import Array, Floats


class RunningMean:
    """The mean of all cepstra seen, drawn towards a typical one while they are few."""

    def __init__(self, typical: Array, weight_frames: float) -> None:
        self._sum = typical * weight_frames
        self._frames = weight_frames

    def subtract_so_far(self, cepstra: Floats) -> Floats:
        """For a stream: from each frame, subtract the mean up to and including that frame."""
        counted = cepstra[:, :1] >= 0  # Digital silence says nothing of the microphone.
        sums = np.cumsum(np.vstack((self._sum, cepstra * counted)), axis=0)
        frames = self._frames + np.cumsum(np.vstack((0, counted)), axis=0)
        self._sum, self._frames = sums[-1], frames[-1, 0]
        return (cepstra - sums[1:] / frames[1:]).astype(np.float32)

    def subtract_overall(self, cepstra: Floats) -> Floats:
        """For a whole phrase: from every frame, subtract the mean that includes them all."""
        self.subtract_so_far(cepstra)
        return (cepstra - self._sum / self._frames).astype(np.float32)
