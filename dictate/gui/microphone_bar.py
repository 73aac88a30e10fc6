"""The microphone's button, state, level and choice of device."""

import math

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from dictate.gui.banner import plain_label
from dictate.gui.theme import Theme, tinted_icon

_SEGMENTS = 16
_QUIETEST_DB = -50  # Above the hiss of a quiet room, which then costs no repainting.


class LevelMeter(QProgressBar):
    """A progress bar, so that a screen reader can read its value."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setAccessibleName("Microphone level")
        self.setRange(0, _SEGMENTS)
        self.setValue(0)
        self.setStyleSheet("min-height: 18px; max-height: 18px")
        self.setFixedWidth(_SEGMENTS * 7)

    def show_peak(self, peak: float) -> None:
        """Rises at once and falls gently."""
        decibels = 20 * math.log10(max(peak, 1e-6))
        lit = round(_SEGMENTS * (1 - decibels / _QUIETEST_DB))
        self.setValue(max(lit, self.value() - 2, 0))

    def paintEvent(self, _: QPaintEvent) -> None:
        colours, pitch = self._theme.colours, self.width() / _SEGMENTS
        lit = colours.live if self.value() == _SEGMENTS else colours.accent
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(_SEGMENTS):
                painter.setBrush(QColor(lit if index < self.value() else colours.line))
                painter.drawRoundedRect(QRectF(index * pitch, 0, 4, self.height()), 2, 2)


class DeviceChoice(QComboBox):
    about_to_open = Signal()

    def __init__(self, chosen: str | None) -> None:
        super().__init__()
        self.setAccessibleName("Microphone device")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(15)
        self._fill([chosen] if chosen else [], chosen)

    @property
    def device(self) -> str | None:
        return self.currentData()

    def set_devices(self, names: list[str]) -> None:
        """If the chosen one has gone, the system's default takes its place."""
        names = [name for name in names if name != "default"]  # ALSA's name for our first item.
        if names != [self.itemData(index) for index in range(1, self.count())]:
            self._fill(names, self.device)
            if self.view().isVisible():
                super().showPopup()  # Makes room for the new list.

    def choose(self, name: str | None) -> None:
        if name and self.findData(name) < 0:
            self.addItem(name, name)
        self.setCurrentIndex(self.findData(name) if name else 0)

    def showPopup(self) -> None:
        self.about_to_open.emit()
        super().showPopup()

    def _fill(self, names: list[str], chosen: str | None) -> None:
        self.clear()
        self.addItem("Default microphone", None)
        for name in names:
            self.addItem(name, name)
        self.setCurrentIndex(names.index(chosen) + 1 if chosen in names else 0)


class MicrophoneBar(QWidget):
    def __init__(self, theme: Theme, device: str | None) -> None:
        super().__init__()
        self._theme = theme
        self.button = QPushButton()
        self.button.setObjectName("microphone")
        self.button.setAccessibleName("Microphone")
        self.button.setCheckable(True)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the text cursor be.
        self.button.setFixedSize(58, 58)
        self.button.setIconSize(QSize(26, 26))
        self.status, self.hint = plain_label("status"), plain_label("hint")
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.about = plain_label("model")  # The profile and the model.
        self.meter = LevelMeter(theme)
        self.devices = DeviceChoice(device)

        words = QVBoxLayout()
        words.setSpacing(2)
        words.addStretch()
        words.addWidget(self.status)
        words.addWidget(self.hint)
        words.addStretch()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(12)
        row.addWidget(self.button)
        row.addLayout(words, stretch=1)
        row.addWidget(self.about)
        row.addWidget(self.meter)
        row.addWidget(self.devices)

        self.button.toggled.connect(self._draw_icon)
        theme.changed.connect(self._draw_icon)

    def show_state(self, is_on: bool, status: str, hint: str, is_asleep: bool) -> None:
        if is_asleep != bool(self.button.property("asleep")):
            self.button.setProperty("asleep", is_asleep)
            self.button.style().polish(self.button)
            self._draw_icon()
        self.button.setChecked(is_on)
        self.button.setAccessibleDescription(f"{status}. {hint}")
        self.status.setText(status)
        self.hint.setText(hint)
        if not is_on:
            self.meter.setValue(0)

    def _draw_icon(self) -> None:
        name = "stop" if self.button.isChecked() else "microphone"
        name = "asleep" if self.button.property("asleep") else name
        self.button.setIcon(tinted_icon(name, self._theme.colours.on_accent))
