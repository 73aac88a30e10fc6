"""Read recordings of any length: WAV, FLAC, MP3, Ogg Vorbis and Opus; m4a and video by an extra."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from threading import Lock
from typing import BinaryIO

import numpy as np
import soundfile

from dictate.arrays import Floats
from dictate.audio.containers import CutShort, Repair, RepairedFile, inspect
from dictate.audio.conversion import RATES, Converter
from dictate.audio.interrupts import interrupts_deferred
from dictate.audio.media import MediaFile, Unusable, container_of
from dictate.audio.opus_stamps import is_misstamped, write_restamped
from dictate.errors import DictateError

_BLOCK_S = 4
_LARGEST_BLOCK = 1 << 19  # Values, over all channels.
_FLOATS = ("FLOAT", "DOUBLE")
_UNKNOWN_FRAMES = 1 << 62
_MP3_SLACK_FRAMES = 1152 + 529  # Some encoders count the Xing frame and the decoder delay.

_CUT_SHORT = "is cut short or damaged; copy or export it again"
_NOT_AUDIO = "is not audio that Dictate can read; use WAV, FLAC, MP3, Ogg or Opus"
_stderr_lock = Lock()


class _Decoder(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which is slow and upsets the MP3 decoder.
        return False


@contextmanager
def _stderr_muted() -> Iterator[None]:
    """libmpg123 prints warnings, and libsndfile has no switch for them. Hold this briefly."""
    with _stderr_lock, ExitStack() as undo:
        try:
            original = os.dup(2)
        except OSError:  # A windowed program may have no standard error.
            pass
        else:
            undo.callback(os.close, original)
            undo.callback(os.dup2, original, 2)
            os.dup2(undo.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield


class AudioFile:
    """An open recording; use it in a `with` statement.

    Any fault of the file is a DictateError. Some show only when `blocks` reaches them.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        with ExitStack() as resources, self._faults_explained():
            self._file = self._open(resources)
            container = container_of(self._file)
            self._media = MediaFile(self._file, container) if container else None
            self.duration_s = self._media.duration_s if self._media else self._measure(resources)
            self._resources = resources.pop_all()

    def __enter__(self) -> "AudioFile":
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def blocks(self) -> Iterator[Floats]:
        """The recording from its start, a few seconds at a time. Use one iterator at a time."""
        with self._faults_explained():
            yield from self._media.blocks() if self._media else self._own_blocks()

    def _own_blocks(self) -> Iterator[Floats]:
        with self._decoder() as decoder:
            converter = Converter(decoder.samplerate, decoder.channels)
            missing, blocks = self._n_frames, _decode(decoder)
            for block in _turned_down(blocks) if decoder.subtype in _FLOATS else blocks:
                missing -= len(block)
                if len(samples := converter.push(block)):
                    yield samples
            if len(samples := converter.flush()):
                yield samples
            if self._is_cut or missing > (_MP3_SLACK_FRAMES if decoder.format == "MP3" else 0):
                raise CutShort

    def _measure(self, resources: ExitStack) -> float:
        try:
            self._repair, self._is_cut = inspect(self._file), False
        except CutShort:  # Reported once the sound before the cut has been read.
            self._repair, self._is_cut = Repair(), True
        if is_misstamped(self._file):
            original, self._file = self._file, _temporary_file(resources)
            write_restamped(original, self._file)
        with self._decoder() as decoder:
            rate, self._n_frames = decoder.samplerate, decoder.frames
            if rate not in RATES:
                raise self._error(_NOT_AUDIO)
            if self._n_frames >= _UNKNOWN_FRAMES:  # FLAC that was written to a pipe.
                self._n_frames = sum(len(block) for block in _decode(decoder))
        if self._n_frames == 0:
            raise self._error(_CUT_SHORT if self._is_cut else "is empty: it holds no sound")
        return self._n_frames / rate

    def _open(self, resources: ExitStack) -> BinaryIO:
        if self.path.is_dir():
            raise self._error("is a folder; name the recordings in it")
        file: BinaryIO = resources.enter_context(self.path.open("rb"))
        if stat.S_ISFIFO(os.fstat(file.fileno()).st_mode):
            pipe, file = file, _temporary_file(resources)
            shutil.copyfileobj(pipe, file)
        if file.seek(0, os.SEEK_END) == 0:
            raise self._error("is empty")
        return file

    def _decoder(self) -> _Decoder:
        self._file.seek(0)
        # Hiding the name makes the content alone decide the format.
        source = RepairedFile(self._file, self._repair)
        try:
            with interrupts_deferred(), _stderr_muted():
                return _Decoder(source)
        except soundfile.SoundFileError:
            source.check()
            source.seek(0)
            is_known = source.read(4).startswith((b"fLaC", b"ID3", b"\xff\xfb", b"\xff\xf3"))
            raise self._error(_CUT_SHORT if is_known or self._is_cut else _NOT_AUDIO) from None

    @contextmanager
    def _faults_explained(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise self._error("does not exist") from None
        except OSError as error:
            raise self._error(f"cannot be read: {error.strerror or error}") from None
        except Unusable as error:
            raise self._error(str(error)) from None
        except (CutShort, soundfile.SoundFileError):
            raise self._error(_CUT_SHORT) from None

    def _error(self, problem: str) -> DictateError:
        return DictateError(f"{self.path} {problem}.")


def _temporary_file(resources: ExitStack) -> BinaryIO:
    return resources.enter_context(tempfile.TemporaryFile())


def _decode(decoder: _Decoder) -> Iterator[Floats]:
    block_frames = min(_BLOCK_S * decoder.samplerate, _LARGEST_BLOCK // decoder.channels)
    is_mp3 = decoder.format == "MP3"
    while True:
        try:
            with interrupts_deferred(), _stderr_muted() if is_mp3 else nullcontext():
                block = decoder.read(block_frames, dtype="float32")
        finally:
            decoder.name.check()  # Its name is the RepairedFile.
        if not len(block):
            return
        yield block


def _turned_down(blocks: Iterator[Floats]) -> Iterator[Floats]:
    """Floats may go far past full scale. A few wild ones must not silence the rest."""
    loudest = 1.0
    for block in blocks:
        sizes = np.abs(np.nan_to_num(block, copy=False, posinf=0, neginf=0))
        if sizes.max() > loudest:
            loudest = max(loudest, float(np.quantile(sizes, 0.999, method="lower")))
        yield block / np.float32(loudest)


def read_audio(
    path: str | os.PathLike[str], start_sample: int = 0, end_sample: int = sys.maxsize
) -> Floats:
    """A recording or a part of it, all in memory. To go through a long one, use AudioFile."""
    kept, position = [np.zeros(0, np.float32)], 0
    with AudioFile(path) as file:
        for block in file.blocks():
            kept.append(block[max(0, start_sample - position) : end_sample - position].copy())
            position += len(block)
            if position >= end_sample:
                break
    return np.concatenate(kept)
