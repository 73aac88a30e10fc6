"""Made-up drafts beside real scores: the GMM's, of "Number ten, fresh Nelly is waiting on you"."""

from dataclasses import replace

import pytest

from dictate.acoustic.draft import DraftWord
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.language.user_lexicon import UserWord
from dictate.transcript import Origin
from tests.search.toy import with_user

pytestmark = pytest.mark.native

STARTS_S = (0.2, 0.62, 1.49, 1.93, 2.36, 2.54, 2.88, 3.09, 3.4)


@pytest.fixture
def decode(classic, language, speech):
    samples = read_audio(speech / "read-clean" / "1089-134686-0004.opus", end_sample=60_000)
    evidence = classic.hear(samples, samples[:0], Cancellation())

    def decode(texts, doubted="", added=(), first=0):
        times = [min(index, 7) for index in range(first, first + len(texts))]
        draft = tuple(
            DraftWord(text, STARTS_S[i], STARTS_S[i + 1], 0.2 if text == doubted else 0.99)
            for i, text in zip(times, texts, strict=True)
        )
        decoder = Decoder(classic, lambda: with_user(language, added))
        return decoder.words_from(replace(evidence, draft=draft), 0.0, Cancellation())

    return decode


def text_of(words):
    return " ".join(word.text for word in words)


def test_case_marks_and_digits_survive_and_get_times(decode):
    said = '"Number 10: fresh Nehllie is waiting on you!"'

    words = decode(said.split())

    assert text_of(words) == said
    assert (words[1].written, words[1].spoken, words[1].origin) == ("10", "ten", Origin.DRAFT)
    assert [word.start_s for word in words] == pytest.approx(STARTS_S[:-1], abs=0.06)


def test_a_dash_between_spaces_is_kept(decode):
    said = "Number ten - fresh Nelly is waiting on you"

    assert text_of(decode(said.split())) == said


def test_the_lexicon_replaces_a_wrong_word_only_if_it_was_doubted(decode):
    drafted = ["Number", "ten.", "(Gorilla)", "Nelly", "is", "waiting", "on", "you."]

    words = decode(drafted, doubted="(Gorilla)")

    assert text_of(words) == "Number ten. (Fresh) Nelly is waiting on you."
    assert words[2].origin is Origin.LEXICON
    assert decode(drafted)[2].text == "(Gorilla)"


def test_an_added_word_replaces_several_if_it_sounds_like_them(decode):
    drafted = ["Number", "ten,", "fresh", "Nelly", "is", "way", "tin,", "on", "you."]
    fitting = UserWord("iWaiting", (("W", "EY", "T", "IH", "NG"),))
    unfitting = UserWord("Zorp", (("Z", "AO", "R", "P"),))

    words = decode(drafted, doubted="tin,", added=[fitting, unfitting])

    assert text_of(words) == "Number ten, fresh Nelly is iWaiting, on you."


def test_a_draft_that_cannot_fit_the_audio_is_not_lost(decode):
    drafted = ["Unbelievably,"] * 20

    assert text_of(decode(drafted)) == " ".join(drafted)


def test_a_word_is_not_stretched_over_speech_that_the_draft_lacks(decode):
    assert decode(["waiting", "on", "you"], first=5)[0].start_s > 1.7


def test_a_word_that_was_never_said_is_left_out(decode):
    said = "Number ten, fresh Nelly is waiting on you,"

    assert text_of(decode([*said.split(), "congratulations"], doubted="congratulations")) == said


def test_an_empty_draft_gives_no_words(decode):
    assert decode([]) == []
