"""Stand-ins for the microphone, speech detection and recognition, driven by the test.

Sound here is a code: a block of `WORD` samples at one level is one word, and zeros end a phrase.
"""

from pathlib import Path
from queue import SimpleQueue
from threading import Condition, Event, current_thread
from types import SimpleNamespace

import numpy as np

from dictate.audio import SAMPLE_RATE
from dictate.audio.files import AudioFile
from dictate.audio.microphone import AudioFormat
from dictate.audio.phrase import Phrase, Stage
from dictate.errors import DictateError
from dictate.session import Session
from dictate.transcript import AlignedPhone, AlignedWord, Transcript, Word

PATIENCE_S = 60  # Only a failing test waits this long.
WORD = 1600
WORDS = ["", "one", "two", "three", "four", "five", "six", "seven"]


def sound(word: str) -> np.ndarray:
    return np.full(WORD, WORDS.index(word) / 8, np.float32)


def transcript(text: str, start_s: float = 0.0, word_s: float = 0.5) -> Transcript:
    words = []
    for index, token in enumerate(text.split()):
        written = token.rstrip(".,?")
        span = start_s + index * word_s, start_s + (index + 1) * word_s
        words.append(Word(written, written, *span, 0.9, trailing_marks=token[len(written) :]))
    return Transcript(tuple(words))


def decode(samples: np.ndarray) -> str:
    return " ".join(WORDS[round(level * 8)] for level in samples[::WORD].tolist())


class FakeSource:
    def __init__(self, fault: Exception | None = None) -> None:
        self.fault = fault
        self.opened, self.closed = Event(), Event()
        self.threads = set()

    def open(self, deliver):
        self.threads.add(current_thread())
        if self.fault:
            raise self.fault
        self._deliver = deliver
        self.opened.set()
        return AudioFormat(SAMPLE_RATE, 1)

    def close(self):
        self.threads.add(current_thread())
        self.closed.set()

    def say(self, text: str) -> None:
        """Each full stop is a silence that ends the phrase."""
        assert self.opened.wait(PATIENCE_S)
        for token in text.replace(".", " . ").split():
            self._deliver(sound(token.strip("."))[:, None])


class FakeCutter:
    def __init__(self) -> None:
        self._number = 0
        self._samples = np.zeros(0, np.float32)

    def push(self, samples):
        if not len(samples):
            return []
        if not samples.any():
            return self.finish()
        self._samples = np.concatenate((self._samples, samples))
        return [self._snapshot(Stage.SPEAKING)]

    def finish(self):
        if not len(self._samples):
            return []
        phrase = self._snapshot(Stage.ENDED)
        self._number, self._samples = self._number + 1, self._samples[:0]
        return [phrase]

    def _snapshot(self, stage):
        return Phrase(0, self._samples, self._number, stage, len(self._samples))


class FakeRecognizer:
    """While `may_finish` is clear, every pass waits; `passes` shows each as it begins."""

    def __init__(self, model: str | None = None) -> None:
        self.model_name = model or "classic"
        self.passes = SimpleQueue()
        self.may_finish = Event()
        self.may_finish.set()
        self.streams = 0
        self.profile = self.expected = None

    def stream(self):
        self.streams += 1
        return self

    def recognize(self, phrase, cancellation, expected):
        self.expected = expected
        self.passes.put((phrase, cancellation))
        assert self.may_finish.wait(PATIENCE_S)
        cancellation.check()
        if "seven" in (text := decode(phrase.samples)):
            raise ValueError(f"cannot say {text}")
        return transcript(text)

    def transcribe_files(self, paths, progress, cancellation):
        for path in paths:
            yield SimpleNamespace(path=path, phrases=self._phrases(path, progress, cancellation))

    def alternatives(self, audio, words, count):
        return ["flour", "flow her"]

    def align(self, path, text, strict=True):
        phones = (AlignedPhone("HH", 0.1, 0.2), AlignedPhone("AY", 0.2, 0.5))
        return [AlignedWord(text, 0.1, 0.5, phones)]

    def _phrases(self, path, progress, cancellation):
        with AudioFile(path) as audio:
            phrases = decode(np.concatenate(list(audio.blocks()))).split("  ")
        for index, text in enumerate(phrases):
            if "seven" in text:
                raise DictateError(f"{path} is cut short")
            progress(audio.duration_s / len(phrases))
            yield transcript(text, start_s=10.0 * index)
            assert self.may_finish.wait(PATIENCE_S)
            cancellation.check()


def write_recording(path: Path, text: str) -> Path:
    """A file in which FakeRecognizer hears `text`. It finds the file damaged at "seven"."""
    import soundfile

    words = [token.strip(".") for token in text.replace(".", " . ").split()]
    soundfile.write(path, np.concatenate([sound(word) for word in words]), SAMPLE_RATE)
    return path


def fake_session(listener, model=None, load_recognizer=FakeRecognizer, profile=None) -> Session:
    return Session(
        listener, model, profile, load_recognizer=load_recognizer, make_cutter=FakeCutter
    )


class Log:
    """A listener that a test can wait on."""

    def __init__(self) -> None:
        self.events = []
        self._changed = Condition()

    def __call__(self, event) -> None:
        with self._changed:
            self.events.append(event)
            self._changed.notify_all()

    def of(self, kind: type) -> list:
        return [event for event in self.events if isinstance(event, kind)]

    def texts(self, kind: type) -> list[str]:
        return [event.transcript.text for event in self.of(kind)]

    def wait_until(self, condition) -> None:
        with self._changed:
            assert self._changed.wait_for(condition, PATIENCE_S), self.events

    def wait_for(self, kind: type, count: int = 1) -> None:
        self.wait_until(lambda: len(self.of(kind)) >= count)


class FakeStore:
    """Replaces the functions of dictate.acoustic.store. `sources` lists the installations begun."""

    def __init__(self, monkeypatch) -> None:
        self.installed = False
        self.fault: Exception | None = None
        self.sources = []
        self.may_finish = Event()
        self.may_finish.set()
        for name in ("install", "is_installed", "remove"):
            monkeypatch.setattr(f"dictate.acoustic.store.{name}", getattr(self, name))

    def is_installed(self):
        return self.installed

    def install(self, source=None, progress=None, cancellation=None):
        self.sources.append(source)
        if self.fault:
            raise self.fault
        progress("Downloading", 1, 4)
        if cancellation:
            cancellation.on_request(self.may_finish.set)
            assert self.may_finish.wait(PATIENCE_S)
            cancellation.check()
        self.installed = True

    def remove(self):
        self.installed = False
