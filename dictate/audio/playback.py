"""Play samples from memory, and keep the microphone from hearing them."""

import ctypes
import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import Lock
from time import monotonic

import numpy as np

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE, portaudio
from dictate.audio.source import AudioFormat, AudioSource, Deliver
from dictate.cancellation import Cancellation
from dictate.errors import DictateError

Output = Callable[[], AbstractContextManager[Callable[[Floats], object]]]

_BLOCK = SAMPLE_RATE // 20
_FADE = SAMPLE_RATE // 100  # A word that is cut out of a phrase would click.
_ECHO_S = 0.25  # For the room, and for the microphone's own delay.
_STALL_S = 2.0  # A frozen loudspeaker must not keep the microphone deaf.
_PLAYBACK, _FLOAT32LE, _SERVER_CHOOSES = 1, 5, 0xFFFFFFFF


@contextmanager
def loudspeaker() -> Iterator[Callable[[Floats], object]]:
    """The system's default. Writing blocks, and leaving waits until all has been heard."""
    with ExitStack() as resources:
        yield _open_pulse(resources) or resources.enter_context(portaudio.output())


class Player:
    def __init__(self, output: Output = loudspeaker) -> None:
        self._output = output
        self._turn = Lock()
        self._silent_at = 0.0

    @property
    def is_audible(self) -> bool:
        return monotonic() < self._silent_at

    def play(self, samples: Floats, cancellation: Cancellation) -> None:
        """Blocks until it has been played. Raises Cancelled or DictateError."""
        from_edge = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1])
        faded = (samples * np.minimum(from_edge / _FADE, 1)).astype(np.float32)
        with self._turn:
            cancellation.check()
            try:
                with self._output() as write:
                    for block in np.array_split(faded, math.ceil(len(faded) / _BLOCK) or 1):
                        cancellation.check()
                        self._silent_at = monotonic() + _STALL_S
                        write(block)
            finally:
                self._silent_at = min(self._silent_at, monotonic() + _ECHO_S)


class Hushed:
    """A source that gives silence for as long as it is told to, and is waited for if it fails."""

    recovers = True

    def __init__(self, source: AudioSource, is_hushed: Callable[[], bool]) -> None:
        self._source, self._is_hushed = source, is_hushed

    def open(self, deliver: Deliver) -> AudioFormat:
        def pass_on(block: Floats | Exception) -> None:
            is_hushed = self._is_hushed() and not isinstance(block, Exception)
            deliver(np.zeros_like(block) if is_hushed else block)

        return self._source.open(pass_on)

    def close(self) -> None:
        self._source.close()


def _open_pulse(resources: ExitStack) -> Callable[[Floats], object] | None:
    try:
        pulse = ctypes.CDLL("libpulse-simple.so.0")
    except OSError:
        return None
    form = (ctypes.c_uint32 * 3)(_FLOAT32LE, SAMPLE_RATE, 1)
    ahead_bytes = 2 * _BLOCK * 4  # So that it stops promptly.
    buffers = (ctypes.c_uint32 * 5)(_SERVER_CHOOSES, ahead_bytes, *[_SERVER_CHOOSES] * 3)
    pulse.pa_simple_new.restype = ctypes.c_void_p
    stream = ctypes.c_void_p(
        pulse.pa_simple_new(None, b"Dictate", _PLAYBACK, None, b"Words", form, None, buffers, None)
    )
    if not stream:
        return None
    resources.callback(pulse.pa_simple_free, stream)
    resources.callback(pulse.pa_simple_drain, stream, None)

    def write(block: Floats) -> None:
        if pulse.pa_simple_write(stream, block.tobytes(), ctypes.c_size_t(block.nbytes), None) < 0:
            raise DictateError(portaudio.NO_SOUND)

    return write
