"""From audio to what the Gaussians score: frames less their mean, spliced and projected."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dictate.arrays import Array, Floats
from dictate.features.kinds import FeatureKind
from dictate.features.normalisation import RunningMean
from dictate.features.splicing import SpliceStream

NOTHING_EARLIER = np.zeros(0, np.float32)


@dataclass(frozen=True)
class FrontEnd:
    """The defaults suit any speaker. `earlier` is speech to learn the mean from."""

    kind: FeatureKind
    typical: Array
    projection: Floats  # From an odd number of spliced frames: their differences, or LDA.
    warp: float = 1.0
    transform: Floats | None = None  # A matrix for the features, with an offset as its last row.

    def features(self, samples: Floats, earlier: Floats = NOTHING_EARLIER) -> Floats:
        return self.from_frames(self.kind.frames(samples, self.warp), earlier)

    def from_frames(self, frames: Floats, earlier: Floats = NOTHING_EARLIER) -> Floats:
        centred = self._mean(earlier).subtract_overall(frames)
        return self._projected(self._splicer().push(centred, last=True))

    def stream(self, earlier: Floats) -> Callable[[Floats], Floats]:
        """Takes a phrase's next samples, and gives the frames that they complete."""
        frames, mean, splicer = self.kind.stream(self.warp), self._mean(earlier), self._splicer()
        return lambda samples: self._projected(
            splicer.push(mean.subtract_so_far(frames.push(samples)))
        )

    def _mean(self, earlier: Floats) -> RunningMean:
        mean = RunningMean(self.kind, self.typical)
        if len(earlier):
            mean.add(self.kind.frames(earlier, self.warp))
        return mean

    def _splicer(self) -> SpliceStream:
        return SpliceStream(len(self.projection) // self.kind.width // 2)

    def _projected(self, spliced: Floats) -> Floats:
        features = spliced @ self.projection
        if self.transform is None:
            return features
        return features @ self.transform[:-1] + self.transform[-1]
