"""A spoken key, as Qt's widgets expect it."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence

from dictate.writing.field import Key

_QT_NAMES = {"super": "meta", "enter": "return", "pageup": "pgup", "pagedown": "pgdown"}


def key_event(key: Key, kind: QEvent.Type = QEvent.Type.KeyPress) -> QKeyEvent:
    names = (_QT_NAMES.get(name, name) for name in (*key.modifiers, key.name))
    chord = QKeySequence("+".join(names))[0]  # type: ignore[index]
    text = " " if key.name == "space" else key.name.upper() if key.modifiers else key.name
    text = text if len(text) == 1 and key.modifiers <= {"shift"} else ""
    return QKeyEvent(kind, chord.key(), chord.keyboardModifiers(), text)
