import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QMessageBox, QWidget

from dictate.errors import DictateError
from dictate.gui.theme import DARK
from tests.fakes import FakeRecognizer, write_recording

Button = QMessageBox.StandardButton


@pytest.fixture
def answer(monkeypatch):
    """Sets what the user will say to a question, and to a dialog that asks for a file."""

    def answer(button=None, path=""):
        monkeypatch.setattr(QMessageBox, "exec", lambda _: button)
        for dialog in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))

    return answer


def notice(window):
    banner = window.dictation.notice
    return banner.label.text() if banner.isVisible() else ""


def test_the_shortcut_dictates_into_the_editor(window, qtbot, until, microphones):
    qtbot.keyClick(window.editor, Qt.Key.Key_F9)
    assert window.bar.status.text() == "Opening the microphone…"
    microphones[0][1].say("one two")
    until(lambda: window.editor.live_text == "one two")
    assert window.bar.status.text() == "Listening"
    assert window.bar.button.isChecked()
    assert window.bar.meter.value() > 0
    assert window.editor.text() == ""

    qtbot.keyClick(window.editor, Qt.Key.Key_F9)
    until(lambda: window.bar.status.text() == "Ready")
    assert (window.editor.text(), window.editor.live_text) == ("One two", "")
    assert not window.bar.button.isChecked()


def test_another_microphone_takes_over_and_is_remembered(open_window, qtbot, until, microphones):
    window = open_window()
    until(lambda: window.bar.devices.count() == 3)
    window.bar.button.click()
    microphones[0][1].say("one")
    qtbot.keyClick(window.bar.devices, Qt.Key.Key_Down)
    microphones[1][1].say("two.")
    until(lambda: window.editor.text() == "One two")

    assert [name for name, _ in microphones] == [None, "USB"]
    assert open_window().bar.devices.device == "USB"


def test_a_muted_microphone_is_shown_until_it_sounds(window, until, microphones):
    window.bar.button.click()
    microphones[0][1].say("." * 20)
    until(lambda: "only silence" in notice(window))
    microphones[0][1].say("one.")
    until(lambda: window.editor.text() == "One")

    assert notice(window) == ""

    microphones[0][1].say("." * 20)  # As a noise gate does at every pause.
    until(lambda: "muted?" in window.bar.hint.text())
    assert notice(window) == ""


def test_with_no_microphone_it_says_so_and_transcribes(open_window, until, answer, tmp_path):
    def find_none():
        raise DictateError("No microphone was found.")

    window = open_window(list_microphones=find_none)
    until(lambda: notice(window) == "No microphone was found.")
    assert window.bar.status.text() == "No microphone"

    answer(path=write_recording(tmp_path / "a.wav", "one. two"))
    window.commands["recording"].trigger()
    until(lambda: window.dictation.is_idle)
    assert window.editor.text() == "One two"


def test_a_transcription_shows_progress_and_can_be_cancelled(open_window, until, tmp_path):
    recognizer = FakeRecognizer()
    recognizer.may_finish.clear()
    window = open_window(load=lambda _: recognizer)
    banner = window.dictation.file_banner
    window.dictation.transcribe(write_recording(tmp_path / "a.wav", "one. two"))
    until(lambda: window.editor.text() == "One")
    assert banner.progress.value() == banner.progress.maximum() // 2
    assert not window.bar.button.isEnabled()

    banner.buttons["Cancel"].click()
    recognizer.may_finish.set()
    until(banner.isHidden)
    assert (window.editor.text(), notice(window)) == ("One", "")
    assert window.bar.button.isEnabled()


def test_a_bad_recording_is_named_in_plain_text(window, until, tmp_path):
    window.dictation.transcribe(tmp_path / "<b>gone.wav")
    until(lambda: "<b>gone.wav" in notice(window))

    formats = {label.textFormat() for label in window.findChildren(QLabel)}
    assert formats == {Qt.TextFormat.PlainText}


def test_a_model_that_fails_gives_way_to_the_embedded_one(open_window):
    def load(model):
        if model != "classic":
            raise DictateError("The accurate model is damaged.")
        return FakeRecognizer(model)

    window = open_window(load=load)

    assert window.model_label.text() == "Classic model"
    assert "is damaged" in notice(window)


def test_with_no_model_at_all_the_window_still_closes(open_window):
    def load(model):
        raise DictateError("The library is missing.")

    window = open_window(load=load)

    assert not window.bar.button.isEnabled()
    assert window.close()


def test_open_and_save_keep_the_text_exactly(window, answer, tmp_path):
    text = "<b>Zoë</b>\u00a0&amp;\n\n\tend\n"
    path = tmp_path / "letter.txt"
    path.write_text(text, encoding="utf-16")
    answer(path=path)
    window.commands["open"].trigger()
    window.editor.show_live("not yet")
    window.commands["save"].trigger()
    window.commands["copy"].trigger()

    assert path.read_text(encoding="utf-8") == text
    assert QApplication.clipboard().text() == text
    assert window.windowTitle().startswith("letter.txt")


def test_a_failed_save_is_reported_and_keeps_the_window_open(window, answer, tmp_path):
    window.editor.settle("precious")
    answer(Button.Save, tmp_path / "no such folder" / "a.txt")

    assert not window.close()
    assert "was not saved" in notice(window)
    assert window.isWindowModified()


@pytest.mark.parametrize(("button", "left"), [(Button.Cancel, "Draft"), (Button.Discard, "")])
def test_new_asks_about_unsaved_text(window, answer, button, left):
    window.editor.settle("draft")
    answer(button)
    window.commands["new"].trigger()

    assert window.editor.text() == left


def test_closing_mid_phrase_saves_that_phrase(window, until, answer, microphones, tmp_path):
    answer(Button.Save, tmp_path / "a.txt")
    window.bar.button.click()
    microphones[0][1].say("one two")
    window.close()
    until(window.isHidden)

    assert (tmp_path / "a.txt").read_text() == "One two"


def test_the_choice_of_colours_is_remembered(open_window):
    open_window().commands["Dark"].trigger()

    assert open_window().theme.colours == DARK


def test_every_control_has_an_accessible_name(open_window):
    controls = [
        widget
        for widget in open_window().findChildren(QWidget)
        if widget.isVisible() and widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    ]
    names = [QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name) for w in controls]

    assert {"Document", "Microphone", "Download"} <= set(names)
    assert all(names)
