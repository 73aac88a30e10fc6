"""Train the i-vector extractor (Dehak et al., 2011) by expectation-maximisation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dictate.acoustic.speaker_vector import SpeakerVectors, tempered
from dictate.arrays import Floats
from dictate.learning.forward_backward import Occupancy
from dictate.training.estimation import Estimator
from dictate.training.projection import principal_axes

_DENSITIES, _DIMENSIONS, _WIDTH = 64, 24, 20
_ROUNDS = 8


def train_speaker_vectors(recordings: Sequence[Floats]) -> SpeakerVectors:
    """From the stacked frames of some recordings, each less its mean."""
    frames = np.concatenate(recordings)
    projection = principal_axes(frames, _DIMENSIONS)
    batch = frames @ projection, Occupancy.certain(np.zeros(len(frames), int))
    estimator = Estimator([batch], map)
    mixture = estimator.grown(estimator.single(np.arange(2, dtype=np.int32)), _DENSITIES, rounds=3)
    loadings = np.random.default_rng(0).normal(0, 0.1, (_DENSITIES, _DIMENSIONS, _WIDTH))
    arrays = (mixture.means[0, 0], mixture.variances[0, 0], np.log(mixture.weights[0, :, 0]))
    speakers = SpeakerVectors(projection, *(a.astype(np.float32) for a in (*arrays, loadings)))

    statistics = np.stack([speakers.statistics(recording) for recording in recordings])
    weighted = tempered(statistics)
    for _ in range(_ROUNDS):
        vectors, precisions = speakers.posterior(statistics)
        moments = np.linalg.inv(precisions) + vectors[:, :, None] * vectors[:, None]
        scatters = np.tensordot(weighted[..., 0], moments, (0, 0)) + np.eye(_WIDTH)
        loadings = np.tensordot(weighted[..., 1:], vectors, (0, 0)) @ np.linalg.inv(scatters)
        loadings = loadings @ np.linalg.cholesky(moments.mean(axis=0))  # Keeps the prior true.
        speakers = replace(speakers, loadings=loadings.astype(np.float32))
    return speakers
