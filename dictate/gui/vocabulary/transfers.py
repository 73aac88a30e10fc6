"""The window's dealings with files: importing, learning and exporting."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from dictate.errors import DictateError
from dictate.gui.banner import Banner
from dictate.gui.vocabulary.parts import file_chooser
from dictate.gui.vocabulary.reviews import ImportDialog, ProposalsDialog
from dictate.gui.vocabulary.tasks import Tasks
from dictate.vocabulary import arpa, documents, exporting
from dictate.vocabulary.documents.files import READERS
from dictate.vocabulary.formats.found import NotAList
from dictate.vocabulary.importing import ImportPreview, preview_import
from dictate.vocabulary.progress import Progress
from dictate.vocabulary.store import Vocabulary

_WORD_FILES = "Word lists and contacts (*.txt *.csv *.tsv *.xml *.vcf *.dic *.dict *.talon-list)"
_DOCUMENTS = f"Documents ({' '.join(f'*{suffix}' for suffix in (*READERS, *arpa.SUFFIXES))})"
_PROSE = {*READERS, *arpa.SUFFIXES} - {".txt"}
_EXPORTS = {
    "CSV, which holds every entry (*.csv)": ".csv",
    "Dragon text (*.txt)": ".txt",
    "Sphinx dictionary (*.dict)": ".dict",
    "Word pairs as an ARPA model (*.arpa)": ".arpa",
}


class Transfers:
    def __init__(self, window: QWidget, vocabulary: Vocabulary, tasks: Tasks, banner: Banner):
        self._window, self._banner = window, banner
        self._vocabulary, self._tasks = vocabulary, tasks

    def offer_undo(self, news: str, lesson: int) -> None:
        def undo() -> None:
            self._banner.hide()
            self._tasks.change(
                lambda: self._vocabulary.undo([lesson]), lambda _: self._banner.tell("Undone.")
            )

        self._banner.tell(news, {"Done": self._banner.hide, "Undo": undo})

    def take(self, paths: Sequence[Path]) -> None:
        """Lists get a preview each, one after another. Then documents are learned from."""
        prose = [path for path in paths if path.is_dir() or path.suffix.lower() in _PROSE]
        lists = [path for path in paths if path not in prose]
        previews: list[ImportPreview] = []
        problems: list[str] = []

        def read(progress: Progress) -> None:
            for path in lists:
                try:
                    previews.append(preview_import(path, self._vocabulary, progress=progress))
                except NotAList:
                    prose.append(path)
                except DictateError as error:
                    problems.append(str(error))

        def review(_: object = None) -> None:
            if problems:
                more = f" (and {len(problems) - 1:,} more)" * (len(problems) > 1)
                self._banner.tell(problems[0] + more, is_problem=True)
                problems.clear()
            if not previews:
                self.learn(prose)
                return
            dialog = ImportDialog(
                self._window, self._vocabulary, self._tasks, previews.pop(0), self.offer_undo
            )
            dialog.finished.connect(review)
            dialog.open()

        if lists:
            self._tasks.watched(f"Reading {lists[0].name}…", read, review)
        else:
            self.learn(prose)

    def choose_import(self) -> None:
        self._choose("Import words", self.take, f"{_WORD_FILES};;All files (*)")

    def choose_documents(self) -> None:
        def files() -> None:
            self._choose("Learn from", self.learn, f"{_DOCUMENTS};;All files (*)")

        def folder() -> None:
            self._choose("Learn from a folder", self.learn, mode=QFileDialog.FileMode.Directory)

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
        chooser = file_chooser(self._window, f"Export {dictionary or 'all words'}")
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setNameFilters(list(_EXPORTS))
        # The dialog adds the suffix, so that it asks before replacing the file that is meant.
        chooser.setDefaultSuffix(".csv")
        chooser.filterSelected.connect(lambda kind: chooser.setDefaultSuffix(_EXPORTS[kind]))
        chooser.fileSelected.connect(lambda name: self.export(Path(name), dictionary))
        chooser.open()

    def export(self, path: Path, dictionary: str | None) -> None:
        self._tasks.change(
            lambda: exporting.export(self._vocabulary, path, dictionary), self._banner.tell
        )

    def _choose(
        self,
        title: str,
        then: Callable[[list[Path]], object],
        kinds: str = "",
        mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFiles,
    ) -> None:
        chooser = file_chooser(self._window, title, kinds)
        chooser.setFileMode(mode)
        chooser.filesSelected.connect(lambda names: then([Path(name) for name in names]))
        chooser.open()
