"""What the tests of the dialogs share."""

import pytest
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow

from dictate.gui.panels import by_voice
from dictate.gui.theme import Theme
from dictate.transcript import Word


def words(text):
    plain = [token.strip(".,") for token in text.split()]
    return [
        Word(word, word.lower(), 0, 0, 1, trailing_marks=token[len(word) :])
        for word, token in zip(plain, text.split(), strict=True)
    ]


def say(dialog, *phrases):
    """To the dialog, or to one that it has opened. Returns whether the last phrase was used."""
    for phrase in phrases:
        is_used = by_voice.obey(QApplication.activeModalWidget() or dialog, words(phrase))
        for _ in range(3):
            QApplication.processEvents()
    return is_used


@pytest.fixture(name="host")
def host_fixture(qtbot):
    """A parent and its theme."""
    window = QMainWindow()
    qtbot.addWidget(window)
    theme = Theme(window)
    theme.set_appearance("Light")
    yield window, theme
    for dialog in reversed(window.findChildren(QDialog)):
        dialog.close()


def shown(dialog):
    dialog.show()
    dialog.activateWindow()
    QApplication.processEvents()
    return dialog
