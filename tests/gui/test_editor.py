import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent, QTextCursor
from PySide6.QtWidgets import QApplication

from dictate.gui.editor import Editor


@pytest.fixture
def editor(qtbot):
    editor = Editor()
    qtbot.addWidget(editor)
    editor.resize(400, 200)
    editor.show()
    return editor


def drawn_live(editor):
    document = editor.document()
    blocks = (document.findBlockByNumber(number) for number in range(document.blockCount()))
    return "".join(block.layout().preeditAreaText() for block in blocks)


def select(editor, start, end):
    cursor = editor.textCursor()
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    editor.setTextCursor(cursor)


def test_live_text_is_drawn_but_is_no_part_of_the_document(editor):
    editor.set_text("Dear")
    editor.show_live("sir or")

    assert drawn_live(editor) == " sir or"
    assert editor.text() == "Dear"
    assert not editor.document().isModified()
    assert not editor.document().isUndoAvailable()


def test_typing_goes_before_the_live_text(editor, qtbot):
    editor.show_live("how are")
    qtbot.keyClicks(editor, "Hi.")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    assert drawn_live(editor) == "How are"

    editor.settle("how are you")
    assert editor.text() == "Hi.\nHow are you"
    assert drawn_live(editor) == ""


def test_enter_adds_a_line_even_on_an_empty_one(editor, qtbot):
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Return):
        qtbot.keyClick(editor, key)

    assert editor.text() == "\n\n\n"


def test_each_phrase_is_one_step_to_undo(editor, qtbot):
    qtbot.keyClicks(editor, "One")
    editor.settle("two three")
    editor.settle("four")
    qtbot.keyClicks(editor, "!")

    seen = []
    while editor.document().isUndoAvailable():
        editor.undo()
        seen.append(editor.text())
    assert seen == ["One two three four", "One two three", "One", ""]


def test_only_final_words_replace_a_selection(editor):
    editor.set_text("A 😀 red car")
    select(editor, 5, 8)
    editor.show_live("glue")
    editor.settle("")
    assert editor.text() == "A 😀 red car"

    editor.settle("blue")
    assert editor.text() == "A 😀 blue car"


def test_a_recording_is_appended_without_touching_the_selection(editor):
    editor.set_text("Notes")
    select(editor, 0, 2)
    editor.append_phrase("first", as_paragraph=True)
    editor.append_phrase("second", as_paragraph=False)

    assert editor.text() == "Notes\n\nFirst second"
    assert editor.textCursor().selectedText() == "No"


def test_live_text_gives_way_to_an_input_method(editor):
    editor.show_live("spoken")
    QApplication.sendEvent(editor, QInputMethodEvent("に", []))
    editor.show_live("spoken words")
    assert drawn_live(editor) == "に"

    commit = QInputMethodEvent()
    commit.setCommitString("日")
    QApplication.sendEvent(editor, commit)
    assert (editor.text(), drawn_live(editor)) == ("日", " spoken words")


def test_long_live_text_scrolls_into_view(editor):
    editor.show_live("word " * 200)

    assert editor.verticalScrollBar().value() > 0


def test_editing_works_the_same_with_and_without_live_text(editor, qtbot):
    def edit_at_random(live_text):
        editor.set_text("First line\n\nThird line")
        editor.show_live(live_text)
        keys = [Qt.Key.Key_A, Qt.Key.Key_Return, Qt.Key.Key_Backspace, Qt.Key.Key_Left]
        edits = [lambda key=key: qtbot.keyClick(editor, key) for key in keys] + [
            lambda: qtbot.mouseClick(
                editor.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(40, 9)
            ),
            lambda: editor.insertPlainText("one\ntwo\n"),
            lambda: select(editor, editor.textCursor().position(), len(editor.text()) // 2),
            editor.undo,
            editor.redo,
        ]
        for edit in random.Random(0).choices(edits, k=400):
            edit()
            QApplication.processEvents()
            assert drawn_live(editor).strip().lower() == live_text
        return editor.text()

    assert edit_at_random("live") == edit_at_random("")
