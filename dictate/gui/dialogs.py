"""The window's dialogs. Each is imported and made when it is first wanted."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog

from dictate.audio.source import AudioSource
from dictate.errors import DictateError
from dictate.gui.dictation import Backend
from dictate.profile import chosen_name
from dictate.writing.help import help_rows

if TYPE_CHECKING:
    from dictate.gui.window import MainWindow

_Dialog = TypeVar("_Dialog", bound=QDialog)


class Dialogs:
    def __init__(self, window: "MainWindow", backend: Backend) -> None:
        self.made: dict[str, QDialog] = {}
        self._window, self._backend = window, backend
        self._endings: list[Callable[[], object]] = []

    def show_help(self) -> None:
        from dictate.gui.panels.help import HelpDialog

        window = self._window
        rows = help_rows(window.profile.manner.settings)
        if dialog := self._show("help", lambda: HelpDialog(window, window.theme, rows)):
            dialog.set_rows(rows)

    def show_welcome(self) -> None:
        from dictate.gui.panels.welcome import WelcomeDialog

        window, backend = self._window, self._backend
        given = (window.preferences, backend.microphone, backend.list_microphones)
        self._show("welcome", lambda: WelcomeDialog(window, window.theme, *given))

    def show_welcome_once_placed(self) -> None:
        """A dialog is centred on where its parent is, which is not known until that is drawn."""
        window, once = self._window, Qt.ConnectionType.SingleShotConnection
        window.editor.painted.connect(lambda: QTimer.singleShot(0, window, self.show_welcome), once)

    def show_settings(self) -> None:
        from dictate.gui.panels.settings import SettingsDialog

        window, profile = self._window, self._window.profile
        named = ["--profile", profile.name] * (profile.name != chosen_name())

        def make() -> SettingsDialog:
            dialog = SettingsDialog(
                window,
                window.theme,
                window.preferences,
                profile.given,
                window.elsewhere.typist.desktop if window.elsewhere else None,
                list_microphones=self._backend.list_microphones,
                login_arguments=["--background", *named],
            )
            dialog.profile_changed.connect(profile.reread)
            dialog.erased.connect(window.lessons.phrases_changed)
            return dialog

        self._show("settings", make)

    def show_vocabulary(self) -> None:
        from dictate.gui.vocabulary.window import VocabularyWindow

        window = self._window

        def make() -> VocabularyWindow:
            dialog = VocabularyWindow(
                window.profile.given, window.theme, window.recognizer, self._microphone, window
            )
            dialog.recording_changed.connect(window.dictation.hush)
            self._endings.append(dialog.shut_down)
            return dialog

        self._show("vocabulary", make)

    def show_learning(self) -> None:
        from dictate.gui.panels.learning import LearningWindow

        window, lessons = self._window, self._window.lessons

        def make() -> LearningWindow:
            given = (window.profile.given, window.recognizer, self._microphone, lessons.adapt_now)
            dialog = LearningWindow(window, window.theme, *given)
            dialog.recording_changed.connect(window.dictation.hush)
            dialog.phrases_changed.connect(lessons.phrases_changed)
            lessons.adapting.connect(dialog.show_adapting)
            lessons.adapted.connect(dialog.show_adapted)
            lessons.learned.connect(lambda: dialog.refresh() if dialog.isVisible() else None)
            return dialog

        self._show("learning", make)

    def close(self) -> None:
        for dialog in self.made.values():
            dialog.hide()

    def shut_down(self) -> None:
        self.close()
        for end in self._endings:
            end()

    def _microphone(self) -> AudioSource:
        return self._backend.microphone(self._window.bar.devices.device)

    def _show(self, name: str, make: Callable[[], _Dialog]) -> _Dialog | None:
        try:
            dialog = self.made[name] = self.made.get(name) or make()
        except DictateError as error:
            self._window.dictation.report(str(error))
            return None
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return cast(_Dialog, dialog)
