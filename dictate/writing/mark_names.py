"""The table of spoken marks, and where their names occur."""

from dataclasses import dataclass
from functools import cache

from dictate.writing.numerals import Keys
from dictate.writing.tables import rows

_LONGEST_NAME = 3


@dataclass(frozen=True)
class Mark:
    spoken: tuple[str, ...]
    written: str
    joins: str  # The side that takes no space: left, right, both or none.
    role: str  # Punctuation, symbol, spacing or style.
    help: str


@cache
def marks() -> tuple[Mark, ...]:
    def unescaped(text: str) -> str:
        return text.replace(r"\n", "\n").replace(r"\t", "\t").replace(r"\s", " ")

    return tuple(
        Mark(
            tuple(r["spoken"].split("|")), unescaped(r["written"]), r["joins"], r["role"], r["help"]
        )
        for r in rows("marks")
    )


@cache
def marks_by_name() -> dict[str, Mark]:
    return {name: mark for mark in marks() for name in mark.spoken}


def starts_with_mark(keys: Keys) -> bool:
    return bool(names_at(keys, 0))


def names_at(keys: Keys, at: int) -> list[tuple[str, int]]:
    """With where each ends, the longest first."""
    ends = (end for end in range(at + _LONGEST_NAME, at, -1) if keys[end - 1])
    names = ((" ".join(keys.between(at, end)).replace("-", " "), end) for end in ends)
    return [(name, end) for name, end in names if name in marks_by_name()]
