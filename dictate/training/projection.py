"""Projections of spliced frames: LDA, turned so that diagonal Gaussians suit it (MLLT)."""

import numpy as np

from dictate.arrays import Array, Floats
from dictate.learning.forward_backward import Occupancy
from dictate.learning.gaussians import Gaussians, gather
from dictate.learning.regression import feature_transform
from dictate.training.tying import sums_by

_TURNS = 6
_TURNING_FRAMES = 150_000
_PRIOR_FRAMES = 10.0


def discriminant_projection(spliced: Floats, senones: Array, width: int) -> Floats:
    """Keeps the directions that best tell the senones apart, each with a variance of about 1."""
    classes = np.unique(senones, return_inverse=True)[1]
    counts = np.bincount(classes)[:, None]
    means = (sums_by(classes, spliced)[1] / counts).astype(np.float32)
    residuals = spliced - means[classes]
    whitening = principal_axes(residuals, residuals.shape[1])
    between = (means - spliced.mean(axis=0)) @ whitening * np.sqrt(counts)
    projection = whitening @ np.linalg.eigh(between.T @ between)[1][:, ::-1][:, :width]
    few = slice(None, None, 1 + len(classes) // _TURNING_FRAMES)
    projection = projection.astype(np.float32)
    return projection @ _turn(residuals[few] @ projection, classes[few])


def principal_axes(centred: Floats, width: int) -> Floats:
    """The directions of most variance, scaled to give a variance of 1."""
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(float) / len(centred))
    scaled = axes / np.sqrt(np.maximum(variances, 0) + 1e-4 * variances.mean() + 1e-6)
    return np.ascontiguousarray(scaled[:, ::-1][:, :width], np.float32)


def _turn(residuals: Floats, senones: Array) -> Floats:
    """fMLLR of what the means leave over is the maximum-likelihood linear transform."""
    classes = np.unique(senones, return_inverse=True)[1]
    counts, occupancy = np.bincount(classes)[:, None], Occupancy.certain(classes)
    turn, starts = np.eye(residuals.shape[1], dtype=np.float32), np.arange(len(counts) + 1)
    for _ in range(_TURNS):
        turned = residuals @ turn
        variances = (sums_by(classes, turned**2)[1] + _PRIOR_FRAMES) / (counts + _PRIOR_FRAMES)
        variances, weights = variances[:, None, None], np.ones((1, 1, len(counts)))
        gaussians = Gaussians(0 * variances, variances, weights, starts.astype(np.int32))
        turn = turn @ feature_transform(turned, gather(gaussians, turned, occupancy), 1.0)[:-1]
    return turn
