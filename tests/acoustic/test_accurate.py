from dataclasses import replace

import numpy as np
import pytest

from dictate.acoustic.accurate import AccurateModel
from dictate.acoustic.head import SHIPPED_HEAD
from dictate.acoustic.parakeet.model import Parakeet
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder, Window
from dictate.evaluation import count_errors, normalize
from dictate.manifest import read_manifest

NOTHING = np.zeros(0, np.float32)


@pytest.fixture(scope="module")
def model(parakeet_folder):
    return AccurateModel(parakeet_folder)


@pytest.fixture(scope="module")
def sentence(speech):
    recording = read_manifest(speech / "read-clean" / "manifest.tsv")[1]
    return read_audio(recording.audio), recording.text


def heard(model, language, samples):
    words = Decoder(model, lambda: language).words(Window(0, samples), Cancellation())
    return " ".join(word.text for word in words)


def test_the_head_alone_recognises_speech(model, language, sentence):
    samples, text = sentence
    evidence = replace(model.hear(samples, NOTHING, Cancellation()), draft=None)

    words = Decoder(model, lambda: language).words_from(evidence, 0.0, Cancellation())

    assert count_errors(text, " ".join(word.text for word in words)).rate < 0.3
    assert SHIPPED_HEAD.stat().st_size < 15e6


@pytest.mark.parametrize("kept", [slice(0), slice(9), slice(-6, None)])
def test_speech_that_the_transducer_passes_over_is_heard_again(
    model, language, sentence, monkeypatch, kept
):
    samples, text = sentence
    draft, cuts = Parakeet.draft, iter([kept])
    monkeypatch.setattr(Parakeet, "draft", lambda *given: draft(*given)[next(cuts, slice(None))])

    assert count_errors(text, heard(model, language, samples)).errors <= 2


def test_one_word_phrases_are_heard(model, language, speech):
    recordings = read_manifest(speech / "spelled" / "manifest.tsv")
    short = [recording for recording in recordings if recording.text in ("YES", "STOP", "REPEAT")]

    said = [normalize(heard(model, language, read_audio(recording.audio))) for recording in short]

    assert said == ["repeat", "stop", "yes"]


@pytest.mark.parametrize("n_samples", [0, 100, SAMPLE_RATE])
def test_digital_silence_gives_no_words(model, language, n_samples):
    assert heard(model, language, np.zeros(n_samples, np.float32)) == ""


def test_a_window_that_the_encoder_erases_still_gives_its_words(
    model, language, sentence, monkeypatch
):
    middles = [
        sentence[0][start : start + 4 * SAMPLE_RATE] for start in range(48_000, 56_000, 2000)
    ]

    assert all("equation began to unfold" in heard(model, language, middle) for middle in middles)

    monkeypatch.setattr(Parakeet, "ungated", lambda self, frames, cancellation: 0 * frames)
    assert "" in (heard(model, language, middle) for middle in middles)
