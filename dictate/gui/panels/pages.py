"""A dialog of several pages, with their names down its side."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QCheckBox,
    QHBoxLayout,
    QListWidget,
    QRadioButton,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from dictate.errors import DictateError
from dictate.gui.panels.panel import Panel, paragraph
from dictate.gui.theme import Theme, tinted_icon
from dictate.gui.vocabulary.parts import button, row


class Page(QWidget):
    """Its controls act at once. `refresh` then shows what is really stored."""

    def __init__(self, panel: "PagedPanel", title: str, icon: str) -> None:
        super().__init__()
        self.panel, self.title, self.icon = panel, title, icon
        self._refreshers: list[Callable[[], object]] = []
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(7)
        self.column.addWidget(paragraph(title, "title"))

    def refresh(self) -> None:
        for refresh in self._refreshers:
            refresh()

    def on_refresh(self, refresh: Callable[[], object]) -> None:
        self._refreshers.append(refresh)

    def apply(self, change: Callable[[], object]) -> bool:
        is_made = self.panel.attempt(change)
        self.panel.refresh()
        return is_made

    def add_heading(self, text: str) -> None:
        self.column.addWidget(paragraph(text, "heading"))

    def add_hint(self, text: str) -> None:
        self.column.addWidget(paragraph(text, "hint"))

    def switch(
        self, label: str, is_on: Callable[[], bool], turn: Callable[[bool], object]
    ) -> QCheckBox:
        box = QCheckBox(label)
        box.clicked.connect(lambda: self.apply(lambda: turn(box.isChecked())))
        self.on_refresh(lambda: box.setChecked(is_on()))
        return box

    def add_explained(self, control: QAbstractButton, hint: str = "") -> None:
        control.setAccessibleDescription(hint)
        both = QVBoxLayout()
        both.setSpacing(0)
        both.addLayout(row(control, None))
        if hint:
            both.addWidget(paragraph(hint, "under"))
        self.column.addLayout(both)

    def add_choice(
        self,
        options: Mapping[str, tuple[str, str]],
        chosen: Callable[[], str],
        choose: Callable[[str], object],
    ) -> dict[str, QRadioButton]:
        """`options` gives a label and a hint for each value."""
        group, radios = QButtonGroup(self), {}
        for value, (label, hint) in options.items():
            radio = radios[value] = QRadioButton(label)
            radio.clicked.connect(lambda _=False, value=value: self.apply(lambda: choose(value)))
            group.addButton(radio)
            self.add_explained(radio, hint)
        self.on_refresh(lambda: radios[chosen()].setChecked(True))
        return radios


class PagedPanel(Panel):
    def __init__(self, parent: QWidget, theme: Theme, title: str) -> None:
        super().__init__(parent, theme, title)
        self.pages: dict[str, Page] = {}
        self._names, self._stack = QListWidget(), QStackedWidget()
        self._names.setObjectName("pages")
        self._names.setAccessibleName("Pages")
        self._names.setIconSize(QSize(20, 20))
        self._names.setFixedWidth(self.fontMetrics().horizontalAdvance("Other applications") + 72)
        self._close = button("Close", self.reject)

        right = QVBoxLayout()
        right.setSpacing(10)
        right.addWidget(self._stack, stretch=1)
        right.addWidget(self.notice)
        right.addLayout(row(None, self._close))
        both = QHBoxLayout(self)
        both.setContentsMargins(12, 18, 20, 16)
        both.setSpacing(20)
        both.addWidget(self._names)
        both.addLayout(right, stretch=1)
        self.resize(840, 580)

    @property
    def page(self) -> Page:
        return [*self.pages.values()][self._stack.currentIndex()]

    def set_pages(self, *pages: Page) -> None:
        last: QWidget = self._names
        for page in pages:
            self.pages[page.title] = page
            area = QScrollArea()
            area.setWidgetResizable(True)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setWidget(page)
            self._stack.addWidget(area)
            self._names.addItem(page.title)
            for control in page.findChildren(QWidget):
                is_stop = control.focusPolicy() & Qt.FocusPolicy.TabFocus
                if is_stop and control.window() is self and not control.focusProxy():
                    self.setTabOrder(last, last := control)
        self.setTabOrder(last, self._close)
        self._names.setCurrentRow(0)
        self._names.currentRowChanged.connect(self._turn_to)
        self._names.setFocus()
        self.theme.changed.connect(self._draw_icons)
        self._draw_icons()

    def show_page(self, title: str) -> None:
        self._names.setCurrentRow([*self.pages].index(title))

    def refresh(self) -> None:
        try:
            self.page.refresh()
        except DictateError as error:
            self.report(error)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _turn_to(self, at: int) -> None:
        if not self.notice.progress.isVisible():
            self.notice.hide()
        self._stack.setCurrentIndex(at)
        self.refresh()

    def _draw_icons(self) -> None:
        for at, page in enumerate(self.pages.values()):
            icon = tinted_icon(page.icon, self.theme.colours.text)
            icon.addPixmap(icon.pixmap(icon.availableSizes()[0]), QIcon.Mode.Selected)  # Untinted.
            self._names.item(at).setIcon(icon)
