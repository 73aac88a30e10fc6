"""The values in a profile's `sayings` table."""

from collections.abc import Iterable
from typing import NamedTuple

from dictate.vocabulary.entry import Entry, Phones

SPELLED, PHONES, SUPPRESSED = "spelled", "phones", "suppressed"


class Listed(NamedTuple):
    """An entry as it is stored, in a form that is quick to make."""

    dictionary: str
    written: str
    sayings: tuple[tuple[str, str, str], ...]  # The kind, said and sounds of each.

    @property
    def entry(self) -> Entry:
        spoken = tuple(said or self.written for kind, said, _ in self.sayings if kind == SPELLED)
        phones = tuple(tuple(said.split()) for kind, said, _ in self.sayings if kind == PHONES)
        return Entry(self.written, spoken, phones, self.sayings[0][0] == SUPPRESSED)

    @property
    def sounds(self) -> tuple[Phones, ...]:
        """Every pronunciation that is listened for."""
        return tuple(dict.fromkeys(s for *_, sounds in self.sayings for s in read_sounds(sounds)))


def write_sounds(sounds: Iterable[Phones]) -> str:
    return ",".join(map(" ".join, sounds))


def read_sounds(text: str) -> tuple[Phones, ...]:
    return tuple(tuple(sound.split()) for sound in text.split(",") if sound)
