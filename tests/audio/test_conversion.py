import numpy as np
import pytest

from dictate.audio import SAMPLE_RATE
from dictate.audio.conversion import Converter


def tone(hz, rate):
    return 0.5 * np.sin(2 * np.pi * hz * np.arange(rate) / rate)


def convert(blocks, rate, channels=1):
    converter = Converter(rate, channels)
    return np.concatenate([*map(converter.push, blocks), converter.flush()])


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 44100, 192000])
def test_a_tone_keeps_its_pitch_and_timing(rate):
    samples = convert([tone(440, rate)], rate)

    assert samples.dtype == np.float32
    np.testing.assert_allclose(samples[200:-200], tone(440, SAMPLE_RATE)[200:-200], atol=1e-3)


def test_sound_above_the_new_band_does_not_fold_into_it():
    assert np.abs(convert([tone(10_000, 48000)], 48000)[200:-200]).max() < 1e-3


@pytest.mark.parametrize("channel", range(3))
def test_sound_on_one_channel_only_is_heard(channel):
    block = np.zeros((SAMPLE_RATE, 3), np.float32)
    block[:, channel] = tone(440, SAMPLE_RATE)

    np.testing.assert_allclose(convert([block], SAMPLE_RATE, 3), block[:, channel] / 3, atol=1e-6)


def test_block_sizes_change_nothing():
    rng = np.random.default_rng(0)
    noise = rng.uniform(-1, 1, (44100, 2)).astype(np.float32)
    blocks = np.split(noise, [0, *sorted(rng.integers(0, 44100, 50))])

    np.testing.assert_array_equal(convert(blocks, 44100, 2), convert([noise], 44100, 2))


def test_wild_samples_stay_local():
    block = tone(440, 48000)
    block[[100, 101, 102, 103]] = np.nan, np.inf, -np.inf, 1e300

    samples = convert([block], 48000)

    assert np.abs(samples).max() <= 1
    np.testing.assert_allclose(samples[400:-200], tone(440, SAMPLE_RATE)[400:-200], atol=1e-3)


def test_a_flushed_converter_starts_afresh():
    converter = Converter(44100, 1)
    runs = [np.concatenate((converter.push(tone(440, 44100)), converter.flush())) for _ in "12"]

    np.testing.assert_array_equal(*runs)


def test_an_inverted_channel_does_not_cancel_the_other():
    sound = np.tile(tone(440, SAMPLE_RATE), 4)
    block = np.stack((sound, -sound), axis=1)
    block[2 * SAMPLE_RATE :, 1] *= -1  # The lead is mended.

    samples = convert([block], SAMPLE_RATE, 2)

    for part in (slice(160, 2 * SAMPLE_RATE), slice(-SAMPLE_RATE, None)):
        np.testing.assert_allclose(samples[part], sound[part], atol=1e-6)
    blocks = np.array_split(block, 777)
    np.testing.assert_array_equal(convert(blocks, SAMPLE_RATE, 2), samples)
