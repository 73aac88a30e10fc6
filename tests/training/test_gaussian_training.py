import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from dictate.acoustic.topology import Position
from dictate.learning.forward_backward import Occupancy
from dictate.training.estimation import Estimator
from dictate.training.phone_times import PhoneTimes
from dictate.training.projection import discriminant_projection
from dictate.training.speaker_vectors import train_speaker_vectors
from dictate.training.tying import ContextMoments, tie

N_PHONES, SILENCE = 6, 5


def coarticulated(rng):
    """Phones 0 and 1 sound alike, and move the first state of phone 2 when they come before it."""
    words = [rng.integers(SILENCE, size=rng.integers(1, 5)).tolist() for _ in range(1500)]
    words = [part for word in words for part in (word, [SILENCE])]
    times = PhoneTimes.of_words(words, rng.integers(1, 5, 3 * sum(map(len, words))))
    _, phones, lefts, _ = times.contexts(SILENCE)
    means = np.tile(np.array([0, 0.3, 5, 10, 15, 20])[phones][:, None], 3)
    means[(phones == 2) & (lefts < 2), 0] += 4
    frames = np.repeat(means.ravel(), times.lengths.ravel())[:, None]
    features = (frames + rng.normal(size=(len(frames), 2))).astype(np.float32)
    return ContextMoments.of([(features, times)], N_PHONES, SILENCE)


def test_the_first_split_finds_the_contexts_that_matter():
    senones, _ = tie(coarticulated(np.random.default_rng(0)), 3 * N_PHONES + 1)

    by_left = senones[Position.INSIDE, 2, :, 0, 0]
    assert (by_left == by_left[0]).tolist() == [True, True, False, False, False, False]
    assert len(np.unique(senones[:, 2, :, :, 1])) == 1


@settings(max_examples=5)
@given(st.integers(0, 1000), st.integers(0, 60), st.integers(0, 30))
def test_a_codebook_serves_one_state_of_one_phone(seed, n_senones, n_codebooks):
    senones, starts = tie(coarticulated(np.random.default_rng(seed)), n_senones, n_codebooks)

    assert np.unique(senones).tolist() == list(range(starts[-1]))
    assert starts[-1] == max(3 * N_PHONES, n_senones, n_codebooks)
    codebooks = starts.searchsorted(senones, "right")
    of_states = [np.unique(codebooks[:, p, :, :, s]) for p in range(N_PHONES) for s in range(3)]
    assert sum(map(len, of_states)) == len(starts) - 1
    assert len(np.unique(senones[:, SILENCE])) == 3


def test_splitting_finds_a_mixture():
    rng = np.random.default_rng(0)
    centres = np.where(rng.random((6000, 1)) < 0.25, -4.0, 2.0)
    features = (centres + rng.normal(size=(6000, 3))).astype(np.float32)
    estimator = Estimator([(features, Occupancy.certain(np.zeros(6000, int)))], map)

    found = estimator.grown(estimator.single(np.arange(2, dtype=np.int32)), 2, rounds=20)

    order = found.means[0, 0, :, 0].argsort()
    np.testing.assert_allclose(found.means[0, 0, order], [[-4] * 3, [2] * 3], atol=0.15)
    np.testing.assert_allclose(found.variances, 1, atol=0.15)
    np.testing.assert_allclose(found.weights[0, order, 0], [0.25, 0.75], atol=0.02)


def test_the_projection_keeps_what_tells_states_apart_and_suits_diagonal_gaussians():
    rng = np.random.default_rng(0)
    senones = rng.integers(8, size=20_000)
    spreads = np.exp(rng.normal(0, 0.7, (8, 2)))
    telling = rng.normal(0, 3, (8, 2))[senones] + spreads[senones] * rng.normal(size=(20_000, 2))
    sources = np.hstack((telling, rng.normal(0, 5, (20_000, 4))))
    spliced = (sources @ rng.normal(size=(6, 6))).astype(np.float32)

    projected = spliced @ discriminant_projection(spliced, senones, 2)

    residuals = [each - each.mean(axis=0) for each in (projected[senones == s] for s in range(8))]
    assert np.abs(np.corrcoef(projected.T, telling.T)[:2, 2:]).max(axis=1).min() > 0.97
    assert max(abs(np.corrcoef(each.T)[0, 1]) for each in residuals) < 0.15


def test_a_speaker_vector_is_nearest_to_another_of_that_speaker():
    rng = np.random.default_rng(0)
    sounds, habits = rng.normal(0, 3, (10, 30)), rng.normal(0, 0.4, (10, 30, 3))

    def speech(voice):
        chosen = rng.integers(10, size=200)
        return ((sounds + habits @ voice)[chosen] + rng.normal(size=(200, 30))).astype(np.float32)

    speakers = train_speaker_vectors([speech(rng.normal(size=3)) for _ in range(100)])

    voices = 1.5 * np.vstack((np.eye(3), -np.eye(3)))
    once, again = (
        np.array([speakers.vector(speakers.statistics(speech(voice))) for voice in voices])
        for _ in range(2)
    )
    assert np.linalg.norm(once[:, None] - again, axis=2).argmin(axis=1).tolist() == list(range(6))
