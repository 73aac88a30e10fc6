"""Sound in and out through PortAudio: Windows, macOS, and Linux without a sound server."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.source import BLOCK_S, NO_MICROPHONE, AudioFormat, Deliver, no_such_microphone
from dictate.errors import DictateError

NO_SOUND = "The sound cannot be played. Check your loudspeakers or headphones."
_portaudio_lock = Lock()  # PortAudio's open, close and device scan are not thread-safe.
_open_streams: set[Any] = set()


class PortAudioInput:
    """An input device, by a name from `list_inputs`. None is the system's default."""

    def __init__(self, name: str | None = None) -> None:
        self._name = name
        self._stream: Any = None
        self._was_opened = False

    def open(self, deliver: Deliver) -> AudioFormat:
        with _portaudio_lock:
            sounddevice = _load_portaudio()
            if self._was_opened:  # It failed, so the devices may have changed.
                _scan(sounddevice)
            self._was_opened = True
            device = self._find(sounddevice)
            form = _choose_format(sounddevice, device)
            try:
                self._stream = sounddevice.InputStream(
                    device=device["index"],
                    samplerate=form.rate,
                    channels=form.channels,
                    dtype="float32",
                    blocksize=round(form.rate * BLOCK_S),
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
        raise DictateError(no_such_microphone(self._name))


def list_inputs() -> list[str]:
    """Look for devices afresh. May block; raises DictateError rather than return none."""
    with _portaudio_lock:
        sounddevice = _load_portaudio()
        _scan(sounddevice)
        return list(dict.fromkeys(device["name"] for device in _inputs(sounddevice)))


@contextmanager
def output() -> Iterator[Callable[[Floats], object]]:
    """The default loudspeaker. Writing blocks, and leaving waits until all has been heard."""
    with _portaudio_lock:
        sounddevice = _load_portaudio()
    try:
        with _portaudio_lock:
            stream = sounddevice.OutputStream(SAMPLE_RATE, channels=1, dtype="float32")
            _open_streams.add(stream)
        try:
            stream.start()
            yield stream.write
        finally:
            stream.stop()
            with _portaudio_lock:
                stream.close()
                _open_streams.discard(stream)
    except sounddevice.PortAudioError as error:
        raise DictateError(NO_SOUND) from error


def _scan(sounddevice: Any) -> None:
    if not _open_streams:  # PortAudio scans only as it starts, and a restart ends its streams.
        sounddevice._terminate()
        sounddevice._initialize()


def _choose_format(sounddevice: Any, device: dict[str, Any]) -> AudioFormat:
    """Our own format where the device offers it, because our resampler holds back up to 40 ms."""
    try:
        sounddevice.check_input_settings(device["index"], channels=1, samplerate=SAMPLE_RATE)
    except sounddevice.PortAudioError:
        # Two channels cover a microphone on either input of an audio interface.
        channels = min(device["max_input_channels"], 2)
        return AudioFormat(round(device["default_samplerate"]), channels, device["name"])
    return AudioFormat(SAMPLE_RATE, 1, device["name"])


def _inputs(sounddevice: Any) -> list[dict[str, Any]]:
    inputs = [device for device in sounddevice.query_devices() if device["max_input_channels"]]
    if not inputs:
        raise DictateError(NO_MICROPHONE)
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
