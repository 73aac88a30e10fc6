from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.learning import gaussians, regression
from dictate.learning.forward_backward import Occupancy, forward_backward
from dictate.learning.residuals import Schedule, train_residual
from dictate.search.path import StateVisit


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(0, 5), st.integers(0, 99))
def test_forward_backward_sums_over_every_timing_within_reach(lengths, reach, seed):
    chance, n_states, n_frames = np.random.default_rng(seed), len(lengths), sum(lengths)
    scores = chance.normal(size=(n_frames, n_states)).astype(np.float32)
    stay = chance.uniform(0.1, 0.9, (n_states, 1))
    transitions = np.log(np.stack((stay, 1 - stay), axis=-1))
    bounds = np.cumsum([0, *lengths])
    visits = [StateVisit(bounds[state], state, 0, state) for state in range(n_states)]

    expected = np.zeros(scores.shape)
    for inner in combinations(range(1, n_frames), n_states - 1):
        if np.abs(np.array([0, *inner, n_frames]) - bounds).max() <= reach:
            stays = np.diff([0, *inner, n_frames])
            path = np.arange(n_frames), np.repeat(range(n_states), stays)
            moves = (stays - 1) @ transitions[:, 0, 0] + transitions[:, 0, 1].sum()
            expected[path] += np.exp(scores[path].sum() + moves)
    found = np.zeros(scores.shape)
    frames, senones, posteriors = forward_backward(visits, scores, transitions, reach)
    found[frames, senones] = posteriors

    assert found == pytest.approx(expected / expected[0].sum(), abs=0.0201)


@pytest.fixture
def toy():
    """Two codebooks with a senone each, and frames drawn from them."""
    chance, n_frames = np.random.default_rng(0), 6000
    means = chance.normal(0, 4, (2, 2, 6, 2))
    model = gaussians.Gaussians(
        means, np.full(means.shape, 0.1), np.full((2, 6, 2), 1 / 6), np.arange(3, dtype=np.int32)
    )
    senones, densities = chance.integers(2, size=n_frames), chance.integers(6, size=(n_frames, 2))
    centres = means[senones[:, None], np.arange(2), densities].reshape(n_frames, 4)
    features = (centres + chance.normal(0, 0.1**0.5, centres.shape)).astype(np.float32)
    return model, features, Occupancy(np.arange(n_frames), senones, np.ones(n_frames))


def test_fmllr_undoes_a_distortion(toy):
    model, features, occupancy = toy
    distortion = np.eye(4) + np.random.default_rng(1).normal(0, 0.04, (4, 4))
    moved = distorted = (features @ distortion + 0.3).astype(np.float32)

    for _ in range(5):
        found = gaussians.gather(model, moved, occupancy)
        moved = regression.with_ones(distorted) @ regression.feature_transform(distorted, found, 1)

    assert np.abs(moved - features).mean() < 0.02 < 0.2 < np.abs(distorted - features).mean()


def test_mllr_and_map_follow_the_speech_as_far_as_their_priors_let_them(toy):
    model, features, occupancy = toy
    found = gaussians.gather(model, features + np.float32(0.2), occupancy)

    for estimate in (
        lambda prior: regression.regressed_means(model, found, prior),
        lambda prior: gaussians.map_means(model.means, found, prior),
    ):
        assert (estimate(1) - model.means).mean() == pytest.approx(0.2, abs=0.02)
        assert estimate(1e9) == pytest.approx(model.means, abs=1e-3)
    variances = gaussians.map_variances(5 * model.variances, model.means + 0.2, found, 1)
    assert variances.mean() == pytest.approx(0.1, abs=0.01)


def test_a_senone_that_was_never_heard_learns_from_its_family():
    prior, counts = np.full((1, 2, 3), 0.5), np.zeros((1, 2, 3))
    counts[0, 0, 0] = 100

    tilted = gaussians.tilted_weights(prior, counts, np.array([0, 0, 1]), 3)

    assert tilted[0, 0, 1] > 0.9 and tilted[0, 0, 2] == 0.5


def test_gaussians_survive_being_unpacked(classic):
    again = gaussians.Gaussians.of(classic.mixtures).mixtures()

    assert np.array_equal(again.weights, classic.mixtures.weights)
    assert np.allclose(again.polynomials, classic.mixtures.polynomials, rtol=1e-4, atol=1e-3)


def test_a_residual_learns_an_affine_change():
    chance = np.random.default_rng(0)
    inputs = chance.normal(3, (1, 2, 0.5), (500, 3)).astype(np.float32)
    wanted = (1.2 * inputs + inputs @ chance.normal(0, 0.2, (3, 3)) - 1).astype(np.float32)
    schedule = Schedule(
        0.01, 0.01, 0.002, 0.0, batch=100, epochs=1, least_steps=900, most_steps=900
    )

    residual = train_residual(inputs, lambda chosen, changed: changed - wanted[chosen], schedule)

    assert inputs + regression.with_ones(inputs) @ residual == pytest.approx(wanted, abs=0.02)
