"""From audio to what the Gaussians score: cepstra less their mean, with their differences."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from dictate.arrays import Array, Floats
from dictate.features.deltas import DeltaStream
from dictate.features.mfcc import N_CEPSTRA, CepstrumStream
from dictate.features.normalisation import RunningMean

N_FEATURES = 3 * N_CEPSTRA
# The mean cepstrum of LibriSpeech's dev sets.
_TYPICAL_CEPSTRUM = np.array(
    [50.4, 4.4, -1.6, 8.3, -3.4, -0.8, -8.2, -4, -0.7, -0.5, 0.6, 0.1, 1.3]
)
_TYPICAL_WEIGHT_FRAMES = 60


@dataclass(frozen=True)
class FrontEnd:
    """The defaults suit any speaker. `earlier` is speech to learn the mean from."""

    warp: float = 1.0
    typical: Array = field(default_factory=_TYPICAL_CEPSTRUM.copy)
    transform: Floats | None = None  # A matrix for the features, with an offset as its last row.

    def features(self, samples: Floats, earlier: Floats) -> Floats:
        return self.from_cepstra(CepstrumStream(self.warp).push(samples), earlier)

    def from_cepstra(self, cepstra: Floats, earlier: Floats) -> Floats:
        centred = self._mean(earlier).subtract_overall(cepstra)
        return self._transformed(DeltaStream().push(centred, last=True))

    def stream(self, earlier: Floats) -> Callable[[Floats], Floats]:
        """Takes a phrase's next samples, and gives the frames that they complete."""
        cepstra, mean, deltas = CepstrumStream(self.warp), self._mean(earlier), DeltaStream()
        return lambda samples: self._transformed(
            deltas.push(mean.subtract_so_far(cepstra.push(samples)))
        )

    def _mean(self, earlier: Floats) -> RunningMean:
        mean = RunningMean(self.typical, _TYPICAL_WEIGHT_FRAMES)
        mean.subtract_so_far(CepstrumStream(self.warp).push(earlier))
        return mean

    def _transformed(self, features: Floats) -> Floats:
        if self.transform is None:
            return features
        return features @ self.transform[:-1] + self.transform[-1]
