"""Write phrases into other applications, on a thread that may wait for them. Free of Qt."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from threading import Lock

from dictate.audio.phrase import Excerpt
from dictate.desktop import Desktop, Focus, NotTyped
from dictate.errors import DictateError
from dictate.session.destination import Destination, Manner
from dictate.session.dictated import Revision, Said
from dictate.session.faults import explain
from dictate.transcript import Word
from dictate.writing import context
from dictate.writing.field import Ability, Span, TextField
from dictate.writing.outcome import Heard, Outcome, Request
from dictate.writing.settings import Punctuation

_LISTED = (Request.CORRECT, Request.SPELL)


@dataclass
class Report:
    """What became of a job. It shares nothing that the typist's thread will change."""

    outcome: Outcome = field(default_factory=lambda: Outcome(Heard.IGNORED))
    manner: Manner | None = None  # As the phrase left it.
    refusal: str = ""  # Why it was not done, or not all of it.
    rest: str | None = None  # Of text that was begun. With None, none of it was typed.
    text: str = ""  # What is known of the field,
    said: list[Said] = field(default_factory=list)  # and of the span that was asked about.
    revisions: list[Revision] = field(default_factory=list)


class Typist:
    """Any thread may use it. Jobs are done in order, and never raise."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "typist")
        self._desktop = self._thread.submit(Desktop)
        self._lock = Lock()
        self._is_engaged = self._is_closed = False
        self._engaging: Future[object] = self._thread.submit(object)
        self._destination: Destination | None = None
        self._knew_text = False

    @property
    def desktop(self) -> Desktop:
        """Just after the start, this waits for it."""
        return self._desktop.result()

    def engage(self, is_wanted: bool) -> None:
        with self._lock:
            if is_wanted != self._is_engaged and not self._is_closed:
                self._is_engaged = is_wanted
                self._engaging = self._thread.submit(
                    lambda: self.desktop.begin() if is_wanted else self.desktop.end()
                )

    def focus(self) -> Focus:
        self._engaging.result()
        return self.desktop.focus()

    def write(
        self, focus: Focus, manner: Manner, words: Sequence[Word], audio: Excerpt | None
    ) -> Future[Report]:
        manner = replace(manner)

        def write(destination: Destination, report: Report) -> None:
            if focus.is_password:  # A destination of its own takes all memory of it away.
                manner.settings = replace(manner.settings, punctuation=Punctuation.SPOKEN)
                destination = Destination(destination.field, manner)
            destination.manner = report.manner = manner
            cursor = destination.field.selection().end
            report.outcome = outcome = destination.write(
                words, None if focus.is_password else audio
            )
            if outcome.request and outcome.span:
                report.said = destination.dictated.said(outcome.span)
            if outcome.request in _LISTED:
                _deselect(destination.field, cursor)
            if outcome.heard is Heard.DICTATION and outcome.notice and not outcome.span:
                report.refusal = outcome.notice

        return self._thread.submit(self._do, focus, write)

    def correct(self, focus: Focus, before: str, span: Span, text: str) -> Future[Report]:
        """`before` is the text in which the span holds."""

        def correct(destination: Destination, _: Report) -> None:
            if destination.field.text()[: span.end] != before[: span.end]:
                raise DictateError("The cursor may have moved, so the text was left as it is.")
            destination.correct(span, text)

        return self._thread.submit(self._do, focus, correct)

    def insert(self, focus: Focus, text: str) -> Future[Report]:
        def insert(destination: Destination, _: Report) -> None:
            put_at_cursor(destination.field, text)
            destination.forget()  # Or "scratch that" would take the phrase before it.

        return self._thread.submit(self._do, focus, insert)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        self._thread.shutdown()
        self.desktop.close()

    def _do(self, focus: Focus, job: Callable[[Destination, Report], None]) -> Report:
        report = Report()
        try:
            with self.desktop.aimed_at(focus) as field:
                destination = self._destination = self._destination or Destination(field, Manner())
                if self._knew_text and not field.text():  # Its sound can go too.
                    destination.forget()
                self._knew_text = True
                job(destination, report)
                report.text = field.text()
                self._knew_text = bool(report.text)
                report.revisions = destination.dictated.take_revisions()
        except Exception as error:
            report.refusal = explain(error)
            report.rest = error.rest if isinstance(error, NotTyped) else None
        return report


def put_at_cursor(field: TextField, text: str) -> None:
    """With the spaces that its neighbours need."""
    known, span = field.text(), field.selection()
    field.replace(span, _gap(known[: span.start], text) + text + _gap(text, known[span.end :]))


def _gap(left: str, right: str) -> str:
    return " " * (context.takes_space_after(left) and context.takes_space_before(right))


def _deselect(field: TextField, cursor: int) -> None:
    """A selection that outlasted our knowledge of it would be typed over."""
    start, end = field.selection()
    if start < end and Ability.SELECT in field.abilities:
        cursor = cursor if cursor < start else max(cursor, end)
        field.select(Span(cursor, cursor))
