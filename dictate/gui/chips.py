"""The buttons that show for a moment under a word that was clicked."""

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from dictate.gui.editor import Editor

_SHOWN_MS = 3500


class Chips(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.correct, self.play = QPushButton("Correct"), QPushButton("Play")
        self._editor = editor
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for chip in (self.correct, self.play):
            chip.setObjectName("chip")
            chip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(chip)
        self.hide()
        self._timer.timeout.connect(self.hide)
        self.play.clicked.connect(lambda: self._timer.start())
        editor.cursorPositionChanged.connect(self.hide)
        editor.verticalScrollBar().valueChanged.connect(self.hide)

    def show_beside(self, word: QRect) -> None:
        """`word` is in the viewport's coordinates."""
        editor = self._editor
        self.adjustSize()
        word = word.translated(editor.viewport().pos())
        below = word.bottom() + 2
        top = below if below + self.height() < editor.height() else word.top() - self.height()
        self.move(min(word.left(), editor.width() - self.width()), top)
        self.show()
        self._timer.start()
