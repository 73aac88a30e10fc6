"""The thread that owns the recognizer, and the order in which it works."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Condition, Thread
from time import monotonic
from typing import TYPE_CHECKING

from dictate.audio.files import AudioFile
from dictate.audio.phrase import Phrase, Stage
from dictate.cancellation import Cancellation
from dictate.errors import Cancelled
from dictate.language.expected import Expected
from dictate.session import events, heap
from dictate.session.faults import explain
from dictate.transcript import Transcript

if TYPE_CHECKING:
    from dictate.desktop import Focus
    from dictate.recognizer import PhraseStream, Recognizer

# After a partial result the next one waits for this share of the time that it took.
REST_SHARE = 0.15

Rewrite = Callable[[Iterable[Transcript]], Iterable[Transcript]]


@dataclass
class _Load:
    model: str | None


@dataclass
class _Snapshot:
    phrase: Phrase
    focus: "Focus | None"
    cancellation: Cancellation = field(default_factory=Cancellation)


@dataclass
class _EndOfStream:
    on_done: Callable[[], None]


@dataclass
class _File:
    path: Path
    cancellation: Cancellation
    rewrite: Rewrite


_Job = _Load | _Snapshot | _EndOfStream | _File


class Worker:
    """Jobs run in order, except that a newer snapshot supersedes an unfinished phrase's.

    Any thread may use any method, and only `close` blocks.
    """

    def __init__(
        self, load_recognizer: Callable[[str | None], "Recognizer"], emit: events.Listener
    ) -> None:
        self._load_recognizer = load_recognizer
        self._emit = emit
        self.expected = Expected()  # Any thread may replace it.

        self._changed = Condition()  # Guards this group.
        self._jobs: deque[_Job] = deque()
        self._load: _Load | None = None
        self._running: _Job | None = None
        self._closing = False

        # Only the thread changes these.
        self._recognizer: Recognizer | None = None
        self._stream: PhraseStream | None = None
        self._mid_speech = False
        self._application = ""
        self._rested_at = 0.0

        self._thread = Thread(target=self._work, name="recognition", daemon=True)
        self._thread.start()

    @property
    def recognizer(self) -> "Recognizer | None":
        return self._recognizer

    def load_model(self, model: str | None) -> None:
        with self._changed:
            self._load = _Load(model)
            self._changed.notify()

    def recognize(self, phrase: Phrase, focus: "Focus | None" = None) -> None:
        with self._changed:
            last = self._jobs[-1] if self._jobs else None
            if isinstance(last, _Snapshot) and not last.phrase.is_complete:
                self._jobs.pop()
            running = self._running
            if isinstance(running, _Snapshot) and _is_in_the_way(running.phrase, phrase):
                running.cancellation.request()
            self._add(_Snapshot(phrase, focus))

    def end_stream(self, on_done: Callable[[], None]) -> None:
        self._add(_EndOfStream(on_done))

    def transcribe_file(self, path: Path, cancellation: Cancellation, rewrite: Rewrite) -> None:
        self._add(_File(path, cancellation, rewrite))

    def close(self) -> None:
        """Gives up on files, but finishes the speech."""
        with self._changed:
            self._closing = True
            for job in (self._running, *self._jobs):
                if isinstance(job, _File):
                    job.cancellation.request()
            self._changed.notify()
        self._thread.join()

    def _add(self, job: _Job) -> None:
        with self._changed:
            self._jobs.append(job)
            self._changed.notify()

    def _work(self) -> None:
        while job := self._take():
            match job:
                case _Load():
                    self._run_load(job)
                case _Snapshot():
                    self._run_snapshot(job)
                case _File():
                    self._run_file(job)
                case _EndOfStream():
                    self._stream, self._mid_speech = None, False
                    job.on_done()

    def _take(self) -> _Job | None:
        """Sleeps until a job is due. None ends the thread."""
        with self._changed:
            self._running = None
            while True:
                if self._closing and not self._jobs:
                    return None
                if self._load and not self._mid_speech:
                    load, self._load = self._load, None
                    return load
                rest_s = None
                if self._jobs and (self._recognizer or self._can_do_without_a_model()):
                    rest_s = self._rest_before(self._jobs[0])
                    if rest_s <= 0:
                        self._running = self._jobs.popleft()
                        return self._running
                elif self._closing:
                    return None
                self._changed.wait(rest_s)

    def _can_do_without_a_model(self) -> bool:
        return isinstance(self._jobs[0], _EndOfStream)

    def _rest_before(self, job: _Job) -> float:
        is_partial = isinstance(job, _Snapshot) and job.phrase.stage is Stage.SPEAKING
        return self._rested_at - monotonic() if is_partial else 0.0

    def _run_load(self, job: _Load) -> None:
        try:
            self._recognizer = self._load_recognizer(job.model)
        except Exception as error:
            self._emit(events.ModelFailed(explain(error)))
        else:
            self._stream, self._application = None, ""
            self._emit(events.ModelLoaded(self._recognizer.model_name))

    def _run_snapshot(self, job: _Snapshot) -> None:
        assert self._recognizer
        phrase, started_at = job.phrase, monotonic()
        self._mid_speech = phrase.stage is not Stage.ENDED
        try:
            self._set_application(job.focus.application if job.focus else "")
            self._stream = self._stream or self._recognizer.stream()
            transcript = self._stream.recognize(phrase, job.cancellation, self.expected)
        except Cancelled:
            return
        except Exception as error:
            self._stream = None  # Its state is unknown; the next snapshot starts a new one.
            if not phrase.is_complete:
                return
            self._emit(events.RecognitionFailed(f"A phrase was lost. {explain(error)}"))
            transcript = Transcript()

        if phrase.is_complete:
            self._emit(events.Final(phrase, transcript, job.focus))
            heap.trim()
        else:
            self._emit(events.Partial(phrase, transcript, job.focus))
            self._rested_at = monotonic() + (monotonic() - started_at) * REST_SHARE

    def _set_application(self, application: str) -> None:
        if self._recognizer and application != self._application:
            self._application = application
            self._recognizer.set_application(application)

    def _run_file(self, job: _File) -> None:
        try:
            self._transcribe(job)
        except Cancelled:
            self._emit(events.FileFinished(job.path, cancelled=True))
        except Exception as error:
            self._emit(events.FileFinished(job.path, error=explain(error)))
        else:
            self._emit(events.FileFinished(job.path))

    def _transcribe(self, job: _File) -> None:
        assert self._recognizer
        job.cancellation.check()
        self._set_application("")
        with AudioFile(job.path) as audio:
            duration_s = audio.duration_s
        done_s = 0.0

        def advance(seconds: float) -> None:
            nonlocal done_s
            done_s += seconds
            self._emit(events.FileProgress(done_s / duration_s if done_s < duration_s else 1.0))

        for result in self._recognizer.transcribe_files([job.path], advance, job.cancellation):
            for transcript in job.rewrite(result.phrases):
                self._emit(events.FileText(transcript))


def _is_in_the_way(running: Phrase, newer: Phrase) -> bool:
    """Whether the pass over `running` only delays the final text of `newer`."""
    if running.is_complete or newer.stage is Stage.SPEAKING:
        return False
    will_be_reused = (
        running.stage is Stage.PAUSED
        and running.number == newer.number
        and running.speech_end_sample == newer.speech_end_sample
    )
    return not will_be_reused
