"""Colours and icons, light and dark."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from dictate.paths import RESOURCES

ICONS = RESOURCES / "icons"
APPEARANCES = ("System", "Light", "Dark")
_ICON_PIXELS = 96  # Enough for the largest icon at three times the density.


@dataclass(frozen=True)
class Colours:
    window: str
    page: str
    text: str
    muted: str
    line: str
    hover: str
    accent: str
    on_accent: str
    selection: str
    live: str
    notice: str
    problem: str
    doubt: str


LIGHT = Colours(
    window="#f4f5f7",
    page="#ffffff",
    text="#1d222b",
    muted="#68707d",
    line="#d9dce2",
    hover="#e5e8ed",
    accent="#2f66d0",
    on_accent="#ffffff",
    selection="#cfdffb",
    live="#d13f3f",
    notice="#e4ecfb",
    problem="#fbebd6",
    doubt="#c47f17",
)
DARK = Colours(
    window="#1b1d22",
    page="#24272e",
    text="#e7e9ed",
    muted="#969eab",
    line="#3a3f49",
    hover="#2f333c",
    accent="#7aa5f7",
    on_accent="#12161d",
    selection="#35507f",
    live="#f07a74",
    notice="#24304a",
    problem="#45351f",
    doubt="#dba85a",
)


class Theme(QObject):
    """Styles a window and its dialogs. Whatever draws for itself should follow `changed`."""

    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.colours = LIGHT
        self._window = window
        self._appearance = "System"
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def set_appearance(self, appearance: str) -> None:
        self._appearance = appearance
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = self._appearance == "Dark" or (self._appearance != "Light" and system_is_dark)
        self.colours = DARK if is_dark else LIGHT
        QApplication.setPalette(_palette(self.colours))
        sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
        self._window.setStyleSheet(sheet.substitute(asdict(self.colours), icons=ICONS.as_posix()))
        self.changed.emit()


def tinted_icon(name: str, colour: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    return QIcon(pixmap)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    for roles, colour in [
        ((role.Base, role.AlternateBase, role.ToolTipBase), colours.page),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText, role.ToolTipText):
        palette.setColor(each, QColor(colours.text))
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    return palette
