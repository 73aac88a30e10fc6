"""The shipped detector, mostly as it is used: through the phrase cutter."""

import numpy as np
import pytest

from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.detector import SpeechDetector
from dictate.audio.files import read_audio
from dictate.manifest import read_manifest
from dictate.paths import RESOURCES
from dictate.training import noises
from dictate.training.signals import normalised, white

SECOND = np.zeros(SAMPLE_RATE, np.float32)


@pytest.fixture(scope="module")
def sentence():
    """The bundled sample, from its first sound to its last."""
    samples = read_audio(RESOURCES / "sample.opus")
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    return samples[loud[0] : loud[-1]]


def spans(*blocks, pause_s=2.0):
    cutter = PhraseCutter(pause_s)
    phrases = [phrase for block in blocks for phrase in cutter.push(block)] + cutter.finish()
    return [(p.start_sample, p.start_sample + len(p.samples)) for p in phrases if p.is_complete]


def test_speech_from_the_first_sample_to_the_last_is_kept(sentence):
    assert spans(sentence) == [(0, len(sentence))]


@pytest.mark.parametrize("gain", [0.003, 1, 30])
def test_quiet_and_clipped_speech_is_found_in_noise(sentence, gain):
    samples = np.pad(sentence, 2 * SAMPLE_RATE)
    samples += 0.005 * white(np.random.default_rng(0), len(samples))

    ((start, end),) = spans(np.round((gain * samples).clip(-1, 1) * 32768) / 32768)

    assert start / SAMPLE_RATE == pytest.approx(1.5, abs=0.2)
    assert (len(samples) - end) / SAMPLE_RATE == pytest.approx(1.5, abs=0.2)


def test_a_word_cut_off_by_releasing_the_key_is_kept(sentence):
    ((start, end),) = spans(SECOND, sentence[:3200])

    assert start < SAMPLE_RATE
    assert end == SAMPLE_RATE + 3200


@pytest.mark.parametrize("offset", [0, 0.3])
@pytest.mark.parametrize("length", [0, 1, 500, 5 * SAMPLE_RATE])
def test_digital_silence_is_no_phrase(length, offset):
    assert spans(np.full(length, offset, np.float32)) == []


def test_synthetic_noise_seldom_gives_a_phrase():
    rng, length = np.random.default_rng(1000), 6 * SAMPLE_RATE
    sounds = 3 * (noises.BACKGROUNDS + noises.EVENTS)
    clips = [0.03 * normalised(sound(rng, length)) + 1e-4 * white(rng, length) for sound in sounds]

    assert np.mean([bool(spans(clip)) for clip in clips]) < 0.1


def test_wild_samples_do_not_deafen_the_detector(sentence):
    wild = np.array([np.nan, np.inf, -np.inf, 1e38], np.float32)

    assert spans(wild, SECOND, sentence)[-1][1] == len(wild) + SAMPLE_RATE + len(sentence)


@pytest.mark.parametrize("seed", range(3))
def test_chunking_changes_neither_verdicts_nor_phrases(sentence, seed):
    rng = np.random.default_rng(seed)
    samples = np.concatenate((sentence, SECOND, sentence))
    samples += 0.02 * white(rng, len(samples))
    blocks = np.split(samples, np.sort(rng.integers(0, len(samples), 5 * 10**seed)))

    detector = SpeechDetector()
    verdicts = [verdict for block in blocks for verdict in detector.push(block)]

    np.testing.assert_allclose(verdicts, SpeechDetector().push(samples), rtol=0, atol=1e-9)
    assert spans(*blocks, pause_s=0.3) == spans(samples, pause_s=0.3) != []


@pytest.mark.parametrize(("name", "stride"), [("spelled", 1), ("crowd", 5), ("accented", 8)])
def test_no_real_recording_is_dropped(speech, name, stride):
    recordings = read_manifest(speech / name / "manifest.tsv")[::stride]

    assert [r.audio.name for r in recordings if not spans(read_audio(r.audio))] == []


@pytest.mark.parametrize("name", ["exercise_bike", "pink_noise", "rain", "running_tap", "wind"])
def test_real_noise_is_no_phrase(speech, name):
    assert spans(read_audio(speech / "noise" / f"{name}.opus")) == []
