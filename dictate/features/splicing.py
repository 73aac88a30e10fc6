"""Feature frames side by side with their neighbours, and the differences among them."""

import numpy as np

from dictate.arrays import Floats


class SpliceStream:
    """Gives each frame between the `reach` before it and the `reach` after, and so that late.

    The first and last frame are repeated to give them neighbours.
    """

    def __init__(self, reach: int) -> None:
        self._reach = reach
        self._recent: Floats | None = None

    def push(self, frames: Floats, last: bool = False) -> Floats:
        reach = self._reach
        if len(frames) and self._recent is None:
            self._recent = np.repeat(frames[:1], reach, axis=0)
        known = frames if self._recent is None else np.concatenate((self._recent, frames))
        if last:
            known = np.concatenate((known, np.repeat(known[-1:], reach, axis=0)))
        count = max(0, len(known) - 2 * reach)
        if self._recent is not None:
            self._recent = known[count:]
        return np.hstack([known[offset:][:count] for offset in range(2 * reach + 1)])


def with_deltas(to_cepstra: Floats) -> Floats:
    """The matrix from seven spliced frames to cepstra and their first and second differences."""
    taps = np.array([[0, 0, 0, 1, 0, 0, 0], [0, -1, 0, 0, 0, 1, 0], [1, 0, -1, 0, -1, 0, 1]])
    return np.kron(taps.T, to_cepstra).astype(np.float32)
