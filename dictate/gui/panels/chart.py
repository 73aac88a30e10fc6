"""Accuracy before and after each adaptation."""

from collections.abc import Sequence

from PySide6.QtCore import QDateTime, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from dictate.gui.theme import Theme
from dictate.learning.adaptations import Attempt

_CENTRE = Qt.AlignmentFlag.AlignCenter
_RADIUS = 5.0


def accuracies(attempt: Attempt) -> tuple[float, float]:
    """The percentage of held-out words that were right, unadapted and adapted."""
    n_words = max(attempt.n_words, 1)
    before, after = (
        min(max(100 * (1 - errors / n_words), 0), 100)
        for errors in (attempt.errors_before, attempt.errors_after)
    )
    return before, after


def describe(attempt: Attempt) -> str:
    before, after = accuracies(attempt)
    got = f"Of {attempt.n_words:,} words held out for testing, the {attempt.model} model got"
    is_tie = attempt.errors_before == attempt.errors_after
    if is_tie:
        scores = f"{before:.1f}% right, adapted or not"
    elif f"{before:.1f}" == f"{after:.1f}":
        scores = f"{attempt.errors_before:,} wrong unadapted and {attempt.errors_after:,} adapted"
    else:
        scores = f"{before:.1f}% right unadapted and {after:.1f}% adapted"
    verdict = "was kept" + " because it fits the sound of your voice better" * is_tie
    verdict = verdict if attempt.is_kept else "did no better, so it was not kept"
    return f"{got} {scores}. The adaptation {verdict}."


class AccuracyChart(QWidget):
    """Pairs of dots, not bars, because the scale does not start at zero. The latest that fit."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.attempts: Sequence[Attempt] = ()
        self.setAccessibleName("Accuracy chart")
        self.setMinimumHeight(220)

    def show_attempts(self, attempts: Sequence[Attempt]) -> None:
        self.attempts = attempts
        self.setAccessibleDescription(" ".join(map(describe, attempts[:-6:-1])))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        colours, line = self._theme.colours, self.fontMetrics().height()
        plot = QRectF(self.rect()).adjusted(3.5 * line, 3.5 * line, -line, -3.6 * line)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.line))
            painter.setBrush(QColor(colours.page))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)
            if self.attempts:
                self._draw_key(painter, line)
                self._draw_plot(painter, plot, line)
            else:
                painter.setPen(QColor(colours.muted))
                painter.drawText(self.rect(), _CENTRE, "No adaptation yet")

    def _draw_key(self, painter: QPainter, line: int) -> None:
        colours, x = self._theme.colours, 1.5 * line
        for text, edge, fill in (
            ("Unadapted", colours.muted, colours.muted),
            ("Adapted", colours.accent, colours.accent),
            ("Adapted, not kept", colours.accent, colours.page),
        ):
            _dot(painter, QPointF(x, 1.3 * line), edge, fill)
            width = self.fontMetrics().horizontalAdvance(text) + 1.2 * line
            painter.setPen(QColor(colours.muted))
            painter.drawText(QRectF(x, 0.8 * line, width, line), _CENTRE, text)
            x += width + line

    def _draw_plot(self, painter: QPainter, plot: QRectF, line: int) -> None:
        colours = self._theme.colours
        shown = self.attempts[-max(int(plot.width() / (4.2 * line)), 1) :]
        worst = min(min(accuracies(attempt)) for attempt in shown)
        step = next((step for step in (1, 2, 5, 10, 20) if 100 - 3.6 * step <= worst), 25)

        def height_of(percentage: float) -> float:
            return plot.top() + plot.height() * (100 - percentage) / (4 * step)

        def write(text: str, x: float, y: float, colour: str) -> None:
            painter.setPen(QColor(colour))
            painter.drawText(QRectF(x - 3 * line, y - line / 2, 6 * line, line), _CENTRE, text)

        for percentage in range(100 - 4 * step, 101, step):
            y = height_of(percentage)
            painter.setPen(QColor(colours.hover))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            write(f"{percentage}%", plot.left() / 2, y, colours.muted)
        for at, attempt in enumerate(shown):
            x = plot.left() + plot.width() * (at + 0.5) / len(shown)
            before, after = accuracies(attempt)
            start, end = QPointF(x - 8, height_of(before)), QPointF(x + 8, height_of(after))
            painter.setPen(QPen(QColor(colours.line), 2))
            painter.drawLine(start, end)
            _dot(painter, start, colours.muted, colours.muted)
            _dot(painter, end, colours.accent, colours.accent if attempt.is_kept else colours.page)
            away = line if after >= before else -line
            write(f"{before:.1f}", start.x(), start.y() + away, colours.muted)
            write(f"{after:.1f}", end.x(), end.y() - away, colours.text)
            write(_day(attempt), x, plot.bottom() + 1.4 * line, colours.muted)
            write(attempt.model, x, plot.bottom() + 2.4 * line, colours.muted)


def _dot(painter: QPainter, centre: QPointF, edge: str, fill: str) -> None:
    painter.setPen(QPen(QColor(edge), 1.6))
    painter.setBrush(QColor(fill))
    painter.drawEllipse(centre, _RADIUS, _RADIUS)


def _day(attempt: Attempt) -> str:
    return QDateTime.fromSecsSinceEpoch(int(attempt.made_at)).toString("d MMM")
