import numpy as np
import pytest
from numpy.random import default_rng

from dictate.training import noises
from dictate.training.augmentation import Augmenter
from dictate.training.signals import convolved, excerpt, rms, room_response, white

SIGNAL = 0.1 * white(default_rng(0), 8000)


def make_augmenter():
    return Augmenter(1, babble=[SIGNAL[::-1]], recorded_noise=[SIGNAL[::3]], variety=7)


@pytest.fixture(scope="module")
def augmenter():
    return make_augmenter()


@pytest.mark.parametrize("length", [0, 1, 100, 120_001])
@pytest.mark.parametrize("level", [0, 1])
def test_any_input_gives_valid_audio_of_the_same_length(augmenter, length, level):
    samples = level * np.resize(SIGNAL, length)
    samples.flags.writeable = False
    for seed in range(8):
        changed = augmenter.apply(samples, default_rng(seed))

        assert changed.shape == samples.shape
        assert changed.dtype == np.float32
        assert np.abs(changed).max(initial=0) <= 1


def test_nothing_is_delayed(augmenter):
    for seed in range(40):
        changed = augmenter.apply(SIGNAL, default_rng(seed))

        correlation = np.fft.irfft(np.fft.rfft(changed) * np.fft.rfft(SIGNAL).conj())
        assert correlation.argmax() == 0


def test_the_seeds_decide_the_result(augmenter):
    first = augmenter.apply(SIGNAL, default_rng(3))

    assert np.array_equal(first, make_augmenter().apply(SIGNAL, default_rng(3)))
    assert not np.array_equal(first, augmenter.apply(SIGNAL, default_rng(4)))


@pytest.mark.parametrize("sound", [*noises.BACKGROUNDS, *noises.EVENTS])
def test_every_noise_is_audible_and_finite(sound):
    for seed in range(5):
        samples = sound(default_rng(seed), 20_000)

        assert samples.shape == (20_000,)
        assert 1e-6 < rms(samples) < np.inf


def test_a_far_microphone_hears_less_direct_sound():
    near, far = (room_response(default_rng(0), distance) for distance in (0, 1))

    assert near[0] ** 2 > 0.95 > 0.5 > far[0] ** 2


def test_convolution_matches_the_direct_sum():
    response = SIGNAL[:300]

    expected = np.convolve(SIGNAL, response)[: len(SIGNAL)]
    np.testing.assert_allclose(convolved(SIGNAL, response), expected, atol=1e-5)


def test_an_excerpt_loops_without_a_gap():
    looped = excerpt(default_rng(0), np.arange(10, dtype=np.float32), 35)

    assert len(looped) == 35
    assert set(np.diff(looped)) == {1, -9}
