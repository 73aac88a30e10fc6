"""Cut a stream of audio into phrases."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.detector import (
    HINDSIGHT_STEPS,
    STEP_SAMPLES,
    WINDOW_SAMPLES,
    Detector,
    SpeechDetector,
    Verdict,
)
from dictate.audio.phrase import Phrase, Stage
from dictate.audio.tape import Tape
from dictate.features.filterbank import HOP_SAMPLES

# All durations here are in samples.
_MARGIN = SAMPLE_RATE // 2
_REAL_PAUSE = SAMPLE_RATE // 5
_HINDSIGHT = HINDSIGHT_STEPS * STEP_SAMPLES
_LEAST_SPEECH = 3 * STEP_SAMPLES
_ONSET_REACH = 2 * SAMPLE_RATE  # How far back a phrase may start from where it is recognised.
_CUT_REACH = 8 * SAMPLE_RATE
_LARGEST_BATCH = 8 * SAMPLE_RATE
_LONGEST_WAIT = 7 * STEP_SAMPLES
_DETECTOR_LAG = WINDOW_SAMPLES - HOP_SAMPLES

_RESUMING_SCORE = 1.2  # Ending a pause takes a better prompt verdict than preventing one.


class _Step(NamedTuple):
    end: int
    is_speech: bool
    cut_cost: float


class _Gap(NamedTuple):
    start: int
    end: int


class PhraseCutter:
    """Complete phrases never overlap, and do not depend on how the audio is divided among calls.

    A phrase opens on the detector's considered verdict, which noise rarely wins, and reaches back
    to where the sound began. The prompt verdict then keeps it open, so pauses are seen at once.
    """

    def __init__(
        self,
        pause_s: float = 0.5,
        longest_s: float = 30.0,
        *,
        new_detector: Callable[[], Detector] = SpeechDetector,
    ) -> None:
        if not (pause_s > 0 and 3 <= longest_s < math.inf):
            raise ValueError("pause_s must be positive, and longest_s finite and at least 3")
        self._pause = round(min(pause_s, longest_s) * SAMPLE_RATE)
        self._longest = round(longest_s * SAMPLE_RATE)
        # Speech may resume just as the pause is confirmed, so the next phrase gets a share of it.
        self._tail = int(min(_MARGIN, max(0.6 * self._pause, _REAL_PAUSE + STEP_SAMPLES)))
        self._new_detector = new_detector
        self._detector = new_detector()
        self._tape = Tape()  # Starts where the open phrase does, or where the next one could.
        self._steps: deque[_Step] = deque()  # Those that end on the tape.
        self._given = 0  # The detector has the audio up to here,
        self._judged = 0  # and has given its verdicts up to here.
        self._sure_speech = 0  # How long the considered verdict has been speech.
        self._number = 0
        self._stage: Stage | None = None
        self._speech_end = 0

    def push(self, samples: Floats) -> list[Phrase]:
        """Every PAUSED, ENDED and CUT snapshot, then a SPEAKING one if speech is going on."""
        phrases: list[Phrase] = []
        for first in range(0, len(samples), _LARGEST_BATCH):
            self._tape.append(samples[first : first + _LARGEST_BATCH])
            if self._tape.end >= self._next_due():
                phrases += self._catch_up()
        if self._stage is Stage.SPEAKING:
            surely_inside = self._speech_end + min(self._pause, _REAL_PAUSE)
            end = min(self._tape.end, surely_inside, self._tape.start + self._longest)
            phrases.append(self._snapshot(Stage.SPEAKING, end))
        return phrases

    def finish(self) -> list[Phrase]:
        """End any open phrase, even one just begun. Audio pushed later continues the count."""
        phrases = list(self._catch_up())
        end = self._tape.end
        if self._stage is None and self._ends_in_speech():
            self._open(max(self._tape.start, self._judged - _HINDSIGHT), end)
        if self._stage is not None:
            phrases.append(self._complete(Stage.ENDED, min(end, self._speech_end + _MARGIN)))
        self._stage = None
        self._forget_before(end)
        self._detector = self._new_detector()
        self._judged, self._sure_speech = end, 0
        return phrases

    def _next_due(self) -> int:
        """A call to the detector costs more than the steps in it, so wait for a possible pause."""
        due = self._given + _LONGEST_WAIT
        if self._stage is None:
            return due
        quiet = self._pause if self._stage is Stage.PAUSED else min(self._pause, _REAL_PAUSE)
        whole_steps = math.ceil(quiet / STEP_SAMPLES) * STEP_SAMPLES
        return min(due, self._speech_end + whole_steps + _DETECTOR_LAG)

    def _catch_up(self) -> Iterator[Phrase]:
        fresh = self._tape.view(self._given, self._tape.end)
        self._given = self._tape.end
        for verdict in self._detector.push(np.where(np.isfinite(fresh), fresh, 0).clip(-1, 1)):
            self._judged += STEP_SAMPLES
            self._steps.append(
                _Step(self._judged, verdict.prompt > 0, verdict.prompt + verdict.level)
            )
            if self._stage is None:
                self._await_speech(verdict)
            elif verdict.prompt > (_RESUMING_SCORE if self._stage is Stage.PAUSED else 0):
                self._stage, self._speech_end = Stage.SPEAKING, self._judged
            if self._stage is not None:
                yield from self._await_pause()

    def _await_speech(self, verdict: Verdict) -> None:
        considered_end = self._judged - _HINDSIGHT
        is_new_speech = verdict.considered > 0 and considered_end > self._tape.start
        self._sure_speech = self._sure_speech + STEP_SAMPLES if is_new_speech else 0
        if self._sure_speech >= _LEAST_SPEECH:
            spoken = [step.end for step in self._steps if step.is_speech]
            self._open(considered_end - self._sure_speech, max([considered_end, *spoken]))
        else:
            self._forget_before(self._judged - _ONSET_REACH)

    def _ends_in_speech(self) -> bool:
        """Let the detector hear silence, to get the verdicts that it still owes."""
        owed = self._detector.push(np.zeros(_HINDSIGHT + WINDOW_SAMPLES, np.float32))
        ends = range(self._judged - _HINDSIGHT + STEP_SAMPLES, self._tape.end + 1, STEP_SAMPLES)
        return any(
            verdict.considered > 0 and end > self._tape.start
            for end, verdict in zip(ends, owed, strict=False)
        )

    def _open(self, onset: int, speech_end: int) -> None:
        for step in reversed(self._steps):  # A weak first word may have won only prompt verdicts.
            if step.is_speech and onset - _HINDSIGHT <= step.end <= onset:
                onset = step.end - STEP_SAMPLES
        self._forget_before(onset - _MARGIN)
        self._stage, self._speech_end, self._sure_speech = Stage.SPEAKING, speech_end, 0

    def _await_pause(self) -> Iterator[Phrase]:
        quiet = self._judged - self._speech_end
        end = self._speech_end + min(quiet, self._tail)
        # `finish` may add the samples that are not yet judged, so leave room for them.
        is_full = self._judged + STEP_SAMPLES + WINDOW_SAMPLES - self._tape.start > self._longest
        if quiet >= self._pause or (is_full and quiet >= _REAL_PAUSE):
            self._stage = None
            yield self._complete(Stage.ENDED, end)
        elif is_full:
            yield self._split()
        elif quiet >= _REAL_PAUSE and self._stage is Stage.SPEAKING:
            self._stage = Stage.PAUSED
            yield self._snapshot(Stage.PAUSED, end)

    def _split(self) -> Phrase:
        """Complete the phrase at its best recent pause. The rest stays open as the next one."""
        earliest = self._judged - min(_CUT_REACH, self._longest / 2)
        spoken = [step.end for step in self._steps if step.is_speech]
        gaps = [_Gap(a, b - STEP_SAMPLES) for a, b in pairwise(spoken) if b > earliest]
        gap = max(reversed(gaps), key=lambda gap: gap.end - gap.start, default=_Gap(0, 0))
        if gap.end - gap.start >= _REAL_PAUSE:
            end = min(gap.start + _MARGIN, (gap.start + gap.end) // 2)
            phrase = self._complete(Stage.ENDED, end, gap.start)
            self._forget_before(gap.end - _MARGIN)
            return phrase

        steps = [step for step in self._steps if earliest < step.end < self._speech_end]
        costs = np.convolve([step.cut_cost for step in steps], np.ones(4), "valid")
        end = steps[costs.argmin() + 1].end
        return self._complete(Stage.CUT, end, end)

    def _snapshot(self, stage: Stage, end: int, speech_end: int | None = None) -> Phrase:
        start = self._tape.start
        speech_end = self._speech_end if speech_end is None else speech_end
        return Phrase(start, self._tape.view(start, end), self._number, stage, speech_end)

    def _complete(self, stage: Stage, end: int, speech_end: int | None = None) -> Phrase:
        phrase = self._snapshot(stage, end, speech_end)
        self._number += 1
        self._forget_before(end)
        return phrase

    def _forget_before(self, position: int) -> None:
        self._tape.forget_before(position)
        while self._steps and self._steps[0].end <= position:
            self._steps.popleft()
