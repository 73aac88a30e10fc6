"""Where phrases go: a text field, its writer, and the memory of what was said into it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, cast

from dictate.audio.phrase import Excerpt
from dictate.language.expected import Expected
from dictate.session.dictated import Dictated, Said
from dictate.session.pieces import Cause
from dictate.session.utterance import Utterance
from dictate.transcript import Word
from dictate.writing.field import Span, TextField
from dictate.writing.history import Edit
from dictate.writing.outcome import Mode, Outcome, Request
from dictate.writing.settings import WritingSettings
from dictate.writing.writer import Writer

# With no list open, "choose two" is dictation. The correction list has a writer of its own.
SERVED = tuple(request for request in Request if request is not Request.CHOOSE)


@dataclass
class Manner:
    """What holds wherever the user speaks. Destinations share one."""

    settings: WritingSettings = field(default_factory=WritingSettings)
    mode: Mode = Mode.NORMAL
    is_asleep: bool = False


class Destination:
    """For one thread. A field that can report the user's own edits passes them to `follow`."""

    def __init__(
        self, field: TextField, manner: Manner, serves: Collection[Request] = SERVED
    ) -> None:
        self.field, self.manner = field, manner
        self.dictated = Dictated(field.text())
        self._cause = Cause.WRITTEN
        self._writer = Writer(cast(TextField, _Watched(self)), manner.settings, serves)

    def write(self, words: Sequence[Word], audio: Excerpt | None = None) -> Outcome:
        """The audio is kept only if the phrase left words in the text."""
        with self._writing() as writer:
            outcome = writer.write(words)
        if outcome.placed:
            own = audio and Excerpt(audio.start_sample, audio.samples.copy())
            self.dictated.place(Utterance(tuple(words), own), outcome.placed)
        return outcome

    def preview(self, words: Sequence[Word]) -> str:
        with self._writing() as writer:
            return writer.preview(words)

    def expected(self) -> Expected:
        with self._writing() as writer:
            return writer.expected()

    def text(self) -> str:
        return self.field.text()

    def said(self, span: Span) -> list[Said]:
        return self.dictated.said(span)

    def correct(self, span: Span, text: str) -> None:
        with self._writing(Cause.CORRECTED) as writer:
            writer.replace(span, text)

    def follow(self, edit: Edit, cause: Cause) -> None:
        self.dictated.follow(self.field.text(), edit, cause)

    def forget(self) -> None:
        """For when the field holds another document."""
        self.dictated = Dictated(self.field.text())
        self._writer.forget()

    @contextmanager
    def _writing(self, cause: Cause = Cause.WRITTEN) -> Iterator[Writer]:
        writer, manner, self._cause = self._writer, self.manner, cause
        writer.settings, writer.mode, writer.is_asleep = (
            manner.settings,
            manner.mode,
            manner.is_asleep,
        )
        self.dictated.follow(self.field.text())
        yield writer
        manner.mode, manner.is_asleep = writer.mode, writer.is_asleep


class _Watched:
    """The destination's field, which tells it exactly what the writer changes."""

    def __init__(self, destination: Destination) -> None:
        self._destination = destination

    def __getattr__(self, name: str) -> Any:
        return getattr(self._destination.field, name)

    def replace(self, span: Span, text: str) -> None:
        destination = self._destination
        old = destination.field.text()
        edit = Edit(span.start, old[span.start : span.end], text)
        (start, end), cause = destination.field.selection(), destination._cause
        cause = Cause.EXTENDED if cause is Cause.WRITTEN and start == end else cause
        destination.field.replace(span, text)
        if len(destination.field.text()) == len(old) + edit.growth:
            destination.follow(edit, cause)
        else:
            destination.dictated.follow(destination.field.text())
