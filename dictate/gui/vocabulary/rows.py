"""A table that makes a row's text only when it is shown, so that its length costs nothing."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from dictate.gui.vocabulary.tasks import Drawing

Index = QModelIndex | QPersistentModelIndex
Cells = Callable[[int], Sequence[str]]
_ROOT = QModelIndex()
_TEXT = int(Qt.ItemDataRole.DisplayRole)
_CHECK = int(Qt.ItemDataRole.CheckStateRole)
_LONGEST_CELL = 300
_ROWS_KEPT = 256


class Rows(QAbstractTableModel):
    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__()
        self._headings = headings
        self._length = 0
        self._cells: Cells = lambda row: ()

    def show(self, length: int, cells: Cells) -> None:
        @lru_cache(_ROWS_KEPT)
        def one_line_each(row: int) -> Sequence[str]:
            return [cell[:_LONGEST_CELL].replace("\n", " ↵ ") for cell in cells(row)]

        self.beginResetModel()
        self._length, self._cells = length, one_line_each
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._length

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        is_heading = role == _TEXT and orientation == Qt.Orientation.Horizontal
        return self._headings[section] if is_heading else None

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role != _TEXT:
            return None
        Drawing.note()
        return self._cells(index.row())[index.column()]


class TickedRows(Rows):
    """With a box in the first column."""

    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__(headings)
        self.ticked: set[int] = set()

    def tick(self, rows: Sequence[int], is_ticked: bool) -> None:
        self.ticked = self.ticked.union(rows) if is_ticked else self.ticked.difference(rows)
        if rows:
            self.dataChanged.emit(self.index(min(rows), 0), self.index(max(rows), 0))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else flags

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role == _CHECK and index.column() == 0:
            return Qt.CheckState.Checked if index.row() in self.ticked else Qt.CheckState.Unchecked
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = _CHECK) -> bool:
        self.tick([index.row()], Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


class Table(QTableView):
    chosen = Signal()  # By Enter or a double click.
    delete_pressed = Signal()

    def __init__(self, name: str, rows: Rows, widths: Sequence[int]) -> None:
        """The last column takes the width that is left."""
        super().__init__()
        self.rows = rows
        self.setAccessibleName(name)
        self.setModel(rows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        # A header that saw the selection would ask about every selected row each time it is drawn.
        header.setSelectionModel(QItemSelectionModel(rows, self))
        for column, width in enumerate(widths):
            header.resizeSection(column, width)
        self.doubleClicked.connect(self.chosen)

    def selected_ranges(self) -> list[range]:
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.size()))
        return [range(part.top(), part.bottom() + 1) for part in parts]

    def selected_rows(self) -> list[int]:
        return sorted(set().union(*self.selected_ranges()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.receivers("2chosen()"):
            self.chosen.emit()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_pressed.emit()
        elif key == Qt.Key.Key_Space and isinstance(self.rows, TickedRows):
            rows = self.selected_rows() or [self.currentIndex().row()]
            self.rows.tick([r for r in rows if r >= 0], not self.rows.ticked.issuperset(rows))
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every row on the window's thread."""
