"""Every change as a reversible edit, and which parts of the text are dictated phrases.

A field does not report what the user typed. It is found by comparing the text with the last that
was seen, so a phrase that may have been touched is forgotten, and never guessed at.
"""

from bisect import bisect_left
from collections import deque
from dataclasses import dataclass, replace

from dictate.writing.composing import Thread
from dictate.writing.field import Ability, Span, TextField

_DEPTH = 100


@dataclass(frozen=True)
class Edit:
    start: int
    removed: str
    inserted: str

    @property
    def old(self) -> Span:
        return Span(self.start, self.start + len(self.removed))

    @property
    def new(self) -> Span:
        return Span(self.start, self.start + len(self.inserted))

    @property
    def growth(self) -> int:
        return len(self.inserted) - len(self.removed)

    @property
    def inverse(self) -> "Edit":
        return Edit(self.start, self.inserted, self.removed)

    def applied_to(self, text: str, offset: int = 0) -> str:
        """`text` begins at `offset` in the document."""
        return text[: self.start - offset] + self.inserted + text[self.old.end - offset :]


def difference(old: str, new: str) -> Edit:
    """One edit that spans every change."""
    size = min(len(old), len(new))
    head = bisect_left(range(size), True, key=lambda n: not old.startswith(new[: n + 1]))
    tail = bisect_left(range(size - head), True, key=lambda n: not old.endswith(new[-n - 1 :]))
    return Edit(head, old[head : len(old) - tail], new[head : len(new) - tail])


@dataclass(frozen=True)
class Phrase:
    """Its edit is in the text as it would be with all later phrases taken back."""

    edit: Edit
    lead: int  # Characters at each end of the edit that are spacing or mended neighbours.
    trail: int
    sequel: int  # Those of `trail` that lie after the cursor.
    thread: Thread

    @property
    def span(self) -> Span:
        return Span(self.edit.start + self.lead, self.edit.new.end - self.trail)

    @property
    def cursor(self) -> int:
        return self.edit.new.end - self.sequel


class History:
    def __init__(self, field: TextField) -> None:
        self._field = field
        self.text = field.text()
        self.phrases: tuple[Phrase, ...] = ()  # Those that can be scratched, the last at the end.
        self._undoable: deque[Edit] = deque(maxlen=_DEPTH)
        self._redoable: list[Edit] = []
        self._phrases_by_text: dict[int, tuple[Phrase, ...]] = {}  # For when undo brings one back.

    def catch_up(self, is_own: bool = False) -> bool:
        """Take in what has changed in the field, and say whether anything has."""
        text = self._field.text()
        if text == self.text:
            return False
        change = difference(self.text, text)
        if is_own:
            self._undoable.append(change)
        else:
            self._undoable.clear()
        self._redoable.clear()
        self._arrive(text, self._phrases_by_text.get(hash(text)) or _around(self.phrases, change))
        return True

    def write(self, phrase: Phrase) -> None:
        self._make(phrase.edit, (*self.phrases[1 - _DEPTH :], phrase))

    def revise(self, span: Span, text: str) -> None:
        """A change that is no phrase. One within a phrase becomes part of it."""
        edit = Edit(span.start, self.text[span.start : span.end], text)
        self._make(edit, _around(self.phrases, edit, absorbs=True))

    def scratch(self, count: int) -> None:
        """Phrases that follow one another go in one step."""
        while count:
            text, span = self.text, self.phrases[-1].edit.new
            phrases = self.phrases
            while count and _touch(span, (edit := phrases[-1].edit).new):
                text, phrases, count = edit.inverse.applied_to(text), phrases[:-1], count - 1
                span = Span(min(span.start, edit.start), max(span.end, edit.new.end) - edit.growth)
                cursor = edit.old.end - min(self.phrases[len(phrases)].sequel, len(edit.removed))
            old_end = span.end + len(self.text) - len(text)
            removed, restored = self.text[span.start : old_end], text[span.start : span.end]
            self._make(Edit(span.start, removed, restored), phrases)
            if cursor != span.end and Ability.SELECT in self._field.abilities:
                self._field.select(Span(cursor, cursor))

    def undo(self) -> bool:
        return self._step(is_back=True)

    def redo(self) -> bool:
        return self._step(is_back=False)

    def _step(self, is_back: bool) -> bool:
        if Ability.UNDO in self._field.abilities:
            is_done = self._field.undo() if is_back else self._field.redo()
            self.catch_up()
            return is_done
        source, sink = (self._undoable, self._redoable)[:: 1 if is_back else -1]
        if not source:
            return False
        edit = source[-1].inverse if is_back else source[-1]
        self._field.replace(edit.old, edit.inserted)
        sink.append(source.pop())
        text = edit.applied_to(self.text)
        self._arrive(text, self._phrases_by_text.get(hash(text)) or _around(self.phrases, edit))
        return True

    def _make(self, edit: Edit, phrases: tuple[Phrase, ...]) -> None:
        self._field.replace(edit.old, edit.inserted)
        self._undoable.append(edit)
        self._redoable.clear()
        self._arrive(edit.applied_to(self.text), phrases)

    def _arrive(self, text: str, phrases: tuple[Phrase, ...]) -> None:
        self.text, self.phrases = text, phrases
        self._phrases_by_text[hash(text)] = phrases
        if len(self._phrases_by_text) > _DEPTH:
            del self._phrases_by_text[next(iter(self._phrases_by_text))]


def _touch(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end


def _around(phrases: tuple[Phrase, ...], change: Edit, absorbs: bool = False) -> tuple[Phrase, ...]:
    """The phrases after a change. One that it cuts into is lost, with all that came before it."""
    kept: list[Phrase] = []
    for index in reversed(range(len(phrases))):
        phrase, edit = phrases[index], phrases[index].edit
        if absorbs and edit.start <= change.start < change.old.end <= edit.new.end:
            inserted = change.applied_to(edit.inserted, edit.start)
            lead = min(phrase.lead, change.start - edit.start)
            trail = min(phrase.trail, edit.new.end - change.old.end)
            if inserted.strip() or edit.removed:
                changed = replace(edit, inserted=inserted)
                kept.append(Phrase(changed, lead, trail, min(phrase.sequel, trail), phrase.thread))
            return (*phrases[:index], *reversed(kept))
        if change.start >= edit.new.end:
            change = replace(change, start=change.start - edit.growth)
        elif change.old.end <= edit.start:
            phrase = replace(phrase, edit=replace(edit, start=edit.start + change.growth))
        else:
            break
        kept.append(phrase)
    return tuple(reversed(kept))
