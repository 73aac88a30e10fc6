"""The vocabulary window."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QHideEvent,
    QKeySequence,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from dictate.audio.microphone import AudioSource
from dictate.gui.banner import Banner
from dictate.gui.theme import ICONS, Theme
from dictate.gui.vocabulary.entry_dialog import EntryDialog
from dictate.gui.vocabulary.entry_table import HEADINGS, EntryTable
from dictate.gui.vocabulary.parts import Sheet, button, label, row
from dictate.gui.vocabulary.recording import Ears
from dictate.gui.vocabulary.reviews import HistoryDialog
from dictate.gui.vocabulary.sidebar import Sidebar
from dictate.gui.vocabulary.tasks import Drawing, Tasks
from dictate.gui.vocabulary.transfers import Transfers
from dictate.gui.vocabulary.trial_dialog import TrialDialog
from dictate.paths import RESOURCES
from dictate.profile import Profile
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.progress import counted
from dictate.vocabulary.store import MY_WORDS, Listed, Pronounced, Vocabulary

if TYPE_CHECKING:
    from dictate.recognizer import Recognizer

_WATCH_MS = 1000  # How often it looks for changes by other processes, while it is shown.
_EMPTY = "No words yet.\nAdd one, or drop a word list, your contacts or some documents here."


class VocabularyWindow(QDialog):
    """Closing it only hides it. Call `shut_down` before the program ends."""

    recording_changed = Signal(bool)  # While a word is being recorded, dictation should not listen.

    def __init__(
        self,
        profile: Profile,
        theme: Theme,
        recognizer: Callable[[], "Recognizer | None"],
        microphone: Callable[[], AudioSource],
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Vocabulary")
        self.setAccessibleName("Vocabulary")
        self.setAcceptDrops(True)
        self._theme = theme
        self._vocabulary = Vocabulary(profile, lambda: getattr(recognizer(), "lexicon", None))
        self._ears = Ears(recognizer, microphone, self.recording_changed.emit)
        self.banner = Banner("Vocabulary message")
        self._tasks = Tasks(self.banner, lambda: self.table.refresh())
        self.transfers = Transfers(self, self._vocabulary, self._tasks, self.banner)
        self.search = QLineEdit()
        self.search.setAccessibleName("Search")
        self.search.setPlaceholderText("Search")
        self.sidebar = Sidebar(self._vocabulary, self._tasks)
        self.table = EntryTable(self._vocabulary, self._tasks.courier)
        self.count = label(name="hint")
        self._empty = label(name="hint")
        self._edit = button("Edit…", self.edit_word)
        self._test = button("Test word…", self.test_word)
        self._remove = button("Remove", self.remove_words)
        self._lay_out()
        self._connect()
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self.table.refresh)
        self._restyle()
        self._show_selection()
        self.resize(1060, 640)

    def add_word(self, written: str = "") -> None:
        chosen = self.sidebar.current
        self._open_entry(written, chosen.name if chosen else MY_WORDS)

    def edit_word(self) -> None:
        if listed := self.table.only_selected():
            self._open_entry(listed, listed.dictionary)

    def test_word(self) -> None:
        if listed := self.table.only_selected():
            for dictionary in self.sidebar.dictionaries:
                if dictionary.name == listed.dictionary:
                    TrialDialog(self, self._theme, self._ears, listed, dictionary).open()

    def remove_words(self) -> None:
        selection, vocabulary = self.table.selection(), self._vocabulary

        def remove() -> dict[str, list[Listed]]:
            removed: dict[str, list[Listed]] = {}
            for listed in selection:
                Drawing.give_way()
                removed.setdefault(listed.dictionary, []).append(listed)
            for name, entries in removed.items():
                vocabulary.remove([listed.written for listed in entries], name)
            return removed

        def put_back(removed: dict[str, list[Listed]]) -> None:
            for name, entries in removed.items():
                vocabulary.add([Pronounced(each.entry, each.sayings) for each in entries], name)

        def offer_undo(removed: dict[str, list[Listed]]) -> None:
            def undo() -> None:
                self.banner.hide()
                self._tasks.change(partial(put_back, removed))

            news = f"Removed {counted(sum(map(len, removed.values())), 'word')}."
            self.banner.tell(news, {"Done": self.banner.hide, "Undo": undo})

        if self.table.selected_ranges():
            self.table.clearSelection()
            self._tasks.change(remove, offer_undo)

    def show_history(self) -> None:
        self._tasks.change(
            self._vocabulary.lessons,
            lambda lessons: HistoryDialog(self, self._vocabulary, self._tasks, lessons).open(),
        )

    def shut_down(self) -> None:
        """Cancels any reading and recording, and waits for changes that were asked for."""
        self._watch.stop()
        self._tasks.courier.close()
        for sheet in self.findChildren(Sheet):
            sheet.reject()
        self._tasks.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.table.refresh()
        self._watch.start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._watch.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # After a move, the source would delete.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        urls = event.mimeData().urls()
        self.transfers.take([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def _lay_out(self) -> None:
        actions = row(
            self.search,
            button("Add word…", self._add_searched_word, is_primary=True),
            button("Import…", self.transfers.choose_import),
            button("Learn from documents…", self.transfers.choose_documents),
            button("Export…", lambda: self.transfers.choose_export(self.table.query.dictionary)),
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self.table.viewport()).addWidget(self._empty)
        history, close = button("History…", self.show_history), button("Close", self.close)
        main = QVBoxLayout()
        main.setSpacing(10)
        main.addLayout(actions)
        main.addWidget(self.banner)
        main.addWidget(self.table, stretch=1)
        main.addLayout(row(self.count, self._edit, self._test, self._remove, history, close))
        whole = QHBoxLayout(self)
        whole.setContentsMargins(16, 16, 16, 16)
        whole.setSpacing(16)
        whole.addWidget(self.sidebar)
        whole.addLayout(main, stretch=1)
        self.search.setFocus()

    def _connect(self) -> None:
        self._theme.changed.connect(self._restyle)
        self.search.textChanged.connect(lambda text: self.table.ask(search=text))
        self.sidebar.chosen.connect(lambda name: self.table.ask(dictionary=name))
        self.table.shown.connect(self._show_counts)
        self.table.failed.connect(self._tasks.complain)
        self.table.chosen.connect(self.edit_word)
        self.table.delete_pressed.connect(self.remove_words)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        keys: dict[str, Callable[[], object]] = {
            "Ctrl+F": self.search.setFocus,
            "Ctrl+N": self._add_searched_word,
            "Ctrl+T": self.test_word,
        }
        keys |= {f"Ctrl+{n + 1}": partial(self.table.sort_by, n) for n in range(len(HEADINGS))}
        for key, action in keys.items():
            QShortcut(QKeySequence(key), self).activated.connect(action)

    def _restyle(self) -> None:
        files = (RESOURCES / name for name in ("window.qss", "vocabulary.qss"))
        sheet = Template("".join(file.read_text(encoding="utf-8") for file in files))
        self.setStyleSheet(sheet.substitute(asdict(self._theme.colours), icons=ICONS.as_posix()))

    def _add_searched_word(self) -> None:
        self.add_word("" if self.table.rows.rowCount() else self.search.text().strip())

    def _open_entry(self, old: Listed | str, dictionary: str) -> None:
        def on_saved(entry: Entry, lesson: int | None) -> None:
            if lesson is not None:
                self.transfers.offer_undo(f"Added “{entry.written[:60]}”.", lesson)

        others = [each.name for each in self.sidebar.dictionaries]
        names = list(dict.fromkeys([dictionary, *others, MY_WORDS]))
        EntryDialog(self, self._vocabulary, self._tasks, self._ears, names, old, on_saved).open()

    def _show_counts(self) -> None:
        if (catalogue := self.table.catalogue) is None:
            return
        if catalogue.dictionaries != self.sidebar.dictionaries:
            self.sidebar.show_dictionaries(catalogue.dictionaries)
        n_shown, total = self.table.rows.rowCount(), counted(len(catalogue), "word")
        self.count.setText(total if n_shown == len(catalogue) else f"{n_shown:,} of {total}")
        self._empty.setText("No word matches." if self.table.query.search else _EMPTY)
        self._empty.setVisible(not n_shown)
        self._show_selection()

    def _show_selection(self) -> None:
        n_selected = sum(map(len, self.table.selected_ranges()))
        self._edit.setEnabled(n_selected == 1)
        self._test.setEnabled(n_selected == 1)
        self._remove.setEnabled(n_selected > 0)
