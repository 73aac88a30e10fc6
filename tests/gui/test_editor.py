import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from dictate.gui.editor import Editor
from dictate.writing.field import Span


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
    editor.select(Span(*sorted((start, end))))


def settle(editor, text):
    editor.live.show("")
    editor.replace(editor.selection(), text)


def test_live_text_is_drawn_but_is_no_part_of_the_document(editor):
    editor.set_text("Dear")
    editor.live.show(" sir or")

    assert drawn_live(editor) == " sir or"
    assert editor.text() == "Dear"
    assert not editor.document().isModified()
    assert not editor.document().isUndoAvailable()


def test_typing_goes_before_the_live_text(editor, qtbot):
    editor.live.show("How are")
    qtbot.keyClicks(editor, "Hi.")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    assert drawn_live(editor) == "How are"

    settle(editor, "How are you")
    assert editor.text() == "Hi.\nHow are you"
    assert drawn_live(editor) == ""


def test_enter_adds_a_line_even_on_an_empty_one(editor, qtbot):
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Return):
        qtbot.keyClick(editor, key)

    assert editor.text() == "\n\n\n"


def test_each_phrase_is_one_step_to_undo(editor, qtbot):
    qtbot.keyClicks(editor, "One")
    settle(editor, " two three")
    settle(editor, " four")
    qtbot.keyClicks(editor, "!")

    seen = []
    while editor.document().isUndoAvailable():
        editor.undo()
        seen.append(editor.text())
    assert seen == ["One two three four", "One two three", "One", ""]


def test_positions_count_code_points(editor):
    editor.set_text("A 😀 red 𝄞 car")
    select(editor, 4, 7)
    assert editor.textCursor().selectedText() == "red"

    settle(editor, "🔵")
    assert (editor.text(), editor.selection()) == ("A 😀 🔵 𝄞 car", (5, 5))


def test_text_is_added_to_the_end_without_touching_the_selection(editor):
    editor.set_text("Notes")
    select(editor, 2, 5)
    editor.add_to_end(" more")

    assert (editor.text(), editor.textCursor().selectedText()) == ("Notes more", "tes")


def test_live_text_gives_way_to_an_input_method(editor):
    editor.live.show("spoken")
    QApplication.sendEvent(editor, QInputMethodEvent("に", []))
    editor.live.show("spoken words")
    assert drawn_live(editor) == "に"

    commit = QInputMethodEvent()
    commit.setCommitString("日")
    QApplication.sendEvent(editor, commit)
    assert (editor.text(), drawn_live(editor)) == ("日", "spoken words")


def test_long_live_text_scrolls_into_view(editor):
    editor.live.show("word " * 200)

    assert editor.verticalScrollBar().value() > 0


def test_editing_works_the_same_with_and_without_live_text(editor, qtbot):
    def edit_at_random(live_text):
        editor.set_text("First line\n\nThird line")
        editor.live.show(live_text)
        keys = [Qt.Key.Key_A, Qt.Key.Key_Return, Qt.Key.Key_Backspace, Qt.Key.Key_Left]
        edits = [lambda key=key: qtbot.keyClick(editor, key) for key in keys] + [
            lambda: qtbot.mouseClick(
                editor.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(40, 9)
            ),
            lambda: editor.insertPlainText("one\n😀two\n"),
            lambda: editor.replace(editor.selection(), "𝄞 said\n"),
            lambda: select(editor, editor.selection().end, len(editor.text()) // 2),
            editor.undo,
            editor.redo,
        ]
        told = [editor.text()]
        editor.edited.connect(lambda edit, _: told.append(edit.applied_to(told[-1])))
        for edit in random.Random(0).choices(edits, k=400):
            edit()
            QApplication.processEvents()
            assert drawn_live(editor).strip().lower() == live_text
            assert editor.text() == told[-1] == editor.toPlainText()
        return editor.text()

    assert edit_at_random("live") == edit_at_random("")
