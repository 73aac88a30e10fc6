"""The main window: its parts, and how they are joined."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QIcon
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QVBoxLayout, QWidget

from dictate.acoustic import store
from dictate.acoustic.catalog import DEFAULT
from dictate.gui.background import Courier
from dictate.gui.banner import Banner
from dictate.gui.closing import Closing
from dictate.gui.correcting import Correcting
from dictate.gui.correction_list import CorrectionList
from dictate.gui.dialogs import Dialogs
from dictate.gui.dictation import SHORTCUT, Backend, Dictation
from dictate.gui.document import Document
from dictate.gui.dropping import Dropping
from dictate.gui.editor import Editor
from dictate.gui.lessons import Lessons
from dictate.gui.menus import add_menus, clickables
from dictate.gui.microphone_bar import MicrophoneBar
from dictate.gui.model_offer import ModelOffer
from dictate.gui.page import Page
from dictate.gui.panels.preferences import TYPE_SIZES, Preferences
from dictate.gui.playing import Playing
from dictate.gui.relay import Relay
from dictate.gui.routing import Routing
from dictate.gui.status import show_status
from dictate.gui.theme import ICONS, Theme
from dictate.gui.toast import Toast
from dictate.gui.transcription import Transcription
from dictate.gui.user_profile import UserProfile
from dictate.profile import Profile

if TYPE_CHECKING:
    from dictate.gui.elsewhere import Elsewhere
    from dictate.recognizer import Recognizer

_RECORDINGS = (
    "Recordings (*.wav *.flac *.mp3 *.ogg *.oga *.opus *.m4a *.aac *.wma *.amr *.mp4 *.mov *.mkv "
    "*.webm *.avi);;All files (*)"
)


class MainWindow(QMainWindow):
    """Call `shut_down` once it has closed."""

    closed = Signal()

    def __init__(self, model: str | None, backend: Backend, profile: Profile | None = None) -> None:
        super().__init__()
        self._courier = courier = Courier()
        self.elsewhere: Elsewhere | None = None
        self.preferences = preferences = Preferences(self)
        self.profile = user = UserProfile(profile or Profile.named(), courier)
        model = model or preferences.model or None

        self.theme = theme = Theme(self)
        self.editor = editor = Editor()
        self.toast = Toast(editor)
        self.document = Document(editor, user, self)
        self.bar = MicrophoneBar(theme, preferences.microphone or None)
        self.offer = ModelOffer(courier)
        self.playing = playing = Playing(backend.loudspeaker, courier)
        self.dictation = Dictation(backend, model, user, courier, self.bar, playing)
        self.lessons = Lessons(user, self.recognizer, courier)
        panel = CorrectionList(self, theme)
        self.correcting = Correcting(panel, user, self.recognizer, playing, courier)
        self.page = Page(
            editor, user.manner, theme, preferences, self.correcting, playing, self.lessons
        )
        self.routing = Routing(self.page, self.correcting, lambda: clickables(self))
        self.transcription = Transcription(self.dictation.session, self.page)
        self.dialogs = Dialogs(self, backend)
        self.banners = [self.offer, self.dictation.notice, self.transcription]

        self._lay_out()
        self.commands = add_menus(self)
        self._relay, self._closing = Relay(self), Closing(self)
        self._connect()
        self._restore(model)

    def recognizer(self) -> "Recognizer | None":
        return self.dictation.session.recognizer

    def add_banner(self, banner: Banner) -> None:
        self._column.insertWidget(len(self.banners), banner)
        self.banners.append(banner)

    def shut_down(self) -> None:
        if self.elsewhere:
            self.elsewhere.shut_down()
        self._courier.close()
        self._relay.shut_down()
        self.playing.stop()
        self.page.teach()
        for part in (self.dialogs, self.offer, self.lessons):
            part.shut_down()
        self.dictation.session.close()
        self.document.journal.close()

    def stop(self) -> None:
        """The innermost thing that is going on."""
        if self.playing.is_on:
            self.playing.stop()
        elif self.correcting.is_open:
            self.correcting.close()
        else:
            self.dictation.session.stop()
            self.transcription.cancel()

    def transcribe(self, path: Path) -> None:
        if self.dictation.is_broken:
            return
        self.dictation.notice.hide()
        self.dictation.session.stop()
        self.transcription.add(path)

    def choose_recording(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Transcribe a recording", "", _RECORDINGS)
        if name:
            self.transcribe(Path(name))

    def recover(self) -> None:
        journal, notice = self.document.journal, self.dictation.notice
        if not journal.count_abandoned():
            self.toast.tell("There is no text to recover.")
        elif self.document.may_discard() and self.document.recover():
            news = "This text was not saved when Dictate last ended, and has been recovered."
            more = " There is more: see Recover in the File menu." * bool(journal.count_abandoned())
            notice.tell(news + more)

    def copy_all(self) -> None:
        if text := self.editor.text():
            QApplication.clipboard().setText(text)

    def change_type_size(self, by: int) -> None:
        if self.preferences.type_size + by in TYPE_SIZES:
            self.preferences.type_size += by

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing.may_close():
            event.ignore()
            return
        self.document.journal.clear()
        self.preferences.file.setValue("geometry", self.saveGeometry())
        self.preferences.file.sync()
        self.dialogs.close()
        self.closed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.profile.reread()
        super().changeEvent(event)

    def _take_files(self, texts: list[Path], recordings: list[Path]) -> None:
        if len(texts) > 1 or (texts and self.transcription.is_on):
            self.dictation.report(
                "Drop one text at a time, when no recording is being transcribed."
            )
            return
        for file in texts:
            self.document.open(file)
        for file in recordings:
            self.transcribe(file)

    def _lay_out(self) -> None:
        page = QWidget()
        self._column = column = QVBoxLayout(page)
        column.setContentsMargins(16, 2, 16, 10)
        column.setSpacing(10)
        for banner in self.banners:
            column.addWidget(banner)
        column.addWidget(self.editor, stretch=1)
        column.addWidget(self.bar)
        self.setCentralWidget(page)
        self.setWindowIcon(QIcon(str(ICONS / "dictate.svg")))
        self.setMinimumSize(760, 480)
        self.resize(1020, 680)
        self.editor.setPlaceholderText(f"Press {SHORTCUT} and speak, or drop a recording here.")
        self.editor.setFocus()

    def _connect(self) -> None:
        dictation, routing, transcription = self.dictation, self.routing, self.transcription
        self.editor.document().modificationChanged.connect(self.setWindowModified)
        self.preferences.changed.connect(self._apply_preference)
        Dropping(self).dropped.connect(self._take_files)
        self.offer.installed.connect(lambda: dictation.load_model(DEFAULT))
        self.bar.devices.activated.connect(self._on_device_chosen)
        dictation.model_loaded.connect(self.lessons.use_model)
        dictation.changed.connect(lambda: self.page.set_listening(dictation.session.is_on))
        transcription.changed.connect(self._on_transcription_changed)
        routing.microphone_off.connect(dictation.session.stop)
        routing.help_wanted.connect(self.dialogs.show_help)
        for told in (routing.told, self.correcting.told, self.lessons.told, self.playing.failed):
            told.connect(self.toast.tell)
        self.document.told.connect(dictation.notice.tell)
        for failed in (self.document.failed, transcription.failed):
            failed.connect(dictation.report)
        for changed in (self.document.renamed, self.profile.changed, dictation.changed):
            changed.connect(self._refresh)
        self.correcting.changed.connect(self._refresh)

    def _restore(self, model: str | None) -> None:
        if self.preferences.file.contains("geometry"):
            self.restoreGeometry(self.preferences.file.value("geometry"))
        for name in ("appearance", "type_size"):
            self._apply_preference(name)
        if self.document.journal.count_abandoned():
            self.recover()
        self.document.follow_privacy()
        if self.profile.problem:
            self.dictation.report(self.profile.problem)
        if model is None:
            self.offer.offer_unless_declined()
        elif model == DEFAULT and not store.is_installed():
            self.offer.offer()
        self._refresh()

    def _apply_preference(self, name: str) -> None:
        preferences = self.preferences
        if name == "appearance":
            self.commands[preferences.appearance].setChecked(True)
            self.theme.set_appearance(preferences.appearance)
        elif name == "type_size":
            self.editor.set_type_size(preferences.type_size)
        elif name == "microphone":
            self.bar.devices.choose(preferences.microphone or None)
            if self.dictation.session.is_on:
                self.dictation.listen()
        elif name == "model" and preferences.model == DEFAULT and not store.is_installed():
            self.offer.offer()
        elif name == "model":
            self.dictation.load_model(preferences.model or None)
        self.editor.viewport().update()

    def _on_device_chosen(self) -> None:
        self.preferences.microphone = self.bar.devices.device or ""

    def _on_transcription_changed(self) -> None:
        self.dictation.is_transcribing = self.transcription.is_on
        self.dictation.refresh()

    def _refresh(self) -> None:
        show_status(self)
        # The system's own file dialogs cannot be worked by voice.
        is_on = self.dictation.session.is_on
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs, is_on)
        if is_on:
            self._relay.expect()
        if self.dictation.is_idle:
            self.routing.deliver(())
            self._closing.on_idle()
