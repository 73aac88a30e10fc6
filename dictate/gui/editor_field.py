"""The editor as a writer sees it."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication

from dictate.gui.editor import Editor
from dictate.gui.key_events import key_event
from dictate.writing.field import Ability, Key, Span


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
        event = key_event(key)
        editor.keyPressEvent(event)
        if not event.isAccepted() and not QApplication.activeModalWidget():
            for action in editor.window().findChildren(QAction):
                if QKeySequence(event.keyCombination()) in action.shortcuts():
                    QTimer.singleShot(0, action, action.trigger)  # It may wait for a dialog.
        return None
