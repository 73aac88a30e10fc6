import numpy as np
import pytest

from dictate.acoustic.mixtures import Mixtures
from dictate.acoustic.topology import Position
from dictate.cancellation import Cancellation
from dictate.errors import DictateError

pytestmark = pytest.mark.native


@pytest.mark.parametrize("portable", [False, True])
@pytest.mark.parametrize("n_frames", [1, 45])
def test_scores_equal_the_formula_on_either_instruction_set(portable, n_frames):
    rng = np.random.default_rng(0)
    counts = [3, 17, 9]
    means = rng.normal(size=(3, 2, 128, 5))
    variances = rng.uniform(0.02, 1.5, size=means.shape)
    weights = rng.dirichlet(np.ones(128), size=(2, sum(counts))).transpose(0, 2, 1)
    features = rng.normal(0, 2, size=(n_frames, 10)).astype(np.float32)
    starts = np.cumsum([0, *counts], dtype=np.int32)

    mixtures = Mixtures.from_gaussians(means, variances, weights, starts)
    scores = mixtures.score(features, portable)

    for frame, scored in zip(features, scores, strict=True):
        offsets = frame.reshape(2, 1, 5) - means
        densities = -0.5 * (offsets**2 / variances + np.log(2 * np.pi * variances)).sum(axis=-1)
        densities -= densities.max(axis=(0, 2), keepdims=True)
        shortlisted = densities >= np.sort(densities)[..., [-4]]
        likelihoods = np.exp(np.maximum(densities, -mixtures.floor_nats)) * shortlisted
        mixed = np.einsum("nsd,sdn->ns", np.repeat(likelihoods, counts, axis=0), weights)
        np.testing.assert_allclose(scored, np.log(mixed).sum(axis=1), atol=0.01)


def test_digital_silence_and_full_scale_noise_have_finite_scores(classic):
    noise = np.random.default_rng(0).choice([-1, 1], 8000)
    samples = np.concatenate((np.zeros(8000), noise), dtype=np.float32)

    scores = np.concatenate(list(classic.hear(samples, samples[:0], Cancellation()).scores()))

    assert scores.shape == (98, 5126)
    assert np.isfinite(scores).all()


def test_renumbering_phones_keeps_each_triphones_states(classic):
    topology = classic.topology
    renumbered = topology.with_phones_first(np.array(["T", "AE", "K"]))

    numbers = [topology.phones.tolist().index(phone) for phone in ("AE", "K", "T")]
    expected = topology.senones[(Position.INSIDE, *numbers)]
    np.testing.assert_array_equal(renumbered.senones[Position.INSIDE, 1, 2, 0], expected)
    assert sorted(renumbered.phones[renumbered.fillers]) == ["+NSN+", "+SPN+", "SIL"]
    with pytest.raises(DictateError, match="lacks the phones Q"):
        topology.with_phones_first(np.array(["Q"]))
