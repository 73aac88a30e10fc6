"""Play what was said, without holding up the window."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QObject, Signal

from dictate.audio.playback import Output, Player
from dictate.cancellation import Cancellation
from dictate.errors import Cancelled
from dictate.gui.background import Courier
from dictate.session.dictated import Said
from dictate.session.faults import explain

_MOST_PHRASES = 10  # The microphone is deaf meanwhile, so nobody could say "stop".


class Playing(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, output: Output, courier: Courier) -> None:
        super().__init__()
        self.player = Player(output)
        self._courier = courier
        self._current: Cancellation | None = None

    @property
    def is_on(self) -> bool:
        return self._current is not None

    def play(self, said: Sequence[Said]) -> None:
        self.stop()
        if not said:
            self.failed.emit("There is no sound for these words.")
            return
        self._current = cancellation = Cancellation()

        def work() -> None:
            sounds = [each.utterance.sound_of(each.words) for each in said[:_MOST_PHRASES]]
            self.player.play(np.concatenate(sounds), cancellation)

        def end(error: Exception | None) -> None:
            if cancellation is self._current:
                self.stop()
            if error and not isinstance(error, Cancelled):
                self.failed.emit(explain(error))

        self._courier.run(work, end, end)
        self.changed.emit()

    def stop(self) -> None:
        if self._current:
            self._current.request()
            self._current = None
            self.changed.emit()
