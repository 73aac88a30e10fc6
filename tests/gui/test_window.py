import gc
import zipfile

import docx
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QAccessible, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QTextEdit,
)

from dictate.errors import DictateError
from dictate.gui.theme import DARK
from dictate.profile import Profile
from tests.fakes import PATIENCE_S, FakeRecognizer, write_recording
from tests.gui.helpers import notice, say

Button = QMessageBox.StandardButton


def test_the_shortcut_dictates_into_the_editor(window, qtbot, until, microphones):
    qtbot.keyClick(window.editor, Qt.Key.Key_F9)
    assert window.bar.status.text() == "Opening the microphone…"
    microphones[0][1].say("one two")
    until(lambda: window.editor.live.text == "One two")
    assert window.bar.status.text() == "Listening"
    assert window.bar.button.isChecked()
    assert window.bar.meter.value() > 0
    assert window.editor.text() == ""

    qtbot.keyClick(window.editor, Qt.Key.Key_F9)
    until(lambda: window.bar.status.text() == "Ready")
    assert (window.editor.text(), window.editor.live.text) == ("One two", "")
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
    banner = window.transcription
    window.transcribe(write_recording(tmp_path / "a.wav", "one. two"))
    until(lambda: banner.progress.value() == banner.progress.maximum() // 2)
    assert not window.bar.button.isEnabled()

    banner.buttons["Cancel"].click()
    recognizer.may_finish.set()
    until(banner.isHidden)
    assert (window.editor.text(), notice(window)) == ("One", "")
    assert window.bar.button.isEnabled()


def test_a_bad_recording_is_named_in_plain_text(window, until, tmp_path):
    window.transcribe(tmp_path / "<b>gone.wav")
    until(lambda: "<b>gone.wav" in notice(window))

    formats = {label.textFormat() for label in window.findChildren(QLabel)}
    assert formats == {Qt.TextFormat.PlainText}


def test_a_model_that_fails_gives_way_to_the_embedded_one(open_window):
    def load(model):
        if model != "compact":
            raise DictateError("The accurate model is damaged.")
        return FakeRecognizer(model)

    window = open_window(load=load)

    assert window.bar.about.text() == "Compact model"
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
    window.editor.live.show("not yet")
    window.commands["save"].trigger()
    window.commands["copy"].trigger()

    assert path.read_text(encoding="utf-8") == text
    assert QApplication.clipboard().text() == text
    assert window.windowTitle().startswith("letter.txt")


def test_a_failed_save_is_reported_and_keeps_the_window_open(window, answer, tmp_path):
    say(window, "precious")
    answer(Button.Save, tmp_path / "no such folder" / "a.txt")

    assert not window.close()
    assert "was not saved" in notice(window)
    assert window.isWindowModified()


@pytest.mark.parametrize(("button", "left"), [(Button.Cancel, "Draft"), (Button.Discard, "")])
def test_new_asks_about_unsaved_text(window, answer, button, left):
    say(window, "draft")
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


def test_the_type_size_is_remembered(open_window):
    window = open_window()
    before = window.editor.font().pointSize()
    window.commands["larger"].trigger()

    assert window.editor.font().pointSize() == open_window().editor.font().pointSize() == before + 1


@pytest.mark.parametrize("is_correcting", [False, True])
def test_tab_reaches_every_control_and_each_has_a_name(open_window, qtbot, until, is_correcting):
    window = open_window()
    if is_correcting:
        say(window, "buy flower", "correct flower")
        until(window.correcting.panel.list.isVisible)
    controls = {
        widget
        for kind in (QAbstractButton, QComboBox, QLineEdit, QListWidget, QTextEdit)
        for widget in window.findChildren(kind)
        if widget.isVisible() and widget.isEnabled()
    }
    reached = set()
    for _ in range(2 * len(controls)):
        window.focusNextChild()
        reached.add(window.focusWidget())
    names = [QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name) for w in controls]

    assert controls <= reached
    assert {"Document", "Microphone", "Download", "Vocabulary", "Settings"} <= set(names)
    assert ("Alternatives" in names) == is_correcting
    assert all(names)


@pytest.mark.parametrize("name", ["settings", "vocabulary", "learning", "help"])
def test_a_dialog_opens_and_closes_by_voice(window, until, name):
    say(window, f"click {name}")
    until(lambda: name in window.dialogs.made and window.dialogs.made[name].isActiveWindow())
    say(window, "close")
    until(window.dialogs.made[name].isHidden)

    assert window.editor.text() == ""


def test_the_question_about_saving_is_answered_by_voice(window, until, microphones):
    window.bar.button.click()
    microphones[0][1].say("one")
    was_listening = []

    def answer_when_asked():
        if QApplication.activeModalWidget():
            timer.stop()
            was_listening.append(window.dictation.session.is_on)
            say(window, "select all", "discard")

    timer = QTimer(window, interval=5, timeout=answer_when_asked)
    timer.start()
    window.close()
    until(window.isHidden)

    assert was_listening == [True]
    assert (window.editor.text(), window.editor.selection()) == ("One", (3, 3))


