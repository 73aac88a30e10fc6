"""Dictation into other applications: its parts, and how they are joined to the window."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from dictate.desktop import Focus
from dictate.desktop.instance import Request
from dictate.gui.background import Courier
from dictate.gui.banner import Banner
from dictate.gui.elsewhere.delivery import Delivery
from dictate.gui.elsewhere.held import DISCARD, EDIT, INSERT, Held
from dictate.gui.elsewhere.hotkey import Hotkey
from dictate.gui.elsewhere.overlay import Overlay
from dictate.gui.elsewhere.switch import Switch
from dictate.gui.elsewhere.tray import Tray
from dictate.gui.elsewhere.typist import Typist
from dictate.gui.panels.panel import Panel
from dictate.language.expected import Expected
from dictate.session import events
from dictate.session.events import State

if TYPE_CHECKING:
    from dictate.gui.window import MainWindow

_BUTTONS = {"Type it here": INSERT, "Move to Dictate": EDIT, "Discard": DISCARD}
_BY_VOICE = f"Say “{INSERT}”, “{EDIT}” or “{DISCARD}”."


class Elsewhere(QObject):
    """Once it is the window's `elsewhere`, phrases come here first."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._courier = window, Courier()
        self._is_in_front = QGuiApplication.focusWindow() is not None
        self._partial: events.Partial | None = None  # Of the phrase that is under way.
        self.typist = typist = Typist()
        self.held = Held(window.profile)
        self.banner = Banner("Held text")
        self.overlay = Overlay(window.theme, list(_BUTTONS))
        self.delivery = Delivery(window, typist, self.held, self.overlay, self._courier)
        self.switch = Switch(window.dictation, window.preferences)
        self.hotkey = Hotkey(typist, window.preferences, self._courier, self.switch.on_key)
        self.tray = Tray(window, self.switch.toggle)

        window.elsewhere = self
        window.dictation.session.look_at_focus = self._look
        window.dictation.in_turn = self.delivery.queue
        for banner in (self.hotkey.banner, self.banner):
            window.add_banner(banner)
        self._connect()
        self._restyle()
        self._show_held()
        self._refresh()

    def on_request(self, request: Request) -> None:
        """From any thread."""
        if request is Request.SHOW:
            self._courier.post(self.tray.bring_forward)
        elif request is Request.TOGGLE:
            self.switch.toggle()
        else:
            self.switch.hold(request is Request.PRESS)

    def set_in_front(self, is_in_front: bool) -> None:
        """Whether one of our own windows has the focus."""
        self._is_in_front = is_in_front
        self._window.dictation.refresh()

    def preview(self, event: events.Partial) -> None:
        self._partial, words, focus = event, event.transcript.words, event.focus
        is_ours = focus is None or bool(self.typist.desktop.problem and not focus.is_password)
        self._window.routing.preview(words if is_ours else ())
        if focus and self._window.preferences.show_overlay:
            self.overlay.show_live(self.delivery.preview(words, focus))

    def deliver(self, event: events.Final) -> None:
        self._partial = None
        self.overlay.show_live("")
        self.delivery.take(event)

    def expected(self) -> Expected:
        is_away = self.switch.reaches_out and not self._is_in_front
        is_away = bool(self._partial.focus) if self._partial else is_away
        expected = self.delivery.expected() if is_away else self._window.routing.expected()
        if self.held.text and not self._window.profile.manner.is_asleep:
            return replace(expected, commands=(*expected.commands, *_BUTTONS.values()))
        return expected

    def before_closing(self) -> None:
        """Held text that has no journal to wait in comes under the question about saving."""
        if self.held.is_withheld or self._window.profile.is_being_checked():
            self.delivery.offer(EDIT)()

    def shut_down(self) -> None:
        self._courier.close()
        self._window.dictation.session.look_at_focus = lambda: None
        for part in (self.switch, self.hotkey, self.typist, self.held):
            part.close()
        self.overlay.shut_down()
        self.tray.icon.hide()

    def _look(self) -> Focus | None:
        """As a phrase starts, on the session's thread. Not every desktop knows our own window."""
        if self._is_in_front or not self.switch.reaches_out:
            return None
        if not self._window.profile.manner.is_asleep:
            self.typist.engage(True)
        focus = self.typist.focus()
        return None if focus.is_own else focus

    def _connect(self) -> None:
        window, overlay = self._window, self.overlay
        for label, button in overlay.buttons.items():
            button.clicked.connect(self.delivery.offer(_BUTTONS[label]))
        for told in (window.routing.told, window.lessons.told, window.playing.failed):
            told.connect(overlay.tell)
        for told in (self.delivery.told, self.switch.refused, window.dictation.reported):
            told.connect(overlay.tell)
        self.delivery.told.connect(window.toast.tell)
        self.delivery.correcting.changed.connect(window.dictation.refresh)
        self.held.changed.connect(self._show_held)
        self.held.failed.connect(window.dictation.report)
        self.hotkey.changed.connect(self._advertise_hotkey)
        self.hotkey.failed.connect(self._report_in_settings)
        self.hotkey.clock.timeout.connect(self.tray.keep_a_way_back)
        window.bar.meter.valueChanged.connect(overlay.meter.setValue)
        window.theme.changed.connect(self._restyle)
        window.dictation.changed.connect(self._refresh)
        window.preferences.changed.connect(self._refresh)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusWindowChanged.connect(self._on_focus)

    def _on_focus(self) -> None:
        focused = QGuiApplication.focusWindow()
        if not (focused and focused.type() == Qt.WindowType.Popup):  # It may be the tray's menu.
            self.set_in_front(focused not in (None, self.overlay.windowHandle()))

    def _refresh(self) -> None:
        dictation = self._window.dictation
        is_busy = dictation.session.state is not State.OFF or dictation.is_delivering
        is_awake = (is_busy or dictation.state is not State.OFF) and not dictation.manner.is_asleep
        self.typist.engage(is_awake and self.switch.reaches_out)
        status = self._window.bar.status.text()
        if dictation.is_hearing and dictation.is_muted:
            status += ", but no sound is coming in"
        elif dictation.is_hearing and not self.switch.reaches_out:
            status += ", for Dictate's own window"
        is_shown = is_awake and dictation.state is not State.OFF
        self.overlay.show_status(status * (is_shown and self._window.preferences.show_overlay))
        if not is_shown:
            self.overlay.show_live("")
        self.overlay.allow(not self._is_in_front)
        self.tray.refresh()

    def _show_held(self) -> None:
        held, offer = self.held, self.delivery.offer
        self.overlay.show_held(held.excerpt, held.reason, _BY_VOICE)
        if not held.text:
            self.banner.hide()
            return
        choices = {
            "Insert here": offer(EDIT),
            "Copy": lambda: QApplication.clipboard().setText(held.text),
            "Discard": offer(DISCARD),
        }
        self.banner.tell(f"{held.reason}\n“{held.excerpt}”", choices, is_problem=True)
        if not self.overlay.can_be_seen:
            QApplication.alert(self._window)

    def _advertise_hotkey(self) -> None:
        self._window.dictation.hotkey = self.hotkey.description
        self._window.dictation.refresh()

    def _report_in_settings(self, error: Exception) -> None:
        if isinstance(settings := self._window.dialogs.made.get("settings"), Panel):
            settings.report(error)

    def _restyle(self) -> None:
        self.overlay.setStyleSheet(self._window.styleSheet())
