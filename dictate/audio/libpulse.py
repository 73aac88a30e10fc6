"""A connection to PulseAudio, or to PipeWire's imitation of it, that never waits without limit."""

import ctypes
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_uint8, c_uint32, c_uint64
from ctypes import c_void_p as pointer
from dataclasses import dataclass
from functools import cache
from time import monotonic
from typing import Any

from dictate.audio import SAMPLE_RATE
from dictate.audio.source import BLOCK_S
from dictate.errors import DictateError

_PATIENCE_S = 3.0
_NONE = 0xFFFFFFFF  # As an index; as a buffer's size, the server's choice.
_NO_AUTOSPAWN, _CONTEXT_READY, _STREAM_READY, _FLOAT32LE = 1, 4, 2, 5
_DONT_MOVE, _ADJUST_LATENCY = 0x200, 0x2000
_SOURCE_EVENTS, _SERVER_EVENTS = 0x2, 0x80


class NoServer(DictateError):
    def __init__(self, is_frozen: bool = False) -> None:
        self.is_frozen = is_frozen
        super().__init__(
            "The microphone is not sending sound, because the sound server has stopped. "
            "Restart PipeWire or PulseAudio."
        )


@dataclass(frozen=True)
class Source:
    key: bytes
    name: str
    is_monitor: bool  # It carries what is being played.
    is_hardware: bool


class _SampleSpec(ctypes.Structure):
    _fields_ = (("format", c_int), ("rate", c_uint32), ("channels", c_uint8))


class _ServerInfo(ctypes.Structure):
    _fields_ = (
        *(("names", c_char_p * 4), ("spec", _SampleSpec)),
        *(("default_sink", c_char_p), ("default_source", c_char_p)),
    )


class _SourceInfo(ctypes.Structure):
    _fields_ = (
        *(("name", c_char_p), ("index", c_uint32), ("description", c_char_p)),
        *(("spec", _SampleSpec), ("channel_map", c_uint32 * 33), ("module", c_uint32)),
        *(("volume", c_uint32 * 33), ("mute", c_int), ("monitor_of", c_uint32)),
        *(("monitor_of_name", c_char_p), ("latency", c_uint64), ("driver", c_char_p)),
        *(("flags", c_int), ("properties", pointer), ("configured_latency", c_uint64)),
        *(("base_volume", c_uint32), ("state", c_int), ("steps", c_uint32), ("card", c_uint32)),
    )


_OnServer = CFUNCTYPE(None, pointer, POINTER(_ServerInfo), pointer)
_OnSource = CFUNCTYPE(None, pointer, POINTER(_SourceInfo), c_int, pointer)
_OnChange = CFUNCTYPE(None, pointer, c_int, c_uint32, pointer)


class _Handle(pointer):
    """ctypes would turn a plain pointer into an int, and cut it short when passing it back."""


@cache
def _library() -> Any:
    try:
        library = ctypes.CDLL("libpulse.so.0")
    except OSError as error:
        raise NoServer from error
    for name in (
        *("mainloop_new", "mainloop_get_api", "context_new", "stream_new", "context_subscribe"),
        *("context_get_server_info", "context_get_source_info_list"),
    ):
        getattr(library, f"pa_{name}").restype = _Handle
    return library