@pytest.mark.parametrize(("phrases", "saved"), [(["cancel"], []), (["memo", "save"], ["memo.txt"])])
def test_the_file_dialog_is_worked_by_voice(window, tmp_path, monkeypatch, phrases, saved):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    waiting, was_stuck = list(phrases), []

    def speak():
        if waiting and QApplication.activeModalWidget():
            say(window, waiting.pop(0))
            gc.collect()  # Of a dialog that Qt made, Python has only wrappers, which may not last.

    def give_up():
        was_stuck.append(QApplication.activeModalWidget().close())

    speaking = QTimer(interval=100, timeout=speak)
    patience = QTimer(interval=round(PATIENCE_S * 1000), timeout=give_up)
    speaking.start()
    patience.start()
    window.editor.set_text("Hello")
    window.document.save()
    speaking.stop()
    patience.stop()

    assert not was_stuck
    assert [file.name for file in tmp_path.glob("*.txt")] == saved


def test_sleep_and_modes_show_and_are_listened_for(window, until, microphones):
    window.bar.button.click()
    microphones[0][1].say("one.")
    until(lambda: window.editor.text() == "One")
    recognizer = window.recognizer()
    assert "scratch that" in recognizer.expected.commands

    say(window, "spell mode")
    assert window.bar.status.text() == "Listening in spell mode"
    say(window, "normal mode", "go to sleep")
    microphones[0][1].say("two.")
    until(lambda: recognizer.expected.commands == ("wake up",))
    assert window.bar.status.text() == "Asleep"

    say(window, "microphone off")
    assert window.dictation.session.is_on
    window.dictation.toggle()
    until(lambda: window.dictation.is_idle)
    assert window.editor.text() == "One"


def test_microphone_off(window, until):
    window.bar.button.click()
    say(window, "microphone off")
    until(lambda: window.dictation.is_idle)

    assert window.editor.text() == ""


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Only the newest Qt has another way.
def test_dropped_files_are_opened_or_transcribed(window, until, tmp_path):
    (tmp_path / "notes.txt").write_text("Notes")
    files = [tmp_path / "notes.txt", write_recording(tmp_path / "a.wav", "one. seven")]
    files.append(write_recording(tmp_path / "b.wav", "two"))
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    given = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    for event in (QDragEnterEvent(QPoint(99, 99), *given), QDropEvent(QPoint(99, 99), *given)):
        QApplication.sendEvent(window.editor.viewport(), event)
    until(lambda: window.editor.text() == "Notes\n\nOne\n\nTwo")

    assert "a.wav is cut short" in notice(window)


def test_the_name_or_the_chosen_kind_decides_the_form(window, answer, tmp_path):
    window.editor.insertPlainText("2 * 3")
    answer(path=tmp_path / "a", kind="Markdown (*.md)")
    window.commands["save"].trigger()
    answer(path=tmp_path / "a.docx")
    window.commands["save_as"].trigger()
    assert (tmp_path / "a.md").read_text() == "2 \\* 3"
    assert zipfile.is_zipfile(tmp_path / "a.docx")

    window.document.open(tmp_path / "a.md")
    window.commands["save"].trigger()
    assert (tmp_path / "a.md").read_text() == "2 \\* 3"


def test_a_saved_docx_is_opened_and_saved_again(window, tmp_path):
    text, path = "Dear Zoë,\n\n\tTwo  spaces <b> \n", tmp_path / "letter.docx"
    window.editor.set_text(text)
    window.document.save_to(path)
    window.document.new()

    window.document.open(path)
    assert (window.editor.text(), window.document.path) == (text, path)
    say(window, "go to end", "goodbye")
    window.document.save()
    assert docx.Document(str(path)).paragraphs[-1].text.lower() == "goodbye"


def test_a_formatted_docx_is_opened_as_a_copy(window, tmp_path):
    made = docx.Document()
    made.add_heading("Lease")
    made.add_table(1, 1).cell(0, 0).text = "Rent"
    made.save(tmp_path / "lease.DOCX")
    (tmp_path / "broken.docx").write_text("no archive")

    window.document.open(tmp_path / "lease.DOCX")
    assert (window.editor.text(), window.document.path) == ("Lease\nRent", None)
    assert "keeps its formatting" in notice(window)
    window.document.open(tmp_path / "broken.docx")
    assert "cannot be read as docx" in notice(window)
    assert window.editor.text() == "Lease\nRent"


def test_the_welcome_is_centred_on_where_the_window_ends_up(window, until):
    window.hide()
    window.setGeometry(0, 0, 760, 480)
    window.dialogs.show_welcome_once_placed()
    window.move(30, 200)
    window.show()
    until(lambda: "welcome" in window.dialogs.made)

    offset = window.dialogs.made["welcome"].geometry().center() - window.geometry().center()
    assert max(abs(offset.x()), abs(offset.y())) < 50


def test_a_damaged_profile_is_reported_and_left_alone(open_window, until):
    profile = Profile.named()
    profile.path.parent.mkdir(parents=True)
    profile.path.write_bytes(b"not a profile" * 100)
    window = open_window(profile=profile)
    assert "is damaged" in notice(window)
    say(window, "buy flower", "correct flower", "flour", "okay")
    window.commands["settings"].trigger()

    assert window.editor.text() == "Buy flour"
    assert window.dictation.session.profile is None
    assert profile.path.read_bytes() == b"not a profile" * 100
