"""The window's dealings with files: importing, learning and exporting."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from dictate.gui.banner import Banner
from dictate.gui.vocabulary.reviews import ImportDialog, ProposalsDialog
from dictate.gui.vocabulary.tasks import Tasks
from dictate.vocabulary import arpa, documents
from dictate.vocabulary.documents.files import READERS
from dictate.vocabulary.exporting import export_words
from dictate.vocabulary.importing import ImportPreview, preview_import
from dictate.vocabulary.progress import counted
from dictate.vocabulary.store import Vocabulary

_WORD_FILES = "Word lists and contacts (*.txt *.csv *.tsv *.xml *.vcf *.dic *.dict *.talon-list)"
_DOCUMENTS = f"Documents ({' '.join(f'*{suffix}' for suffix in (*READERS, *arpa.SUFFIXES))})"
_EXPORTS = {
    "CSV, which holds everything (*.csv)": ".csv",
    "Dragon text (*.txt)": ".txt",
    "Sphinx dictionary (*.dict)": ".dict",
    "Word pairs as an ARPA model (*.arpa)": ".arpa",
}


class Transfers:
    def __init__(self, window: QWidget, vocabulary: Vocabulary, tasks: Tasks, banner: Banner):
        self._window, self._vocabulary, self._tasks, self._banner = (
            window,
            vocabulary,
            tasks,
            banner,
        )

    def offer_undo(self, news: str, lesson: int) -> None:
        def undo() -> None:
            self._banner.hide()
            self._tasks.change(
                lambda: self._vocabulary.undo([lesson]), lambda _: self._banner.tell("Undone.")
            )

        self._banner.tell(news, {"Done": self._banner.hide, "Undo": undo})

    def take(self, paths: Sequence[Path]) -> None:
        """Dropped files. Plain text could be a list or a document, so it gets the preview."""
        prose = {*READERS, *arpa.SUFFIXES} - {".txt"}
        if any(path.is_dir() or path.suffix.lower() in prose for path in paths):
            self.learn(paths)
        else:
            self.import_files(paths)

    def choose_import(self) -> None:
        kinds = f"{_WORD_FILES};;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(self._window, "Import words", "", kinds)
        self.take([Path(name) for name in names])

    def import_files(self, paths: Sequence[Path]) -> None:
        """One preview after another."""
        if not paths:
            return

        def review(preview: ImportPreview) -> None:
            dialog = ImportDialog(
                self._window, self._vocabulary, self._tasks, preview, self.offer_undo
            )
            dialog.finished.connect(lambda _: self.import_files(paths[1:]))
            dialog.open()

        self._tasks.watched(
            f"Reading {paths[0].name}…",
            lambda progress: preview_import(paths[0], self._vocabulary, progress=progress),
            review,
        )

    def choose_documents(self) -> None:
        def files() -> None:
            names, _ = QFileDialog.getOpenFileNames(self._window, "Learn from", "", _DOCUMENTS)
            self.learn([Path(name) for name in names])

        def folder() -> None:
            if name := QFileDialog.getExistingDirectory(self._window, "Learn from a folder"):
                self.learn([Path(name)])

        self._banner.tell(
            "Dictate learns which words you put together, and proposes those that it lacks. "
            "The documents stay on this computer, and are not changed.",
            {"Choose files…": files, "Choose a folder…": folder, "Not now": self._banner.hide},
        )

    def learn(self, paths: Sequence[Path]) -> None:
        def review(learned: documents.Learned) -> None:
            if learned.lesson is None:
                self._banner.tell(learned.summary)
            else:
                self.offer_undo(learned.summary, learned.lesson)
            if learned.proposals or learned.problems:
                ProposalsDialog(
                    self._window, self._vocabulary, self._tasks, learned, self.offer_undo
                ).open()

        if paths:
            self._tasks.watched(
                "Reading your documents…",
                lambda progress: documents.learn(self._vocabulary, paths, progress),
                review,
            )

    def choose_export(self, dictionary: str | None) -> None:
        chooser = QFileDialog(self._window, f"Export {dictionary or 'all words'}")
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setNameFilters(list(_EXPORTS))
        # The dialog adds the suffix, so that it asks before replacing the file that is meant.
        chooser.setDefaultSuffix(".csv")
        chooser.filterSelected.connect(lambda kind: chooser.setDefaultSuffix(_EXPORTS[kind]))
        chooser.fileSelected.connect(lambda name: self.export(Path(name), dictionary))
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()

    def export(self, path: Path, dictionary: str | None) -> None:
        def write() -> str:
            if path.suffix.lower() not in arpa.SUFFIXES:
                return export_words(self._vocabulary.entries(dictionary), path)
            n_pairs = arpa.write_arpa(self._vocabulary.pairs(), path)
            return f"Wrote {counted(n_pairs, 'word pair')} to {path}."

        self._tasks.change(write, self._banner.tell)
