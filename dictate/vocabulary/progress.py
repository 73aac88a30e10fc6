"""How long work reports to whoever waits for it."""

from collections.abc import Callable

# Called often, with the share that is done. It cancels the work by raising Cancelled.
Progress = Callable[[float], object]


def unwatched(share: float) -> None:
    pass


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
