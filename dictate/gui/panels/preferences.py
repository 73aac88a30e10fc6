"""The settings that belong to this computer, not to a profile."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QSettings, Signal

from dictate import paths
from dictate.acoustic.catalog import MODELS
from dictate.desktop.keys import DEFAULT_HOTKEY, parse_hotkey
from dictate.errors import DictateError
from dictate.gui.theme import APPEARANCES

TYPE_SIZES = range(9, 37)  # In points.
TOGGLE, HOLD = "toggle", "hold"
_LONGEST_TEXT = 4096

Value = TypeVar("Value", bool, int, str)


def _is_model(text: str) -> bool:
    """A folder need not be there: it may be on a disk that is not plugged in."""
    return text in ("", *MODELS) or Path(text).is_absolute()


def _is_hotkey(text: str) -> bool:
    try:
        return not text or bool(parse_hotkey(text))
    except DictateError:
        return False


class _Setting(Generic[Value]):
    """Has the type of its default, which also stands in for a stored value that makes no sense."""

    def __init__(self, default: Value, allows: Callable[[Value], bool] = lambda _: True) -> None:
        self._default: Value = default
        self._allows: Callable[[Value], bool] = allows

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, preferences: "Preferences", _owner: type | None = None) -> Value:
        if preferences is None:  # Qt looks through the class.
            return self
        value = self._parsed(preferences.file.value(self._name))
        return value if value is not None and self._allows(value) else self._default

    def __set__(self, preferences: "Preferences", value: Value) -> None:
        if self._parsed(value) != value or not self._allows(value):
            raise ValueError(f"{value!r} is no value for {self._name}")
        if value != self.__get__(preferences):
            preferences.file.setValue(self._name, value)
            preferences.file.sync()
            preferences.changed.emit(self._name)

    def _parsed(self, stored: object) -> Value | None:
        """An INI file gives everything back as text."""
        if not isinstance(stored, str | int) or len(text := str(stored)) > _LONGEST_TEXT:
            return None
        parsed: Any = text
        if isinstance(self._default, bool):
            parsed = {"true": True, "false": False}.get(text.lower())
        elif isinstance(self._default, int):
            parsed = int(text) if text.isdecimal() else None
        return parsed


class Preferences(QObject):
    """Read and assign the attributes. Share one object, so that all hear of a change."""

    changed = Signal(str)  # The attribute's name, once its new value is stored.

    appearance = _Setting(APPEARANCES[0], APPEARANCES.__contains__)
    type_size = _Setting(14, TYPE_SIZES.__contains__)  # Of the document.
    microphone = _Setting("")  # Empty for the system's default.
    model = _Setting("", _is_model)  # Empty for the best that is installed.
    underline_doubtful = _Setting(True)
    click_plays_word = _Setting(True)
    first_start_done = _Setting(False)
    hotkey = _Setting(DEFAULT_HOTKEY, _is_hotkey)  # Empty for none.
    hotkey_mode = _Setting(TOGGLE, (TOGGLE, HOLD).__contains__)
    hands_free = _Setting(False)  # Listen, and type into other applications, without the hotkey.
    show_overlay = _Setting(True)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        # Windows keep their geometry here too.
        self.file = QSettings(str(paths.home() / "window.ini"), QSettings.Format.IniFormat)
