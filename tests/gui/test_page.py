"""Writing, doubts, playback, the correction list and the journal, as the window joins them."""

from contextlib import nullcontext

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from dictate import journal, paths
from dictate.audio.playback import Player
from dictate.learning.erasing import erase
from dictate.learning.phrases import PRIVATE
from dictate.profile import Profile
from dictate.writing.field import Span
from tests.fakes import write_recording
from tests.gui.helpers import click_word, notice, say

CONTROL = Qt.KeyboardModifier.ControlModifier


def doubted(window):
    text = window.editor.text()
    return [text[slice(*span)] for span in window.page.doubts(Span(0, len(text)))]


def journals():
    return [file.read_text() for file in (paths.home() / "journals").rglob("*.journal")]


def test_voice_and_keyboard_share_undo(window, qtbot):
    say(window, "dear Ann comma", "new paragraph hello")
    qtbot.keyClicks(window.editor, "!!")
    say(window, "undo that")
    assert window.editor.text() == "Dear Ann,\n\nHello"
    qtbot.keyClick(window.editor, Qt.Key.Key_Z, CONTROL)
    assert window.editor.text() == "Dear Ann,"
    say(window, "redo that", "scratch that")
    assert window.editor.text() == "Dear Ann,"


def test_keys_are_pressed_in_the_text_and_in_the_window(window, until, answer, tmp_path):
    answer(path=tmp_path / "a.txt")
    say(window, "cats", "press backspace", "press enter", "press tab", "press control s")
    until((tmp_path / "a.txt").exists)

    assert (tmp_path / "a.txt").read_text() == "Cat\n\t"


def test_a_phrase_under_way_is_not_lost_to_a_dialog(window, until, microphones):
    window.bar.button.click()
    microphones[0][1].say("one")
    until(lambda: window.editor.live.text == "One")
    window.commands["help"].trigger()
    until(window.dialogs.made["help"].isActiveWindow)
    microphones[0][1].say("two. three.")
    until(lambda: bool(window.dialogs.made["help"].search.text()))

    assert window.editor.text() == "One two"


def test_matches_are_numbered_until_one_is_chosen(window):
    window.editor.set_text("😀 a cat, a dog and a cat")
    plain = window.editor.viewport().grab().toImage().copy(0, 0, 100, 40)
    say(window, "select cat")
    assert window.page.markings.matches == ((21, 24), (4, 7))
    assert window.editor.viewport().grab().toImage().copy(0, 0, 100, 40) != plain

    say(window, "choose two", "mouse")
    assert window.editor.text() == "😀 a mouse, a dog and a cat"
    assert not window.page.markings.matches


def test_a_doubt_follows_its_word_until_that_is_edited(window, qtbot):
    say(window, "buy flower and eggs", doubted=["flower"])
    say(window, "go to top", "please")
    assert (window.editor.text(), doubted(window)) == ("Please buy flower and eggs", ["flower"])

    window.editor.select(Span(13, 13))
    qtbot.keyClicks(window.editor, "x")
    assert doubted(window) == []
    qtbot.keyClick(window.editor, Qt.Key.Key_Z, CONTROL)
    assert doubted(window) == ["flower"]
    window.preferences.underline_doubtful = False
    assert doubted(window) == []


def test_a_click_places_the_cursor_and_plays_the_word(window, qtbot, until, played):
    say(window, "buy flower and eggs")
    click_word(qtbot, window, "flower")
    until(lambda: not window.playing.is_on)
    assert window.editor.selection() == (5, 5)
    assert np.median(np.concatenate(played)) == pytest.approx(0.2)

    window.page.chips.correct.click()
    assert window.correcting.panel.entry.text() == "flower"


def test_with_the_microphone_on_a_click_only_offers_to_play(window, qtbot, until, played):
    say(window, "buy flower")
    window.bar.button.click()
    click_word(qtbot, window, "flower")
    assert not window.playing.is_on
    assert window.page.chips.play.isVisible()

    window.page.chips.play.click()
    until(lambda: not window.playing.is_on)
    assert np.median(np.concatenate(played)) == pytest.approx(0.2)


def test_opening_the_microphone_ends_playback(window, qtbot):
    say(window, "buy flower")
    click_word(qtbot, window, "flower")
    assert window.playing.is_on
    window.bar.button.click()
    assert not window.playing.is_on


def test_spelling_goes_on_from_typed_letters(window, qtbot):
    say(window, "buy flower", "correct flower", "spell that")
    qtbot.keyClicks(window.correcting.panel.entry, "flo")
    say(window, "u r", "accept that")
    assert window.editor.text() == "Buy flour"


def test_the_microphone_does_not_hear_what_is_played(window, until, microphones):
    window.playing.player = Player(lambda: nullcontext(lambda _: microphones[0][1].say("three")))
    window.bar.button.click()
    microphones[0][1].say("one.")
    until(lambda: window.editor.text() == "One")
    say(window, "play that back")
    until(lambda: not (window.playing.is_on or window.playing.player.is_audible))
    microphones[0][1].say("two.")
    until(lambda: "two" in window.editor.text())

    assert window.editor.text() == "One two"


