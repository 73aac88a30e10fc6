"""The pieces that the window and its dialogs are made of."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from dictate.gui.background import Courier
from dictate.gui.banner import Banner, plain_label
from dictate.gui.vocabulary.tasks import Tasks
from dictate.session.faults import explain


def button(label: str, action: Callable[[], object], is_primary: bool = False) -> QPushButton:
    made = QPushButton(label)
    made.setAccessibleName(label.rstrip("…"))
    made.setAutoDefault(False)
    made.setProperty("primary", is_primary)
    made.clicked.connect(lambda _checked=False: action())
    return made


def relabel(target: QPushButton, label: str) -> None:
    target.setText(label)
    target.setAccessibleName(label.rstrip("…"))


def label(text: str = "", name: str = "") -> QLabel:
    made = plain_label(name)
    made.setText(text)
    made.setWordWrap(True)
    return made


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """None is the space that stretches."""
    layout = QHBoxLayout()
    layout.setSpacing(8)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget, 1 if isinstance(widget, QLabel) else 0)
    return layout


def file_chooser(parent: QWidget, title: str, kinds: str = "") -> QFileDialog:
    """Qt's own, since the system's cannot be worked by voice. It is deleted when closed."""
    chooser = QFileDialog(parent, title)
    chooser.setOption(QFileDialog.Option.DontUseNativeDialog)
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if kinds:
        chooser.setNameFilter(kinds)
    chooser.resize(820, 520)
    # Their icons are black, whatever the theme.
    for name, text in {"back": "Back", "forward": "Forward", "toParent": "Up"}.items():
        if arrow := chooser.findChild(QToolButton, f"{name}Button"):
            arrow.setText(text)
            arrow.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            arrow.setFixedSize(arrow.sizeHint())
    return chooser


class Sheet(QDialog):
    """A dialog over the vocabulary window. It is deleted when closed, and hears no more results."""

    def __init__(self, parent: QWidget, title: str, width: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        self.courier = Courier()
        self.finished.connect(self.courier.close)
        self._is_changing = False
        self.banner = Banner("Message")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(20, 18, 20, 18)
        self.body.setSpacing(8)

    def add_field(self, name: str, field: QWidget, hint: str = "") -> None:
        field.setAccessibleName(name)
        field.setAccessibleDescription(hint)
        heading = label(name, "heading")
        heading.setBuddy(field)
        self.body.addSpacing(4)
        self.body.addWidget(heading)
        self.body.addWidget(field)
        if hint:
            self.body.addWidget(label(hint, "hint"))

    def add_buttons(self, *buttons: QWidget | None) -> None:
        """Enter presses the last."""
        self.body.addWidget(self.banner)
        self.body.addSpacing(6)
        self.body.addLayout(row(*buttons))
        if isinstance(last := buttons[-1], QPushButton):
            last.setDefault(True)

    def change(
        self, tasks: Tasks, work: Callable[[], Any], then: Callable[[Any], object] | None = None
    ) -> None:
        """The dialog closes once the work is done. At a fault it stays, with what was typed."""
        if self._is_changing:
            return
        self._is_changing = True

        def on_done(result: Any) -> None:
            self.courier.post(self.accept)
            if then:
                then(result)

        def on_error(error: Exception) -> None:
            self._is_changing = False
            self.courier.post(self.complain, error)

        tasks.change(work, on_done, on_error)

    def complain(self, error: Exception) -> None:
        self.banner.tell(explain(error), is_problem=True)
