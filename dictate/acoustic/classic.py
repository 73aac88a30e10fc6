"""CMU's en-us model: MFCCs and a tied-mixture triphone GMM."""

from collections.abc import Iterator

import numpy as np

from dictate.acoustic.mixtures import Mixtures
from dictate.acoustic.model import Evidence, Follower
from dictate.acoustic.topology import Topology
from dictate.arrays import Floats, map_arrays
from dictate.cancellation import Cancellation
from dictate.features.deltas import DeltaStream
from dictate.features.filterbank import FRAME_S
from dictate.features.mfcc import CepstrumStream
from dictate.features.normalisation import RunningMean
from dictate.paths import EN_US
from dictate.search.settings import SearchSettings

# The mean cepstrum of LibriSpeech's dev sets.
_TYPICAL_CEPSTRUM = np.array(
    [50.4, 4.4, -1.6, 8.3, -3.4, -0.8, -8.2, -4, -0.7, -0.5, 0.6, 0.1, 1.3]
)
_TYPICAL_WEIGHT_FRAMES = 60
_BLOCK_FRAMES = 32  # Few enough for their scores to stay in the cache until the search reads them.


class ClassicModel:
    name = "classic"
    frame_s = FRAME_S
    context_s = 0.0
    most_windows = 2
    settings = SearchSettings(
        acoustic_scale=0.12,
        word_bonus=-1.5,
        silence_weight=-1.0,
        noise_weight=-6.0,
        beam_nats=13.0,
        word_beam_nats=11.0,
        max_active=4000,
        lattice_beam_nats=8.0,
        posterior_scale=1.0,
    )

    def __init__(self) -> None:
        self.topology = Topology(**map_arrays(EN_US / "topology"))
        self._mixtures = Mixtures(**map_arrays(EN_US / "mixtures"))

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        cepstra, mean = _warmed_up(earlier)
        features = DeltaStream().push(mean.subtract_overall(cepstra.push(samples)), last=True)
        return Evidence(features, self._blocks)

    def follow(self, earlier: Floats) -> Follower:
        cepstra, mean = _warmed_up(earlier)
        deltas = DeltaStream()
        return lambda samples: self._blocks(
            deltas.push(mean.subtract_so_far(cepstra.push(samples)))
        )

    def _blocks(self, features: Floats) -> Iterator[Floats]:
        for first in range(0, len(features), _BLOCK_FRAMES):
            yield self._mixtures.score(features[first : first + _BLOCK_FRAMES])


def _warmed_up(earlier: Floats) -> tuple[CepstrumStream, RunningMean]:
    mean = RunningMean(_TYPICAL_CEPSTRUM, _TYPICAL_WEIGHT_FRAMES)
    mean.subtract_so_far(CepstrumStream().push(earlier))
    return CepstrumStream(), mean
