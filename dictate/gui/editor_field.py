"""The editor as a writer sees it."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from dictate.gui.editor import Editor
from dictate.writing.field import Ability, Key, Span

_QT_NAMES = {"super": "meta", "enter": "return", "pageup": "pgup", "pagedown": "pgdown"}


class EditorField:
    abilities = ~Ability.NONE

    def __init__(self, editor: Editor) -> None:
        self._editor = editor

    def text(self) -> str:
        return self._editor.text()

    def selection(self) -> Span:
        return self._editor.selection()

    def select(self, span: Span) -> None:
        self._editor.select(span)

    def replace(self, span: Span, text: str) -> None:
        self._editor.replace(span, text)

    def undo(self) -> bool:
        return self._editor.step(is_back=True)

    def redo(self) -> bool:
        return self._editor.step(is_back=False)

    def press(self, key: Key) -> None:
        """Tab and Escape stay in the text: whoever says them has no hand to spare for coming back
        to it, or for opening the microphone again."""
        editor = self._editor
        if key == Key("tab"):
            return editor.insertPlainText("\t")
        if key == Key("escape"):
            return editor.select(Span(*[editor.selection().end] * 2))
        keys = QKeySequence("+".join(_QT_NAMES.get(n, n) for n in (*key.modifiers, key.name)))
        chord = keys[0]  # type: ignore[index]
        text = " " if key.name == "space" else key.name.upper() if key.modifiers else key.name
        text = text if len(text) == 1 and key.modifiers <= {"shift"} else ""
        event = QKeyEvent(QEvent.Type.KeyPress, chord.key(), chord.keyboardModifiers(), text)
        editor.keyPressEvent(event)
        if not event.isAccepted() and not QApplication.activeModalWidget():
            for action in editor.window().findChildren(QAction):
                if keys in action.shortcuts():
                    QTimer.singleShot(0, action, action.trigger)  # It may wait for a dialog.
        return None
