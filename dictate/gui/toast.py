"""A quiet line over the foot of the text, which goes by itself."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QLabel

from dictate.gui.editor import Editor

_SHOWN_MS = 6000
_MARGIN = 14


class Toast(QLabel):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        editor.resized.connect(self._place)
        self.hide()

    def tell(self, text: str) -> None:
        if text:
            self.setText(text)
            self.show()
            self._place()
            self._timer.start()
            QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Alert))

    def _place(self) -> None:
        """At the top, if the cursor is where it would be."""
        editor = self._editor
        self.setWordWrap(False)
        width = min(self.sizeHint().width() + 2, editor.width() - 2 * _MARGIN)
        self.setWordWrap(True)
        height = self.heightForWidth(width)
        top = editor.height() - height - _MARGIN
        is_in_the_way = editor.cursorRect().bottom() + editor.viewport().y() > top
        self.setGeometry(
            (editor.width() - width) // 2, _MARGIN if is_in_the_way else top, width, height
        )
