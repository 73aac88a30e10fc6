"""Add or edit one entry."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QPlainTextEdit, QWidget

from dictate.arrays import Floats
from dictate.errors import DictateError
from dictate.gui.vocabulary.parts import Sheet, button, label, row
from dictate.gui.vocabulary.recording import Ears, RecordButton
from dictate.gui.vocabulary.tasks import Tasks
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.progress import counted
from dictate.vocabulary.pronouncing import listened_for
from dictate.vocabulary.store import Listed, Vocabulary

_SETTLE_MS = 200
_MOST_SOUNDS_SHOWN = 6
_MOST_UNBROKEN = 16  # Phones.
_RECORD_HINT = "Say it two or three times, one take each."


def _on_one_line(sound: Sequence[str]) -> str:
    """Unless it is so long that it would widen the dialog."""
    return ("\N{NO-BREAK SPACE}" if len(sound) <= _MOST_UNBROKEN else " ").join(sound)


class _Lines(QPlainTextEdit):
    """Tab leaves it. Enter saves the dialog, unless the text has several lines already."""

    def __init__(self, text: str, n_lines: int, example: str) -> None:
        super().__init__(text)
        self.setTabChangesFocus(True)
        self.setPlaceholderText(example)
        n_lines = min(max(n_lines, text.count("\n") + 1), 8)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * n_lines + 22)

    def lines(self) -> tuple[str, ...]:
        return tuple(line for line in self.toPlainText().split("\n") if line.strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        elif is_enter and self.blockCount() == 1:
            event.ignore()
        else:
            super().keyPressEvent(event)


class EntryDialog(Sheet):
    def __init__(
        self,
        parent: QWidget,
        vocabulary: Vocabulary,
        tasks: Tasks,
        ears: Ears,
        dictionaries: Sequence[str],  # The first is offered.
        old: Listed | str,  # Or the written form to start a new one from.
        on_saved: Callable[[Entry, int | None], object],
    ) -> None:
        self._old = old if isinstance(old, Listed) else None
        super().__init__(parent, "Edit word" if self._old else "Add word", 520)
        self._vocabulary, self._tasks = vocabulary, tasks
        self._ears, self._on_saved = ears, on_saved
        self._takes: list[Floats] = []
        self._taught: set[Sequence[str]] = set()  # What the takes so far added to the fields.
        entry = self._old.entry if self._old else None

        self.written = _Lines(entry.written if entry else str(old), 2, "Sjögren")
        self.spoken = _Lines("\n".join(entry.spoken) if entry else "", 2, "show grin")
        phones = "\n".join(map(" ".join, entry.phones)) if entry else ""
        self.phones = _Lines(phones, 2, "SH OW G R AH N")
        self.suppress = QCheckBox("Never write this word")
        self.suppress.setAccessibleName(self.suppress.text())
        self.suppress.setChecked(bool(entry and entry.suppressed))
        self.dictionary = QComboBox()
        self.dictionary.addItems(list(dictionaries))
        self.record = RecordButton(self, ears, "Record")
        self.takes = label(_RECORD_HINT, "hint")
        self.sounds = label(name="sounds")
        self.sounds.setAccessibleName("Pronunciations")
        self.sounds.setMinimumHeight(self.fontMetrics().lineSpacing() * 3 + 20)
        self.save = button("Save", self._save, is_primary=True)

        hint = "In a snippet, Shift+Enter starts a line and [brackets] make a field."
        self.add_field("Written", self.written, hint)
        hint = "Optional: what you say instead, or what it sounds like. One on each line."
        self.add_field("Spoken", self.spoken, hint)
        self.add_field("Phones", self.phones)
        self.body.addLayout(row(self.record, self.takes))
        self.add_field("Dictate listens for", self.sounds)
        self.add_field("Dictionary", self.dictionary)
        self.body.addWidget(self.suppress)
        self.add_buttons(None, button("Cancel", self.reject), self.save)

        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._show_sounds)
        for field in (self.written, self.spoken, self.phones):
            field.textChanged.connect(self._settling.start)
        self.suppress.toggled.connect(self._show_sounds)
        self.record.listening.connect(lambda: self.takes.setText("Listening. Say it once."))
        self.record.ended.connect(self._show_takes)
        self.record.recorded.connect(self._add_take)
        self._show_sounds()

    def _entry(self) -> Entry:
        written = self.written.toPlainText()
        if not written.strip():
            raise DictateError("Type the word as it should be written.")
        if self.suppress.isChecked():
            return Entry(written, suppressed=True)
        phones = tuple(tuple(line.split()) for line in self.phones.lines())
        return Entry(written, self.spoken.lines(), phones)

    def _show_sounds(self) -> None:
        for field in (self.spoken, self.phones, self.record):
            field.setEnabled(not self.suppress.isChecked())
        try:
            entry = self._entry()
        except DictateError as error:
            self.sounds.setText(str(error))
            return

        def sounds() -> str:
            each = listened_for(entry, self._vocabulary.lexicon())
            more = [f"and {len(each) - _MOST_SOUNDS_SHOWN} more"] * (len(each) > _MOST_SOUNDS_SHOWN)
            shown = [_on_one_line(sound) for sound in each[:_MOST_SOUNDS_SHOWN]]
            return "   ·   ".join(shown + more) or "Nothing: the word is suppressed."

        self.courier.run(sounds, self.sounds.setText, lambda error: self.sounds.setText(str(error)))

    def _add_take(self, samples: Floats) -> None:
        """All takes are heard together, and what they give replaces what the earlier ones gave."""
        try:
            typed, recognizer = self._entry(), self._ears.ready_recognizer()
        except DictateError as error:
            self.complain(error)
            return
        spoken = tuple(each for each in typed.spoken if each not in self._taught)
        phones = tuple(each for each in typed.phones if each not in self._taught)
        untaught, takes = replace(typed, spoken=spoken, phones=phones), [*self._takes, samples]

        def on_heard(entry: Entry) -> None:
            self._takes = takes
            self._taught = {*entry.spoken, *entry.phones} - {*spoken, *phones}
            self.spoken.setPlainText("\n".join(entry.spoken))
            self.phones.setPlainText("\n".join(map(" ".join, entry.phones)))
            self._set_hearing(False)

        def on_failure(error: Exception) -> None:
            self._set_hearing(False)
            self.complain(error)

        self._set_hearing(True)
        self.courier.run(lambda: recognizer.sounds_of(untaught, takes), on_heard, on_failure)

    def _set_hearing(self, is_hearing: bool) -> None:
        for widget in (self.spoken, self.phones, self.record, self.save):
            widget.setEnabled(not is_hearing)
        if is_hearing:
            self.takes.setText("Working out how you say it…")
        else:
            self._show_takes()
            self.record.setFocus()

    def _show_takes(self) -> None:
        taken = f"Heard in {counted(len(self._takes), 'take')}. Record again to add another."
        self.takes.setText(taken if self._takes else _RECORD_HINT)

    def _save(self) -> None:
        try:
            entry = self._entry()
        except DictateError as error:
            self.complain(error)
            return
        vocabulary, old, dictionary = self._vocabulary, self._old, self.dictionary.currentText()

        def save() -> int | None:
            if old is None:
                return vocabulary.add([entry], dictionary)
            vocabulary.replace(old, entry, dictionary)
            return None

        self.change(self._tasks, save, lambda lesson: self._on_saved(entry, lesson))
