"""Estimate tied Gaussian mixtures from aligned frames, and grow them by splitting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from dictate.arrays import Array, Floats, Ints
from dictate.learning.forward_backward import Occupancy
from dictate.learning.gaussians import (
    Gaussians,
    Statistics,
    gather,
    map_means,
    map_variances,
    map_weights,
)
from dictate.learning.voice import Map

Batch = tuple[Floats, Occupancy]

# The weight of each estimate's prior, in frames. They matter for the rare phones alone.
_MEAN_PRIOR, _VARIANCE_PRIOR, _WEIGHT_PRIOR = 0.1, 30.0, 20.0
_VARIANCE_FLOOR = 0.01  # As a share of the variance of all frames.
_SPLIT_DEVIATIONS = 0.2


class Estimator:
    """Expectation-maximisation over the densities, with the frames' states held as they are."""

    def __init__(self, batches: Sequence[Batch], each: Map) -> None:
        self._batches, self._each = batches, each
        sample = np.concatenate([features[::10] for features, _ in batches], dtype=float)
        self._mean, self._variance = sample.mean(axis=0), sample.var(axis=0) + 0.1

    def single(self, senone_starts: Ints) -> Gaussians:
        """One Gaussian for each codebook."""
        shape = (len(senone_starts) - 1, 1, 1, 1)
        means, variances = np.tile(self._mean, shape), np.tile(self._variance, shape)
        flat = Gaussians(means, variances, np.ones((1, 1, senone_starts[-1])), senone_starts)
        return self.improved(flat)[0]

    def improved(self, old: Gaussians) -> tuple[Gaussians, float]:
        """Also gives the log-likelihood of a frame under the old ones."""
        found = self._gather(old)
        means = map_means(old.means, found, _MEAN_PRIOR)
        own = map_variances(old.variances, means, found, _MEAN_PRIOR)
        shares = (found.occupancy + 1) / (found.occupancy + 1).sum(axis=2, keepdims=True)
        usual = (own * shares).sum(axis=2, keepdims=True)
        variances = map_variances(usual, means, found, _VARIANCE_PRIOR)
        usual_weights = np.repeat(shares[:, 0, :, 0].T, np.diff(old.senone_starts), axis=1)
        new = replace(
            old,
            means=means,
            variances=np.maximum(variances, _VARIANCE_FLOOR * self._variance),
            weights=map_weights(usual_weights, found.counts, _WEIGHT_PRIOR),
        )
        return new, found.log_likelihood / float(found.counts.sum(dtype=float))

    def grown(self, gaussians: Gaussians, n_densities: int, rounds: int) -> Gaussians:
        """Doubled until there are that many, with some rounds of improvement at each size."""
        while gaussians.means.shape[2] < n_densities:
            gaussians = doubled(gaussians)
            label = f"{gaussians.means.shape[2]} densities"
            for _ in tqdm(range(rounds), label, leave=False, disable=None):
                gaussians, _ = self.improved(gaussians)
        return gaussians

    def _gather(self, gaussians: Gaussians) -> Statistics:
        parts = self._each(lambda batch: gather(gaussians, *batch, by_frames=False), self._batches)
        total = vars(next(parts))
        for part in parts:
            total = {name: value + getattr(part, name) for name, value in total.items()}
        return Statistics(**total)


def doubled(gaussians: Gaussians) -> Gaussians:
    """In each codebook, the heaviest density is split until there are twice as many."""
    starts, n_old = gaussians.senone_starts, gaussians.means.shape[2]
    rng = np.random.default_rng(n_old)
    means, variances = (np.tile(a, (1, 1, 2, 1)) for a in (gaussians.means, gaussians.variances))
    weights = np.tile(gaussians.weights, (1, 2, 1))
    loads = np.add.reduceat(weights[0], starts[:-1], axis=1).T
    codebooks, senones = np.arange(len(means)), np.arange(starts[-1])
    for new in range(n_old, 2 * n_old):
        old = loads[:, :new].argmax(axis=1)
        variances[:, 0, new] = variances[codebooks, 0, old]
        step = np.sqrt(variances[:, 0, new]) * rng.normal(
            0, _SPLIT_DEVIATIONS, means[:, 0, 0].shape
        )
        means[:, 0, new] = means[codebooks, 0, old] + step
        means[codebooks, 0, old] -= step
        loads[:, new] = loads[codebooks, old] = loads[codebooks, old] / 2
        of_senones = np.repeat(old, np.diff(starts))
        weights[0, new] = weights[0, of_senones, senones] = weights[0, of_senones, senones] / 2
    return Gaussians(means, variances, weights, starts)


def retied(gaussians: Gaussians, senone_starts: Ints) -> Gaussians:
    """The same codebooks under other senones, which all start with their codebook's weights."""
    sizes = np.diff(gaussians.senone_starts)
    usual: Array = np.add.reduceat(gaussians.weights, gaussians.senone_starts[:-1], axis=2) / sizes
    weights = np.repeat(usual, np.diff(senone_starts), axis=2)
    return replace(gaussians, weights=weights, senone_starts=senone_starts)
