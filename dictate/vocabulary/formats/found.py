"""What the readers of word files give."""

from collections.abc import Iterator
from typing import NamedTuple

from dictate.errors import DictateError

_LONGEST_QUOTE = 60


class NotAList(DictateError):
    """The file is prose, which can be learned from."""


class Found(NamedTuple):
    """One way to say a word, as a file gives it. It is not yet checked."""

    line: int
    written: str
    spoken: str = ""
    phones: str = ""
    suppressed: bool = False
    dictionary: str = ""


class Skipped(NamedTuple):
    line: int
    text: str
    reason: str

    @property
    def quote(self) -> str:
        """The start of the text, with nothing in it that could steer a terminal."""
        start = "".join(c if c.isprintable() else " " for c in self.text[:_LONGEST_QUOTE])
        return start + "…" * (len(self.text) > _LONGEST_QUOTE)

    def __str__(self) -> str:
        return f"line {self.line}: skipped “{self.quote}”. {self.reason}"


Findings = Iterator[Found | Skipped]
Lines = list[tuple[int, str]]  # The number and trimmed text of each line that is not blank.
