"""What a session listens to."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from dictate.arrays import Floats

BLOCK_S = 0.032
NO_MICROPHONE = "No microphone was found. Plug one in and try again."

Deliver = Callable[[Floats | Exception], None]


@dataclass(frozen=True)
class AudioFormat:
    rate: int
    channels: int
    device: str = field(default="", compare=False)  # Its name, as the user knows it.


class AudioSource(Protocol):
    """Either method may block, so neither is called on a thread that a user waits for.

    One that has a true `recovers` attribute is opened again whenever it fails after opening.
    """

    def open(self, deliver: Deliver) -> AudioFormat:
        """Start calling `deliver`, from any thread, with blocks [frame][channel] that it may keep,
        or with the error that has ended them.

        Raises DictateError if there is nothing to listen to.
        """

    def close(self) -> None: ...


def no_such_microphone(name: str) -> str:
    return f"No microphone is called “{name}”. Plug it in or choose another."
