"""The commands that select, move and change text. Each method is an action in the table."""

import re
from collections.abc import Callable, Sequence

from dictate.errors import DictateError
from dictate.transcript import Word
from dictate.writing import context
from dictate.writing.commands import MOST_MATCHES
from dictate.writing.field import Ability, Key, Span, TextField
from dictate.writing.finding import fields, find, whole_graphemes
from dictate.writing.history import History
from dictate.writing.layout import capitalised, in_case

_CONTROL = frozenset({"ctrl"})
_LONGEST_RANGE = 20_000  # Characters from X to Y in "select X through Y".
_LACKS = {
    Ability.SELECT: "Text cannot be selected here, nor the cursor moved.",
    Ability.DELETE: "Text cannot be changed here once it is written.",
    Ability.KEYS: "Keys cannot be pressed here.",
}
_NO_PHRASE = "There is no phrase here that is known to be as you dictated it."


class Editing:
    """A command that cannot be done raises DictateError, and changes nothing."""

    def __init__(self, field: TextField, history: History) -> None:
        self._field, self._history = field, history

    def require(self, ability: Ability) -> None:
        if ability not in self._field.abilities:
            raise DictateError(_LACKS[ability])

    def matches(self, texts: Sequence[Sequence[Word]]) -> list[Span]:
        """For "X", or for "X through Y"."""
        text = self._history.text
        starts = find(texts[0], text, self._field.selection(), MOST_MATCHES)
        spans = [] if texts[1:] else starts
        for start, end in starts if texts[1:] else ():
            for last in find(texts[1], text[end : end + _LONGEST_RANGE], Span(0, 0), 1):
                spans.append(Span(start, end + last.end))
        return [whole_graphemes(text, span) for span in spans]

    def that(self) -> Span:
        """The selection, or else the last phrase."""
        selection = self._field.selection()
        if selection.start < selection.end:
            return selection
        if not self._history.phrases:
            raise DictateError(_NO_PHRASE)
        return self._history.phrases[-1].span

    @property
    def plain_actions(self) -> dict[str, Callable[[], None]]:
        return {
            "select_that": lambda: self._field.select(self.that()),
            "select_all": lambda: self._go(Span(0, self._size), Key("a", _CONTROL)),
            "go_to_top": lambda: self._go(Span(0, 0), Key("home", _CONTROL)),
            "go_to_end": lambda: self._go(Span(self._size, self._size), Key("end", _CONTROL)),
            "go_to_line_start": lambda: self._go_within_line(0, Key("home")),
            "go_to_line_end": lambda: self._go_within_line(1, Key("end")),
            "next_field": lambda: self._select_field(is_forward=True),
            "previous_field": lambda: self._select_field(is_forward=False),
            "delete_that": lambda: self.delete(self.that()),
            "cap_that": lambda: self._recase("title"),
            "all_caps_that": lambda: self._recase("upper"),
            "no_caps_that": lambda: self._recase("lower"),
            "undo": lambda: _demand(self._history.undo(), "There is nothing to undo."),
            "redo": lambda: _demand(self._history.redo(), "There is nothing to redo."),
        }

    @property
    def span_actions(self) -> dict[str, Callable[[Span], None]]:
        return {
            "select": self._field.select,
            "insert_before": lambda span: self._field.select(Span(span.start, span.start)),
            "insert_after": lambda span: self._field.select(Span(span.end, span.end)),
            "delete": self.delete,
            "resume": self._resume,
        }

    def scratch(self, count: int | None) -> None:
        selection, phrases = self._field.selection(), self._history.phrases
        # A field that the last phrase, a snippet, left selected is no choice of the user's.
        is_field = bool(phrases) and selection in fields(self._history.text, phrases[-1].span)
        if selection.start < selection.end and not count and not is_field:
            return self.delete(selection)
        _demand(bool(phrases), _NO_PHRASE)
        _demand((count or 1) <= len(phrases), f"Only {len(phrases)} can be taken back.")
        return self._history.scratch(count or 1)

    def delete(self, span: Span) -> None:
        """Leaves no stray space or comma, and no sentence without its capital."""
        text = self._history.text
        before = text[max(span.start - context.CONTEXT_CHARACTERS, 0) : span.start]
        after = text[span.end : span.end + context.CONTEXT_CHARACTERS]
        start, end, mended = span.start, span.end, ""
        is_first = context.opens_sentence(before)
        if before.endswith(" ") and not is_first and not context.takes_space_before(after):
            start -= 1 + (before.endswith(", ") and after[:1] in tuple(",.;:?!"))
        elif before.endswith(" ") and after[:1] in ("", "\n"):
            start -= 1
        elif not context.takes_space_after(before):
            found = re.match(r"([,;:]? *)(\w*)", after)
            assert found
            end += len(found[1])
            if is_first and text[span.start].isupper() and found[2].islower():
                end, mended = end + len(found[2]), capitalised(found[2])
        self._history.revise(Span(start, end), mended)
        if mended and Ability.SELECT in self._field.abilities:
            self._field.select(Span(start, start))

    def press(self, keys: Sequence[Key]) -> None:
        self.require(Ability.KEYS)
        for key in keys:
            self._field.press(key)
        self._history.catch_up(is_own=Ability.READ in self._field.abilities)

    @property
    def _size(self) -> int:
        return len(self._history.text)

    def _line(self, at: int) -> Span:
        text = self._history.text
        end = text.find("\n", at)
        return Span(text.rfind("\n", 0, at) + 1, len(text) if end < 0 else end)

    def _go_within_line(self, side: int, key: Key) -> None:
        at = self._line(self._field.selection()[side])[side]
        self._go(Span(at, at), key)

    def _go(self, span: Span, key: Key) -> None:
        """Where the document cannot be read, its application knows the way."""
        if Ability.READ | Ability.SELECT in self._field.abilities:
            self._field.select(span)
        else:
            _demand(Ability.KEYS in self._field.abilities, _LACKS[Ability.SELECT])
            self.press([key])

    def _select_field(self, is_forward: bool) -> None:
        here = self._field.selection()
        spans = list(fields(self._history.text, Span(0, self._size)))
        _demand(bool(spans), "There is no [field] left.")
        if is_forward:
            self._field.select(next((s for s in spans if s.start >= here.end), spans[0]))
        else:
            self._field.select(next((s for s in spans[::-1] if s.end <= here.start), spans[-1]))

    def _resume(self, span: Span) -> None:
        cursor, line_end = self._field.selection().end, self._line(span.end).end
        _demand(span.end <= cursor, "Those words come after the cursor.")
        is_near = not self._history.text[line_end:cursor].strip()
        _demand(is_near, "Those words are in another paragraph. Select what should go.")
        self._history.revise(Span(span.end, cursor), "")

    def _recase(self, case: str) -> None:
        span, cursor = self.that(), self._field.selection().end
        old = self._history.text[span.start : span.end]
        new = in_case(old, case)
        self._history.revise(span, new)
        if cursor > span.end and Ability.SELECT in self._field.abilities:
            cursor += len(new) - len(old)
            self._field.select(Span(cursor, cursor))


def _demand(condition: bool, notice: str) -> None:
    if not condition:
        raise DictateError(notice)
