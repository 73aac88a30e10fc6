"""A message above the text that never blocks the window."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QProgressBar, QPushButton, QVBoxLayout

Choices = Mapping[str, Callable[[], object]]  # Buttons by their labels.
_PROGRESS_STEPS = 1000


def plain_label(name: str = "") -> QLabel:
    """A label that takes no file name or error message for HTML."""
    label = QLabel()
    label.setObjectName(name)
    label.setTextFormat(Qt.TextFormat.PlainText)
    return label


class Banner(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.label = plain_label()
        self.label.setWordWrap(True)
        self.label.setMinimumWidth(200)  # Or one long path would widen the window.
        self.progress = QProgressBar()
        self.progress.setAccessibleName(f"{name} progress")
        self.progress.setRange(0, _PROGRESS_STEPS)
        self.progress.setTextVisible(False)
        self.buttons: dict[str, QPushButton] = {}

        message = QVBoxLayout()
        message.addWidget(self.label)
        message.addWidget(self.progress)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(16, 10, 10, 10)
        self._row.addLayout(message, stretch=1)
        self._row.addSpacing(10)
        self.hide()

    def tell(self, text: str, choices: Choices | None = None, is_problem: bool = False) -> None:
        """The first of several choices is the one recommended. With none, it can be dismissed."""
        self._show(text, choices or {"Dismiss": self.hide}, is_problem)
        self.progress.hide()

    def begin_task(self, text: str, cancel: Callable[[], object]) -> None:
        self._show(text, {"Cancel": cancel}, is_problem=False)
        self.set_progress(0)
        self.progress.show()

    def set_progress(self, fraction: float) -> None:
        self.progress.setValue(round(fraction * _PROGRESS_STEPS))

    def _show(self, text: str, choices: Choices, is_problem: bool) -> None:
        self.label.setText(text)
        self.setAccessibleDescription(text)
        self.setProperty("problem", is_problem)
        self.style().polish(self)
        for button in self.buttons.values():
            button.hide()
            button.deleteLater()
        self.buttons = {}
        for label, action in choices.items():
            button = QPushButton(label)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the text cursor be.
            button.setProperty("primary", len(choices) > 1 and not self.buttons)
            button.clicked.connect(lambda _checked=False, action=action: action())
            self._row.addWidget(button)
            self.buttons[label] = button
        self.show()
        QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Alert))
