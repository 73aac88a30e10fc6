"""Live sound, from PortAudio or from anything that stands in for it."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Any, Protocol

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.errors import DictateError

_BLOCK_S = 0.032

_portaudio_lock = Lock()  # PortAudio's open, close and device scan are not thread-safe.
_open_streams: set[Any] = set()


@dataclass(frozen=True)
class AudioFormat:
    rate: int
    channels: int


class AudioSource(Protocol):
    """Either method may block, so neither is called on a thread that a user waits for."""

    def open(self, deliver: Callable[[Floats], None]) -> AudioFormat:
        """Start calling `deliver`, from any thread, with blocks [frame][channel] that it may keep.

        Raises DictateError if there is nothing to listen to.
        """

    def close(self) -> None: ...


class Microphone:
    """An input device, by a name from `list_microphones`. None is the system's default."""

    def __init__(self, name: str | None = None) -> None:
        self._name = name
        self._stream: Any = None

    def open(self, deliver: Callable[[Floats], None]) -> AudioFormat:
        with _portaudio_lock:
            sounddevice = _load_portaudio()
            device = self._find(sounddevice)
            form = _choose_format(sounddevice, device)
            try:
                self._stream = sounddevice.InputStream(
                    device=device["index"],
                    samplerate=form.rate,
                    channels=form.channels,
                    dtype="float32",
                    blocksize=round(form.rate * _BLOCK_S),
                    callback=lambda block, *_: deliver(block.copy()),
                )
                self._stream.start()
            except sounddevice.PortAudioError as error:
                self._close_stream()
                raise DictateError(
                    f"Cannot open the microphone “{device['name']}” ({error.args[0]}). "
                    "Check that it is plugged in and free, or choose another."
                ) from error
            _open_streams.add(self._stream)
            return form

    def close(self) -> None:
        with _portaudio_lock:
            self._close_stream()

    def _close_stream(self) -> None:
        if self._stream is not None:
            self._stream.close()
            _open_streams.discard(self._stream)
            self._stream = None

    def _find(self, sounddevice: Any) -> dict[str, Any]:
        inputs = _inputs(sounddevice)
        if self._name is None:
            default = sounddevice.default.device[0]
            return next((each for each in inputs if each["index"] == default), inputs[0])
        for device in inputs:
            if device["name"] == self._name:
                return device
        raise DictateError(f"No microphone is called “{self._name}”. Plug it in or choose another.")


def list_microphones() -> list[str]:
    """Look for devices afresh. May block; raises DictateError rather than return none."""
    with _portaudio_lock:
        sounddevice = _load_portaudio()
        if not _open_streams:  # PortAudio scans only as it starts, and a restart ends its streams.
            sounddevice._terminate()
            sounddevice._initialize()
        return list(dict.fromkeys(device["name"] for device in _inputs(sounddevice)))


def _choose_format(sounddevice: Any, device: dict[str, Any]) -> AudioFormat:
    """Our own format where the device offers it, because our resampler holds back up to 40 ms."""
    try:
        sounddevice.check_input_settings(device["index"], channels=1, samplerate=SAMPLE_RATE)
    except sounddevice.PortAudioError:
        # Two channels cover a microphone on either input of an audio interface.
        channels = min(device["max_input_channels"], 2)
        return AudioFormat(round(device["default_samplerate"]), channels)
    return AudioFormat(SAMPLE_RATE, 1)


def _inputs(sounddevice: Any) -> list[dict[str, Any]]:
    inputs = [device for device in sounddevice.query_devices() if device["max_input_channels"]]
    if not inputs:
        raise DictateError("No microphone was found. Plug one in and try again.")
    return inputs


def _load_portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise DictateError(
            "The microphone needs the PortAudio library. "
            "On Debian or Ubuntu: sudo apt install libportaudio2"
        ) from error
    return sounddevice
