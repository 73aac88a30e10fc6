"""Fit the Gaussian model to a voice: vocal tract length, fMLLR, then MLLR and MAP.

Every estimate is drawn towards the shipped model, so the finer ones take effect as speech grows.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dictate.acoustic.classic import LEAST_LOG_WEIGHT, ClassicModel
from dictate.acoustic.model import Evidence
from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.features.front_end import FrontEnd
from dictate.features.mfcc import CepstrumStream
from dictate.learning import gaussians, regression
from dictate.learning.forward_backward import Occupancy
from dictate.learning.voice import Example, Map, Voice, joined, senone_loss

_WARPS = (0.88, 0.92, 0.96, 1.0, 1.04, 1.08, 1.12)
_WARP_S = 40.0  # Enough speech to choose among them.
_NOTHING_EARLIER = np.zeros(0, np.float32)

# The weight of the shipped model in each estimate, in frames.
_FMLLR_PRIOR = 200
_MLLR_PRIOR = 100
_MEAN_PRIOR = 10
_VARIANCE_PRIOR = 40
_FAMILY_PRIOR = 3
_WEIGHT_PRIOR = 25


class ClassicVoice(Voice[Floats]):
    most_misfit = 1.1
    most_excess_misfit = 0.35
    tested_s = 60.0

    def __init__(self, model: ClassicModel, decoder: Decoder, cancellation: Cancellation) -> None:
        super().__init__(decoder, cancellation)
        self._model = model
        self._shipped = gaussians.Gaussians.of(model.mixtures)

    def example(self, samples: Floats, text: str) -> Example[Floats] | None:
        evidence = self._model.hear(samples, _NOTHING_EARLIER, self._cancellation)
        if not (alignment := self._align(evidence, text)):
            return None
        return Example(text, len(samples) / SAMPLE_RATE, samples, alignment)

    def evidence(self, model: ClassicModel, example: Example[Floats]) -> Evidence:
        return model.hear(example.heard, _NOTHING_EARLIER, self._cancellation)

    def loss(self, model: ClassicModel, example: Example[Floats]) -> float:
        frames = self.evidence(model, example).frames
        return senone_loss(model.mixtures.score, frames, example.alignment)

    def fit(self, examples: Sequence[Example[Floats]], each: Map) -> dict[str, Array]:
        front_end, pieces = _warped(examples, self._likeliest_warp(examples))
        features = np.concatenate(pieces)
        occupancy = joined([example.alignment for example in examples])
        transform = self._feature_transform(features, features, occupancy, rounds=2)

        # The shipped model aligns some voices badly, so align again now that it is closer.
        def realigned(index: int) -> Example[Floats]:
            moved = regression.with_ones(pieces[index]) @ transform
            alignment = self._align(Evidence(moved, self._model.scores), examples[index].text)
            return replace(examples[index], alignment=alignment or examples[index].alignment)

        occupancy = joined([done.alignment for done in each(realigned, range(len(examples)))])
        inputs = regression.with_ones(features)
        transform = self._feature_transform(features, inputs @ transform, occupancy, rounds=2)
        fitted = self._gaussians(inputs @ transform, occupancy)
        return {
            "warp": np.array(front_end.warp),
            "typical": front_end.typical,
            "transform": transform,
            "means": fitted.means.astype(np.float32),
            "variances": fitted.variances.astype(np.float32),
            "log_weights": np.log(fitted.weights).clip(LEAST_LOG_WEIGHT, 0).astype(np.float16),
        }

    def _likeliest_warp(self, examples: Sequence[Example[Floats]]) -> float:
        few = examples[:: max(1, round(sum(each.duration_s for each in examples) / _WARP_S))]
        occupancy = joined([example.alignment for example in few])

        def log_likelihood(warp: float) -> float:
            features = np.concatenate(_warped(few, warp)[1])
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


def _warped(examples: Sequence[Example[Floats]], warp: float) -> tuple[FrontEnd, list[Floats]]:
    """With the speaker's own mean as the typical one; and the features of each example."""
    cepstra = [CepstrumStream(warp).push(example.heard) for example in examples]
    every = np.concatenate(cepstra)
    audible = every[every[:, 0] >= 0]
    front_end = FrontEnd(warp, audible.mean(axis=0)) if len(audible) else FrontEnd(warp)
    return front_end, [front_end.from_cepstra(each, _NOTHING_EARLIER) for each in cepstra]
