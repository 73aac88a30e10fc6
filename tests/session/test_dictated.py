"""A destination on a field that reports nothing, as another application's does."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dictate.audio.phrase import Excerpt
from dictate.session import dictated
from dictate.session.destination import Destination, Manner
from dictate.session.pieces import Cause
from dictate.writing.field import MemoryField, Span
from dictate.writing.history import Edit
from dictate.writing.mimicry import mimicked


def destination_with(*phrases):
    destination = Destination(MemoryField(), Manner())
    for phrase in phrases:
        destination.write(mimicked(phrase), Excerpt(0, np.zeros(100, np.float32)))
    return destination


def span_of(destination, text):
    start = destination.field.text().index(text)
    return Span(start, start + len(text))


def corrected(destination):
    revisions = destination.dictated.take_revisions()
    return [
        each.utterance.text_with({words: text for words, text in each.texts.items() if text})
        for each in revisions
        if any(each.texts.values())
    ]


def test_the_corrected_text_is_what_was_said_and_not_how_it_was_formatted():
    destination = destination_with("Mister Calxic comma owes twenty five dollars")
    assert destination.field.text() == "Mr. Calxic, owes $25"
    (said,) = destination.dictated.said(span_of(destination, "Calxic"))
    destination.correct(said.span, "Kowalczyk")

    assert corrected(destination) == ["Mister Kowalczyk comma owes twenty five dollars"]


def test_a_correction_of_a_phrase_may_add_a_word():
    destination = destination_with("feed cat now")
    destination.correct(span_of(destination, "Feed cat now"), "Feed the cat now")

    assert corrected(destination) == ["feed the cat now"]


def test_a_number_that_the_next_phrase_reformats_is_no_correction():
    destination = destination_with("give five", "milligrams daily")
    assert destination.field.text() == "Give 5 mg daily"
    assert corrected(destination) == []

    destination.write(mimicked("scratch that"))
    assert destination.field.text() == "Give five"
    assert corrected(destination) == []


def test_commands_and_neighbours_correct_nothing():
    destination = destination_with("fifteen cats", "scratch that", "fifty cats", "all caps that")
    for phrase in ("go to top", "we have", "delete cats"):
        destination.write(mimicked(phrase))

    assert destination.field.text().startswith("We have 50")
    assert corrected(destination) == []


def test_only_the_newest_audio_is_kept(monkeypatch):
    monkeypatch.setattr(dictated, "MOST_SAMPLES", 250)
    destination = destination_with("red", "green", "blue", "go to sleep", "pink")
    said = destination.dictated.said(Span(0, 99))

    assert [each.utterance.audio is not None for each in said] == [False, True, True]


def test_sleep_holds_in_every_destination():
    first = destination_with("go to sleep")
    second = Destination(MemoryField(), first.manner)
    second.write(mimicked("hello"))

    assert second.field.text() == ""


EDITS = st.tuples(
    st.integers(0, 40), st.integers(0, 9), st.text("ab .", max_size=4), st.sampled_from(Cause)
)


@given(st.lists(EDITS, max_size=8))
def test_a_word_that_is_doubted_is_one_that_was_dictated(edits):
    destination = Destination(MemoryField(), Manner())
    for phrase in ("red green blue", "pink grey"):
        words = [replace(word, confidence=0) for word in mimicked(phrase)]
        destination.write(words)
    field = destination.field
    for start, size, inserted, cause in edits:
        start = min(start, len(field.text()))
        edit = Edit(start, field.text()[start : start + size], inserted)
        field.replace(edit.old, inserted)
        destination.follow(edit, cause)
        doubts = [field.text()[slice(*span)] for span in destination.dictated.doubts(Span(0, 99))]

        assert set(doubts) <= {"Red", "green", "blue", "pink", "grey"}
