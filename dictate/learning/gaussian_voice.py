"""Fit a Gaussian model to a voice: vocal tract length, fMLLR, then MLLR and MAP.

Every estimate is drawn towards the shipped model, so the finer ones take effect as speech grows.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dictate.acoustic.gaussian import GaussianModel, mixture_arrays
from dictate.acoustic.model import Evidence
from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.features.front_end import NOTHING_EARLIER, FrontEnd
from dictate.features.normalisation import typical_frame
from dictate.learning import gaussians, regression
from dictate.learning.forward_backward import Occupancy
from dictate.learning.voice import Example, Map, Voice, occupancy_of, senone_loss

_WARPS = (0.88, 0.92, 0.96, 1.0, 1.04, 1.08, 1.12)
_WARP_S = 40.0  # Enough speech to choose among them.

# The weight of the shipped model in each estimate, in frames.
_FMLLR_PRIOR = 200
_MLLR_PRIOR = 100
_MEAN_PRIOR = 10
_VARIANCE_PRIOR = 40
_FAMILY_PRIOR = 3
_WEIGHT_PRIOR = 25


class GaussianVoice(Voice[Floats]):
    most_misfit = 1.1
    most_excess_misfit = 0.35
    tested_s = 60.0

    def __init__(self, model: GaussianModel, decoder: Decoder, cancellation: Cancellation) -> None:
        super().__init__(decoder, cancellation)
        self._model = model
        self._shipped = gaussians.Gaussians.of(model.mixtures)

    def example(self, samples: Floats, text: str) -> Example[Floats] | None:
        evidence = self._model.hear(samples, NOTHING_EARLIER, self._cancellation)
        if not (alignment := self._align(evidence, text)):
            return None
        return Example(text, len(samples) / SAMPLE_RATE, samples, alignment)

    def evidence(self, model: GaussianModel, example: Example[Floats]) -> Evidence:
        return model.hear(example.heard, NOTHING_EARLIER, self._cancellation)

    def loss(self, model: GaussianModel, example: Example[Floats]) -> float:
        frames = self.evidence(model, example).frames
        return senone_loss(model.mixtures.score, frames, example.alignment)

    def fit(self, examples: Sequence[Example[Floats]], each: Map) -> dict[str, Array]:
        front_end, pieces = self._warped(examples, self._likeliest_warp(examples))
        features = np.concatenate(pieces)
        occupancy = occupancy_of(examples)
        transform = self._feature_transform(features, features, occupancy, rounds=2)

        # The shipped model aligns some voices badly, so align again now that it is closer.
        def realigned(index: int) -> Example[Floats]:
            moved = regression.with_ones(pieces[index]) @ transform
            alignment = self._align(Evidence(moved, self._model.scores), examples[index].text)
            return replace(examples[index], alignment=alignment or examples[index].alignment)

        occupancy = occupancy_of(list(each(realigned, range(len(examples)))))
        inputs = regression.with_ones(features)
        transform = self._feature_transform(features, inputs @ transform, occupancy, rounds=2)
        fitted = self._gaussians(inputs @ transform, occupancy)
        return {
            "warp": np.array(front_end.warp),
            "typical": front_end.typical,
            "transform": transform,
            **mixture_arrays(fitted.means, fitted.variances, fitted.weights),
        }

    def _likeliest_warp(self, examples: Sequence[Example[Floats]]) -> float:
        few = examples[:: max(1, round(sum(each.duration_s for each in examples) / _WARP_S))]
        occupancy = occupancy_of(few)

        def log_likelihood(warp: float) -> float:
            features = np.concatenate(self._warped(few, warp)[1])
            # A warp must not gain by merely shrinking the features.
            volume = np.linalg.slogdet(np.cov(features.T))[1] * len(features) / 2
            return gaussians.gather(self._shipped, features, occupancy).log_likelihood + volume

        return max(_WARPS, key=log_likelihood)

    def _feature_transform(
        self, features: Floats, moved: Floats, occupancy: Occupancy, rounds: int
    ) -> Floats:
        for _ in range(rounds):
            statistics = gaussians.gather(self._shipped, moved, occupancy)
            transform = regression.feature_transform(features, statistics, _FMLLR_PRIOR)
            moved = regression.with_ones(features) @ transform
        return transform

    def _gaussians(self, features: Floats, occupancy: Occupancy) -> gaussians.Gaussians:
        fitted = shipped = self._shipped
        families = self._model.topology.families
        for _ in range(2):
            found = gaussians.gather(fitted, features, occupancy)
            regressed = regression.regressed_means(shipped, found, _MLLR_PRIOR)
            means = gaussians.map_means(regressed, found, _MEAN_PRIOR)
            tilted = gaussians.tilted_weights(
                shipped.weights, found.counts, families, _FAMILY_PRIOR
            )
            fitted = replace(
                shipped,
                means=means,
                variances=gaussians.map_variances(shipped.variances, means, found, _VARIANCE_PRIOR),
                weights=gaussians.map_weights(tilted, found.counts, _WEIGHT_PRIOR),
            )
        return fitted

    def _warped(
        self, examples: Sequence[Example[Floats]], warp: float
    ) -> tuple[FrontEnd, list[Floats]]:
        """With the speaker's own mean as the typical one; and the features of each example."""
        front_end = replace(self._model.front_end, warp=warp)
        frames = [front_end.kind.frames(example.heard, warp) for example in examples]
        if (typical := typical_frame(front_end.kind, np.concatenate(frames))) is not None:
            front_end = replace(front_end, typical=typical)
        return front_end, [front_end.from_frames(each) for each in frames]
