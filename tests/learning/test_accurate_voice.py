import numpy as np
import pytest

from dictate.acoustic.accurate import AccurateModel
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.evaluation import count_errors
from dictate.learning.accurate_voice import AccurateVoice
from dictate.learning.rereading import Rereader
from dictate.manifest import read_manifest


@pytest.fixture(scope="module")
def model(parakeet_folder):
    return AccurateModel(parakeet_folder)


@pytest.fixture(scope="module")
def voice(model, language):
    return AccurateVoice(model, Decoder(model, lambda: language), Cancellation())


@pytest.fixture(scope="module")
def examples(voice, speech):
    recordings = read_manifest(speech / "accented" / "manifest.tsv")
    learner = [recording for recording in recordings if recording.speaker == "9639"][:10]
    return [voice.example(read_audio(recording.audio), recording.text) for recording in learner]


def text_of(evidence):
    return " ".join(word.text for word in evidence.draft)


def test_each_residual_makes_the_true_text_likelier(model, voice, examples, monkeypatch):
    monkeypatch.setattr("dictate.learning.accurate_voice._LEAST_TRANSDUCER_S", 0.0)

    def loss(arrays):
        adapted = model.adapted(arrays)
        return sum(voice.loss(adapted, each) for each in examples[:4])

    fitted = voice.fit(examples, map)
    idle = {name: 0 * array for name, array in fitted.items()}
    unadapted = sum(voice.loss(model, each) for each in examples[:4])

    assert loss(idle) == pytest.approx(unadapted)
    for name, array in fitted.items():
        assert loss({**idle, name: array}) < 0.98 * unadapted


@pytest.mark.parametrize("is_bold", [False, True])
def test_rereading_mends_drafts_and_keeps_them_usable(model, voice, examples, language, is_bold):
    rereader = Rereader(model, is_bold)
    before = [voice.evidence(model, example) for example in examples]

    after = [rereader.revised(evidence, language, Cancellation()) for evidence in before]

    def errors(heard):
        pairs = zip(examples, heard, strict=True)
        return sum(count_errors(example.text, text_of(each)) for example, each in pairs).errors

    assert errors(after) < errors(before)
    for first, evidence in zip(before, after, strict=True):
        assert (evidence.first_draft or evidence.draft) == first.draft
        assert text_of(evidence)[0].isupper()
        for word in evidence.draft:
            assert evidence.opinion.odds([word], None, "xylophone", -50.0) < 0


def test_residuals_of_the_wrong_shape_are_refused(model):
    with pytest.raises(ValueError, match="shape"):
        model.adapted({"head": np.zeros((3, 2)), "transducer": np.zeros((641, 640))})
