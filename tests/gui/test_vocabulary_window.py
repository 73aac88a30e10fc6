import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from dictate.gui.theme import Theme
from dictate.gui.vocabulary import VocabularyWindow
from dictate.gui.vocabulary.parts import Sheet
from dictate.profile import Profile
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.store import Vocabulary


@pytest.fixture
def words():
    words = Vocabulary(Profile.named())
    words.add([Entry("Sjögren", "show grin"), Entry("apixaban")])
    return words


@pytest.fixture
def window(qtbot, until, words):
    parent = QWidget()
    window = VocabularyWindow(words.profile, Theme(parent), lambda: None, lambda: None, parent)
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
