"""The editor as a destination: its doubts, its sound, and corrections made in it."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QPoint, QRect, QTimer

from dictate.audio.phrase import Excerpt
from dictate.gui.chips import Chips
from dictate.gui.correcting import Correcting
from dictate.gui.editor import Editor
from dictate.gui.editor_field import EditorField
from dictate.gui.lessons import Lessons
from dictate.gui.markings import Markings, rects_of
from dictate.gui.panels.preferences import Preferences
from dictate.gui.playing import Playing
from dictate.gui.theme import Theme
from dictate.session.destination import Destination, Manner
from dictate.session.pieces import Cause
from dictate.transcript import Word
from dictate.writing.field import Span
from dictate.writing.history import Edit
from dictate.writing.outcome import Outcome, Request

_SETTLE_MS = 1200  # After the last edit or move, before edits are taken as corrections.


class Page(QObject):
    def __init__(
        self,
        editor: Editor,
        manner: Manner,
        theme: Theme,
        preferences: Preferences,
        correcting: Correcting,
        playing: Playing,
        lessons: Lessons,
    ) -> None:
        super().__init__(editor)
        self.editor = editor
        self.destination = Destination(EditorField(editor), manner)
        self.markings = Markings(editor, theme, self.doubts)
        self.chips = Chips(editor)
        self._is_listening = False
        self._preferences, self._correcting = preferences, correcting
        self._playing, self._lessons = playing, lessons
        self._resume_at: int | None = None  # Where the cursor was before a correction.
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)

        self._settling.timeout.connect(lambda: self.teach(unless_at=editor.selection().end))
        self.chips.correct.clicked.connect(lambda: self.correct())
        self.chips.play.clicked.connect(lambda: self.play())
        editor.edited.connect(self._on_edit)
        editor.reset.connect(self._on_reset)
        editor.clicked.connect(self._on_click)
        editor.touched.connect(self._on_touch)
        editor.cursorPositionChanged.connect(self._on_move)
        correcting.changed.connect(self._on_list_changed)
        correcting.corrected.connect(self._on_corrected)

    def preview(self, words: Sequence[Word]) -> None:
        self.editor.live.show(self.destination.preview(words) if words else "")

    def write(self, words: Sequence[Word], audio: Excerpt | None = None) -> Outcome:
        self.editor.live.show("")
        cursor = self.editor.selection().end
        outcome = self.destination.write(words, audio)
        self.markings.number(outcome.matches)
        if outcome.request is Request.PLAY:
            self.play(outcome.span)
        elif outcome.request in (Request.CORRECT, Request.SPELL):
            self.correct(outcome.span, cursor)
            if outcome.request is Request.SPELL:
                self._correcting.spell()
        return outcome

    def set_listening(self, is_listening: bool) -> None:
        """Whoever opens the microphone is about to speak, so playback ends."""
        was_listening, self._is_listening = self._is_listening, is_listening
        if is_listening and not was_listening:
            self._playing.stop()

    def doubts(self, within: Span) -> list[Span]:
        is_wanted = self._preferences.underline_doubtful
        return self.destination.dictated.doubts(within) if is_wanted else []

    def play(self, span: Span | None = None) -> None:
        """By default the selection, or else the word at the cursor."""
        self._playing.play(self.destination.dictated.said(span or self._at_cursor()))

    def correct(self, span: Span | None = None, cursor: int | None = None) -> None:
        """Afterwards the cursor is back where it was, so that dictation can go on."""
        cursor = self.editor.selection().end if cursor is None else cursor
        self.chips.hide()
        self._correcting.open(self.destination, span or self._at_cursor(), self._show)
        if self._correcting.is_open:
            start, end = self.editor.selection()
            self._resume_at = cursor if cursor < start else max(cursor, end)

    def teach(self, unless_at: int | None = None) -> None:
        self._lessons.teach(self.destination.dictated.take_revisions(unless_at))

    def _at_cursor(self) -> Span:
        """A cursor after a word's full stop means that word."""
        text, span = self.editor.text(), self.editor.selection()
        at = span.start
        if at < span.end:
            return span
        while at and span.start - at < 4 and not any(map(str.isalnum, text[at - 1 : at + 1])):
            at -= 1
        if said := self.destination.dictated.said(Span(at, at)):
            return said[0].span
        start = end = at
        while text[start - 1 : start].isalnum():
            start -= 1
        while text[end : end + 1].isalnum():
            end += 1
        return Span(start, end)

    def _show(self, span: Span) -> QRect:
        """Select it, and say where it lies among the list's neighbours."""
        editor, around = self.editor, self._correcting.panel.parentWidget()
        assert around
        editor.select(span)
        rect = editor.rect_at(span.start).united(editor.rect_at(span.end))
        return rect.translated(editor.viewport().mapTo(around, QPoint()))

    def _on_list_changed(self) -> None:
        if not self._correcting.is_open and self._resume_at is not None:
            at, self._resume_at = self._resume_at, None
            self.editor.setFocus()
            self.editor.select(Span(at, at))

    def _on_corrected(self, destination: Destination) -> None:
        self._lessons.teach(destination.dictated.take_revisions(), is_asked_for=True)

    def _on_edit(self, edit: Edit, cause: Cause) -> None:
        if cause is not Cause.WRITTEN:  # The destination knows those better.
            self.destination.follow(edit, cause)
        self._settling.start()

    def _on_move(self) -> None:
        if self.destination.dictated.has_revisions:
            self._settling.start()

    def _on_touch(self) -> None:
        self._playing.stop()
        self._correcting.close()

    def _on_reset(self) -> None:
        self.teach()
        self._on_touch()
        self.destination.forget()

    def _on_click(self, point: QPoint) -> None:
        """Playing deafens the microphone, and the user may have clicked in order to speak."""
        editor = self.editor
        said = self.destination.dictated.said(editor.selection())
        rects = list(rects_of(editor, said[0].span)) if said and not editor.live.text else []
        if not (rect := next((each for each in rects if each.contains(point)), None)):
            return
        if self._preferences.click_plays_word and not self._is_listening:
            self._playing.play(said)
        self.chips.show_beside(rect)
