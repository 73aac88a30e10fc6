"""The sound of m4a files and video, through PyAV, which is the optional `media` extra."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from dictate.arrays import Floats
from dictate.audio.containers import CutShort
from dictate.audio.conversion import RATES, Converter
from dictate.audio.interrupts import interrupts_deferred

# FFmpeg is told which it is. Left to guess, it would also follow a playlist to other files.
_CONTAINERS = {
    "mov": rb"....(ftyp|moov|mdat|wide)",
    "matroska": rb"\x1a\x45\xdf\xa3",
    "avi": rb"RIFF....AVI ",
    "asf": rb"\x30\x26\xb2\x75",
    "mpeg": rb"\x00\x00\x01\xba",
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "amr": rb"#!AMR",
}
_BLOCK_FRAMES = 1 << 16
_SLACK_S = 0.5  # Between the length that a file states and its sound.


class Unusable(Exception):
    """The message follows the file's name."""


def container_of(file: BinaryIO) -> str | None:
    file.seek(0)
    head = file.read(12)
    return next((name for name, mark in _CONTAINERS.items() if re.match(mark, head, re.S)), None)


class MediaFile:
    """Its first sound track. Raises Unusable or CutShort."""

    def __init__(self, file: BinaryIO, container: str) -> None:
        try:
            import av
        except ImportError:
            raise Unusable(
                "is m4a or video, which needs Dictate's `media` extra; "
                "install that, or convert the file to WAV or MP3"
            ) from None
        self._av: Any = av
        self._file, self._container = file, container
        with self._opened() as (whole, track):
            own_s = float((track.duration or 0) * track.time_base)
            self.duration_s: float = own_s or (whole.duration or 0) / av.time_base
            self._least_s = own_s - _SLACK_S if container == "mov" else 0.0  # Others estimate.
        if not self.duration_s:  # As when a browser recorded it.
            with self._opened() as (whole, track):
                self.duration_s = sum(f.samples / f.sample_rate for f in _decoded(whole, track))
        if not self.duration_s:
            raise Unusable("is empty: it holds no sound")

    def blocks(self) -> Iterator[Floats]:
        with self._opened() as (whole, track):
            codec = track.codec_context
            rate, channels, read_s = codec.rate, codec.layout.nb_channels, 0.0
            converter = Converter(rate, channels)
            interleaver = self._av.AudioResampler("flt", codec.layout, rate, _BLOCK_FRAMES)
            fault = None

            def frames() -> Iterator[Any]:
                nonlocal fault
                try:
                    for frame in _decoded(whole, track):
                        yield from interleaver.resample(frame)
                except (self._av.FFmpegError, ValueError) as error:
                    fault = error  # Reported once the sound before it has been given out.
                yield from interleaver.resample(None)

            for frame in frames():
                read_s += frame.samples / rate
                if len(samples := converter.push(frame.to_ndarray())):
                    yield samples
            if len(samples := converter.flush()):
                yield samples
            if fault or read_s < self._least_s:
                raise CutShort

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, Any]]:
        self._file.seek(0)
        try:
            with interrupts_deferred():
                whole = self._av.open(self._file, "r", self._container)
            with whole:
                if not whole.streams.audio:
                    raise Unusable("has no sound track")
                track = whole.streams.audio[0]
                codec = track.codec_context
                if not (codec and codec.rate in RATES and codec.layout.nb_channels):
                    raise CutShort
                yield whole, track
        except self._av.FFmpegError:
            raise CutShort from None


def _decoded(whole: Any, track: Any) -> Iterator[Any]:
    frames = whole.decode(track)
    while True:
        with interrupts_deferred():
            frame = next(frames, None)
        if frame is None:
            return
        yield frame
