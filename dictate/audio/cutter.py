"""Cut a stream of audio into phrases."""

import numpy as np

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.phrase import Phrase, Stage

_FRAME = 320
_MARGIN = SAMPLE_RATE // 2
_PAUSE_BEGUN = SAMPLE_RATE // 5


class PhraseCutter:
    def __init__(self, pause_s: float = 0.5, longest_s: float = 30.0) -> None:
        self._pause = round(pause_s * SAMPLE_RATE)
        self._longest = round(longest_s * SAMPLE_RATE)
        self._audio: Floats = np.zeros(0, np.float32)
        self._start = self._now = self._number = self._speech_end = 0
        self._stage: Stage | None = None

    def push(self, samples: Floats) -> list[Phrase]:
        """Every PAUSED, ENDED and CUT snapshot, then a SPEAKING one if speech is going on."""
        self._audio = np.concatenate((self._audio, samples))
        phrases = []
        while len(frame := self._audio[self._now - self._start :][:_FRAME]) == _FRAME:
            self._now += _FRAME
            if frame.std() > 0.01:
                self._stage, self._speech_end = Stage.SPEAKING, self._now
            quiet = self._now - self._speech_end
            if self._stage is None:
                self._drop_before(max(self._start, self._now - _MARGIN))
            elif quiet >= self._pause:
                phrases.append(self._end(Stage.ENDED, min(self._now, self._speech_end + _MARGIN)))
            elif self._now - self._start >= self._longest:
                phrases.append(self._end(Stage.CUT, self._now))
            elif quiet >= _PAUSE_BEGUN and self._stage is Stage.SPEAKING:
                self._stage = Stage.PAUSED
                phrases.append(self._snapshot(Stage.PAUSED, self._now))
        if self._stage is Stage.SPEAKING:
            phrases.append(self._snapshot(Stage.SPEAKING, self._now))
        return phrases

    def finish(self) -> list[Phrase]:
        """End any open phrase."""
        return [] if self._stage is None else [self._end(Stage.ENDED, self._now)]

    def _snapshot(self, stage: Stage, end: int) -> Phrase:
        samples = self._audio[: end - self._start]
        return Phrase(self._number, stage, self._start, self._speech_end, samples)

    def _end(self, stage: Stage, end: int) -> Phrase:
        phrase = self._snapshot(stage, end)
        self._drop_before(end)
        self._number += 1
        self._stage = None
        return phrase

    def _drop_before(self, position: int) -> None:
        self._audio = self._audio[position - self._start :]
        self._start = position
