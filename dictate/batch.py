"""Recognise files, working ahead on every core but in constant memory."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from dictate import seams
from dictate.acoustic.model import add_earlier
from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.files import AudioFile
from dictate.audio.phrase import Phrase, Stage
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder, Window
from dictate.errors import DictateError
from dictate.transcript import Transcript, Word, between

# Nobody is waiting on a pause, so sentences are heard together, which is faster and more accurate.
PAUSE_S = 1.5
LONGEST_PHRASE_S = 24.0


@dataclass(frozen=True)
class FileResult:
    """`phrases` raises DictateError for a bad file, after any phrases that could be read."""

    path: Path
    phrases: Iterator[Transcript]


@dataclass(frozen=True)
class _Job:
    words: Future[list[Word]]
    end_s: float
    is_cut: bool


@dataclass(frozen=True)
class _FileEnd:
    end_s: float
    error: DictateError | None


def recognize_files(
    decoder: Decoder,
    paths: Iterable[Path],
    workers: int,
    progress: Callable[[float], None],
    cancellation: Cancellation,
) -> Iterator[FileResult]:
    paths = list(paths)
    abandoned = cancellation.child()
    pool = ThreadPoolExecutor(workers, "recognize")

    def start(window: Window) -> Future[list[Word]]:
        return pool.submit(decoder.words, window, abandoned.child())

    jobs = (job for path in paths for job in _jobs(path, start, abandoned))
    ahead = _ahead(jobs, 2 * workers)
    try:
        for path in paths:
            outcomes, left = _outcomes(ahead, progress), deque[Transcript | DictateError]()
            yield FileResult(path, _raising(chain(outcomes, left)))
            left.extend(outcomes)  # Whatever the caller has not read yet stays for it to read.
    finally:
        abandoned.request()
        pool.shutdown(cancel_futures=True)


def _jobs(
    path: Path, start: Callable[[Window], Future[list[Word]]], cancellation: Cancellation
) -> Iterator[_Job | _FileEnd]:
    cutter = PhraseCutter(PAUSE_S, LONGEST_PHRASE_S)
    earlier = overlap = np.zeros(0, np.float32)

    def complete(phrases: list[Phrase]) -> Iterator[_Job]:
        nonlocal earlier, overlap
        for phrase in phrases:
            if phrase.is_complete:
                samples = np.concatenate((overlap, phrase.samples))
                window = Window(phrase.start_sample - len(overlap), samples, earlier)
                is_cut = phrase.stage is Stage.CUT
                yield _Job(start(window), window.end_s, is_cut)
                earlier = add_earlier(earlier, phrase.samples)
                overlap = (
                    samples[-round(seams.OVERLAP_S * SAMPLE_RATE) :] if is_cut else samples[:0]
                )

    n_samples, error = 0, None
    try:
        with AudioFile(path) as file:
            for block in file.blocks():
                cancellation.check()
                n_samples += len(block)
                yield from complete(cutter.push(block))
    except DictateError as fault:
        error = fault
    yield from complete(cutter.finish())
    yield _FileEnd(n_samples / SAMPLE_RATE, error)


def _ahead(jobs: Iterator[_Job | _FileEnd], count: int) -> Iterator[_Job | _FileEnd]:
    """The same items, with up to `count` windows started before they are wanted."""
    waiting: deque[_Job | _FileEnd] = deque()
    for job in jobs:
        waiting.append(job)
        while waiting and (isinstance(waiting[0], _FileEnd) or _count_jobs(waiting) > count):
            yield waiting.popleft()
    yield from waiting


def _count_jobs(items: Iterable[_Job | _FileEnd]) -> int:
    return sum(isinstance(item, _Job) for item in items)


def _raising(outcomes: Iterable[Transcript | DictateError]) -> Iterator[Transcript]:
    for outcome in outcomes:
        if isinstance(outcome, DictateError):
            raise outcome
        yield outcome


def _outcomes(
    jobs: Iterator[_Job | _FileEnd], progress: Callable[[float], None]
) -> Iterator[Transcript | DictateError]:
    """Up to the end of the file. Words past a cut wait for the window that overlaps them."""
    done_s, seam_s = 0.0, -math.inf
    unconfirmed: list[Word] = []
    for job in jobs:
        if isinstance(job, _FileEnd):
            progress(job.end_s - done_s)
            if unconfirmed:
                yield Transcript(tuple(unconfirmed))
            if job.error:
                yield job.error
            return
        heard = job.words.result()
        next_seam_s = seams.choose_seam_s(heard, job.end_s) if job.is_cut else math.inf
        words = between(heard, seam_s, next_seam_s)
        unconfirmed = between(heard, next_seam_s, math.inf)
        seam_s = next_seam_s if job.is_cut else -math.inf
        progress(job.end_s - done_s)
        done_s = job.end_s
        if words:
            yield Transcript(tuple(words))
