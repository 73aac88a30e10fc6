"""What can I say: every command and mark, searchable."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dictate.gui.panels.panel import Panel, paragraph
from dictate.gui.theme import Theme
from dictate.gui.vocabulary.parts import button, row
from dictate.language.spoken_forms import fold
from dictate.writing.help import HelpRow

_IN_DIALOGS = [
    HelpRow("In a dialog", ("LABEL", "click LABEL"), "Works the button, box or page of that name"),
    HelpRow("In a dialog", ("press tab", "press down"), "Moves about, as the keyboard does"),
    HelpRow("In a dialog", ("close", "cancel"), "Leaves the dialog"),
]


class HelpDialog(Panel):
    def __init__(self, parent: QWidget, theme: Theme, rows: Sequence[HelpRow]) -> None:
        super().__init__(parent, theme, "What can I say?")
        self.search = QLineEdit()
        self.search.setAccessibleName("Search")
        self.search.setPlaceholderText("Search: type or say a word")
        self.table = _WrappingTable(0, 2)
        self.table.setAccessibleName("Commands")
        self.table.setHorizontalHeaderLabels(["Say", "What happens"])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.verticalHeader().hide()
        self.table.setShowGrid(False)
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.hint = paragraph(style="hint")

        column = QVBoxLayout(self)
        column.setContentsMargins(20, 18, 20, 16)
        column.setSpacing(12)
        column.addWidget(paragraph(self.windowTitle(), "title"))
        column.addWidget(self.search)
        column.addWidget(self.table)
        column.addLayout(row(self.hint, button("Clear", self._clear), button("Close", self.reject)))
        self.resize(720, 600)

        self.search.textChanged.connect(self._fill)
        self.set_rows(rows)
        self.search.setFocus()

    def set_rows(self, rows: Sequence[HelpRow]) -> None:
        # The marks are many and easy to guess, so they come last.
        self._rows = sorted([*rows, *_IN_DIALOGS], key=lambda each: each.area == "Punctuation")
        self._fill()

    def _clear(self) -> None:
        self.search.clear()
        self.search.setFocus()

    def _fill(self) -> None:
        wanted = fold(self.search.text()).split()
        areas: dict[str, list[HelpRow]] = {}
        for each in self._rows:
            text = fold(" ".join((each.area, *each.spoken, each.does)))
            if all(word in text for word in wanted):
                areas.setdefault(each.area, []).append(each)
        self.table.setRowCount(0)
        for area, rows in areas.items():
            heading = self._add(area, "")
            font = self.font()
            font.setBold(True)
            heading.setFont(font)
            for each in rows:
                self._add(" or ".join(f"“{spoken}”" for spoken in each.spoken), each.does)
        self.table.resizeRowsToContents()
        self.hint.setText(
            "Pause before and after a command. Marks can come anywhere."
            if areas
            else "Nothing matches. Say “clear” to see everything."
        )

    def _add(self, *cells: str) -> QTableWidgetItem:
        at = self.table.rowCount()
        self.table.insertRow(at)
        items = [QTableWidgetItem(cell) for cell in cells]
        for column, item in enumerate(items):
            self.table.setItem(at, column, item)
        return items[0]


class _WrappingTable(QTableWidget):
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resizeRowsToContents()
