"""The file behind the editor, and the journal of what is not in it yet."""

from pathlib import Path

from PySide6.QtCore import QIODevice, QObject, QSaveFile, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from dictate.errors import DictateError
from dictate.export import FORMS, read_docx
from dictate.gui.editor import Editor
from dictate.gui.page_journal import PageJournal
from dictate.gui.user_profile import UserProfile
from dictate.journal import Draft
from dictate.textfile import read_text
from dictate.writing.history import Edit

LARGEST_BYTES = 10_000_000  # Over a million words.
_PLAIN, _WORD = ".txt", ".docx"
_TEXT_FILES = "Documents (*.txt *.md *.docx);;All files (*)"
_KINDS = {"Text (*.txt)": _PLAIN, "Markdown (*.md)": ".md", "Word document (*.docx)": _WORD}
_ONLY_TEXT = "Only its text was opened, as a new document, so the file keeps its formatting."
_Button = QMessageBox.StandardButton


class Document(QObject):
    failed = Signal(str)
    told = Signal(str)
    renamed = Signal()

    def __init__(self, editor: Editor, profile: UserProfile, window: QWidget) -> None:
        super().__init__(window)
        self.path: Path | None = None
        self.journal = PageJournal(profile.name)
        self._form = _PLAIN  # A file that was opened is saved as it stands, even if it is Markdown.
        self._editor, self._profile, self._window = editor, profile, window
        self._journal_has_failed = False
        editor.edited.connect(self._record)
        editor.document().modificationChanged.connect(self._on_modification)
        profile.checked.connect(self.follow_privacy)

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Untitled"

    @property
    def is_unsaved(self) -> bool:
        return self._editor.document().isModified() and bool(self.path or self._editor.text())

    def new(self) -> None:
        if self.may_discard():
            self.discard()

    def discard(self) -> None:
        self._begin("", None)

    def choose_and_open(self) -> None:
        folder = str(self.path.parent if self.path else _documents_folder())
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", folder, _TEXT_FILES)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        try:
            was_unsaved = self.is_unsaved
            text, form = _read(path)  # A file that cannot be opened is no reason to ask.
            if not self.may_discard():
                return
            if was_unsaved:
                text, form = _read(path)  # The answer may have saved this very file.
        except DictateError as error:
            self.failed.emit(str(error))
            return
        self._begin(text, path if form else None, form or _PLAIN)
        if not form:
            self.told.emit(_ONLY_TEXT)

    def recover(self) -> bool:
        """Put the text of a window that was killed in place of ours, if there is any."""
        journal = PageJournal(self._profile.name)
        if not (draft := journal.recover()):
            return False
        form = draft.form if draft.form in FORMS else _PLAIN
        self._begin(draft.text, Path(draft.path) if draft.path else None, form)
        self.journal = journal
        self._editor.document().setModified(True)
        return True

    def follow_privacy(self) -> None:
        if self._profile.is_private:
            self.journal.erase_all()
            if self.is_unsaved:
                self.journal.withhold(self._editor.text())
        elif self.is_unsaved:
            self._record(Edit(0, "", ""))

    def save(self) -> bool:
        return self.save_to(self.path) if self.path else self.choose_and_save()

    def choose_and_save(self) -> bool:
        suffix = self.path.suffix.lower() if self.path else _PLAIN
        kind = next((kind for kind in _KINDS if _KINDS[kind] == suffix), "")
        suggestion = str(self.path or _documents_folder() / "Untitled")
        name, kind = QFileDialog.getSaveFileName(
            self._window, "Save", suggestion, ";;".join(_KINDS), kind
        )
        if not name:
            return False
        path = Path(name)
        if path.suffix.lower() not in FORMS and not path.exists():
            path = Path(name + _KINDS.get(kind, _PLAIN))
            if (
                path.exists()
                and self._ask(f"Replace “{path.name}”?", _Button.Cancel) != _Button.Save
            ):
                return False
        return self.save_to(path)

    def save_to(self, path: Path) -> bool:
        """In the form that its name asks for. The file is replaced whole or not at all."""
        suffix = path.suffix.lower()
        is_as_before = self.path and self.path.suffix.lower() == suffix
        form = self._form if is_as_before else suffix if suffix in FORMS else _PLAIN
        content, file = FORMS[form](self._editor.text()), QSaveFile(str(path))
        if file.open(QIODevice.OpenModeFlag.WriteOnly):
            file.write(content)
            if file.commit():
                self._editor.document().setModified(False)
                self._rename(path, form)
                return True
        self.failed.emit(f"{path} was not saved: {file.errorString()}. Try Save as.")
        return False

    def may_discard(self) -> bool:
        """Asks about unsaved text, and saves it if the user wishes."""
        if not self.is_unsaved:
            return True
        answer = self._ask(f"Save the changes to “{self.name}”?", _Button.Save, _Button.Discard)
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def _ask(self, text: str, default: _Button, also: _Button = _Button.NoButton) -> int:
        question = QMessageBox(self._window)
        question.setOption(QMessageBox.Option.DontUseNativeDialog)  # Ours can be worked by voice.
        question.setWindowTitle("Dictate")
        question.setTextFormat(Qt.TextFormat.PlainText)
        question.setText(text)
        question.setStandardButtons(_Button.Save | _Button.Cancel | also)
        question.setDefaultButton(default)
        answer = question.exec()
        question.deleteLater()
        return answer

    def _begin(self, text: str, path: Path | None, form: str = _PLAIN) -> None:
        self._editor.set_text(text)
        self.journal.start_afresh()
        self._rename(path, form)

    def _rename(self, path: Path | None, form: str) -> None:
        self.path, self._form = path, form
        self.renamed.emit()

    def _on_modification(self, is_modified: bool) -> None:
        if not is_modified:
            self.journal.start_afresh()

    def _record(self, edit: Edit) -> None:
        if not self._profile.may_store:
            self.journal.withhold(self._editor.text())
            return
        try:
            draft = Draft(self._editor.text(), str(self.path or ""), self._form)
            self.journal.follow(edit, draft, must_wait=self._profile.is_being_checked())
        except DictateError as error:
            if not self._journal_has_failed:
                self._journal_has_failed = True
                self.failed.emit(str(error))


def _documents_folder() -> Path:
    """The working folder may be the program's own, which an upgrade replaces."""
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return usual if usual.is_absolute() and usual.is_dir() else Path.home()


def _read(path: Path) -> tuple[str, str | None]:
    """The text, and the form to save it in; None if saving would spoil the file."""
    too_large = DictateError(f"{path}: over {LARGEST_BYTES // 10**6} MB of text; open a part of it")
    if path.suffix.lower() != _WORD:
        if path.is_file() and path.stat().st_size > LARGEST_BYTES:
            raise too_large
        return read_text(path), _PLAIN
    text, is_all = read_docx(path)
    if len(text) > LARGEST_BYTES:
        raise too_large
    return text, _WORD if is_all else None
