"""Dialogs that list things before the user decides: an import, proposed words and the history."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from dictate.gui.vocabulary.parts import Sheet, button, label
from dictate.gui.vocabulary.rows import Rows, Table, TickedRows
from dictate.gui.vocabulary.tasks import Tasks
from dictate.vocabulary import documents
from dictate.vocabulary.describing import ways_to_say, what_was_taught, when
from dictate.vocabulary.importing import ImportPreview
from dictate.vocabulary.progress import counted
from dictate.vocabulary.store import Lesson, Vocabulary

Taught = Callable[[str, int], object]  # What to tell the user, and the lesson to undo.


class ImportDialog(Sheet):
    def __init__(
        self,
        parent: QWidget,
        vocabulary: Vocabulary,
        tasks: Tasks,
        preview: ImportPreview,
        on_taught: Taught,
    ) -> None:
        super().__init__(parent, "Import words", 700)
        self._vocabulary, self._tasks, self._preview = vocabulary, tasks, preview
        self._on_taught = on_taught
        ready, skipped = preview.new + preview.present, preview.skipped

        def cells(row: int) -> tuple[str, ...]:
            state = "New" if row < len(preview.new) else "Already there"
            return ready[row].entry.written, ways_to_say(ready[row].sayings), state

        self.entries = Table("Entries", Rows(("Written", "Spoken", "State")), (250, 250))
        self.entries.rows.show(len(ready), cells)
        self.skipped = Table("Skipped lines", Rows(("Line", "Text", "Reason")), (60, 150))
        self.skipped.rows.show(
            len(skipped), lambda n: (str(skipped[n].line), skipped[n].quote, skipped[n].reason)
        )
        self._offered = preview.dictionaries[0] if len(preview.dictionaries) == 1 else ""
        self.dictionary = QLineEdit(self._offered)
        if len(preview.dictionaries) > 1:
            self.dictionary.setPlaceholderText(f"The {preview.destination} that the file names")
        self.body.addWidget(label(preview.path.name, "verdict"))
        self.body.addWidget(label(preview.summary, "hint"))
        self.body.addWidget(self.entries, stretch=3)
        if skipped:
            self.skipped.setMaximumHeight(150)
            self.add_field("Skipped lines", self.skipped)
        self.add_field("Into the dictionary", self.dictionary)
        accept = button("Import", self._import, is_primary=True)
        accept.setEnabled(bool(ready))
        self.add_buttons(None, button("Cancel", self.reject), accept)
        self.resize(780, 600)

    def _import(self) -> None:
        preview, name = self._preview, self.dictionary.text().strip()
        if name != self._offered:
            preview = preview.all_into(name)
        n_new = counted(len(preview.new), "entry", "entries")
        news = f"Imported {n_new} into {preview.destination}."
        self.change(
            self._tasks,
            lambda: preview.apply(self._vocabulary),
            lambda lesson: self._on_taught(news, lesson),
        )


class ProposalsDialog(Sheet):
    def __init__(
        self,
        parent: QWidget,
        vocabulary: Vocabulary,
        tasks: Tasks,
        learned: documents.Learned,
        on_taught: Taught,
    ) -> None:
        super().__init__(parent, "Words from your documents", 700)
        self._vocabulary, self._tasks, self._on_taught = vocabulary, tasks, on_taught
        found = self._proposals = learned.proposals
        self.rows = TickedRows(("Word", "Times", "Context"))
        self.rows.show(
            len(found), lambda n: (found[n].written, f"{found[n].count:,}", found[n].context)
        )
        self.table = Table("Proposed words", self.rows, (200, 70))
        heading = "Tick the words to add" if found else "There are no new words"
        self.body.addWidget(label(heading, "verdict"))
        self.body.addWidget(label(learned.summary, "hint"))
        self.body.addWidget(self.table, stretch=3)
        if problems := learned.problems:
            unread = Table("Files that could not be read", Rows(("Problem",)), ())
            unread.rows.show(len(problems), lambda row: (problems[row],))
            unread.horizontalHeader().hide()
            unread.setMaximumHeight(90)
            self.add_field(unread.accessibleName(), unread)
        self._add = button("Add words", self._accept, is_primary=True)
        self.add_buttons(
            button("Tick all", lambda: self.rows.tick(range(len(found)), True)),
            button("Tick none", lambda: self.rows.tick(range(len(found)), False)),
            None,
            button("Close", self.reject),
            self._add,
        )
        self._add.setEnabled(False)
        self.rows.dataChanged.connect(lambda *_: self._add.setEnabled(bool(self.rows.ticked)))
        self.resize(820, 580)

    def _accept(self) -> None:
        words = [self._proposals[row].written for row in sorted(self.rows.ticked)]
        news = f"Added {counted(len(words), 'word')} to “{documents.FROM_DOCUMENTS}”."
        self.change(
            self._tasks,
            lambda: documents.accept(self._vocabulary, words),
            lambda lesson: self._on_taught(news, lesson),
        )


class HistoryDialog(Sheet):
    def __init__(
        self, parent: QWidget, vocabulary: Vocabulary, tasks: Tasks, lessons: list[Lesson]
    ) -> None:
        super().__init__(parent, "History", 620)
        kept = [lesson for lesson in lessons if lesson.is_about_words]
        self.table = Table("History", Rows(("When", "What")), (150,))
        self.table.rows.show(len(kept), lambda row: (when(kept[row]), what_was_taught(kept[row])))

        def undo() -> None:
            chosen = [kept[row].id for row in self.table.selected_rows()]
            self.change(tasks, lambda: vocabulary.undo(chosen))

        self.body.addWidget(label("Undoing takes back all that a step taught.", "hint"))
        self.body.addWidget(self.table)
        undoing = button("Undo selected", undo)
        undoing.setEnabled(False)
        self.table.selectionModel().selectionChanged.connect(
            lambda *_: undoing.setEnabled(bool(self.table.selected_ranges()))
        )
        self.add_buttons(undoing, None, button("Close", self.reject))
        self.resize(680, 420)
