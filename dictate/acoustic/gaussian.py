"""A model of tied Gaussian mixtures."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace

import numpy as np

from dictate.acoustic.mixtures import Mixtures
from dictate.acoustic.model import Evidence, Follower
from dictate.acoustic.topology import Topology
from dictate.arrays import Array, Floats, bounded
from dictate.cancellation import Cancellation
from dictate.features.filterbank import FRAME_S
from dictate.features.front_end import FrontEnd
from dictate.search.settings import SearchSettings

LEAST_LOG_WEIGHT = -20.0
_BLOCK_FRAMES = 32  # Few enough for their scores to stay in the cache until the search reads them.


class GaussianModel:
    frame_s = FRAME_S
    context_s = 0.0
    most_windows = 2
    settings = SearchSettings(
        acoustic_scale=0.08,
        word_bonus=-2.0,
        silence_weight=-3.0,
        noise_weight=-6.0,
        beam_nats=15.0,
        word_beam_nats=12.5,
        max_active=7000,
        lattice_beam_nats=8.0,
        posterior_scale=1.0,
    )

    def __init__(
        self, name: str, topology: Topology, mixtures: Mixtures, front_end: FrontEnd
    ) -> None:
        self.name, self.topology = name, topology
        self.mixtures, self.front_end = mixtures, front_end

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        return Evidence(self.front_end.features(samples, earlier), self.scores)

    def follow(self, earlier: Floats) -> Follower:
        features = self.front_end.stream(earlier)
        return lambda samples: self.scores(features(samples))

    def adapted(self, arrays: Mapping[str, Array]) -> "GaussianModel":
        """The ranges keep every score finite."""
        means, _, _ = self.mixtures.gaussians()
        width = self.front_end.projection.shape[1]
        model = copy(self)
        model.front_end = replace(
            self.front_end,
            warp=float(bounded(arrays, "warp", (), 0.7, 1.35)),
            typical=bounded(arrays, "typical", (self.front_end.kind.width,), -1e3, 1e3),
            transform=bounded(arrays, "transform", (width + 1, width), -1e3, 1e3),
        )
        model.mixtures = read_mixtures(arrays, means.shape, self.mixtures.senone_starts)
        return model

    def scores(self, features: Floats) -> Iterator[Floats]:
        for first in range(0, len(features), _BLOCK_FRAMES):
            yield self.mixtures.score(features[first : first + _BLOCK_FRAMES])


def mixture_arrays(means: Array, variances: Array, weights: Array) -> dict[str, Array]:
    return {
        "means": means.astype(np.float32),
        "variances": variances.astype(np.float32),
        "log_weights": np.log(weights).clip(LEAST_LOG_WEIGHT, 0).astype(np.float16),
    }


def read_mixtures(arrays: Mapping[str, Array], shape: tuple[int, ...], starts: Array) -> Mixtures:
    """From `mixture_arrays`, whose means must have this shape. Raises ValueError."""
    weights_shape = (*shape[1:3], int(starts[-1]))
    return Mixtures.from_gaussians(
        bounded(arrays, "means", shape, -1e3, 1e3),
        bounded(arrays, "variances", shape, 1e-5, 1e6),
        np.exp(bounded(arrays, "log_weights", weights_shape, LEAST_LOG_WEIGHT, 0)),
        starts,
    )
