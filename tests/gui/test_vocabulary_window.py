from functools import cache
from threading import Event

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QPushButton, QWidget

from dictate.audio.files import read_audio
from dictate.gui.theme import Theme
from dictate.gui.vocabulary import VocabularyWindow, transfers
from dictate.gui.vocabulary.parts import Sheet
from dictate.profile import Profile
from dictate.recognizer import Recognizer
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.store import Vocabulary
from tests.fakes import PATIENCE_S, FakeSource
from tests.system.helpers import SAMPLE


@pytest.fixture
def words():
    words = Vocabulary(Profile.named())
    words.add([Entry("Sjögren", "show grin"), Entry("apixaban")])
    return words


@pytest.fixture
def source():
    return FakeSource()


@pytest.fixture
def window(qtbot, until, words, source):
    parent = QWidget()
    recognizer = cache(lambda: Recognizer("classic", words.profile))
    window = VocabularyWindow(words.profile, Theme(parent), recognizer, lambda: source, parent)
    window.show()
    until(lambda: shown(window) == ["apixaban", "Sjögren"])
    yield window
    window.shut_down()
    window.hide()
    parent.deleteLater()


def shown(window):
    rows = window.table.rows
    return [rows.data(rows.index(row, 0)) for row in range(rows.rowCount())]


def press(parent, text):
    next(b for b in parent.findChildren(QPushButton) if b.text() == text and b.isVisible()).click()


def drop(window, *paths):
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(path) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(400, 300), actions, files, Qt.LeftButton, Qt.ShiftModifier)
        QApplication.sendEvent(window, event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction


def opened(window, until, title):
    def found():
        sheets = window.findChildren(Sheet)
        return [each for each in sheets if each.isVisible() and each.windowTitle() == title]

    until(lambda: bool(found()))
    return found()[0]


def test_it_sorts_searches_and_follows_other_writers(window, words, until):
    window.table.sort_by(0)
    until(lambda: shown(window) == ["Sjögren", "apixaban"])
    window.search.setText("SJO")
    until(lambda: shown(window) == ["Sjögren"])
    words.add([Entry("Sjoberg")])
    until(lambda: shown(window) == ["Sjögren", "Sjoberg"])
    window.sidebar.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    until(lambda: not words.dictionaries()[0].is_on)


def test_a_refused_edit_keeps_the_dialog_and_enter_saves(window, words, until, qtbot):
    window.table.selectRow(0)
    qtbot.keyClick(window.table, Qt.Key.Key_Return)
    dialog = window.findChild(Sheet)
    dialog.written.setPlainText("東京")
    press(dialog, "Save")
    until(dialog.banner.isVisible)
    dialog.spoken.setPlainText("Tokyo")
    qtbot.keyClick(dialog.spoken, Qt.Key.Key_Return)
    until(lambda: shown(window) == ["Sjögren", "東京"])


def test_imports_and_removals_can_be_undone(window, words, until, tmp_path):
    before = words.entries()
    (tmp_path / "law.txt").write_text("estoppel\n東京", "utf-8")
    window.transfers.take([tmp_path / "law.txt"])
    until(lambda: window.findChild(Sheet) is not None)
    assert window.findChild(Sheet).skipped.rows.rowCount() == 1
    press(window.findChild(Sheet), "Import")
    until(lambda: "estoppel" in shown(window))
    press(window.banner, "Undo")
    until(lambda: len(shown(window)) == 2)
    window.table.selectAll()
    press(window, "Remove")
    until(lambda: not shown(window))
    press(window.banner, "Undo")
    until(lambda: words.entries() == before)


def test_each_dropped_file_is_taken_for_what_it_is(window, words, until, tmp_path):
    texts = {
        "empty.csv": "",
        "letter.txt": "She takes a tablet of zorvex with her breakfast every day.",
        "old.csv": "Written,Dictionary\ntort,Law\nstent,Clinic",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)

    drop(window, *(tmp_path / name for name in texts))

    dialog = opened(window, until, "Import words")
    assert "empty.csv: it is empty" in window.banner.label.text()
    press(dialog, "Import")
    dialog = opened(window, until, "Words from your documents")
    press(dialog, "Tick all")
    press(dialog, "Add words")
    until(lambda: "zorvex" in shown(window))
    assert [d.name for d in words.dictionaries()] == ["Clinic", "From documents", "Law", "My words"]


def test_files_are_chosen_in_dialogs_that_voice_can_work(window, until, qtbot, tmp_path):
    def choose(button, path):
        press(window, button)
        (chooser,) = (each for each in window.findChildren(QFileDialog) if each.isVisible())
        assert chooser.testOption(QFileDialog.Option.DontUseNativeDialog)
        chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        chooser.accept()

    choose("Export…", tmp_path / "out")
    until((tmp_path / "out.csv").exists)
    choose("Import…", tmp_path / "out.csv")
    dialog = opened(window, until, "Import words")
    assert dialog.dictionary.text() == "My words"
    press(dialog, "Cancel")
    (tmp_path / "a.txt").write_text("Take zorvex.")
    press(window, "Learn from documents…")
    choose("Choose a folder…", tmp_path)
    assert opened(window, until, "Words from your documents").rows.rowCount() == 1


def test_cancelling_stops_the_reading_of_every_file(window, until, tmp_path, monkeypatch):
    is_pressed, read = Event(), transfers.preview_import

    def read_later(*arguments, **options):
        assert is_pressed.wait(PATIENCE_S)
        return read(*arguments, **options)

    monkeypatch.setattr(transfers, "preview_import", read_later)
    for name in "ab":
        (tmp_path / name).write_text("tort")
    drop(window, tmp_path / "a", tmp_path / "b")
    until(window.banner.isVisible)
    press(window.banner, "Cancel")
    is_pressed.set()
    until(lambda: "Cancelled" in window.banner.label.text())
    assert window.findChild(Sheet) is None


def test_a_recorded_take_gives_the_word_its_phones(window, words, source, until):
    recording = []
    window.recording_changed.connect(recording.append)
    window.add_word("Zzyzx")
    dialog = opened(window, until, "Add word")
    press(dialog, "Record")
    assert source.opened.wait(PATIENCE_S)
    source._deliver(read_audio(SAMPLE)[:16_000, None])
    until(lambda: "Listening" in dialog.takes.text())
    press(dialog, "Stop")
    until(lambda: "Heard in 1 take" in dialog.takes.text())
    press(dialog, "Save")
    until(lambda: "Zzyzx" in shown(window))
    assert words.entries(written="Zzyzx")[0].entry.phones and recording == [True, False]
