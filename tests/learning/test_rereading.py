"""A reread draft must not spoil what is expected. The audio's own words stand in for commands."""

from dataclasses import replace

import pytest

from dictate.acoustic.draft import DraftWord
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.language.expected import Expected

pytestmark = pytest.mark.native

FIRST, REREAD = (
    "number ten fresh nelly is waiting on you",
    "number ten fresh nelly is sitting by you",
)


def drafted(text):
    return tuple(DraftWord(w, 0.4 * i, 0.4 * i + 0.4, 0.99) for i, w in enumerate(text.split()))


@pytest.mark.parametrize(
    ("expected", "is_used"),
    [
        (Expected(), True),
        (Expected(commands=("scratch that",), marks=("comma", "ten")), True),
        (Expected(commands=("number one",)), False),
        (Expected(marks=("waiting on",)), False),
        (Expected(only=tuple({*FIRST.split(), *REREAD.split()})), False),
    ],
)
def test_a_rereading_is_for_ordinary_dictation(classic, language, speech, expected, is_used):
    samples = read_audio(speech / "read-clean/1089-134686-0004.opus", end_sample=60_000)
    evidence = classic.hear(samples, samples[:0], Cancellation())
    evidence = replace(evidence, draft=drafted(REREAD), first_draft=drafted(FIRST))

    words = Decoder(classic, lambda: language).words_from(evidence, 0, Cancellation(), expected)

    assert " ".join(word.spoken for word in words) == (REREAD if is_used else FIRST)
