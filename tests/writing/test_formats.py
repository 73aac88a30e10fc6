import json
import tracemalloc
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.transcript import Transcript
from dictate.writing.formats import FORMATS
from dictate.writing.subtitles import LINE_CHARACTERS, LONGEST_CUE_S, cues
from tests.fakes import transcript

PHRASES = [transcript("Hello, Zoë."), transcript(""), transcript('"R&D" <b> -->', start_s=3661)]


def render(name, phrases):
    return "".join(FORMATS[name].render('a "b".wav', iter(phrases)))


def test_text_has_a_line_for_each_phrase_with_words():
    assert render("text", PHRASES) == 'Hello, Zoë.\n"R&D" <b> -->\n'


def test_json_is_one_line_with_the_words_of_all_phrases():
    (line,) = render("json", PHRASES).splitlines()
    result = json.loads(line)

    assert result["file"] == 'a "b".wav'
    assert result["text"] == 'Hello, Zoë. "R&D" <b> -->'
    assert len(result["words"]) == 5
    assert result["words"][1] == {"word": "Zoë.", "start": 0.5, "end": 1.0, "confidence": 0.9}


def test_json_of_silence_is_valid():
    assert json.loads(render("json", [])) == {"file": 'a "b".wav', "text": "", "words": []}


def test_srt():
    assert render("srt", PHRASES) == (
        "1\n00:00:00,000 --> 00:00:01,000\nHello, Zoë.\n\n"
        '2\n01:01:01,000 --> 01:01:02,500\n"R&D" &lt;b&gt; --&gt;\n\n'
    )


def test_vtt():
    assert render("vtt", PHRASES) == (
        "WEBVTT\n\n00:00:00.000 --> 00:00:01.000\nHello, Zoë.\n\n"
        '01:01:01.000 --> 01:01:02.500\n"R&amp;D" &lt;b&gt; --&gt;\n\n'
    )


def test_a_long_phrase_is_divided_where_a_sentence_ends():
    first = "We walked along the river."
    second = "Then the rain came down and all of us had to run for the nearest house."

    found = cues([transcript(f"{first} {second}", word_s=0.3)])

    assert [" ".join(cue.lines) for cue in found] == [first, second]


def test_a_cue_does_not_span_a_pause():
    phrase = Transcript(transcript("yes").words + transcript("no", start_s=1.5).words)

    assert [cue.lines for cue in cues([phrase])] == [("yes",), ("no",)]


@given(st.lists(st.text("ab", min_size=1, max_size=20), max_size=60), st.floats(0.05, 3))
def test_cues_are_readable_and_keep_every_word(words, word_s):
    found = list(cues([transcript(" ".join(words), word_s=word_s)]))

    assert " ".join(line for cue in found for line in cue.lines).split() == words
    assert all(earlier.end_s <= later.start_s for earlier, later in pairwise(found))
    for cue in found:
        assert 0 < cue.end_s - cue.start_s <= LONGEST_CUE_S
        assert len(cue.lines) <= 2
        assert max(map(len, cue.lines)) <= LINE_CHARACTERS


@pytest.mark.parametrize("name", FORMATS)
def test_memory_does_not_grow_with_length(name):
    phrase = transcript("x" * 2000)
    tracemalloc.start()
    written = sum(map(len, FORMATS[name].render("a.wav", (phrase for _ in range(4000)))))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < written / 8
