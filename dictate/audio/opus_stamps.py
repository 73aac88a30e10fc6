"""Mend Ogg Opus files whose pages are stamped with other times than their packets add up to.

FFmpeg writes such files when its input's timestamps jitter. Players accept them; libsndfile stops.
"""

import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO

from dictate.audio.containers import CutShort

_HEADER_BYTES = 27
_STAMP, _SERIAL, _SEQUENCE, _CHECKSUM = slice(6, 14), slice(14, 18), slice(18, 22), slice(22, 26)
_HEADER_PACKETS = 2
# At 48 kHz, by a packet's configuration number (RFC 6716, section 3.1).
_FRAME_SAMPLES = (480, 960, 1920, 2880) * 3 + (480, 960) * 2 + (120, 240, 480, 960) * 4
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def is_misstamped(file: BinaryIO) -> bool:
    """False for any other format."""
    file.seek(0)
    head = file.read(36)
    if not (head.startswith(b"OggS") and head.endswith(b"OpusHead")):
        return False
    offsets = (
        int.from_bytes(page[_STAMP], "little") - samples
        for page, samples in _pages(file)
        if samples and not _is_last(page)
    )
    return any(before != after for before, after in pairwise(offsets))


def write_restamped(file: BinaryIO, copy: BinaryIO) -> None:
    """Raises CutShort for a damaged or missing page, which new stamps would hide."""
    for number, (page, samples) in enumerate(_pages(file)):
        if page[_CHECKSUM] != checksum(page) or page[_SEQUENCE] != number.to_bytes(4, "little"):
            raise CutShort
        if samples:
            page[_STAMP] = samples.to_bytes(8, "little")
            page[_CHECKSUM] = checksum(page)
        copy.write(page)


def checksum(page: bytearray) -> bytes:
    """Ogg's CRC is zlib's with the bits in the other order, and with no inversion."""
    blanked = page[: _CHECKSUM.start] + bytes(4) + page[_CHECKSUM.stop :]
    mirrored = zlib.crc32(blanked.translate(_BITS_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4, "big").translate(_BITS_REVERSED)


def _pages(file: BinaryIO) -> Iterator[tuple[bytearray, int]]:
    """The first stream's pages, each with the samples so far, or 0 if no sound ends in it."""
    file.seek(0)
    serial, packet_head, n_packets, total = None, b"", 0, 0
    while len(header := file.read(_HEADER_BYTES)) == _HEADER_BYTES and header[:4] == b"OggS":
        lengths = file.read(header[-1])
        body = file.read(sum(lengths))
        serial = serial or header[_SERIAL]
        if header[_SERIAL] != serial:
            continue
        position, total_before = 0, total
        for length in lengths:
            packet_head = packet_head or body[position : position + min(length, 2)]
            position += length
            if length < 255:
                n_packets += 1
                if packet_head and n_packets > _HEADER_PACKETS:
                    n_frames = (1, 2, 2, packet_head[-1] & 0x3F)[packet_head[0] & 3]
                    total += n_frames * _FRAME_SAMPLES[packet_head[0] >> 3]
                packet_head = b""
        yield bytearray(header + lengths + body), total if total > total_before else 0


def _is_last(page: bytearray) -> bool:
    """Its stamp may rightly be lower, to trim the last packet."""
    return bool(page[5] & 0x04)
