"""The numbered list of alternatives, with a line for the user's own."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from dictate.gui.banner import plain_label
from dictate.gui.theme import Theme

_WIDTH, _WIDEST, _GAP = 400, 760, 6
_Key = Qt.Key


class CorrectionList(QFrame):
    """Part of the window, so that it never takes the window's focus or lands on another screen."""

    chosen = Signal(str)
    cancelled = Signal()

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setAccessibleName("Correction")
        self.alternatives: list[str] = []
        self._beside = QRect()
        self.entry = QLineEdit()
        self.entry.setAccessibleName("Correct text")
        self.list = QListWidget()
        self.list.setAccessibleName("Alternatives")
        self.list.setItemDelegate(_Numbered(self.list, theme))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hint, self.privacy = plain_label("hint"), plain_label("small")
        self.buttons = {name: QPushButton(name) for name in ("Play", "Spell", "Cancel", "Accept")}
        self.buttons["Accept"].setProperty("primary", True)

        row = QHBoxLayout()
        row.setSpacing(6)
        for button in self.buttons.values():
            row.addWidget(button)
        row.insertStretch(2)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 12, 12, 10)
        column.setSpacing(8)
        for widget in (self.entry, self.list, self.hint):
            column.addWidget(widget)
        column.addLayout(row)
        column.addWidget(self.privacy)
        for label in (self.hint, self.privacy):
            label.setWordWrap(True)

        self.list.itemClicked.connect(lambda item: self.choose(self.list.row(item) + 1))
        self.list.currentRowChanged.connect(self._on_row)
        self.buttons["Accept"].clicked.connect(self.accept)
        self.buttons["Cancel"].clicked.connect(self.cancelled)
        self.hide()

    def open(self, text: str, beside: QRect, hint: str, privacy: str) -> None:
        self._beside = beside
        self.entry.setText(text)
        self.entry.selectAll()
        self.privacy.setText(privacy)
        self.show()
        self.offer([], hint)
        self.raise_()
        self.entry.setFocus()

    def offer(self, alternatives: Sequence[str], hint: str) -> None:
        self.alternatives = list(alternatives)
        self.list.clear()
        self.list.addItems([f"{number} {text}" for number, text in enumerate(alternatives, 1)])
        self.list.setVisible(bool(alternatives))
        self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 0) * len(alternatives) + 2)
        self.tell(hint)

    def tell(self, hint: str) -> None:
        self.hint.setText(hint)
        self.setAccessibleDescription(f"{hint} {self.privacy.text()}")
        self._place()

    def choose(self, number: int) -> None:
        if 1 <= number <= len(self.alternatives):
            self.chosen.emit(self.alternatives[number - 1])
        elif self.alternatives:
            self.tell(f"Choose from 1 to {len(self.alternatives)}.")

    def accept(self) -> None:
        self.chosen.emit(self.entry.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, focused = event.key(), self.focusWidget()
        if key in (_Key.Key_Return, _Key.Key_Enter):
            focused.click() if isinstance(focused, QPushButton) else self.accept()
        elif key in (_Key.Key_Up, _Key.Key_Down) and self.alternatives:
            row = self.list.currentRow() + (1 if key == _Key.Key_Down else -1)
            self.list.setCurrentRow(min(max(row, 0), len(self.alternatives) - 1))
        elif (
            event.modifiers() & Qt.KeyboardModifier.AltModifier and _Key.Key_1 <= key <= _Key.Key_9
        ):
            self.choose(key - _Key.Key_0)
        else:
            super().keyPressEvent(event)

    def _on_row(self, row: int) -> None:
        if 0 <= row < len(self.alternatives):
            self.entry.setText(self.alternatives[row])

    def _place(self) -> None:
        """Below the words, or else above them, or else beside them."""
        parent, layout, words = self.parentWidget(), self.layout(), self._beside
        assert parent and layout
        texts = (self.entry.text(), *self.alternatives)
        wanted = max(self.list.fontMetrics().horizontalAdvance(text) for text in texts) + 90
        width = max(min(wanted, _WIDEST), _WIDTH, layout.minimumSize().width())
        width = min(width, parent.width() - 2 * _GAP)
        layout.invalidate()
        size = QSize(width, layout.totalHeightForWidth(width))
        room = parent.rect().adjusted(_GAP, 0, -_GAP, -_GAP)
        left = max(min(words.left() - 20, room.right() - width), room.left())
        low = max(room.bottom() - size.height(), 0)
        corners = (
            QPoint(left, words.bottom() + _GAP),
            QPoint(left, words.top() - _GAP - size.height()),
            QPoint(words.right() + _GAP, low),
            QPoint(words.left() - _GAP - width, low),
        )
        fitting = (corner for corner in corners if room.contains(QRect(corner, size)))
        self.setGeometry(QRect(next(fitting, QPoint(left, low)), size))


class _Numbered(QStyledItemDelegate):
    """The number is part of an item's text, for screen readers, and is drawn apart."""

    def __init__(self, view: QListWidget, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._theme = view, theme

    def sizeHint(self, _: QStyleOptionViewItem, __: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, self._view.fontMetrics().height() + 10)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        colours, rect, middle = self._theme.colours, option.rect, Qt.AlignmentFlag.AlignVCenter
        number, _, text = index.data().partition(" ")
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            is_selected = option.state & QStyle.StateFlag.State_Selected
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.selection if is_selected else colours.hover))
            painter.drawRoundedRect(rect, 6, 6)
        painter.setPen(QColor(colours.accent))
        painter.drawText(rect.adjusted(9, 0, 0, 0), middle, number)
        rest = rect.adjusted(rect.height() + 4, 0, -4, 0)
        painter.setPen(QColor(colours.text))
        shown = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideMiddle, rest.width())
        painter.drawText(rest, middle, shown)
