"""First and second differences of feature frames."""

import numpy as np

from dictate.arrays import Floats

_REACH = 3  # Frames needed on each side. The first and last frame are repeated to give them.


class DeltaStream:
    """Gives each frame with its differences beside it, _REACH frames late."""

    def __init__(self) -> None:
        self._recent: Floats | None = None

    def push(self, frames: Floats, last: bool = False) -> Floats:
        if len(frames) and self._recent is None:
            self._recent = np.repeat(frames[:1], _REACH, axis=0)
        known = frames if self._recent is None else np.concatenate((self._recent, frames))
        if last:
            known = np.concatenate((known, np.repeat(known[-1:], _REACH, axis=0)))
        count = max(0, len(known) - 2 * _REACH)
        if self._recent is not None:
            self._recent = known[count:]

        def at(offset: int) -> Floats:
            return known[_REACH + offset :][:count]

        return np.hstack((at(0), at(2) - at(-2), (at(3) - at(-1)) - (at(1) - at(-3))))
