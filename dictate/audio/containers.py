"""What libsndfile passes over in silence: files cut short, and files that omit their length."""

import os
import sys
from dataclasses import dataclass
from typing import BinaryIO, Literal

_UNKNOWN_SIZE = 0x7FFF0000  # Programs that write to a pipe declare this many bytes or more, or 0.
_LONGEST_OGG_PAGE = 27 + 255 + 255 * 255
_OGG_END_OF_STREAM = 0x04
_MPEG1_KBPS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG2_KBPS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_MPEG_RATES = {3: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}


class CutShort(Exception):
    """The file ends before its audio does."""


@dataclass(frozen=True)
class Repair:
    """The decoder is to be shown `head` in place of the file's first `replaces` bytes."""

    head: bytes = b""
    replaces: int = 0


def inspect(file: BinaryIO) -> Repair:
    """Raises CutShort. Formats unknown here are left to the decoder. Moves the file's position."""
    size = file.seek(0, os.SEEK_END)
    magic = _read(file, 0, 12)
    if magic[:4] in (b"RIFF", b"RF64") and magic[8:] == b"WAVE":
        return _inspect_chunks(file, size, b"data", "little")
    if magic[:4] == b"FORM" and magic[8:11] == b"AIF":
        return _inspect_chunks(file, size, b"SSND", "big")
    if magic[:4] == b"OggS":
        _check_last_ogg_page(_read(file, max(0, size - 2 * _LONGEST_OGG_PAGE), size))
        return Repair()
    return _inspect_mp3(file, size)


def _read(file: BinaryIO, position: int, count: int) -> bytes:
    file.seek(position)
    return file.read(count)


def _inspect_chunks(
    file: BinaryIO, size: int, audio_chunk: bytes, order: Literal["little", "big"]
) -> Repair:
    position = 12
    long_length = None
    while position + 8 <= size:
        header = _read(file, position, 8)
        name, length = header[:4], int.from_bytes(header[4:], order)
        position += 8
        if name == b"ds64":
            long_length = int.from_bytes(_read(file, position + 8, 8), order)
        elif name == audio_chunk:
            if length == 0 and _read(file, position, 4) != b"LIST":
                return Repair(_read(file, 0, position - 4) + b"\xff" * 4, position)
            declared = length if length < _UNKNOWN_SIZE else long_length or 0
            if position + declared > size:
                raise CutShort
            return Repair()
        elif not name.isalnum() and not name.endswith(b" "):
            return Repair()  # Lost among malformed chunks; the decoder knows more of their quirks.
        position += length + length % 2
    raise CutShort


def _check_last_ogg_page(tail: bytes) -> None:
    """The last page must be whole, and must say that it is the last."""
    start = len(tail)
    while (start := tail.rfind(b"OggS\0", 0, start)) >= 0:
        page = tail[start:]
        if len(page) >= 27 and page[5] & _OGG_END_OF_STREAM:
            body = 27 + page[26]
            if body + sum(page[27:body]) <= len(page):
                return
    raise CutShort


def _mp3_frame_bytes(header: bytes) -> int:
    """The length of the Layer III frame with this header, or 0 if it is no such header."""
    if len(header) < 4 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return 0
    version, rate_index = header[1] >> 3 & 3, header[2] >> 2 & 3
    kbps = (_MPEG1_KBPS if version == 3 else _MPEG2_KBPS)[header[2] >> 4]
    if version not in _MPEG_RATES or rate_index == 3 or kbps == 0:
        return 0
    samples, padding = 1152 if version == 3 else 576, header[2] >> 1 & 1
    return samples * kbps * 125 // _MPEG_RATES[version][rate_index] + padding


def _inspect_mp3(file: BinaryIO, size: int) -> Repair:
    """Without a Xing frame the decoder guesses the length and stops there, so supply one."""
    start = 0
    while (tag := _read(file, start, 10)).startswith(b"ID3"):
        start += 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
        if start >= size:
            raise CutShort
    first = _read(file, start, 40)
    if not _mp3_frame_bytes(first) or b"Xing" in first or b"Info" in first:
        return Repair()  # With a declared length, decoding shows whether it is all there.

    position, n_frames = start, 0
    while length := _mp3_frame_bytes(_read(file, position, 4)):
        position += length
        n_frames += 1
    if position > size:
        raise CutShort
    if position < size and _read(file, position, 3) not in (b"TAG", b"APE", b"LYR", b"ID3"):
        return Repair()  # Damaged midway, so the count is too low.
    return Repair(_xing_frame(first[:4], n_frames), start)


def _xing_frame(model_header: bytes, n_frames: int) -> bytes:
    no_checksum, roomy_bitrate = model_header[1] | 1, model_header[2] & 0x0C | 0x90
    header = bytes((0xFF, no_checksum, roomy_bitrate, model_header[3]))
    is_mpeg1, is_mono = header[1] & 0x18 == 0x18, header[3] >> 6 == 3
    side_information = bytes(((17, 9), (32, 17))[is_mpeg1][is_mono])
    fields = b"Xing" + (1).to_bytes(4, "big") + n_frames.to_bytes(4, "big")
    return (header + side_information + fields).ljust(_mp3_frame_bytes(header), b"\0")


class RepairedFile:
    """A read-only view of a file with a Repair applied.

    A decoder would swallow a fault of the disk, so it is shown the end, and `check` raises later.
    """

    def __init__(self, file: BinaryIO, repair: Repair) -> None:
        self._file = file
        self._head = repair.head
        self._shift = repair.replaces - len(repair.head)
        self._size = file.seek(0, os.SEEK_END) - self._shift
        self._position = 0
        self._fault: OSError | None = None

    def check(self) -> None:
        if self._fault:
            raise self._fault

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = min(max(0, (0, self._position, self._size)[whence] + offset), sys.maxsize)
        return self._position

    def read(self, count: int) -> bytes:
        data = self._head[self._position : self._position + count]
        if len(data) < count and self._position < self._size:
            position = self._position + len(data) + self._shift
            try:
                data += _read(self._file, position, count - len(data))
            except OSError as error:
                self._fault = error
        self._position += len(data)
        return data
