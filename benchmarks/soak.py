"""A day of dictation, fed as fast as it is recognised. Linux only."""

import os
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path
from queue import SimpleQueue
from statistics import median
from time import process_time, thread_time
from unittest.mock import patch

import numpy as np

from benchmarks.measuring import Setup, print_table
from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.files import read_audio
from dictate.audio.phrase import Stage
from dictate.audio.source import AudioFormat
from dictate.profile import Profile
from dictate.recognizer import Recognizer
from dictate.session import Session, capture, events
from dictate.session.destination import Destination, Manner
from dictate.writing.field import MemoryField

HOURS = 8
QUIET_PARTS = 7  # For each part of speech.
HISS = 1e-3


def soak_classic(setup: Setup) -> None:
    _soak(setup, "classic")


def soak_accurate(setup: Setup) -> None:
    _soak(setup, "accurate")


def _soak(setup: Setup, model: str) -> None:
    """The last hour is the first again, sample for sample, so that their phrases can be compared.

    `--every` shortens the hours.
    """
    recordings = setup.recordings("read-clean") + setup.recordings("read-other")
    files, hour_s = [recording.audio for recording in recordings], 3600 // setup.every
    title = (
        f"{HOURS} times {hour_s} s with the {model} model, into one document: read speech, each "
        f"recording followed by {QUIET_PARTS} times its length of white noise at -60 dB"
    )
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, DICTATE_HOME=home),
        patch.object(capture, "WAIT_S", 600),  # The microphone waits for recognition here.
    ):
        day, between = _Day(model), cycle(files[::-1])
        hours = (iter(files) if hour in (1, HOURS) else between for hour in range(1, HOURS + 1))
        with day.session:
            day.session.start(day)
            print_table(title, (day.live(_hour(each, hour_s)) for each in hours))


def _hour(files, seconds):
    """Blocks of a second, and whether each is from a recording."""
    noise = np.random.default_rng(0).normal(0, HISS, (61, SAMPLE_RATE)).astype(np.float32)
    done = 0
    while done < seconds:
        speech = read_audio(next(files))
        blocks = np.pad(speech, (0, -len(speech) % SAMPLE_RATE)).reshape(-1, SAMPLE_RATE)
        if done + len(blocks) + 2 > seconds:
            blocks = blocks[:0]
        for index in range(min((1 + QUIET_PARTS) * len(blocks) or seconds, seconds - done)):
            hiss, is_speech = noise[done % len(noise)], index < len(blocks)
            yield (hiss + blocks[index] if is_speech else hiss), is_speech
            done += 1


class _Day:
    """The microphone, a cutter and a recogniser that are watched, and the window's part."""

    def __init__(self, model: str) -> None:
        self._recognizer = Recognizer(model, Profile.named())
        self._stream, self._cutter = self._recognizer.stream(), PhraseCutter()
        self._destination = Destination(MemoryField(), Manner())
        self._inbox, self._n_complete = SimpleQueue(), SimpleQueue()
        self._deliver = SimpleQueue()
        self._final_pass_s = Counter()
        self._hours = 0
        self.model_name = model
        self.session = Session(
            self._inbox.put, load_recognizer=lambda _: self, make_cutter=lambda: self
        )

    def live(self, blocks):
        deliver, waits_ms, speech_s, started = self._deliver.get(), [], 0, process_time()
        resident_mb = []
        self._deliver.put(deliver)
        for block, is_speech in blocks:
            deliver(block[:, None])
            speech_s += is_speech
            waits_ms += [self._await_final() for _ in range(self._n_complete.get())]
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            resident_mb.append(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
        self._hours += 1
        return {
            "Hour": self._hours,
            "Speech, s": speech_s,
            "Phrases": len(waits_ms),
            "Characters so far": len(self._destination.field.text()),
            "Resident MB at its end": round(resident_mb[-1]),
            "Median MB": round(median(resident_mb)),
            "Final pass and writing, median CPU ms": round(median(waits_ms), 1),
            "Mean": round(float(np.mean(waits_ms)), 1),
            "All CPU, s": round(process_time() - started),
        }

    def _await_final(self) -> float:
        while not isinstance(event := self._inbox.get(), events.Final):
            assert not isinstance(event, events.RecognitionFailed | events.MicrophoneFailed), event
            if isinstance(event, events.Partial):
                self._destination.preview(event.transcript.words)
        started = thread_time()
        self._destination.write(event.transcript.words, event.phrase)
        self.session.expect(self._destination.expected())
        recognition_s = self._final_pass_s[event.phrase.speech_end_sample]
        self._final_pass_s.clear()
        return 1000 * (recognition_s + thread_time() - started)

    def open(self, deliver):
        self._deliver.put(deliver)
        return AudioFormat(SAMPLE_RATE, 1)

    def close(self):
        pass

    def push(self, samples):
        phrases = self._cutter.push(samples)
        self._n_complete.put(sum(phrase.is_complete for phrase in phrases))
        return phrases

    def finish(self):
        return self._cutter.finish()

    def stream(self):
        return self

    def recognize(self, phrase, *rest):
        """The final pass may have been made at the pause that turned out to end the phrase."""
        started = thread_time()
        transcript = self._stream.recognize(phrase, *rest)
        if phrase.stage is not Stage.SPEAKING:
            self._final_pass_s[phrase.speech_end_sample] += thread_time() - started
        return transcript
