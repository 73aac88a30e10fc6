"""Words that are still being said, shown at the cursor but no part of the document."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QTextBlock, QTextCharFormat, QTextCursor, QTextLayout
from PySide6.QtWidgets import QTextEdit

from dictate.gui.mirror import qt_length

_SHOWN_BREAKS = str.maketrans({"\n": "\N{PILCROW SIGN} ", "\t": " "})


class LiveText(QObject):
    """It lies in a paragraph's layout, where an input method puts what is being composed.

    So the text flows around it, while undo, copy and save never see it.
    """

    def __init__(self, editor: QTextEdit) -> None:
        super().__init__(editor)
        self.text = ""
        self.is_composing = False  # An input method has the layout's one slot.
        self._editor = editor
        self._at: QTextCursor | None = None  # Where it is drawn now.
        editor.document().contentsChange.connect(self._on_contents_change)
        # Queued, because the signal comes in the middle of an edit.
        editor.cursorPositionChanged.connect(self._draw, Qt.ConnectionType.QueuedConnection)

    def show(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._draw()
            self._scroll()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Qt would count its characters when it moves the cursor."""
        self._erase()
        yield
        self._draw()

    def _draw(self) -> None:
        self._erase()
        if not self.text or self.is_composing:
            return
        cursor, text = self._editor.textCursor(), self.text.translate(_SHOWN_BREAKS)
        cursor.setPosition(cursor.selectionEnd())
        grey = QTextCharFormat()
        grey.setForeground(self._editor.palette().placeholderText())
        span = QTextLayout.FormatRange()
        span.start, span.length, span.format = cursor.positionInBlock(), qt_length(text), grey

        block = cursor.block()
        block.layout().setPreeditArea(span.start, text)
        block.layout().setFormats([span])
        self._at = cursor
        self._lay_out(block)

    def _erase(self) -> None:
        if self._at is not None:
            block, self._at = self._at.block(), None
            _clear(block)
            self._lay_out(block)

    def _on_contents_change(self, position: int, _removed: int, _added: int) -> None:
        """An edit that we did not see coming may have split or shortened the paragraph."""
        if self._at is not None:
            _clear(self._editor.document().findBlock(position))
            _clear(self._at.block())

    def _lay_out(self, block: QTextBlock) -> None:
        self._editor.document().markContentsDirty(block.position(), block.length())
        self._editor.viewport().update()

    def _scroll(self) -> None:
        if self._at is None:
            return
        block, bar = self._at.block(), self._editor.verticalScrollBar()
        top = self._editor.document().documentLayout().blockBoundingRect(block).top()
        end = self._at.positionInBlock() + qt_length(block.layout().preeditAreaText())
        line = block.layout().lineForTextPosition(end)
        if line.isValid():
            needed = round(top + line.rect().bottom()) - self._editor.viewport().height()
            bar.setValue(max(bar.value(), needed))


def _clear(block: QTextBlock) -> None:
    if block.isValid():
        block.layout().setPreeditArea(-1, "")
        block.layout().clearFormats()
