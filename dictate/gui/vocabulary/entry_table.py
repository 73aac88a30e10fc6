"""The profile's entries: loaded, searched and sorted in the background, and kept up to date."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal

from dictate.arrays import Array
from dictate.gui.background import Courier
from dictate.gui.vocabulary.rows import Rows, Table
from dictate.vocabulary.catalogue import Catalogue, Query, revision_of
from dictate.vocabulary.describing import ways_to_say
from dictate.vocabulary.store import Listed, Vocabulary

HEADINGS = ("Written", "Spoken", "Sounds", "Dictionary")


class EntryTable(Table):
    shown = Signal()
    failed = Signal(object)

    def __init__(self, vocabulary: Vocabulary, courier: Courier) -> None:
        super().__init__("Entries", Rows(HEADINGS), (190, 190, 220))
        self.catalogue: Catalogue | None = None
        self.query = Query()
        self._vocabulary, self._courier = vocabulary, courier
        self._numbers: Array = np.zeros(0, int)
        self._shown_query: Query | None = None
        self._is_busy = self._is_stale = False
        self._problem = ""
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._on_sort)

    @property
    def is_settled(self) -> bool:
        return not self._is_busy

    def ask(self, **changes: Any) -> None:
        """The fields of Query."""
        self.query = replace(self.query, **changes)
        self.refresh()

    def sort_by(self, column: int) -> None:
        """Asking again turns the order round."""
        is_descending = column == self.query.column and not self.query.is_descending
        order = Qt.SortOrder.DescendingOrder if is_descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(column, order)

    def refresh(self) -> None:
        """Cheap if neither the profile nor the query has changed."""
        self._is_stale = self._is_busy
        if self._is_busy:
            return
        self._is_busy = True
        known, query, shown_query = self.catalogue, self.query, self._shown_query

        def look() -> tuple[Catalogue, Query, Array] | None:
            is_current = known is not None and known.revision == revision_of(self._vocabulary)
            if is_current and query == shown_query:
                return None
            catalogue = known if known is not None and is_current else Catalogue(self._vocabulary)
            return catalogue, query, catalogue.find(query)

        self._courier.run(look, self._on_found, self._on_failure)

    def selection(self) -> Iterator[Listed]:
        """As it is now. Any thread may go through it later, since it may be very long."""
        catalogue, numbers, ranges = self.catalogue, self._numbers, self.selected_ranges()
        if catalogue is None:
            return iter(())
        return (catalogue.entry(numbers[row]) for rows in ranges for row in rows)

    def only_selected(self) -> Listed | None:
        return next(self.selection()) if sum(map(len, self.selected_ranges())) == 1 else None

    def _on_sort(self, column: int, order: Qt.SortOrder) -> None:
        self.ask(column=column, is_descending=order == Qt.SortOrder.DescendingOrder)

    def _on_found(self, found: tuple[Catalogue, Query, Array] | None) -> None:
        self._problem = ""
        if found:
            self._show(*found)
        self._carry_on()

    def _on_failure(self, error: Exception) -> None:
        if str(error) != self._problem:  # Once, though it is tried again every second.
            self._problem = str(error)
            self.failed.emit(error)
        self._carry_on()

    def _carry_on(self) -> None:
        self._is_busy = False
        if self._is_stale:
            self.refresh()

    def _show(self, catalogue: Catalogue, query: Query, numbers: Array) -> None:
        is_same_view = query == self._shown_query
        selected, row = self.only_selected(), self.currentIndex().row()
        scrolled = self.verticalScrollBar().value()
        self.catalogue, self._shown_query, self._numbers = catalogue, query, numbers

        def cells(row: int) -> tuple[str, ...]:
            listed = catalogue.entry(numbers[row])
            sounds = ", ".join(map(" ".join, listed.sounds))
            return listed.written, ways_to_say(listed.sayings), sounds, listed.dictionary

        self.rows.show(len(numbers), cells)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled if is_same_view else 0)
        # If another entry has moved into the row, the next key must not act on that one.
        if (
            selected
            and 0 <= row < len(numbers)
            and catalogue.entry(numbers[row])[:2] == selected[:2]
        ):
            self.selectRow(row)
        self.shown.emit()
