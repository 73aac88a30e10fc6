"""The dictionaries, each with a box that switches it on and off."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from dictate.errors import DictateError
from dictate.gui.vocabulary.parts import Sheet, button, label
from dictate.gui.vocabulary.tasks import Tasks
from dictate.vocabulary.progress import counted
from dictate.vocabulary.store import Dictionary, Vocabulary


class Sidebar(QWidget):
    chosen = Signal(object)  # A dictionary's name, or None for all.

    def __init__(self, vocabulary: Vocabulary, tasks: Tasks) -> None:
        super().__init__()
        self._vocabulary, self._tasks = vocabulary, tasks
        self.dictionaries: list[Dictionary] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Dictionaries")
        self.list.setAccessibleDescription("Space switches a dictionary on or off.")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._on_choice)
        self.list.itemChanged.connect(self._on_tick)
        self._settings = button("Dictionary settings…", lambda: self._open(self.current))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        new = button("New dictionary…", lambda: self._open(None))
        for widget in (label("Dictionaries", "heading"), self.list, new, self._settings):
            layout.addWidget(widget)
        self.setFixedWidth(self.fontMetrics().averageCharWidth() * 32)
        self.show_dictionaries([])

    @property
    def current(self) -> Dictionary | None:
        row = self.list.currentRow()
        return self.dictionaries[row - 1] if row > 0 else None

    def show_dictionaries(self, dictionaries: Sequence[Dictionary]) -> None:
        chosen = self.current and self.current.name
        self.list.blockSignals(True)
        self.list.clear()
        self.dictionaries = list(dictionaries)
        self.list.addItem("All words")
        for each in dictionaries:
            place = f", only in {each.application}" if each.application else ""
            item = QListWidgetItem(f"{each.name}\n{counted(each.n_entries, 'word')}{place}")
            item.setCheckState(Qt.CheckState.Checked if each.is_on else Qt.CheckState.Unchecked)
            self.list.addItem(item)
        names = [None, *(each.name for each in dictionaries)]
        self.list.setCurrentRow(names.index(chosen) if chosen in names else 0)
        self.list.blockSignals(False)
        self._on_choice()

    def _on_choice(self) -> None:
        self._settings.setEnabled(self.current is not None)
        self.chosen.emit(self.current and self.current.name)

    def _on_tick(self, item: QListWidgetItem) -> None:
        name = self.dictionaries[self.list.row(item) - 1].name
        is_on = item.checkState() == Qt.CheckState.Checked

        def put_back(error: Exception) -> None:
            self.show_dictionaries(self.dictionaries)
            self._tasks.complain(error)

        self._tasks.change(
            lambda: self._vocabulary.change_dictionary(name, is_on=is_on), on_error=put_back
        )

    def _open(self, dictionary: Dictionary | None) -> None:
        DictionaryDialog(self.window(), self._vocabulary, self._tasks, dictionary).open()


class DictionaryDialog(Sheet):
    def __init__(
        self, parent: QWidget, vocabulary: Vocabulary, tasks: Tasks, old: Dictionary | None
    ) -> None:
        super().__init__(parent, "Dictionary settings" if old else "New dictionary", 460)
        self._vocabulary, self._tasks, self._old = vocabulary, tasks, old
        self.name = QLineEdit(old.name if old else "")
        self.application = QLineEdit(old.application if old else "")
        self.application.setPlaceholderText("Everywhere")
        self.add_field("Name", self.name)
        hint = "Such as thunderbird. Its words are then heard only while you dictate there."
        self.add_field("Only in this application", self.application, hint)
        delete = [button("Delete dictionary…", lambda: self._ask_to_delete(old))] if old else []
        save = button("Save", self._save, is_primary=True)
        self.add_buttons(*delete, None, button("Cancel", self.reject), save)

    def _save(self) -> None:
        name, application = self.name.text(), self.application.text().strip()
        vocabulary, old = self._vocabulary, self._old

        def save() -> None:
            if old is None:
                if name.strip().lower() in (d.name.lower() for d in vocabulary.dictionaries()):
                    raise DictateError(f"There is already a dictionary called “{name}”.")
                vocabulary.create_dictionary(name)
            vocabulary.change_dictionary(old.name if old else name, None, application, name)

        self.change(self._tasks, save)

    def _ask_to_delete(self, old: Dictionary) -> None:
        def delete() -> None:
            self.change(self._tasks, lambda: self._vocabulary.remove_dictionary(old.name))

        question = f"Delete “{old.name}” and its {counted(old.n_entries, 'word')} for good?"
        self.banner.tell(question, {"Keep it": self.banner.hide, "Delete": delete}, is_problem=True)