class Connection:
    """For one thread at a time. Raises NoServer if the server is absent, dead or frozen."""

    def __init__(self) -> None:
        self.devices_changed = False
        self._pa = pa = _library()
        self._loop = pa.pa_mainloop_new()
        self._context = pa.pa_context_new(pa.pa_mainloop_get_api(self._loop), b"Dictate")
        self._stream: _Handle | None = None
        self._on_change = _OnChange(lambda *_: setattr(self, "devices_changed", True))
        try:
            pa.pa_context_connect(self._context, None, _NO_AUTOSPAWN, None)
            self._wait(lambda: pa.pa_context_get_state(self._context) == _CONTEXT_READY)
        except NoServer:
            self.close()
            raise

    def sources(self) -> list[Source]:
        """The default one comes first."""
        default: list[bytes] = []
        found: list[Source] = []

        def add(_: object, entry: Any, is_end: int, __: object) -> None:
            if not is_end:
                info = entry.contents
                name = (info.description or info.name).decode(errors="replace")
                found.append(Source(info.name, name, info.monitor_of != _NONE, info.card != _NONE))

        def note_default(_: object, info: Any, __: object) -> None:
            if info:
                default.append(info.contents.default_source)

        self._ask(self._pa.pa_context_get_server_info, _OnServer(note_default))
        self._ask(self._pa.pa_context_get_source_info_list, _OnSource(add))
        return sorted(found, key=lambda source: source.key not in default)

    def record(self, source: Source) -> bool:
        """Whether it began. The server may end the stream, but not move it to another source."""
        pa = self._pa
        spec = _SampleSpec(_FLOAT32LE, SAMPLE_RATE, 1)
        sizes = (c_uint32 * 5)(_NONE, _NONE, _NONE, _NONE, round(SAMPLE_RATE * BLOCK_S) * 4)
        self._stream = stream = pa.pa_stream_new(
            self._context, b"Dictation", ctypes.byref(spec), None
        )
        pa.pa_context_set_subscribe_callback(self._context, self._on_change, None)
        events = _SOURCE_EVENTS | _SERVER_EVENTS
        if not stream or not (
            request := pa.pa_context_subscribe(self._context, events, None, None)
        ):
            raise NoServer
        pa.pa_operation_unref(request)
        pa.pa_stream_connect_record(stream, source.key, sizes, _DONT_MOVE | _ADJUST_LATENCY)
        self._wait(lambda: pa.pa_stream_get_state(stream) >= _STREAM_READY)
        return self.is_recording

    @property
    def is_recording(self) -> bool:
        return self._pa.pa_stream_get_state(self._stream) == _STREAM_READY

    def read(self, timeout_s: float) -> bytes:
        """Mono float32 at SAMPLE_RATE. It is empty if something else happened first."""
        self._turn(timeout_s)
        sound, start, size = b"", pointer(), c_size_t()
        while not self._pa.pa_stream_peek(self._stream, ctypes.byref(start), ctypes.byref(size)):
            if not size.value:
                break
            sound += ctypes.string_at(start, size.value) if start else bytes(size.value)
            self._pa.pa_stream_drop(self._stream)
        return sound

    def wake(self) -> None:
        """Ends a `read` early. Any thread may call it."""
        self._pa.pa_mainloop_wakeup(self._loop)

    def close(self) -> None:
        self._pa.pa_context_disconnect(self._context)
        if self._stream:
            self._pa.pa_stream_unref(self._stream)
        self._pa.pa_context_unref(self._context)
        self._pa.pa_mainloop_free(self._loop)

    def _ask(self, function: Any, callback: Any) -> None:
        if not (operation := function(self._context, callback, None)):
            raise NoServer
        try:
            self._wait(lambda: self._pa.pa_operation_get_state(operation) != 0)
        except NoServer:
            self._pa.pa_operation_cancel(operation)  # The callback is about to be freed.
            raise
        finally:
            self._pa.pa_operation_unref(operation)

    def _wait(self, is_done: Callable[[], bool]) -> None:
        deadline = monotonic() + _PATIENCE_S
        while not is_done():
            if (left_s := deadline - monotonic()) <= 0:
                raise NoServer(is_frozen=True)
            self._turn(left_s)

    def _turn(self, timeout_s: float) -> None:
        if self._pa.pa_context_get_state(self._context) <= _CONTEXT_READY:
            self._pa.pa_mainloop_prepare(self._loop, round(timeout_s * 1e6))
            self._pa.pa_mainloop_poll(self._loop)
            self._pa.pa_mainloop_dispatch(self._loop)
        if self._pa.pa_context_get_state(self._context) > _CONTEXT_READY:
            raise NoServer
