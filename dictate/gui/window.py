"""The main window: its layout and its commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QIcon, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QMainWindow,
    QMenu,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from dictate import paths
from dictate.acoustic import store
from dictate.acoustic.catalog import DEFAULT
from dictate.gui.background import Courier
from dictate.gui.banner import plain_label
from dictate.gui.dictation import SHORTCUT, Backend, Dictation
from dictate.gui.document import Document
from dictate.gui.editor import Editor
from dictate.gui.microphone_bar import MicrophoneBar
from dictate.gui.model_offer import ModelOffer
from dictate.gui.theme import APPEARANCES, ICONS, Theme, tinted_icon

SAMPLE = paths.RESOURCES / "sample.opus"
_RECORDINGS = "Recordings (*.wav *.flac *.mp3 *.ogg *.oga *.opus);;All files (*)"


class MainWindow(QMainWindow):
    """Call `shut_down` once it has closed."""

    def __init__(self, model: str | None, backend: Backend) -> None:
        super().__init__()
        self._settings = QSettings(str(paths.home() / "window.ini"), QSettings.Format.IniFormat)
        self._courier = Courier()
        self._close_when_idle = False
        self.commands: dict[str, QAction] = {}

        self.theme = Theme(self)
        self.editor = Editor()
        self.editor.setPlaceholderText("What you say appears here.")
        self.document = Document(self.editor, self)
        self.bar = MicrophoneBar(self.theme, str(self._settings.value("microphone", "")) or None)
        self.model_label = plain_label("model")
        self.offer = ModelOffer(self._courier)
        self.dictation = Dictation(backend, model, self._courier, self.editor, self.bar)

        self._lay_out()
        self._add_menus()
        self._add_toolbar()
        self._connect()
        self._restore()
        self._refresh()
        if model is None:
            self.offer.offer_unless_declined()
        elif model == DEFAULT and not store.is_installed():
            self.offer.offer()

    def shut_down(self) -> None:
        self._courier.close()
        self.offer.shut_down()
        self.dictation.shut_down()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Words that are still on their way arrive before the question about saving."""
        if not self.dictation.is_idle:
            self._close_when_idle = True
            self.dictation.stop()
            event.ignore()
        elif self.document.may_discard():
            self._settings.setValue("geometry", self.saveGeometry())
            self._settings.sync()
        else:
            event.ignore()

    def _lay_out(self) -> None:
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(16, 2, 16, 10)
        column.setSpacing(10)
        for banner in (self.offer, self.dictation.notice, self.dictation.file_banner):
            column.addWidget(banner)
        column.addWidget(self.editor, stretch=1)
        column.addWidget(self.bar)
        self.setCentralWidget(page)
        self.setWindowIcon(QIcon(str(ICONS / "dictate.svg")))
        self.setMinimumSize(680, 440)
        self.resize(880, 620)
        self.editor.setFocus()

    def _add_menus(self) -> None:
        def add(menu: QMenu, name: str, label: str, keys: str, do: Callable[[], object]) -> None:
            action = self.commands[name] = menu.addAction(label)
            action.setShortcuts(QKeySequence.listFromString(keys))
            action.triggered.connect(lambda: do())

        menu = self.menuBar().addMenu("&File")
        add(menu, "new", "&New", "Ctrl+N", self.document.new)
        add(menu, "open", "&Open…", "Ctrl+O", self.document.choose_and_open)
        add(menu, "save", "&Save", "Ctrl+S", self.document.save)
        add(menu, "save_as", "Save &as…", "Ctrl+Shift+S", self.document.choose_and_save)
        menu.addSeparator()
        add(menu, "quit", "&Quit", "Ctrl+Q", self.close)

        menu = self.menuBar().addMenu("&Edit")
        add(menu, "undo", "&Undo", "Ctrl+Z", self.editor.undo)
        add(menu, "redo", "&Redo", "Ctrl+Shift+Z", self.editor.redo)
        menu.addSeparator()
        add(menu, "cut", "Cu&t", "Ctrl+X", self.editor.cut)
        add(menu, "copy_selection", "&Copy", "Ctrl+C", self.editor.copy)
        add(menu, "paste", "&Paste", "Ctrl+V", self.editor.paste)
        add(menu, "copy", "Copy &all", "Ctrl+Shift+C", self._copy_all)

        menu = self.menuBar().addMenu("&Dictation")
        add(menu, "listen", "&Microphone on or off", f"{SHORTCUT}; Ctrl+D", self.dictation.toggle)
        self.commands["listen"].setAutoRepeat(False)
        add(menu, "stop", "St&op", "Esc", self.dictation.stop)
        menu.addSeparator()
        add(menu, "recording", "&Transcribe a recording…", "Ctrl+T", self._choose_recording)
        add(menu, "sample", "Try the &sample", "", partial(self.dictation.transcribe, SAMPLE))
        menu.addSeparator()
        add(menu, "install", "&Install the accurate model…", "", self.offer.offer)

        menu, group = self.menuBar().addMenu("&View"), QActionGroup(self)
        for name in APPEARANCES:
            add(menu, name, f"&{name} colours", "", partial(self._set_appearance, name))
            group.addAction(self.commands[name]).setCheckable(True)

    def _add_toolbar(self) -> None:
        toolbar = self.addToolBar("Tools")
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.setIconSize(QSize(26, 18))  # The spare width parts an icon from its label.
        self._tools = [self.commands[name] for name in ("open", "save", "copy")]
        toolbar.addActions(self._tools)
        toolbar.addSeparator()
        self._tools += [self.commands[name] for name in ("recording", "sample")]
        toolbar.addActions(self._tools[-2:])
        self.model_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.model_label.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        toolbar.addWidget(self.model_label)

    def _connect(self) -> None:
        self.theme.changed.connect(self._draw_icons)
        self.editor.document().modificationChanged.connect(self.setWindowModified)
        self.document.renamed.connect(self._refresh)
        self.document.failed.connect(self.dictation.report)
        self.dictation.changed.connect(self._refresh)
        self.offer.installed.connect(partial(self.dictation.load_model, DEFAULT))
        self.bar.devices.activated.connect(self._remember_device)

    def _restore(self) -> None:
        if self._settings.contains("geometry"):
            self.restoreGeometry(self._settings.value("geometry"))
        saved = self._settings.value("appearance")
        appearance = saved if saved in APPEARANCES else APPEARANCES[0]
        self.commands[appearance].setChecked(True)
        self.theme.set_appearance(appearance)

    def _refresh(self) -> None:
        dictation = self.dictation
        name = self.document.name.replace("[*]", "[*][*]")  # Qt's mark for "modified".
        self.setWindowTitle(f"{name}[*] \N{EN DASH} Dictate")
        loading = "" if dictation.is_broken else "Loading…"
        self.model_label.setText(
            f"{dictation.model_name.capitalize()} model" if dictation.model_name else loading
        )
        self.commands["listen"].setEnabled(dictation.can_listen)
        self.commands["stop"].setEnabled(not dictation.is_idle)
        self.commands["install"].setEnabled(dictation.model_name not in (None, DEFAULT))
        for command in ("new", "open"):
            self.commands[command].setEnabled(not dictation.is_transcribing)
        for command in ("recording", "sample"):
            self.commands[command].setEnabled(dictation.is_idle and dictation.can_listen)
        if self._close_when_idle and dictation.is_idle:
            self._close_when_idle = False
            QTimer.singleShot(0, self, self.close)

    def _draw_icons(self) -> None:
        for name, action in self.commands.items():
            if action in self._tools:
                action.setIcon(tinted_icon(name, self.theme.colours.text))
                action.setIconVisibleInMenu(False)

    def _set_appearance(self, appearance: str) -> None:
        self._settings.setValue("appearance", appearance)
        self.theme.set_appearance(appearance)

    def _remember_device(self) -> None:
        self._settings.setValue("microphone", self.bar.devices.device or "")

    def _copy_all(self) -> None:
        if text := self.editor.text():
            QApplication.clipboard().setText(text)

    def _choose_recording(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Transcribe a recording", "", _RECORDINGS)
        if name:
            self.dictation.transcribe(Path(name))
