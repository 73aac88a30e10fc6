"""Microphones on PulseAudio and PipeWire, which PortAudio can neither name nor hold on to."""

from collections import Counter
from contextlib import closing
from threading import Thread
from time import monotonic

import numpy as np

from dictate.audio import SAMPLE_RATE
from dictate.audio.libpulse import Connection, Source
from dictate.audio.source import NO_MICROPHONE, AudioFormat, Deliver, no_such_microphone
from dictate.errors import DictateError

_LOOK_S = 1.0  # At the devices, even if the server has announced no change.


class Switched(DictateError):
    def __init__(self) -> None:
        super().__init__("The system's default microphone has changed. Start listening again.")


class PulseInput:
    """An input device, by a name from `list_inputs`. None is the system's default."""

    def __init__(self, name: str | None = None) -> None:
        self._name = name
        self._source: Source | None = None  # The latest to be opened.
        self._reader: Thread | None = None
        self._is_open = False

    def open(self, deliver: Deliver) -> AudioFormat:
        self._server = Connection()
        try:
            name, source = self._choose()
            if not self._server.record(source):
                raise DictateError(
                    f"Cannot open the microphone “{name}”. "
                    "Check that it is plugged in and free, or choose another."
                )
        except BaseException:
            self._server.close()
            raise
        self._source, self._is_open = source, True
        self._reader = Thread(
            target=self._read, args=[name, source, deliver], name="sound", daemon=True
        )
        self._reader.start()
        return AudioFormat(SAMPLE_RATE, 1, name)

    def close(self) -> None:
        if self._reader:
            self._is_open = False
            self._server.wake()
            self._reader.join()
            self._server.close()
            self._reader = None

    def _choose(self) -> tuple[str, Source]:
        inputs = _inputs(self._server.sources(), self._source)
        name = next(iter(inputs)) if self._name is None else self._name
        if name not in inputs:
            raise DictateError(no_such_microphone(name))
        return name, inputs[name]

    def _read(self, name: str, source: Source, deliver: Deliver) -> None:
        gone = DictateError(
            f"The microphone “{name}” is not sending sound. Plug it in or choose another."
        )
        next_look = monotonic() + _LOOK_S
        try:
            while self._is_open:
                if sound := self._server.read(_LOOK_S):
                    deliver(np.frombuffer(sound, "<f4")[:, None])
                if not self._server.is_recording:
                    raise gone
                if self._server.devices_changed or monotonic() > next_look:
                    self._server.devices_changed, next_look = False, monotonic() + _LOOK_S
                    sources = self._server.sources()
                    if all(each.key != source.key for each in sources):
                        raise gone
                    default = next(iter(_inputs(sources, source).values()))
                    if self._name is None and default.key != source.key:
                        raise Switched
        except DictateError as error:
            deliver(error)


def list_inputs() -> list[str]:
    with closing(Connection()) as server:
        return list(_inputs(server.sources(), None))


def _inputs(sources: list[Source], earlier: Source | None) -> dict[str, Source]:
    """By name, with the default first.

    A server that loses its last microphone makes the loudspeakers' monitor the default. So a
    monitor counts only if it is a virtual one, such as a noise filter, that was the default
    from the start.
    """

    def is_microphone(source: Source) -> bool:
        was_chosen = source.key == (earlier or sources[0]).key
        return not source.is_monitor or (was_chosen and not source.is_hardware)

    microphones = list(filter(is_microphone, sources))
    if not microphones:
        raise DictateError(NO_MICROPHONE)
    uses = Counter(source.name for source in microphones)
    return {
        each.name if uses[each.name] == 1 else f"{each.name} ({each.key.decode()})": each
        for each in microphones
    }
