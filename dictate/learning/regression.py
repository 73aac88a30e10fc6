"""Maximum-likelihood linear regression: of the features (fMLLR), and of the means (MLLR).

A transform is a matrix for row vectors, with an offset as its last row. Each estimate is drawn
towards the identity as if by `prior_frames` more frames, so a few seconds of speech are safe.
"""

import numpy as np

from dictate.arrays import Array, Floats
from dictate.learning.gaussians import Gaussians, Statistics

_ROUNDS = 10


def with_ones(vectors: Array) -> Array:
    return np.concatenate((vectors, np.ones_like(vectors[..., :1])), axis=-1)


def feature_transform(features: Floats, statistics: Statistics, prior_frames: float) -> Floats:
    """Gales's update, a column at a time. The statistics may be of transformed features."""
    inputs, n_frames = with_ones(features), float(statistics.counts[0].sum())
    width = features.shape[1]
    transform = np.eye(width + 1, width)
    weights = statistics.precisions.T.astype(np.float32)
    scatters = np.stack([(inputs.T * weight) @ inputs for weight in weights]).astype(float)
    priors = np.diagonal(scatters, axis1=1, axis2=2) * prior_frames / n_frames + 1e-6
    inverses = np.linalg.inv(scatters + priors[..., None] * np.eye(width + 1))
    targets = statistics.pulls.T @ inputs + priors * transform.T
    for _ in range(_ROUNDS):
        for column, (inverse, target) in enumerate(zip(inverses, targets, strict=True)):
            cofactors = np.append(np.linalg.inv(transform[:-1])[column], 0)
            a, b = cofactors @ inverse @ cofactors, cofactors @ inverse @ target
            scale = (np.sqrt(b * b + 4 * a * n_frames) - b) / (2 * a)
            transform[:, column] = inverse @ (scale * cofactors + target)
    return transform.astype(np.float32)


def regressed_means(gaussians: Gaussians, statistics: Statistics, prior_frames: float) -> Array:
    """The means after a transform for each codebook and stream."""
    inputs = with_ones(gaussians.means)
    precisions = gaussians.is_sound[..., None] / gaussians.variances
    misses = statistics.sums - statistics.occupancy * gaussians.means
    weighted = (precisions * statistics.occupancy)[..., None] * inputs[..., None, :]
    scatters = np.einsum("csgdi,csgj->csdij", weighted, inputs, optimize=True)
    priors = np.einsum("csgd,csgi->csdi", precisions, inputs**2) / inputs.shape[2]
    scatters += prior_frames * priors[..., None] * np.eye(inputs.shape[-1])
    targets = np.einsum("csgd,csgi->csdi", precisions * misses, inputs)
    changes = np.linalg.solve(scatters, targets[..., None])[..., 0]
    return gaussians.means + gaussians.is_sound[..., None] * (inputs @ changes.swapaxes(2, 3))
