"""The microphone for a dialog's own use, with no recognition."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from dictate.arrays import Floats
from dictate.audio.microphone import AudioSource
from dictate.audio.phrase import Phrase
from dictate.gui.microphone_bar import DeviceChoice
from dictate.gui.panels.panel import Panel
from dictate.gui.panels.preferences import Preferences
from dictate.session.capture import Capture, Cutter


class _NoPhrases:
    def push(self, samples: Floats) -> list[Phrase]:
        return []

    def finish(self) -> list[Phrase]:
        return []


class Tap(QObject):
    """Nothing here waits for the device. The microphone closes with the panel."""

    happened = Signal(object)  # One of the session's events about the microphone.
    heard = Signal(object)  # A snapshot of a phrase.
    ended = Signal()  # After `finish` or a failure, and after the last snapshot.

    def __init__(self, panel: Panel, make_cutter: Callable[[], Cutter] = _NoPhrases) -> None:
        super().__init__(panel)
        self._courier, self._make_cutter = panel.courier, make_cutter
        self._capture: Capture | None = None
        self._spell = 0  # What an earlier one still sends is dropped.
        panel.finished.connect(self.abandon)

    def start(self, source: AudioSource) -> None:
        self.abandon()
        post = partial(self._courier.post, self._pass_on, self._spell)
        previous = self._capture
        capture = self._capture = Capture(
            source,
            self._make_cutter,
            emit=lambda event: post("happened", event),
            on_first_block=lambda _: None,
            on_phrase=lambda phrase: post("heard", phrase),
            on_end=lambda _: post("ended"),
        )
        self.destroyed.connect(lambda: capture.stop())
        capture.start(previous)

    def finish(self) -> None:
        if self._capture:
            self._capture.stop()

    def abandon(self) -> None:
        self._spell += 1
        self.finish()

    def _pass_on(self, spell: int, signal: str, *arguments: object) -> None:
        if spell == self._spell:
            getattr(self, signal).emit(*arguments)


class PreferredDevice(DeviceChoice):
    """Shows and sets the preferred microphone."""

    def __init__(self, panel: Panel, preferences: Preferences, find: Callable[[], list[str]]):
        super().__init__(preferences.microphone or None)
        self._courier, self._preferences, self._find = panel.courier, preferences, find
        self._names: list[str] = []
        self.activated.connect(self._remember)
        self.about_to_open.connect(self.look)
        preferences.changed.connect(self._follow)
        self.look()

    def look(self) -> None:
        self._courier.run(self._find, self._on_found, lambda _: self._on_found([]))

    def _on_found(self, names: list[str]) -> None:
        self._names = names
        self._follow()

    def _follow(self) -> None:
        """One that is unplugged stays listed, since it is still the one that will be asked for."""
        chosen = self._preferences.microphone
        self.set_devices(list(dict.fromkeys(filter(None, [*self._names, chosen]))))
        self.setCurrentIndex(max(self.findData(chosen), 0))

    def _remember(self) -> None:
        self._preferences.microphone = self.device or ""
