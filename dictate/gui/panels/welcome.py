"""The first start: a check of the microphone, and how to begin."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from dictate.audio.microphone import AudioSource, Microphone, list_microphones
from dictate.desktop.keys import describe, parse_hotkey
from dictate.gui.microphone_bar import LevelMeter
from dictate.gui.panels.listening import PreferredDevice, Tap
from dictate.gui.panels.panel import Panel, paragraph
from dictate.gui.panels.preferences import HOLD, Preferences
from dictate.gui.theme import ICONS, Theme
from dictate.gui.vocabulary.parts import button, row
from dictate.session import events

# Levels come about ten times a second.
_SPEECH_PEAK = 0.03  # About -30 dB.
_CLIPPED_PEAK = 0.99
_LEVELS_OF_SPEECH = 4  # More than a knock or a key gives.
_LEVELS_OF_PATIENCE = 60

_ASKING = "Say a few words, such as “Testing, one, two, three”."
_GOOD = "The microphone works, and the level is good."
_TOO_LOUD = (
    "The sound is so loud that it distorts. Move the microphone away, or lower the input volume "
    "in the system's sound settings."
)
_TOO_QUIET = (
    "Nothing as loud as speech has come in. Move closer, raise the input volume in the system's "
    "sound settings, or choose another microphone."
)
_MUTED = (
    "The microphone gives only silence. Unmute it, by its own switch and in the system's sound "
    "and privacy settings, or choose another."
)


class WelcomeDialog(Panel):
    """The microphone is open only while it shows. However it is left, the first start is done."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        preferences: Preferences,
        microphone: Callable[[str | None], AudioSource] = Microphone,
        list_microphones: Callable[[], list[str]] = list_microphones,
    ) -> None:
        super().__init__(parent, theme, "Welcome to Dictate")
        self._preferences, self._microphone = preferences, microphone
        self._tap = Tap(self)
        self._n_levels = self._n_loud = self._n_clipped = 0
        self.devices = PreferredDevice(self, preferences, list_microphones)
        self.meter = LevelMeter(theme)
        self.start = button("Get started", self.accept, is_primary=True)

        logo = QLabel()
        logo.setPixmap(QIcon(str(ICONS / "dictate.svg")).pixmap(QSize(52, 52)))
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(paragraph(self.windowTitle(), "title"))
        words.addWidget(paragraph("What you say never leaves this computer.", "hint"))
        head = QHBoxLayout()
        head.addWidget(logo)
        head.setSpacing(14)
        head.addLayout(words, stretch=1)
        choice = row(self.devices, self.meter)
        choice.setSpacing(14)
        choice.setStretch(0, 1)

        column = QVBoxLayout(self)
        column.setContentsMargins(28, 24, 28, 20)
        column.setSpacing(10)
        column.addLayout(head)
        column.addWidget(paragraph("Check the microphone", "heading"))
        column.addLayout(choice)
        column.addWidget(self.notice)
        column.addWidget(paragraph("How to begin", "heading"))
        for line in self._first_steps():
            column.addWidget(paragraph(line))
        column.addStretch()
        column.addLayout(row(None, button("Skip", self.reject), self.start))
        self.setMinimumSize(580, 440)

        self._tap.happened.connect(self._on)
        self.devices.activated.connect(self._listen)
        self.start.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._listen()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._tap.abandon()

    def done(self, result: int) -> None:
        self._preferences.first_start_done = True
        super().done(result)

    def _first_steps(self) -> list[str]:
        elsewhere = "To dictate into other applications, choose a hotkey in the settings."
        if hotkey := self._preferences.hotkey:
            verb = "hold" if self._preferences.hotkey_mode == HOLD else "press"
            elsewhere = f"In any other application, {verb} {describe(parse_hotkey(hotkey))}."
        return [
            "1.  Press F9 or the round button, and speak in whole sentences.",
            "2.  Say “scratch that” to take a phrase back, or “what can I say”.",
            f"3.  {elsewhere}",
        ]

    def _listen(self) -> None:
        self._n_levels = self._n_loud = self._n_clipped = 0
        self.meter.setValue(0)
        self._tell(_ASKING)
        self.devices.look()
        self._tap.start(self._microphone(self.devices.device))

    def _on(self, event: events.Event) -> None:
        match event:
            case events.Level(peak):
                self.meter.show_peak(peak)
                self._judge(peak)
            case events.MuteChanged(muted=True) if self._n_loud < _LEVELS_OF_SPEECH:
                self._tell(_MUTED, is_problem=True)
            case events.MuteChanged(muted=False) if self._n_loud < _LEVELS_OF_SPEECH:
                self._tell(_ASKING)
            case events.MicrophoneFailed(message) | events.MicrophoneLost(message):
                self.meter.setValue(0)
                self._tell(message, is_problem=True)

    def _judge(self, peak: float) -> None:
        self._n_levels += peak > 0
        self._n_loud += peak >= _SPEECH_PEAK
        self._n_clipped += peak >= _CLIPPED_PEAK
        if self._n_loud >= _LEVELS_OF_SPEECH:
            is_too_loud = self._n_clipped * 4 > self._n_loud
            self._tell(_TOO_LOUD if is_too_loud else _GOOD, is_too_loud)
        elif peak and self._n_levels >= _LEVELS_OF_PATIENCE:
            self._tell(_TOO_QUIET, is_problem=True)

    def _tell(self, text: str, is_problem: bool = False) -> None:
        if text != self.notice.label.text():
            self.notice.tell(text, {"Check again": self._listen}, is_problem)
