import json

import pytest

from dictate.transcript import Transcript
from dictate.writing.formats import FORMATS
from dictate.writing.mimicry import mimicked
from dictate.writing.recordings import written
from dictate.writing.settings import WritingSettings


def rendered(form, *phrases):
    heard = (Transcript(tuple(mimicked(phrase))) for phrase in phrases)
    return "".join(FORMATS[form].render("a.wav", written(heard, WritingSettings())))


@pytest.mark.parametrize(
    "said",
    [
        "It took a period of time.",
        "That was a difficult period.",
        "They made a dash for it, cap in hand.",
        "Scratch that.",
        "Go to sleep.",
        'He said, "Come to the U.S. now."',
        "bare words from a model with no case",
    ],
)
def test_ordinary_speech_is_unharmed(said):
    assert rendered("text", said) == said + "\n"


def test_spoken_marks_are_obeyed_across_phrases():
    text = rendered("text", "Dear Dr. Patel.", "Comma, new paragraph. No pain, period.", "Um.")

    assert text == "Dear Dr. Patel,\n\nNo pain.\n"


def test_a_format_is_made_across_phrases():
    text = rendered("text", "Give five.", "Milligrams at night.", "She is twenty.", "Five came.")

    assert text == "Give 5 mg at night.\nShe is 20.\nFive came.\n"


def test_joined_words_share_their_times():
    result = json.loads(rendered("json", "Give five milligrams, period. New line. Then rest."))

    assert result["text"] == "Give 5 mg.\nThen rest."
    assert [(w["word"], w["start"], w["end"]) for w in result["words"]] == [
        ("Give", 0, 1),
        ("5 mg.", 1, 3),
        ("Then", 6, 7),
        ("rest.", 7, 8),
    ]


def test_a_spoken_paragraph_breaks_no_cue():
    assert "\n\n\n" not in rendered("srt", "That is all. New paragraph. Thank you.")
