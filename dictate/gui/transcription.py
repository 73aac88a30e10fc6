"""A recording's text goes to the end of the page, where it can be played and corrected."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import Signal

from dictate.cancellation import Cancellation
from dictate.gui.banner import Banner
from dictate.gui.page import Page
from dictate.language.spoken_forms import with_capital
from dictate.session import Session, events
from dictate.session.utterance import Utterance
from dictate.transcript import Transcript, Word, between
from dictate.writing import context
from dictate.writing.field import Span
from dictate.writing.outcome import Placed
from dictate.writing.recordings import written
from dictate.writing.settings import WritingSettings

# In characters. After the first a paragraph ends with a sentence, and after the second anyhow.
_LONG_PARAGRAPH, _LONGEST_PARAGRAPH = 1000, 4000


class Transcription(Banner):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, session: Session, page: Page) -> None:
        super().__init__("Transcription")
        self._session, self._page = session, page
        self._paths: deque[Path] = deque()  # The first is under way.
        self._cancellation = Cancellation()
        self._heard: deque[tuple[Word, ...]] = deque()  # For each phrase that is on its way.
        self._has_text = False

    @property
    def is_on(self) -> bool:
        return bool(self._paths)

    def add(self, path: Path) -> None:
        self._paths.append(path)
        if len(self._paths) == 1:
            self._begin()

    def cancel(self) -> None:
        while len(self._paths) > 1:
            self._paths.pop()
        self._cancellation.request()

    def take(self, event: events.FileProgress | events.FileText | events.FileFinished) -> None:
        if isinstance(event, events.FileProgress):
            self.set_progress(event.fraction)
        elif isinstance(event, events.FileText):
            self._append(event.transcript.words, self._heard.popleft())
        else:
            self._finish(event)

    def _begin(self) -> None:
        path, settings = self._paths[0], self._page.destination.manner.settings
        self._has_text = False
        self._cancellation = self._session.transcribe_file(
            path, lambda phrases: _formatted(phrases, settings, self._heard)
        )
        self.begin_task(f"Transcribing {path.name}", self.cancel)
        self.changed.emit()

    def _finish(self, event: events.FileFinished) -> None:
        self._paths.popleft()
        self.hide()
        if event.error:
            self.failed.emit(event.error)
        elif not (self._has_text or event.cancelled):
            self.failed.emit(f"No speech was found in {event.path.name}.")
        if self._paths:
            self._begin()
        self.changed.emit()

    def _append(self, words: tuple[Word, ...], heard: tuple[Word, ...]) -> None:
        if not words:
            return
        whole = self._page.editor.text()
        before, line = whole[-context.CONTEXT_CHARACTERS :], len(whole) - whole.rfind("\n") - 1
        longest = _LONG_PARAGRAPH if context.opens_sentence(before) else _LONGEST_PARAGRAPH
        text = "\n\n" * (line > longest * self._has_text)
        opens = not self._has_text or context.opens_sentence(before + text)
        placed = []
        for word in words:
            text += " " * bool((before + text)[-1:].strip())
            is_raised = opens and word is words[0] and word.written.islower()
            start = len(whole) + len(text) + len(word.leading_marks)
            shown = with_capital(word.written) if is_raised else word.written
            text += word.leading_marks + shown + word.trailing_marks
            if sources := [heard.index(each) for each in between(heard, word.start_s, word.end_s)]:
                placed.append(
                    Placed(Span(start, start + len(shown)), range(sources[0], sources[-1] + 1))
                )
        self._has_text = True
        self._page.editor.add_to_end(text)
        self._page.destination.dictated.place(Utterance(heard, self._paths[0]), placed)
        self._page.editor.viewport().update()


def _formatted(
    phrases: Iterable[Transcript], settings: WritingSettings, heard: deque[tuple[Word, ...]]
) -> Iterator[Transcript]:
    """Formatting reads a phrase ahead, so a fault waits until the one before it is out."""
    read: list[Transcript] = []
    faults: list[Exception] = []

    def reading() -> Iterator[Transcript]:
        try:
            for phrase in phrases:
                read.append(phrase)
                yield phrase
        except Exception as fault:
            faults.append(fault)
        read.append(Transcript())

    for phrase in written(reading(), settings):
        heard.append(tuple(word for each in read[:-1] for word in each.words))
        del read[:-1]
        yield phrase
    if faults:
        raise faults[0]
