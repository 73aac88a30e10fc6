"""The file behind the editor."""

from pathlib import Path

from PySide6.QtCore import QIODevice, QObject, QSaveFile, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from dictate.errors import DictateError
from dictate.gui.editor import Editor
from dictate.textfile import read_text

_TEXT_FILES = "Text (*.txt *.md);;All files (*)"
_Button = QMessageBox.StandardButton


class Document(QObject):
    failed = Signal(str)
    renamed = Signal()

    def __init__(self, editor: Editor, window: QWidget) -> None:
        super().__init__(window)
        self.path: Path | None = None
        self._editor = editor
        self._window = window

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Untitled"

    def new(self) -> None:
        if self.may_discard():
            self._editor.set_text("")
            self._rename(None)

    def choose_and_open(self) -> None:
        folder = str(self.path.parent) if self.path else ""
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", folder, _TEXT_FILES)
        if name and self.may_discard():
            self.open(Path(name))

    def open(self, path: Path) -> None:
        try:
            self._editor.set_text(read_text(path))
        except DictateError as error:
            self.failed.emit(str(error))
        else:
            self._rename(path)

    def save(self) -> bool:
        return self.save_to(self.path) if self.path else self.choose_and_save()

    def choose_and_save(self) -> bool:
        suggestion = str(self.path or "Untitled.txt")
        name, _ = QFileDialog.getSaveFileName(self._window, "Save", suggestion, _TEXT_FILES)
        return bool(name) and self.save_to(Path(name))

    def save_to(self, path: Path) -> bool:
        """The file is replaced whole or not at all."""
        file = QSaveFile(str(path))
        if file.open(QIODevice.OpenModeFlag.WriteOnly | QIODevice.OpenModeFlag.Text):
            file.write(self._editor.text().encode(errors="replace"))
            if file.commit():
                self._editor.document().setModified(False)
                self._rename(path)
                return True
        self.failed.emit(f"{path} was not saved: {file.errorString()}. Try Save as.")
        return False

    def may_discard(self) -> bool:
        """Asks about unsaved text, and saves it if the user wishes."""
        text = self._editor.document()
        if not text.isModified() or (self.path is None and text.isEmpty()):
            return True
        question = QMessageBox(self._window)
        question.setWindowTitle("Unsaved text")
        question.setTextFormat(Qt.TextFormat.PlainText)
        question.setText(f"Save the changes to “{self.name}”?")
        question.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        question.setDefaultButton(_Button.Save)
        answer = question.exec()
        question.deleteLater()
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def _rename(self, path: Path | None) -> None:
        self.path = path
        self.renamed.emit()
