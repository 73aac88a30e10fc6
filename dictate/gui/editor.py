"""The text field. Its positions count code points."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QMimeData, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from dictate.gui.live_text import LiveText
from dictate.gui.mirror import Mirror
from dictate.session.pieces import Cause
from dictate.writing.field import Span
from dictate.writing.history import Edit

_LINE_HEIGHT_PERCENT = 140
_COLUMN_CHARACTERS = 90  # A wider window gets wider margins, not longer lines.
_Keys = QKeySequence.StandardKey


class Editor(QTextEdit):
    edited = Signal(Edit, Cause)  # In the middle of the edit, so the document must be left alone.
    reset = Signal()  # It holds another text.
    clicked = Signal(QPoint)  # Plainly: with no drag, no second click and no key held.
    touched = Signal()  # By any key or button.
    painted = Signal()  # The viewport may be painted over.
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Document")
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.live = LiveText(self)
        self._mirror = Mirror(self.document())
        self._cause: Cause | None = Cause.TYPED  # None while changes are not followed.
        self._is_click = False
        self.set_text("")
        self.document().contentsChange.connect(self._on_contents_change)

    def text(self) -> str:
        return self._mirror.text

    def set_text(self, text: str) -> None:
        """Start afresh: unmodified, with nothing to undo, and the cursor at the end."""
        spacing = QTextBlockFormat()
        proportional = QTextBlockFormat.LineHeightTypes.ProportionalHeight
        spacing.setLineHeight(_LINE_HEIGHT_PERCENT, proportional.value)
        with self._editing(None):
            self.clear()
            cursor = QTextCursor(self.document())
            cursor.beginEditBlock()
            cursor.setBlockFormat(spacing)
            cursor.insertText(text)
            cursor.endEditBlock()
            self._mirror.read()
            self.document().clearUndoRedoStacks()
            self.document().setModified(False)
            self.moveCursor(QTextCursor.MoveOperation.End)
        self.reset.emit()

    def set_type_size(self, points: int) -> None:
        self.setStyleSheet(f"Editor {{ font-size: {points}pt; }}")
        self._set_margins()

    def selection(self) -> Span:
        cursor, index = self.textCursor(), self._mirror.index
        return Span(index(cursor.selectionStart()), index(cursor.selectionEnd()))

    def select(self, span: Span) -> None:
        with self.live.hidden():
            self.setTextCursor(self._cursor(span))

    def replace(self, span: Span, text: str) -> None:
        """One step of undo, which leaves the cursor after `text`."""
        with self._editing(Cause.WRITTEN):
            self.setTextCursor(self._insert(span, text))

    def add_to_end(self, text: str) -> None:
        """Wherever the user is working."""
        size, selection = len(self.text()), self.selection()
        with self._editing(Cause.UNKNOWN):
            self._insert(Span(size, size), text)
            if selection.start == size:
                self.ensureCursorVisible()
            elif selection.end == size:
                self.select(selection)

    def step(self, is_back: bool) -> bool:
        """Undo or redo, and say whether there was anything to."""
        document = self.document()
        is_possible = document.isUndoAvailable() if is_back else document.isRedoAvailable()
        with self._editing(Cause.UNDONE):
            (self.undo if is_back else self.redo)()
        return is_possible

    def index_at(self, point: QPoint) -> int:
        """This and `rect_at` are in the viewport's coordinates."""
        return self._mirror.index(self.cursorForPosition(point).position())

    def rect_at(self, index: int) -> QRect:
        return self.cursorRect(self._cursor(Span(index, index)))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A file that is dropped is the window's to take."""
        is_file = any(url.isLocalFile() for url in source.urls())
        return not is_file and super().canInsertFromMimeData(source)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.touched.emit()
        with self._editing(Cause.TYPED):
            if event.matches(_Keys.Undo) or event.matches(_Keys.Redo):
                self.step(is_back=event.matches(_Keys.Undo))
            elif event.matches(_Keys.InsertParagraphSeparator):
                # On an empty line Qt would take away the line spacing, and add no line.
                self.insertPlainText("\n")
                self.ensureCursorVisible()
            else:
                super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.touched.emit()
        self._is_click = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        with self.live.hidden():
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            with self.live.hidden():
                super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._is_click and not self.textCursor().hasSelection():
            self.clicked.emit(event.position().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.touched.emit()
        self._is_click = False
        with self.live.hidden():
            super().mouseDoubleClickEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        with self.live.hidden():
            super().inputMethodEvent(event)
            self.live.is_composing = bool(event.preeditString())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_margins()
        super().resizeEvent(event)
        self.resized.emit()

    def _set_margins(self) -> None:
        column = self.fontMetrics().averageCharWidth() * _COLUMN_CHARACTERS
        side = max(26, (self.width() - column) // 2)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 20, side, 12)

    def _cursor(self, span: Span) -> QTextCursor:
        cursor, size = QTextCursor(self.document()), len(self.text())
        start, end = (self._mirror.position(min(index, size)) for index in span)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _insert(self, span: Span, text: str) -> QTextCursor:
        """Without the formats around it, Qt merges it with typing into one step of undo."""
        cursor = self._cursor(span)
        cursor.beginEditBlock()
        cursor.setBlockFormat(cursor.blockFormat())
        cursor.insertText(text)
        cursor.setBlockFormat(cursor.blockFormat())
        cursor.endEditBlock()
        return cursor

    @contextmanager
    def _editing(self, cause: Cause | None) -> Iterator[None]:
        with self.live.hidden():
            before, self._cause = self._cause, cause
            try:
                yield
            finally:
                self._cause = before

    def _on_contents_change(self, position: int, removed: int, added: int) -> None:
        if self._cause:
            edit = self._mirror.follow(position, removed, added)
            if edit.removed or edit.inserted:
                self.edited.emit(edit, self._cause)
