"""A button that records one take of a word."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from dictate.arrays import Floats
from dictate.audio.microphone import AudioSource
from dictate.cancellation import Cancellation
from dictate.errors import DictateError
from dictate.gui.vocabulary.parts import Sheet, relabel

if TYPE_CHECKING:
    from dictate.recognizer import Recognizer


@dataclass(frozen=True)
class Ears:
    recognizer: Callable[[], "Recognizer | None"]
    microphone: Callable[[], AudioSource]
    on_recording: Callable[[bool], object]

    def ready_recognizer(self) -> "Recognizer":
        if (recognizer := self.recognizer()) is None:
            raise DictateError("The speech model is not ready yet; try again in a moment.")
        return recognizer


class RecordButton(QPushButton):
    listening = Signal()  # Only once samples arrive.
    recorded = Signal(object)
    ended = Signal()

    def __init__(self, sheet: Sheet, ears: Ears, label: str) -> None:
        super().__init__()
        self._sheet, self._ears, self._label = sheet, ears, label
        self._stop: Cancellation | None = None
        self.setAutoDefault(False)
        relabel(self, label)
        self.clicked.connect(self._toggle)
        sheet.finished.connect(self._end)

    def _toggle(self) -> None:
        from dictate.vocabulary.takes import record_take

        if self._stop:
            self._stop.request()
            return
        try:
            self._ears.ready_recognizer()
            source = self._ears.microphone()
        except DictateError as error:
            self._sheet.complain(error)
            return
        stop = self._stop = Cancellation()
        courier = self._sheet.courier
        self._sheet.banner.hide()
        self._ears.on_recording(True)
        relabel(self, "Stop")
        courier.run(
            lambda: record_take(source, stop, lambda: courier.post(self.listening.emit)),
            self._on_take,
            self._on_failure,
        )

    def _on_take(self, samples: Floats) -> None:
        self._end()
        self.recorded.emit(samples)

    def _on_failure(self, error: Exception) -> None:
        self._end()
        self._sheet.complain(error)

    def _end(self) -> None:
        if self._stop:
            self._stop.request()
            self._stop = None
            self._ears.on_recording(False)
            relabel(self, self._label)
            self.ended.emit()
