"""Commands, marks and letters are found by sound. The audio says "number ten, fresh Nelly is
waiting on you", and stands in for them."""

import re
from dataclasses import replace

import pytest

from dictate.acoustic.draft import DraftWord
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder, Window
from dictate.language.expected import Expected
from dictate.manifest import read_manifest
from dictate.transcript import Origin

pytestmark = pytest.mark.native


@pytest.fixture
def decode(classic, language, speech):
    def decode(drafted, expected, file="read-clean/1089-134686-0004.opus", end_sample=60_000):
        samples = read_audio(speech / file, end_sample=end_sample)
        evidence = classic.hear(samples, samples[:0], Cancellation())
        if drafted:
            draft = tuple(
                DraftWord(text.rstrip("?"), 0.4 * i, 0.4 * i + 0.4, 0.3 if "?" in text else 0.99)
                for i, text in enumerate(drafted.split())
            )
            evidence = replace(evidence, draft=draft)
        return Decoder(classic, lambda: language).words_from(evidence, 0, Cancellation(), expected)

    return decode


def spoken(words):
    return " ".join(word.spoken for word in words)


@pytest.mark.parametrize("drafted", [None, "Lumber ten fresh Nellie? is waiting on ewe?"])
def test_a_command_takes_its_words_from_the_screen(decode, drafted):
    commands = ("number ten {text}", "scratch that", "select {text} through {text}")
    expected = Expected(commands, text="Now fresh Nelley is waiting on you, he said.")

    words = decode(drafted, expected)

    assert spoken(words) == "number ten fresh nelley is waiting on you"
    assert {word.origin for word in words} == {Origin.COMMAND}


@pytest.mark.parametrize("drafted", [None, "Number ten fresh Nelly is waiting on you"])
def test_other_speech_is_no_command_though_its_words_are_on_screen(decode, drafted):
    expected = Expected(("select {text}", "go to end"), text="you on waiting is Nelly fresh ten")

    assert spoken(decode(drafted, expected)) == spoken(decode(drafted, Expected()))


def test_a_sentence_that_is_said_again_does_not_delete_itself(compact, language, speech):
    rows = read_manifest(speech / "crowd" / "manifest.tsv")
    decoder = Decoder(compact, lambda: language)
    for said in (r for r in rows if re.search("rail service|commercial disputes", r.text, re.I)):
        expected = Expected(("delete {text}",), text=said.text)
        window = Window(0, read_audio(said.audio), expected=expected)

        words = decoder.words(window, Cancellation())

        assert {word.origin for word in words} == {Origin.LEXICON}


def test_a_mark_of_two_words_replaces_a_doubted_word_and_keeps_its_times(decode):
    words = decode("Number ten fresh Nelly is Waitingone? you.", Expected(marks=("waiting on",)))

    assert spoken(words) == "number ten fresh nelly is waiting on you"
    assert words[5].end_s == words[6].start_s == pytest.approx(2.85, abs=0.2)


def test_a_mark_that_ran_into_a_name_is_cut_from_it(decode):
    words = decode("Number ten Freshnel? he is waiting on you", Expected(marks=("nelly",)))

    assert spoken(words) == "number ten fresh nelly is waiting on you"


@pytest.mark.parametrize("drafted", [None, "YANASAK."])
def test_spelling_gives_letters(decode, speech, drafted):
    rows = (speech / "spelled" / "manifest.tsv").read_text().splitlines()
    name = next(row.split()[0] for row in rows if row.endswith("\tY A N A S A K"))

    words = decode(drafted, Expected(only=tuple("abknsxy")), f"spelled/{name}", 160_000)

    assert spoken(words).startswith("y a n a s ")


def test_the_drafts_punctuation_does_not_split_a_mark(decode):
    words = decode("Number ten, fresh Nelly is waiting, on. You", Expected(marks=("waiting on",)))

    assert " ".join(word.text for word in words) == "Number ten, fresh Nelly is waiting on. You"
