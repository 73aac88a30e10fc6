"""Teaching by correction and by voice, on real speech and on each model."""

import re

import numpy as np
import pytest

from dictate import DictateError, Entry, Recognizer
from dictate.audio.files import read_audio
from dictate.cli.main import main
from dictate.learning.correction import CORRECTIONS, correct
from dictate.learning.phrases import PRIVATE, PhraseStore
from dictate.profile import Profile
from dictate.vocabulary.store import Vocabulary

SAID = "Number ten, fresh {} is waiting on you. Good night, husband."


@pytest.fixture
def file(speech):
    return speech / "read-clean" / "1089-134686-0004.opus"


@pytest.fixture(params=["classic", "accurate"])
def recognizer(request, monkeypatch):
    if request.param == "accurate":
        monkeypatch.setenv("DICTATE_MODELS", str(request.getfixturevalue("parakeet_folder").parent))
    return Recognizer(request.param, "default")


def test_a_corrected_word_is_right_from_then_on_until_undone(recognizer, file):
    before = recognizer.transcribe(file).text

    correction = correct(recognizer, read_audio(file), None, SAID.format("Nehlleigh"))

    assert " Nehlleigh " in recognizer.transcribe(file).text
    assert " Nehlleigh " in Recognizer(recognizer.model_name, "default").transcribe(file).text
    assert correction.pairs["fresh", "nehlleigh"] == 1
    assert [p.text for p in PhraseStore(recognizer.profile).listed()] == [SAID.format("Nehlleigh")]
    Vocabulary(recognizer.profile).undo([correction.lesson])
    assert recognizer.transcribe(file).text == before
    assert PhraseStore(recognizer.profile).listed() == []


def test_a_rewording_teaches_nothing(recognizer, file):
    for text in (SAID.format("Chrysanthemum"), "The quarterly figures look rather poor.", "…"):
        assert not correct(recognizer, read_audio(file), None, text).fits

    assert not recognizer.profile.path.exists()


def test_a_word_is_taught_by_voice_whatever_its_spelling(recognizer, file):
    silence = np.zeros(8000, np.float32)
    take = np.concatenate((silence, read_audio(file, 30_700, 38_000), silence))
    vocabulary = Vocabulary(recognizer.profile)
    vocabulary.add([Entry("Xqorzb")])
    assert "Xqorzb" not in recognizer.transcribe(file).text

    vocabulary.add([recognizer.sounds_of(Entry("Xqorzb"), [take])])

    assert " Xqorzb " in recognizer.transcribe(file).text
    assert recognizer.try_word(take).transcript.text.startswith("Xqorzb")
    assert {"N", "L"} & {phone.phone for phone in recognizer.try_word(take).phones}
    for wrong, complaint in ((silence, "No word was heard"), (file, "say it alone")):
        with pytest.raises(DictateError, match=complaint):
            recognizer.sounds_of(Entry("Xqorzb"), [wrong])


def test_a_suppressed_word_gives_way_until_its_dictionary_is_off(recognizer, file):
    vocabulary = Vocabulary(recognizer.profile)
    vocabulary.add([Entry("waiting", suppressed=True)], "Bans")

    assert re.search(r" is w(?!aiting)\w+ing on ", recognizer.transcribe(file).text)
    vocabulary.change_dictionary("Bans", application="Mail")
    assert " waiting " in recognizer.transcribe(file).text
    recognizer.set_application("mail")
    assert " waiting " not in recognizer.transcribe(file).text
    vocabulary.change_dictionary("Bans", is_on=False)
    assert " waiting " in recognizer.transcribe(file).text


def test_the_command_stores_nothing_in_private_mode(file, capsys):
    profile, command = Profile.named(), ["correct", str(file), SAID.format("Nehlleigh")]
    profile.set_setting(PRIVATE, True)
    assert main([*command, "--model", "classic"]) == 0
    assert b"ehlleigh" not in profile.path.read_bytes()

    profile.set_setting(PRIVATE, False)
    assert main([*command, "--model", "classic"]) == 0

    assert "Nehlleigh\t" in capsys.readouterr().out
    assert Vocabulary(profile).entries(CORRECTIONS, "Nehlleigh")


def test_a_profile_that_is_damaged_while_in_use_costs_no_text(file):
    profile = Profile.named()
    Vocabulary(profile).add([Entry("Nehlee", phones=["N EH L IY"])])
    recognizer = Recognizer("classic", profile)
    before = recognizer.transcribe(file).text

    profile.path.write_bytes(b"not a profile" * 100)

    assert "Nehlee" in before
    assert recognizer.transcribe(file).text == before
    with pytest.raises(DictateError, match="damaged"):
        Recognizer("classic", profile)
