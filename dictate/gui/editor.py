"""The text field, with live text shown in it but not part of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextLayout,
)
from PySide6.QtWidgets import QTextEdit

from dictate.writing.joining import CONTEXT_CHARACTERS, fit

_LINE_HEIGHT_PERCENT = 135
_COLUMN_CHARACTERS = 90  # A wider window gets wider margins, not longer lines.
_KEEP_ANCHOR = QTextCursor.MoveMode.KeepAnchor


class Editor(QTextEdit):
    """Live text lies in a paragraph's layout, where an input method puts what is being composed.

    So the text flows around it, while undo, copy and save never see it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Document")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.35)
        self.setFont(font)

        self.live_text = ""
        self._live_at: QTextCursor | None = None  # Where it is drawn now.
        self._is_composing = False  # An input method has the layout's one slot.
        self.set_text("")

        self.document().contentsChange.connect(self._on_contents_change)
        # Queued, because the signal comes in the middle of an edit.
        self.cursorPositionChanged.connect(self._draw_live, Qt.ConnectionType.QueuedConnection)

    def text(self) -> str:
        """Unlike `toPlainText`, keeps no-break spaces."""
        return _with_line_feeds(self.document().toRawText())

    def set_text(self, text: str) -> None:
        """Start afresh: unmodified, with nothing to undo, and the cursor at the end."""
        self._erase_live()
        self.setPlainText(text)
        spacing = QTextBlockFormat()
        proportional = QTextBlockFormat.LineHeightTypes.ProportionalHeight
        spacing.setLineHeight(_LINE_HEIGHT_PERCENT, proportional.value)
        cursor = QTextCursor(self.document())
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeBlockFormat(spacing)
        self.document().clearUndoRedoStacks()
        self.document().setModified(False)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def show_live(self, phrase: str) -> None:
        if phrase != self.live_text:
            self.live_text = phrase
            self._draw_live()
            self._scroll_to_live()

    def settle(self, phrase: str) -> None:
        """Replace the live text, and any selection, with the phrase."""
        self.show_live("")
        if phrase:
            cursor = self.textCursor()
            self._insert(cursor, self._fitted(phrase, cursor))
            self.setTextCursor(cursor)

    def append_phrase(self, phrase: str, as_paragraph: bool) -> None:
        """Add to the end, wherever the user is working."""
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if as_paragraph and not cursor.atBlockStart():
            self._insert(cursor, "\n\n" + fit(phrase, "", ""))
        else:
            self._insert(cursor, self._fitted(phrase, cursor))
        if self.textCursor().atEnd():
            self.ensureCursorVisible()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        with self._live_hidden():
            if event.matches(QKeySequence.StandardKey.InsertParagraphSeparator):
                # On an empty line Qt would take away the line spacing, and add no line.
                self.insertPlainText("\n")
                self.ensureCursorVisible()
            else:
                super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        with self._live_hidden():
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            with self._live_hidden():
                super().mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        with self._live_hidden():
            super().mouseDoubleClickEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        with self._live_hidden():
            super().inputMethodEvent(event)
            self._is_composing = bool(event.preeditString())

    def resizeEvent(self, event: QResizeEvent) -> None:
        column = self.fontMetrics().averageCharWidth() * _COLUMN_CHARACTERS
        side = max(22, (self.width() - column) // 2)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 18, side, 12)
        super().resizeEvent(event)

    def _insert(self, cursor: QTextCursor, text: str) -> None:
        """One step to undo. Without the formats around it, Qt merges it with typing."""
        cursor.beginEditBlock()
        cursor.setBlockFormat(cursor.blockFormat())
        cursor.insertText(text)
        cursor.setBlockFormat(cursor.blockFormat())
        cursor.endEditBlock()

    def _fitted(self, phrase: str, cursor: QTextCursor) -> str:
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        before = self._between(start - CONTEXT_CHARACTERS, start)
        return fit(phrase, before, self._between(end, end + CONTEXT_CHARACTERS))

    def _between(self, start: int, end: int) -> str:
        cursor = QTextCursor(self.document())
        cursor.setPosition(max(start, 0))
        cursor.setPosition(min(end, self.document().characterCount() - 1), _KEEP_ANCHOR)
        return _with_line_feeds(cursor.selectedText())

    @contextmanager
    def _live_hidden(self) -> Iterator[None]:
        """Qt would count the live text's characters when it moves the cursor."""
        self._erase_live()
        yield
        self._draw_live()

    def _draw_live(self) -> None:
        self._erase_live()
        if not self.live_text or self._is_composing:
            return
        cursor = self.textCursor()
        cursor.setPosition(cursor.selectionEnd())
        text = self._fitted(self.live_text, cursor)
        grey = QTextCharFormat()
        grey.setForeground(self.palette().placeholderText())
        span = QTextLayout.FormatRange()
        span.start, span.length, span.format = cursor.positionInBlock(), _qt_length(text), grey

        block = cursor.block()
        block.layout().setPreeditArea(span.start, text)
        block.layout().setFormats([span])
        self._live_at = cursor
        self._lay_out(block)

    def _erase_live(self) -> None:
        if self._live_at is not None:
            block, self._live_at = self._live_at.block(), None
            _clear_live(block)
            self._lay_out(block)

    def _on_contents_change(self, position: int, _removed: int, _added: int) -> None:
        """An edit that we did not see coming may have split or shortened the paragraph."""
        if self._live_at is not None:
            _clear_live(self.document().findBlock(position))
            _clear_live(self._live_at.block())

    def _lay_out(self, block: QTextBlock) -> None:
        self.document().markContentsDirty(block.position(), block.length())
        self.viewport().update()

    def _scroll_to_live(self) -> None:
        if self._live_at is None:
            return
        block = self._live_at.block()
        top = self.document().documentLayout().blockBoundingRect(block).top()
        end = self._live_at.positionInBlock() + _qt_length(block.layout().preeditAreaText())
        line = block.layout().lineForTextPosition(end)
        if line.isValid():
            needed = round(top + line.rect().bottom()) - self.viewport().height()
            self.verticalScrollBar().setValue(max(self.verticalScrollBar().value(), needed))


def _clear_live(block: QTextBlock) -> None:
    if block.isValid():
        block.layout().setPreeditArea(-1, "")
        block.layout().clearFormats()


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _with_line_feeds(text: str) -> str:
    return text.replace("\N{PARAGRAPH SEPARATOR}", "\n").replace("\N{LINE SEPARATOR}", "\n")
