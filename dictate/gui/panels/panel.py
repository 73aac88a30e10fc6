"""What the dialogs share: their look, their notices, and work in the background."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from string import Template
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QLabel,
    QMessageBox,
    QPushButton,
    QTreeWidget,
    QWidget,
)

from dictate.errors import Cancelled, DictateError
from dictate.gui.background import Courier
from dictate.gui.banner import Banner
from dictate.gui.theme import DARK, ICONS, Theme
from dictate.gui.vocabulary.parts import file_chooser, label
from dictate.paths import RESOURCES
from dictate.session.faults import explain


class Panel(QDialog):
    """Its parent is the window that `theme` styles. A subclass puts `notice` in its layout."""

    def __init__(self, parent: QWidget, theme: Theme, title: str) -> None:
        super().__init__(parent)
        self.theme = theme
        self.notice = Banner("Notice")
        self.courier = Courier()
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.destroyed.connect(self.courier.close)
        theme.changed.connect(self._restyle)
        self._restyle()

    def report(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.notice.hide()
        else:
            self.notice.tell(explain(error), is_problem=True)

    def attempt(self, work: Callable[[], object]) -> bool:
        """For quick work. A refusal is shown, and gives False."""
        try:
            work()
        except DictateError as error:
            self.report(error)
            return False
        if self.notice.property("problem"):
            self.notice.hide()
        return True

    def in_background(self, work: Callable[[], Any], on_result: Callable[[Any], object]) -> None:
        self.courier.run(work, on_result, self.report)

    def confirm(self, question: str, detail: str, verb: str, then: Callable[[], object]) -> None:
        """Enter and Escape both decline."""
        box = QMessageBox(self)
        box.setOption(QMessageBox.Option.DontUseNativeDialog)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle(self.windowTitle())
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"{question}\n\n{detail}")
        box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: then())
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.open()

    def choose_file(
        self, title: str, kinds: str, then: Callable[[Path], object], save_as: str = ""
    ) -> None:
        chooser = file_chooser(self, title, f"{kinds};;All files (*)")
        if save_as:
            chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            chooser.setDefaultSuffix(Path(save_as).suffix)
            chooser.selectFile(save_as)
        else:
            chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
        chooser.fileSelected.connect(lambda name: then(Path(name)))
        chooser.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """There is no default button: Enter works only the one that has the focus."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused := self.focusWidget(), QPushButton):
            focused.click()

    def _restyle(self) -> None:
        colours = self.theme.colours
        sheet = Template((RESOURCES / "panels.qss").read_text(encoding="utf-8"))
        tick = ICONS / ("tick-dark.svg" if colours is DARK else "tick-light.svg")
        self.setStyleSheet(sheet.substitute(asdict(colours), tick=tick.as_posix()))


def paragraph(text: str = "", style: str = "") -> QLabel:
    """`style` is "title", "heading", "hint", "under" or "prompt"."""
    made = label(text, style)
    made.setIndent(0)
    made.setMinimumWidth(120)  # Or one long path would widen the window.
    return made


def table(name: str, *columns: str) -> QTreeWidget:
    made = QTreeWidget()
    made.setAccessibleName(name)
    made.setHeaderLabels(columns)
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    made.setAllColumnsShowFocus(True)
    made.header().setSectionsMovable(False)
    made.setColumnWidth(0, 220)
    return made
