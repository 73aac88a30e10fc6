"""Corrections in the window teach a real profile, on the classic model and synthetic speech."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.audio.phrase import Excerpt
from dictate.gui.menus import SAMPLE
from dictate.learning.phrases import PhraseStore
from dictate.profile import Profile
from dictate.recognizer import Recognizer
from dictate.transcript import Word
from dictate.writing.field import Span
from recipes.sample import SENTENCES
from tests.gui.helpers import say

SAID = "good morning and thank you for listening"
HEARD = "good mourning and thank you for glistening"


@pytest.fixture(scope="module")
def phrase():
    """As if it had been misheard, a minute into a stream."""
    aligned = Recognizer("classic").align(SAMPLE, " ".join(SENTENCES))
    words = [
        Word(text, text, 60 + word.start_s, 60 + word.end_s, 0.5)
        for text, word in zip(HEARD.split(), aligned, strict=False)
    ]
    samples = read_audio(SAMPLE, 0, round((words[-1].end_s - 59.9) * SAMPLE_RATE))
    return words, Excerpt(60 * SAMPLE_RATE, samples)


@pytest.fixture
def window(open_window, phrase):
    window = open_window("classic", lambda model: Recognizer(model, Profile.named()))
    window.routing.deliver(*phrase)
    return window


@pytest.fixture
def stored(window, until):
    def stored():
        window.page.teach(unless_at=window.editor.selection().end)
        until(lambda: not window.lessons.n_waiting)
        return [each.text for each in PhraseStore(Profile.named()).listed()]

    return stored


def test_a_phrase_has_one_lesson_which_follows_corrections_and_undo(window, until, stored, phrase):
    say(window, "correct glistening")
    until(lambda: "listening" in window.correcting.panel.alternatives)
    say(window, "christening", "okay")
    stored()
    say(window, "correct christening", "listening", "okay", "correct mourning", "morning", "okay")
    assert stored() == [SAID]
    assert "Learned" in window.toast.text()
    store = PhraseStore(Profile.named())
    assert np.allclose(store.samples(store.listed()[0]), phrase[1].samples, atol=1e-4)

    say(window, "undo that")
    assert stored() == [SAID.replace("morning", "mourning")]
    say(window, "undo that", "undo that")
    assert stored() == []


def test_typing_over_a_word_teaches_once_the_cursor_has_left_it(window, qtbot, stored):
    for _ in " glistening":
        qtbot.keyClick(window.editor, Qt.Key.Key_Backspace)
    qtbot.keyClicks(window.editor, " listen")
    assert stored() == []
    qtbot.keyClicks(window.editor, "ing to me")
    assert stored() == [SAID.replace("morning", "mourning")]

    window.editor.select(Span(0, len(window.editor.text())))
    qtbot.keyClick(window.editor, Qt.Key.Key_Delete)
    window.document.discard()
    assert len(stored()) == 1


def test_saying_a_selection_again_teaches_but_a_rewording_does_not(window, stored):
    say(window, "select thank you", "much obliged", "go to end")
    assert stored() == []
    say(window, "select glistening", "listening", "go to top")

    assert stored() == [SAID.replace("morning", "mourning")]


def test_a_correction_that_teaches_nothing_says_so(window, stored):
    say(window, "correct thank you", "much obliged", "okay")

    assert stored() == []
    assert "nothing was learned" in window.toast.text()