def test_a_recordings_words_are_played_from_the_file(window, until, played, tmp_path):
    window.transcribe(write_recording(tmp_path / "a.wav", "four " * 9 + "two"))
    until(lambda: window.dictation.is_idle)
    window.page.play(Span(1, 1))
    until(lambda: not window.playing.is_on)

    assert np.median(np.concatenate(played)) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("phrases", "word"),
    [
        (["choose two"], "flow her"),
        (["Sugar.", "okay"], "sugar"),
        (["spell that", "r y", "x", "scratch that", "echo", "okay"], "rye"),
        (["spell that", "o k", "r a", "accept that"], "okra"),
        (["sugar", "cancel"], "flower"),
        (["choose seven", "close"], "flower"),
    ],
)
def test_correcting_by_voice(window, until, phrases, word):
    say(window, "buy flower and eggs", "correct flower")
    panel = window.correcting.panel
    until(lambda: panel.alternatives == ["flour", "flow her"])
    assert "kept on this computer" in panel.privacy.text()
    say(window, *phrases, "today")

    assert panel.isHidden()
    assert window.editor.text() == f"Buy {word} and eggs today"


def test_correcting_by_keyboard_is_one_step_to_undo(window, qtbot, until):
    say(window, "Buy flower.")
    panel = window.correcting.panel
    qtbot.keyClick(window.editor, Qt.Key.Key_F2)
    qtbot.keyClick(panel.entry, Qt.Key.Key_Escape)
    assert panel.isHidden()
    qtbot.keyClick(window.editor, Qt.Key.Key_F2)
    until(panel.list.isVisible)
    qtbot.keyClick(panel.entry, Qt.Key.Key_Down)
    qtbot.keyClick(panel.entry, Qt.Key.Key_Return)
    assert window.editor.text() == "Buy flour."
    assert window.editor.hasFocus()

    qtbot.keyClick(window.editor, Qt.Key.Key_Z, CONTROL)
    assert window.editor.text() == "Buy flower."


def test_unsaved_text_is_recovered_once_its_window_has_gone(open_window, qtbot, answer, tmp_path):
    first = open_window()
    first.document.save_to(tmp_path / "a.md")
    say(first, "one thing")
    qtbot.keyClicks(first.editor, " *typed*")
    assert open_window().editor.text() == ""
    first.document.journal.close()

    second = open_window()
    assert second.editor.text() == "One thing *typed*"
    assert second.isWindowModified()
    assert "recovered" in notice(second)
    second.commands["save"].trigger()
    assert (tmp_path / "a.md").read_text() == r"One thing \*typed\*"
    assert journals() == []


@pytest.mark.parametrize("command", ["new", "quit", "undo"])
def test_the_journal_goes_with_the_text(window, answer, command):
    say(window, "go to sleep", "a secret", "wake up", "hello")
    assert "Hello" in journals()[0]
    assert "secret" not in journals()[0]
    answer(QMessageBox.StandardButton.Discard)
    window.commands[command].trigger()

    assert journals() == []


def test_private_mode_removes_the_journal_and_keeps_none(window, until):
    say(window, "hello")
    Profile.named().set_setting(PRIVATE, True)
    window.profile.reread()
    until(lambda: not journals())
    say(window, "again", "correct that")

    assert journals() == []
    assert "Private" in window.bar.about.text()
    assert "nothing is kept" in window.correcting.panel.privacy.text()


def test_private_mode_from_outside_counts_before_the_phrase_lands(window, until, microphones):
    window.bar.button.click()
    Profile.named().set_setting(PRIVATE, True)
    microphones[0][1].say("one")
    until(lambda: window.profile.is_private)

    assert window.editor.text() == ""


@pytest.mark.parametrize("is_private", [True, False])
def test_nothing_is_journalled_until_a_changed_profile_has_been_read(window, until, is_private):
    Profile.named().set_setting(PRIVATE, is_private)
    say(window, "yes")
    assert journals() == []

    until(lambda: not window.profile.is_being_checked())
    assert ["Yes" in each for each in journals()] == [True] * (not is_private)


def test_private_text_is_not_journalled_once_private_mode_is_off(window, until):
    for is_private, phrase in ((True, "a secret"), (False, "and more")):
        Profile.named().set_setting(PRIVATE, is_private)
        window.profile.reread()
        until(lambda wanted=is_private: window.profile.is_private == wanted)
        say(window, phrase)

    assert "and more" in journals()[0]
    assert "secret" not in journals()[0]


def test_erased_text_does_not_return_to_the_journal(open_window, qtbot, tmp_path):
    first = open_window()
    first.document.save_to(tmp_path / "a.txt")
    say(first, "Monday is secret!")
    erase(Profile.named())
    first.document.follow_privacy()
    qtbot.keyClick(first.editor, Qt.Key.Key_Backspace)
    assert journals() == []
    say(first, "and more", "go to top", "hello")
    assert "secret" not in journals()[0]
    first.document.journal.close()

    second = open_window()
    assert second.editor.text().split() == ["Hello", "and", "more"]
    assert second.document.path is None


def test_a_full_disk_gives_one_notice(window, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(journal, "_append", refuse)
        say(window, "hello")
        assert "No space left" in notice(window)
        window.dictation.notice.hide()
        say(window, "again")
        assert notice(window) == ""
    say(window, "friend")

    assert "Hello again friend" in journals()[0]
