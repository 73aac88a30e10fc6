"""The window's commands, declared once for its menus, its toolbar and the voice."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from dictate import paths
from dictate.gui.dictation import SHORTCUT
from dictate.gui.theme import APPEARANCES, tinted_icon
from dictate.writing.field import Span
from dictate.writing.settings import spoken_phrase

if TYPE_CHECKING:
    from dictate.gui.window import MainWindow

SAMPLE = paths.RESOURCES / "sample.opus"
# Each has an icon of its name, and None is the space between the two groups.
_TOOLS = {
    "open": "Open",
    "save": "Save",
    "copy": "Copy all",
    "recording": "Transcribe",
    "sample": "Sample",
    None: "",
    "vocabulary": "Vocabulary",
    "learning": "Learning",
    "help": "Help",
    "settings": "Settings",
}
_AROUND_LABEL = 52  # Pixels, with the icon.
_AT_A_WORD = ("correct", "play", "", "undo", "redo", "", "cut", "copy_selection", "paste")

_Row = tuple[str, str, str, Callable[[], object]] | None  # Name, label, keys and deed; or a rule.


def _rows(window: "MainWindow") -> dict[str, list[_Row]]:
    document, editor, dialogs = window.document, window.editor, window.dialogs
    set_appearance = partial(setattr, window.preferences, "appearance")
    return {
        "&File": [
            ("new", "&New", "Ctrl+N", document.new),
            ("open", "&Open…", "Ctrl+O", document.choose_and_open),
            ("recover", "&Recover unsaved text", "", window.recover),
            ("save", "&Save", "Ctrl+S", document.save),
            ("save_as", "Save &as…", "Ctrl+Shift+S", document.choose_and_save),
            None,
            ("settings", "S&ettings…", "Ctrl+,", dialogs.show_settings),
            ("quit", "&Quit", "Ctrl+Q", window.close),
        ],
        "&Edit": [
            ("undo", "&Undo", "Ctrl+Z", partial(editor.step, is_back=True)),
            ("redo", "&Redo", "Ctrl+Shift+Z", partial(editor.step, is_back=False)),
            None,
            ("cut", "Cu&t", "Ctrl+X", editor.cut),
            ("copy_selection", "&Copy", "Ctrl+C", editor.copy),
            ("paste", "&Paste", "Ctrl+V", editor.paste),
            ("copy", "Copy &all", "Ctrl+Shift+C", window.copy_all),
            None,
            ("correct", "C&orrect…", "F2", window.page.correct),
            ("play", "Play &back", "F4", window.page.play),
        ],
        "&Dictation": [
            ("listen", "&Microphone on or off", f"{SHORTCUT}; Ctrl+D", window.dictation.toggle),
            ("stop", "St&op", "Esc", window.stop),
            None,
            ("recording", "&Transcribe a recording…", "Ctrl+T", window.choose_recording),
            ("sample", "Try the &sample", "", partial(window.transcribe, SAMPLE)),
            None,
            ("vocabulary", "&Vocabulary…", "F7", dialogs.show_vocabulary),
            ("learning", "&Learning…", "F8", dialogs.show_learning),
            ("install", "&Install the accurate model…", "", window.offer.offer),
        ],
        "&View": [
            ("larger", "La&rger type", "Ctrl++; Ctrl+=", partial(window.change_type_size, 1)),
            ("smaller", "S&maller type", "Ctrl+-", partial(window.change_type_size, -1)),
            None,
            *(
                (name, f"&{name} colours", "", partial(set_appearance, name))
                for name in APPEARANCES
            ),
        ],
        "&Help": [
            ("help", "&What can I say?", "F1", dialogs.show_help),
            ("welcome", "&Check the microphone…", "", dialogs.show_welcome),
        ],
    }


def add_menus(window: "MainWindow") -> dict[str, QAction]:
    commands: dict[str, QAction] = {}
    for title, rows in _rows(window).items():
        menu = window.menuBar().addMenu(title)
        for row in rows:
            if row is None:
                menu.addSeparator()
                continue
            name, label, keys, deed = row
            action = commands[name] = menu.addAction(label)
            action.setShortcuts(QKeySequence.listFromString(keys))
            action.setIconVisibleInMenu(False)
            action.triggered.connect(lambda _checked=False, deed=deed: deed())
    commands["listen"].setAutoRepeat(False)
    group = QActionGroup(window)
    for name in APPEARANCES:
        group.addAction(commands[name]).setCheckable(True)
    _add_toolbar(window, commands)
    window.editor.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    window.editor.customContextMenuRequested.connect(partial(_show_word_menu, window))
    return commands


def clickables(window: "MainWindow") -> dict[str, Callable[[], object]]:
    """The commands and banners' buttons that can be worked now, by their spoken labels."""
    found: dict[str, Callable[[], object]] = {}
    for action in window.commands.values():
        for label in (action.text(), action.iconText()) if action.isEnabled() else ():
            found[label] = action.trigger
    for banner in window.banners:
        for label, button in banner.buttons.items() if banner.isVisible() else ():
            found[label] = button.click
    return {spoken_phrase(label.replace("&", "")): click for label, click in found.items()}


def _add_toolbar(window: "MainWindow", commands: dict[str, QAction]) -> None:
    toolbar = window.addToolBar("Tools")
    toolbar.setAccessibleName("Tools")
    toolbar.setMovable(False)
    toolbar.toggleViewAction().setVisible(False)
    toolbar.setIconSize(QSize(26, 18))  # The spare width parts an icon from its label.
    for name, label in _TOOLS.items():
        if name is None:
            space = QWidget()
            space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            toolbar.addWidget(space)
            continue
        action = commands[name]
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(action.iconText().rstrip("…") + f" ({keys})" * bool(keys))
        action.setIconText(label)
        toolbar.addAction(action)
        toolbar.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if more := toolbar.findChild(QToolButton, "qt_toolbar_ext_button"):
        more.setAccessibleName("More tools")

    def draw_icons() -> None:
        for name in filter(None, _TOOLS):
            commands[name].setIcon(tinted_icon(name, window.theme.colours.text))

    def fit() -> None:
        """In a narrow window the labels go, and not the tools."""
        labels = sum(map(toolbar.fontMetrics().horizontalAdvance, _TOOLS.values()))
        is_wide = window.width() > labels + _AROUND_LABEL * len(_TOOLS)
        style = Qt.ToolButtonStyle
        toolbar.setToolButtonStyle(
            style.ToolButtonTextBesideIcon if is_wide else style.ToolButtonIconOnly
        )

    window.theme.changed.connect(draw_icons)
    window.editor.resized.connect(fit)


def _show_word_menu(window: "MainWindow", point: QPoint) -> None:
    editor = window.editor
    (start, end), at = editor.selection(), editor.index_at(point)
    is_by_mouse = editor.viewport().underMouse()
    if is_by_mouse and not start <= at <= end:
        editor.select(Span(at, at))
    menu = QMenu(editor)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name in _AT_A_WORD:
        menu.addAction(window.commands[name]) if name else menu.addSeparator()
    menu.popup(editor.viewport().mapToGlobal(point))
