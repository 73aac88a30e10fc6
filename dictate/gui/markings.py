"""What is drawn over the text and is no part of it: doubts, and the numbers of matches."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QLineF, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dictate.gui.editor import Editor
from dictate.gui.theme import Theme
from dictate.writing.field import Span

_BEYOND_VIEW = 600  # Characters. Live text upsets the count of what is in view.


class Markings(QObject):
    def __init__(
        self, editor: Editor, theme: Theme, doubts: Callable[[Span], Sequence[Span]]
    ) -> None:
        super().__init__(editor)
        self.matches: Sequence[Span] = ()
        self._editor, self._theme, self._doubts = editor, theme, doubts
        editor.painted.connect(self._paint)
        editor.edited.connect(lambda: self.number(()))
        editor.reset.connect(lambda: self.number(()))

    def number(self, matches: Sequence[Span]) -> None:
        self.matches = matches
        self._editor.viewport().update()

    def _paint(self) -> None:
        editor, colours = self._editor, self._theme.colours
        first = editor.index_at(QPoint(0, 0)) - _BEYOND_VIEW
        last = editor.index_at(editor.viewport().rect().bottomRight()) + _BEYOND_VIEW
        descent = editor.fontMetrics().descent()
        with QPainter(editor.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = QPen(QColor(colours.doubt), 1.8, c=Qt.PenCapStyle.RoundCap)
            pen.setDashPattern([0.01, 2.2])
            painter.setPen(pen)
            for span in self._doubts(Span(first, last)):
                for rect in rects_of(editor, span):
                    y = rect.bottom() - descent / 2 + 2
                    painter.drawLine(QLineF(rect.left() + 1, y, rect.right(), y))
            for number, span in enumerate(self.matches, 1):
                if first <= span.start <= last:
                    self._paint_badge(painter, number, editor.rect_at(span.start))

    def _paint_badge(self, painter: QPainter, number: int, at: QRect) -> None:
        size = max(at.height() * 0.7, 15)
        badge = QRectF(max(at.left() - size * 0.6, 0), max(at.top() - size * 0.6, 0), size, size)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self._theme.colours.accent))
        painter.drawEllipse(badge)
        font = painter.font()
        font.setPixelSize(round(size * 0.7))
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(self._theme.colours.on_accent))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(number))


def rects_of(editor: Editor, span: Span) -> Iterator[QRect]:
    """One for each line that a short span lies on."""
    left, right = editor.rect_at(span.start), editor.rect_at(span.end)
    if left.top() != right.top():
        previous = left
        for index in range(span.start + 1, span.end + 1):
            rect = editor.rect_at(index)
            if rect.top() != left.top():
                yield left.united(previous)
                left = rect
            previous = rect
    yield left.united(right)
