"""Files that are dropped on a window."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeDatabase, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from dictate.export import FORMS


class Dropping(QObject):
    dropped = Signal(list, list)  # The paths of the texts, and of all the others.

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would delete the user's file.
            event.accept()
            if event.type() == QEvent.Type.Drop:
                QTimer.singleShot(0, self, lambda: self._sort(files))  # Ends the drag first.
        return bool(files)

    def _sort(self, files: list[Path]) -> None:
        kinds = QMimeDatabase()
        texts = [
            file
            for file in files
            if file.suffix.lower() in FORMS
            or kinds.mimeTypeForFile(str(file)).inherits("text/plain")
        ]
        self.dropped.emit(texts, [file for file in files if file not in texts])
