"""An icon in the tray, if there is one. Nothing can be done only from here."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from dictate.gui.theme import ICONS, LIGHT

if TYPE_CHECKING:
    from dictate.gui.window import MainWindow


class Tray(QObject):
    def __init__(self, window: "MainWindow", toggle: Callable[[], None]) -> None:
        super().__init__(window)
        self._window = window
        self._colour = ""
        self._has_hidden = False
        self.menu = menu = QMenu(window)
        self._listen = menu.addAction("", toggle)
        self._hands_free = menu.addAction("Listen hands-free")
        self._hands_free.setCheckable(True)
        self._hands_free.triggered.connect(partial(setattr, window.preferences, "hands_free"))
        menu.addSeparator()
        menu.addAction("Show the window", self.bring_forward)
        menu.addAction("Hide the window", self.put_away)
        menu.addAction("Settings…", lambda: self._in_window(window.dialogs.show_settings))
        menu.addSeparator()
        menu.addAction("Quit", lambda: self._in_window(window.close))
        self.icon = QSystemTrayIcon(self)
        self.icon.setContextMenu(menu)
        self.icon.activated.connect(self._on_click)
        self.refresh()
        self.icon.show()  # Qt adds it if a tray comes later.

    def bring_forward(self) -> None:
        self._has_hidden = False
        self._window.showNormal() if self._window.isMinimized() else self._window.show()
        self._window.raise_()
        self._window.activateWindow()

    def put_away(self) -> None:
        self._has_hidden = QSystemTrayIcon.isSystemTrayAvailable()
        self._window.hide() if self._has_hidden else self._window.showMinimized()

    def keep_a_way_back(self) -> None:
        """Qt does not announce that the tray has gone, so call this now and then."""
        if self._has_hidden and self._window.isHidden():
            self.put_away()

    def refresh(self) -> None:
        dictation = self._window.dictation
        is_on, is_asleep = dictation.session.is_on, dictation.manner.is_asleep
        self._listen.setText("Stop dictating" if is_on and not is_asleep else "Start dictating")
        self._hands_free.setChecked(self._window.preferences.hands_free)
        self.icon.setToolTip(f"Dictate: {self._window.bar.status.text()}")
        colour = LIGHT.muted if is_asleep else LIGHT.live
        colour = colour if dictation.is_hearing else LIGHT.accent
        if colour != self._colour:
            self._colour, picture = colour, QPixmap()
            drawing = (ICONS / "dictate.svg").read_text().replace(LIGHT.accent, colour)
            picture.loadFromData(drawing.replace("<svg", '<svg width="96" height="96"').encode())
            self.icon.setIcon(QIcon(picture))

    def _on_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self.put_away() if self._window.isActiveWindow() else self.bring_forward()

    def _in_window(self, action: Callable[[], object]) -> None:
        self.bring_forward()
        action()
