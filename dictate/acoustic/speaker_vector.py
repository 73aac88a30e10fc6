"""I-vectors: a few numbers for how a voice shifts the means of a mixture of all speech."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dictate.acoustic.mixtures import polynomials_of
from dictate.arrays import Array, Floats

_FRAME_WEIGHT = 0.3  # Neighbouring frames are far from independent.
_MOST_FRAMES = 400  # More speech makes a vector no bolder than those that the network has seen.


@dataclass(frozen=True)
class SpeakerVectors:
    projection: Floats  # From a network's input frame to what the mixture models.
    means: Floats  # [density][dimension]
    variances: Floats
    log_weights: Floats
    loadings: Floats  # [density][dimension][vector], in standard deviations.

    @property
    def width(self) -> int:
        return self.loadings.shape[2]

    def statistics(self, frames: Floats) -> Floats:
        """[density][1 + dimension]: its share of the frames, and their summed deviations from it.
        Those of several stretches of speech add up."""
        points = frames @ self.projection
        terms = self._polynomials
        nats = points @ terms[1::2] + (points * points) @ terms[2::2] + terms[0] + self.log_weights
        shares = np.exp(np.maximum(nats - nats.max(axis=1, keepdims=True), -30))
        shares /= shares.sum(axis=1, keepdims=True)
        counts = shares.sum(axis=0)[:, None]
        deviations = (shares.T @ points - counts * self.means) / np.sqrt(self.variances)
        return np.hstack((counts, deviations))

    def posterior(self, statistics: Array) -> tuple[Array, Array]:
        """The means and precisions of the vectors of [...][density][1 + dimension]."""
        weighted = tempered(statistics)
        batch, width = statistics.shape[:-2], self.width
        precisions = (weighted[..., 0] @ self._grams).reshape(*batch, width, width) + np.eye(width)
        pulls = weighted[..., 1:].reshape(*batch, -1) @ self.loadings.reshape(-1, width)
        return np.linalg.solve(precisions, pulls[..., None])[..., 0], precisions

    def vector(self, statistics: Array) -> Floats:
        return self.posterior(statistics)[0].astype(np.float32)

    @cached_property
    def _polynomials(self) -> Floats:
        return polynomials_of(self.means, self.variances)

    @cached_property
    def _grams(self) -> Floats:
        return (self.loadings.swapaxes(1, 2) @ self.loadings).reshape(len(self.means), -1)


def tempered(statistics: Array) -> Array:
    n_frames = statistics[..., :1].sum(axis=-2, keepdims=True)
    return statistics * (_FRAME_WEIGHT * _MOST_FRAMES / np.maximum(n_frames, _MOST_FRAMES))
