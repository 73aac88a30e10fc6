"""The values in a profile's `sayings` table."""

from collections.abc import Iterable

from dictate.vocabulary.entry import Phones

SPELLED, PHONES, SUPPRESSED = "spelled", "phones", "suppressed"


def write_sounds(sounds: Iterable[Phones]) -> str:
    return ",".join(map(" ".join, sounds))


def read_sounds(text: str) -> tuple[Phones, ...]:
    return tuple(tuple(sound.split()) for sound in text.split(",") if sound)
