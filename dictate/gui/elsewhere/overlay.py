"""A small card above other applications, which never takes the focus from them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCursor, QGuiApplication, QImage
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from dictate.errors import DictateError
from dictate.gui.banner import plain_label
from dictate.gui.correction_list import CorrectionList
from dictate.gui.microphone_bar import LevelMeter
from dictate.gui.theme import Theme

if TYPE_CHECKING:
    from dictate.desktop.x11.pane import Pane

_WIDTH, _WIDEST, _ABOVE_THE_EDGE = 440, 900, 56
_LIVE_CHARACTERS = 150
_NOTICE_MS = 5000
_Flag = Qt.WindowType


class SpokenList(CorrectionList):
    """For the voice alone: after a click or a key, the application's cursor would be in doubt."""

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent, theme)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for button in self.buttons.values():
            button.hide()
        if layout := self.layout():
            layout.setContentsMargins(0, 0, 0, 0)

    @property
    def need(self) -> int:
        """The width that shows each text whole."""
        texts = (self.entry.text(), *self.alternatives)
        return max(map(self.list.fontMetrics().horizontalAdvance, texts)) + 100

    def _place(self) -> None:
        if isinstance(overlay := self.window(), Overlay):
            overlay.refresh()


class Overlay(QWidget):
    """It is on show while it is allowed and has something to say.

    Wayland gives every window the focus, and lets none choose its place. So there the card is
    drawn on a pane of Xwayland's, and has no buttons.
    """

    def __init__(self, theme: Theme, offers: Sequence[str]) -> None:
        super().__init__(None, _Flag.Tool | _Flag.FramelessWindowHint)
        for flag in (
            _Flag.WindowStaysOnTopHint,
            _Flag.WindowDoesNotAcceptFocus,
            _Flag.X11BypassWindowManagerHint,
        ):
            self.setWindowFlag(flag)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_X11NetWmWindowTypeNotification)
        self.setWindowTitle("Dictate overlay")
        self._is_on_wayland = QGuiApplication.platformName().startswith("wayland")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, self._is_on_wayland)
        self._pane: Pane | None = None
        self._is_allowed = False
        self._foot = QPoint()

        self.status, self.meter = plain_label("status"), LevelMeter(theme)
        self.live, self.notice = _paragraph(""), _paragraph("notice")
        self.held, self.held_reason = _paragraph("held"), _paragraph("")
        self.held_hint = _paragraph("hint")
        self.list = SpokenList(self, theme)
        self.buttons = {label: QPushButton(label) for label in offers}
        self._head, self._offer = QWidget(), QWidget()
        # The card grows upwards, so the buttons stay put as words come and go above them.
        self._parts = (self.list, self.notice, self.live, self._offer, self._head)
        self._lay_out()
        for button in self.buttons.values():
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setVisible(not self._is_on_wayland)

        self._fading = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._fading.timeout.connect(lambda: self._set(self.notice, ""))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._show_or_hide)
        self.meter.valueChanged.connect(self._draw_on_pane)

    @property
    def can_be_seen(self) -> bool:
        return not self._is_on_wayland or bool(self._open_pane())

    def allow(self, is_allowed: bool) -> None:
        self._is_allowed = is_allowed
        self.refresh()

    def show_status(self, status: str) -> None:
        self.status.setText(status)
        self._head.setVisible(bool(status))
        self.refresh()

    def show_live(self, text: str) -> None:
        text = " ".join(text.split())
        if len(text) > _LIVE_CHARACTERS:
            text = "… " + text[-_LIVE_CHARACTERS:].partition(" ")[2]
        self._set(self.live, text)

    def show_held(self, text: str, reason: str, hint: str) -> None:
        self._offer.setVisible(bool(text))
        self._set(self.held, text)
        self._set(self.held_reason, reason)
        self._set(self.held_hint, hint)

    def tell(self, notice: str) -> None:
        if notice:
            self._set(self.notice, notice)
            self._fading.start()

    def refresh(self) -> None:
        self._soon.start()

    def shut_down(self) -> None:
        self._is_allowed = False
        self.hide()
        if self._pane:
            self._pane.close()

    def _lay_out(self) -> None:
        head, offer, buttons = QHBoxLayout(self._head), QVBoxLayout(self._offer), QHBoxLayout()
        head.addWidget(self.status, stretch=1)
        head.addWidget(self.meter)
        for label in (self.held_reason, self.held, self.held_hint):
            offer.addWidget(label)
        for button in self.buttons.values():
            buttons.addWidget(button)
        offer.addLayout(buttons)
        card = QFrame()
        card.setObjectName("overlay")
        column, whole = QVBoxLayout(card), QVBoxLayout(self)
        column.setContentsMargins(16, 12, 16, 12)
        column.setSpacing(9)
        for part in self._parts:
            column.addWidget(part)
            part.hide()
        whole.addWidget(card)
        for layout in (head, offer, whole):
            layout.setContentsMargins(0, 0, 0, 0)

    def _set(self, label: QLabel, text: str) -> None:
        label.setText(text)
        label.setVisible(bool(text))
        self.refresh()

    def _show_or_hide(self) -> None:
        is_wanted = self._is_allowed and not all(part.isHidden() for part in self._parts)
        if is_wanted and self.isHidden() and self._is_on_wayland:
            self._open_pane()
        if is_wanted:
            self._take_its_place()
        self.setVisible(is_wanted)
        self._draw_on_pane()

    def _take_its_place(self) -> None:
        """At the foot of the screen that had the pointer when it appeared."""
        if self.isHidden():
            screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
            room = screen.availableGeometry()
            self._foot = QPoint(room.center().x(), room.bottom() - _ABOVE_THE_EDGE)
        self.ensurePolished()
        for widget in (*reversed(self.findChildren(QWidget)), self):
            widget.updateGeometry()
        width = _WIDTH if self.list.isHidden() else min(max(self.list.need, _WIDTH), _WIDEST)
        height = self.heightForWidth(width)
        self.setFixedSize(width, height if height > 0 else self.sizeHint().height())
        self.move(self._foot - QPoint(width // 2, self.height()))
        self.raise_()

    def _open_pane(self) -> "Pane | None":
        from dictate.desktop.x11.pane import Pane

        if not (self._pane and self._pane.is_open):
            self._pane = None
            with suppress(DictateError):
                self._pane = Pane()
        return self._pane

    def _draw_on_pane(self) -> None:
        if not (pane := self._pane) or not pane.is_open:
            return
        if self.isHidden():
            pane.hide()
        else:
            # Desktops differ in whether Xwayland counts real pixels or scaled ones.
            scale = pane.screen_width / QGuiApplication.primaryScreen().geometry().width()
            picture = QImage(self.size() * scale, QImage.Format.Format_RGB32)
            picture.setDevicePixelRatio(scale)
            self.render(picture)
            pixels = bytes(picture.constBits())
            pane.show(pixels, picture.width(), round(_ABOVE_THE_EDGE * scale))


def _paragraph(name: str) -> QLabel:
    label = plain_label(name)
    label.setWordWrap(True)
    return label
