"""A picture of a recording, with the phones that were heard in it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from dictate.arrays import Array, Floats
from dictate.features.filterbank import FRAME_S, Filterbank, mel_spaced_hz, triangles
from dictate.gui.theme import Theme
from dictate.transcript import AlignedPhone

_WINDOW_SAMPLES = 400
_BANDS = 64
_RANGE_DB = 55
_MARGIN_S = 0.15  # Shown on each side of the phones.
_RADIUS = 10


def loudness(samples: Floats) -> Array:
    """From 0 to 1, [band][frame], with the highest band first."""
    filters = triangles(mel_spaced_hz(100, 7600, _BANDS + 2))
    energies = Filterbank(np.hanning(_WINDOW_SAMPLES).astype(np.float32), filters).energies(samples)
    decibels = 10 * np.log10(energies.T[::-1] + 1e-12)
    return np.clip(1 + (decibels - decibels.max(initial=-60)) / _RANGE_DB, 0, 1)


class Spectrogram(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Spectrogram")
        self.setMinimumHeight(230)
        self._theme = theme
        self._loudness: Array = np.zeros((_BANDS, 0))
        self._phones: Sequence[AlignedPhone] = ()
        self._start_s = 0.0
        theme.changed.connect(self.update)

    def show_take(self, levels: Array, phones: Sequence[AlignedPhone]) -> None:
        """`levels` are from `loudness`."""
        first, end = 0, levels.shape[1]
        if phones:
            first = max(round((phones[0].start_s - _MARGIN_S) / FRAME_S), 0)
            end = round((phones[-1].end_s + _MARGIN_S) / FRAME_S)
        self._loudness, self._phones, self._start_s = levels[:, first:end], phones, first * FRAME_S
        self.setAccessibleDescription(" ".join(phone.phone for phone in phones))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, whole = self._theme.colours, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        outline = QPainterPath()
        outline.addRoundedRect(whole, _RADIUS, _RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillPath(outline, QColor(colours.page))
            if self._loudness.size:
                painter.setClipPath(outline)
                self._draw_take(painter, whole)
                painter.setClipping(False)
            painter.strokePath(outline, QColor(colours.line))

    def _draw_take(self, painter: QPainter, whole: QRectF) -> None:
        colours, strip = self._theme.colours, self.fontMetrics().height() + 14
        stops = [QColor(colour) for colour in (colours.page, colours.accent, colours.text)]
        channels = zip(*((stop.red(), stop.green(), stop.blue()) for stop in stops), strict=True)
        shades = [np.interp(self._loudness**1.5, (0, 0.6, 1), channel) for channel in channels]
        pixels = np.stack(shades, axis=-1).astype(np.uint8).tobytes()
        height, width = self._loudness.shape
        image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888)
        painter.drawImage(whole.adjusted(0, 0, 0, -strip), image)
        per_s = whole.width() / (width * FRAME_S)
        for phone in self._phones:
            left, right = ((at - self._start_s) * per_s for at in (phone.start_s, phone.end_s))
            painter.setPen(QColor(colours.line))
            for x in (left, right):
                painter.drawLine(round(x), 0, round(x), self.height())
            painter.setPen(QColor(colours.text))
            place = QRectF(left, whole.bottom() - strip, right - left, strip)
            painter.drawText(
                place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, phone.phone
            )
