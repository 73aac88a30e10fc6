"""The little that a writer needs of a place where text goes. Positions count code points."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import NamedTuple, Protocol


class Ability(Flag):
    """Every field can add text at its cursor. A command that needs more than it has is refused."""

    NONE = 0
    READ = auto()  # `text` is the whole document, and not just what was dictated into it.
    SELECT = auto()  # `select` works.
    DELETE = auto()  # `replace` takes any span, and not just the selection.
    KEYS = auto()  # `press` works.
    UNDO = auto()  # It has an undo stack. For a field without one, the writer keeps its own.


class Span(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Key:
    """`name` is a lower-case letter, a digit, "f1" to "f12", or one of: enter, tab, escape, space,
    backspace, delete, insert, home, end, pageup, pagedown, up, down, left, right.
    """

    name: str
    modifiers: frozenset[str] = frozenset()  # Of: ctrl, alt, shift, super.

    def __str__(self) -> str:
        return "+".join([*sorted(self.modifiers), self.name])


class TextField(Protocol):
    """The writer looks afresh before each phrase, so a field need not report what the user did.

    It calls only what `abilities` allows, and never with a span that splits a grapheme. A field
    that cannot act raises DictateError, whose message becomes the writer's notice.
    """

    @property
    def abilities(self) -> Ability: ...

    def text(self) -> str:
        """All that the field knows, with "\\n" for a line break. Called a few times a phrase.

        Without READ, that is what was dictated since the cursor was last in doubt. Such a field
        forgets by returning "" from then on, and may drop the oldest part between phrases.
        """

    def selection(self) -> Span:
        """Empty at the cursor if nothing is selected."""

    def select(self, span: Span) -> None:
        """An empty span moves the cursor."""

    def replace(self, span: Span, text: str) -> None:
        """One step of undo, which leaves the cursor after `text` and nothing selected."""

    def press(self, key: Key) -> None: ...

    def undo(self) -> bool:
        """Whether there was anything to undo, be it typed or dictated."""

    def redo(self) -> bool: ...


class MemoryField:
    """A document in a string. Keys are noted, and do nothing."""

    def __init__(
        self, text: str = "", abilities: Ability = Ability.READ | Ability.SELECT | Ability.DELETE
    ) -> None:
        self.abilities = abilities
        self.pressed: list[Key] = []
        self._text = text
        self._selection = Span(len(text), len(text))

    def text(self) -> str:
        return self._text

    def selection(self) -> Span:
        return self._selection

    def select(self, span: Span) -> None:
        self._selection = span

    def replace(self, span: Span, text: str) -> None:
        self._text = self._text[: span.start] + text + self._text[span.end :]
        self._selection = Span(span.start + len(text), span.start + len(text))

    def press(self, key: Key) -> None:
        self.pressed.append(key)

    def undo(self) -> bool:
        return False

    def redo(self) -> bool:
        return False


class AppendOnlyField(MemoryField):
    """Hands each phrase's text on, as to a pipe, and remembers only enough to fit the next."""

    _REMEMBERED_CHARACTERS = 2000

    def __init__(self, deliver: Callable[[str], None]) -> None:
        super().__init__(abilities=Ability.NONE)
        self._deliver = deliver

    def replace(self, span: Span, text: str) -> None:
        self._deliver(text)
        super().replace(Span(0, span.end), (self._text + text)[-self._REMEMBERED_CHARACTERS :])
