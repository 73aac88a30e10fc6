"""CMU's en-us model: MFCCs and a tied-mixture triphone GMM."""

from collections.abc import Iterator, Mapping
from copy import copy

import numpy as np

from dictate.acoustic.mixtures import Mixtures
from dictate.acoustic.model import Evidence, Follower
from dictate.acoustic.topology import Topology
from dictate.arrays import Array, Floats, bounded, map_arrays
from dictate.cancellation import Cancellation
from dictate.features.filterbank import FRAME_S
from dictate.features.front_end import N_FEATURES, FrontEnd
from dictate.features.mfcc import N_CEPSTRA
from dictate.paths import EN_US
from dictate.search.settings import SearchSettings

LEAST_LOG_WEIGHT = -20.0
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
        self.mixtures = Mixtures(**map_arrays(EN_US / "mixtures"))
        self.front_end = FrontEnd()

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        return Evidence(self.front_end.features(samples, earlier), self.scores)

    def follow(self, earlier: Floats) -> Follower:
        features = self.front_end.stream(earlier)
        return lambda samples: self.scores(features(samples))

    def adapted(self, arrays: Mapping[str, Array]) -> "ClassicModel":
        """The ranges keep every score finite."""
        means, _, weights = self.mixtures.gaussians()
        model = copy(self)
        model.front_end = FrontEnd(
            float(bounded(arrays, "warp", (), 0.7, 1.35)),
            bounded(arrays, "typical", (N_CEPSTRA,), -1e3, 1e3),
            bounded(arrays, "transform", (N_FEATURES + 1, N_FEATURES), -1e3, 1e3),
        )
        model.mixtures = Mixtures.from_gaussians(
            bounded(arrays, "means", means.shape, -1e3, 1e3),
            bounded(arrays, "variances", means.shape, 1e-5, 1e6),
            np.exp(bounded(arrays, "log_weights", weights.shape, LEAST_LOG_WEIGHT, 0)),
            self.mixtures.senone_starts,
        )
        return model

    def scores(self, features: Floats) -> Iterator[Floats]:
        for first in range(0, len(features), _BLOCK_FRAMES):
            yield self.mixtures.score(features[first : first + _BLOCK_FRAMES])
