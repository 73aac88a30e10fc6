"""Statistics of tied Gaussian mixtures on some speech, and the MAP estimates that follow."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dictate.acoustic.mixtures import Mixtures
from dictate.arrays import Array, Floats, Ints
from dictate.learning.forward_backward import Occupancy

_DEGENERATE_VARIANCE = 1e-3  # A few of CMU's Gaussians stand for digital silence.
_BLOCK = 1024


@dataclass(frozen=True)
class Gaussians:
    means: Array  # [codebook][stream][density][dimension]
    variances: Array
    weights: Array  # [stream][density][senone]
    senone_starts: Ints

    @classmethod
    def of(cls, mixtures: Mixtures) -> "Gaussians":
        return cls(*mixtures.gaussians(), mixtures.senone_starts)

    def mixtures(self) -> Mixtures:
        return Mixtures.from_gaussians(self.means, self.variances, self.weights, self.senone_starts)

    @property
    def is_sound(self) -> Array:
        """[codebook][stream][density]: whether a Gaussian may learn, or be learnt from."""
        return self.variances.min(axis=-1) > _DEGENERATE_VARIANCE


@dataclass(frozen=True)
class Statistics:
    """Sums over frames, each weighted by a density's posterior."""

    counts: Array  # [stream][density][senone]
    occupancy: Array  # [codebook][stream][density][1]
    sums: Array  # [codebook][stream][density][dimension]
    squares: Array
    # [frame][feature]: over the densities instead, of 1 / variance and of mean / variance.
    precisions: Array
    pulls: Array
    log_likelihood: float


def gather(
    gaussians: Gaussians, features: Floats, occupancy: Occupancy, by_frames: bool = True
) -> Statistics:
    """Only a transform of the features needs the sums for each frame, which are slow."""
    _, n_streams, _, width = gaussians.means.shape
    precision = (1 / gaussians.variances).astype(np.float32)
    pull = (gaussians.means * precision).astype(np.float32)
    constant = 0.5 * (np.log(precision / (2 * np.pi)) - gaussians.means * pull).sum(axis=-1)
    constant = np.where(gaussians.is_sound, constant, -1e30).astype(np.float32)
    log_weights = np.log(gaussians.weights.transpose(0, 2, 1), order="C", dtype=np.float32)
    terms = np.concatenate((pull, precision), axis=-1)

    counts, moments = np.zeros_like(log_weights), np.zeros(terms.shape)
    by_frame, total = np.zeros((len(features) * by_frames, n_streams, 2 * width)), 0.0
    for codebook, (frames, senones, shares) in _by_codebook(occupancy, gaussians.senone_starts):
        x = features[frames].reshape(-1, n_streams, width).swapaxes(0, 1)
        powers = np.concatenate((x, -0.5 * x * x), axis=-1)
        nats = powers @ terms[codebook].swapaxes(1, 2)
        nats += constant[codebook, :, None] + log_weights[:, senones]
        best = nats.max(axis=-1, keepdims=True)
        posteriors = np.exp(np.maximum(nats - best, -40))  # Denormal numbers are slow.
        mass = posteriors.sum(axis=-1, keepdims=True)
        total += float(((best + np.log(mass)).sum(axis=0)[:, 0] * shares).sum())
        posteriors *= shares[:, None].astype(np.float32) / mass

        distinct, firsts = np.unique(senones, return_index=True)
        counts[:, distinct] += np.add.reduceat(posteriors, firsts, axis=1)
        moments[codebook] += posteriors.swapaxes(1, 2) @ powers
        if by_frames:
            np.add.at(by_frame, frames, (posteriors @ terms[codebook]).swapaxes(0, 1))
    totals = np.add.reduceat(counts, gaussians.senone_starts[:-1], axis=1)
    return Statistics(
        counts=counts.swapaxes(1, 2),
        occupancy=totals.swapaxes(0, 1)[..., None],
        sums=moments[..., :width],
        squares=-2 * moments[..., width:],
        precisions=by_frame[..., width:].reshape(-1, features.shape[1]),
        pulls=by_frame[..., :width].reshape(-1, features.shape[1]),
        log_likelihood=total,
    )


def map_means(prior: Array, statistics: Statistics, prior_frames: float) -> Array:
    return (prior_frames * prior + statistics.sums) / (prior_frames + statistics.occupancy)


def map_variances(prior: Array, means: Array, statistics: Statistics, prior_frames: float) -> Array:
    """About the given means."""
    scatter = statistics.squares - means * (2 * statistics.sums - statistics.occupancy * means)
    return (prior_frames * prior + np.maximum(scatter, 0)) / (prior_frames + statistics.occupancy)


def map_weights(prior: Array, counts: Array, prior_frames: float) -> Array:
    return _normalised(prior_frames * prior + counts)


def tilted_weights(prior: Array, counts: Array, families: Array, prior_frames: float) -> Array:
    """Scales each density's weight alike in all senones of a family, by how much more it was
    used than expected. So the senones that were never heard learn from their relatives."""
    members = np.eye(families.max() + 1, dtype=np.float32)[families]
    expected = prior * counts.sum(axis=1, keepdims=True)
    ratios = (counts @ members + prior_frames) / (expected @ members + prior_frames)
    return _normalised(prior * ratios[..., families])


def _normalised(weights: Array) -> Array:
    return weights / weights.sum(axis=1, keepdims=True)


def _by_codebook(occupancy: Occupancy, senone_starts: Ints) -> Iterator[tuple[int, Occupancy]]:
    """Blocks that are in order of senone."""
    order = np.argsort(occupancy.senones, kind="stable")
    bounds = np.searchsorted(occupancy.senones[order], senone_starts)
    for codebook, (first, end) in enumerate(pairwise(bounds)):
        for start in range(first, end, _BLOCK):
            chosen = order[start : min(start + _BLOCK, end)]
            yield codebook, Occupancy(*(column[chosen] for column in occupancy))
