"""Live sound: from the sound server if there is one, and otherwise from PortAudio."""

from dictate.audio import portaudio, pulse
from dictate.audio.libpulse import NoServer
from dictate.audio.source import AudioFormat, AudioSource, Deliver

__all__ = ["AudioFormat", "AudioSource", "Microphone", "list_microphones"]


class Microphone:
    """An input device, by a name from `list_microphones`. None is the system's default.

    If it `recovers`, a session waits for it when it fails, and does not stop.
    """

    def __init__(self, name: str | None = None, *, recovers: bool = False) -> None:
        self.recovers = recovers
        self._name = name
        self._input: AudioSource | None = None

    def open(self, deliver: Deliver) -> AudioFormat:
        if self._input:  # With its server gone, PortAudio would seize some other device.
            return self._input.open(deliver)
        source: AudioSource = pulse.PulseInput(self._name)
        try:
            form = source.open(deliver)
        except NoServer as error:
            if error.is_frozen:
                raise
            source = portaudio.PortAudioInput(self._name)
            form = source.open(deliver)
        self._input = source
        return form

    def close(self) -> None:
        if self._input:
            self._input.close()


def list_microphones() -> list[str]:
    """Look for devices afresh. May block; raises DictateError rather than return none."""
    try:
        return pulse.list_inputs()
    except NoServer as error:
        if error.is_frozen:  # PortAudio would wait for it for ever.
            raise
        return portaudio.list_inputs()
