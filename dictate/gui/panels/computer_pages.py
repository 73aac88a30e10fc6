"""The pages of settings that belong to this computer."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLabel, QLineEdit, QRadioButton

from dictate.acoustic import catalog, store
from dictate.desktop import autostart
from dictate.desktop.checks import Check, Verdict
from dictate.desktop.keys import describe, parse_hotkey
from dictate.errors import DictateError
from dictate.gui.banner import plain_label
from dictate.gui.panels.listening import PreferredDevice
from dictate.gui.panels.pages import Page, PagedPanel
from dictate.gui.panels.panel import paragraph
from dictate.gui.panels.preferences import HOLD, TOGGLE, TYPE_SIZES, Preferences
from dictate.gui.theme import APPEARANCES
from dictate.gui.vocabulary.parts import button, file_chooser, row
from dictate.vocabulary.progress import counted
from dictate.writing.keys import said_key

_FOLDER = "folder"  # Among the choices of a model.
_VERDICTS = {Verdict.GOOD: "fine", Verdict.LIMITED: "could be better", Verdict.BROKEN: "needs help"}


class _PreferencesPage(Page):
    def __init__(self, panel: PagedPanel, preferences: Preferences, title: str, icon: str) -> None:
        super().__init__(panel, title, icon)
        self.preferences = preferences

    def switch_for(self, name: str, label: str) -> QCheckBox:
        return self.switch(label, *self._accessors(name))

    def add_choice_for(
        self, name: str, options: dict[str, tuple[str, str]]
    ) -> dict[str, QRadioButton]:
        return self.add_choice(options, *self._accessors(name))

    def _accessors(self, name: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        return partial(getattr, self.preferences, name), partial(setattr, self.preferences, name)


class AppearancePage(_PreferencesPage):
    def __init__(self, panel: PagedPanel, preferences: Preferences) -> None:
        super().__init__(panel, preferences, "Appearance", "page-appearance")
        self.add_heading("Colours")
        self.add_choice_for("appearance", {name: (name, "") for name in APPEARANCES})

        self.add_heading("Type size")
        self.sizes = QComboBox()
        self.sizes.setAccessibleName("Type size")
        self.sizes.addItems([f"{size} points" for size in TYPE_SIZES])
        self.sizes.activated.connect(lambda at: self._set_size(TYPE_SIZES[at]))
        smaller = button("Smaller", lambda: self._set_size(preferences.type_size - 1))
        larger = button("Larger", lambda: self._set_size(preferences.type_size + 1))
        self.column.addLayout(row(self.sizes, smaller, larger, None))
        self.on_refresh(lambda: self.sizes.setCurrentIndex(TYPE_SIZES.index(preferences.type_size)))

        self.add_heading("In the document")
        self.add_explained(self.switch_for("underline_doubtful", "Underline doubtful words"))
        self.add_explained(
            self.switch_for("click_plays_word", "Play a word when it is clicked"),
            "Only while the microphone is off.",
        )
        self.column.addStretch()

    def _set_size(self, size: int) -> None:
        if size in TYPE_SIZES:
            self.preferences.type_size = size


class ListeningPage(_PreferencesPage):
    def __init__(
        self, panel: PagedPanel, preferences: Preferences, find: Callable[[], list[str]]
    ) -> None:
        super().__init__(panel, preferences, "Listening", "microphone")
        self.add_heading("Microphone")
        self.devices = PreferredDevice(panel, preferences, find)
        self.column.addWidget(self.devices)

        self.add_heading("Speech model")
        options = {name: (name.capitalize(), f"{text}.") for name, text in catalog.MODELS.items()}
        best = {"": ("Best available", f"The {catalog.DEFAULT} model once it is installed.")}
        own = {_FOLDER: ("Your own", "")}
        self._models = self.add_choice(best | options | own, self._chosen_model, self._set_model)
        self._folder = paragraph("", "under")
        self.column.addSpacing(-self.column.spacing())  # As close as the other hints.
        self.column.addWidget(self._folder)
        self.column.addSpacing(4)
        self.column.addLayout(row(button("Choose folder…", self._choose_folder), None))
        self._missing = paragraph(
            f"The {catalog.DEFAULT} model is not installed. Get it from the Dictation menu.", "hint"
        )
        self.column.addSpacing(6)
        self.column.addWidget(self._missing)
        self.column.addStretch()

    def refresh(self) -> None:
        super().refresh()
        self._models[catalog.DEFAULT].setEnabled(is_installed := store.is_installed())
        self._missing.setVisible(not is_installed)
        about = "One that you made with “dictate train”."
        if self._chosen_model() == _FOLDER:
            try:
                about = catalog.resolve(self.preferences.model)
            except DictateError as error:
                about = str(error)
        self._folder.setText(about.replace(os.sep, os.sep + "\N{ZERO WIDTH SPACE}"))  # To wrap.

    def _chosen_model(self) -> str:
        model = self.preferences.model
        return model if model in ("", *catalog.MODELS) else _FOLDER

    def _set_model(self, choice: str) -> None:
        if choice != _FOLDER:
            self.preferences.model = choice
        elif self._chosen_model() != _FOLDER:
            self._choose_folder()

    def _choose_folder(self) -> None:
        def use(folder: str) -> None:
            self.preferences.model = catalog.resolve(folder)

        chooser = file_chooser(self.panel, "Choose a model's folder")
        chooser.setFileMode(QFileDialog.FileMode.Directory)
        chooser.fileSelected.connect(lambda folder: self.apply(partial(use, folder)))
        chooser.open()


class ApplicationsPage(_PreferencesPage):
    def __init__(
        self, panel: PagedPanel, preferences: Preferences, login_arguments: Sequence[str]
    ) -> None:
        super().__init__(panel, preferences, "Other applications", "page-applications")
        self.add_heading("Hotkey")
        self.hotkey = QLineEdit()
        self.hotkey.setAccessibleName("Hotkey")
        self.hotkey.setPlaceholderText("None")
        self.hotkey.setMaxLength(60)
        self.hotkey.editingFinished.connect(self._on_hotkey_edited)
        self.column.addLayout(row(self.hotkey, None))
        self.add_hint("Write or say one such as Ctrl+Alt+Space, then press Enter.")
        self.column.addSpacing(6)
        self.add_choice_for(
            "hotkey_mode",
            {
                TOGGLE: ("Toggle", "One press starts dictation, and the next stops it."),
                HOLD: ("Hold to talk", "Dictate listens only while the hotkey is down."),
            },
        )

        self.add_heading("All day")
        self.add_explained(
            self.switch_for("hands_free", "Listen hands-free"),
            "The microphone stays on, and what it hears is typed into the application in front. "
            "Say “go to sleep” and “wake up” to pause it. Dictate starts asleep.",
        )
        self.add_explained(
            self.switch_for("show_overlay", "Show the overlay"),
            "The level and your words as they come, above other windows.",
        )
        turn = partial(autostart.set_start_at_login, arguments=login_arguments)
        self.add_explained(self.switch("Start at login", autostart.starts_at_login, turn))
        self.column.addStretch()

    def refresh(self) -> None:
        super().refresh()
        hotkey = self.preferences.hotkey
        self.hotkey.setText(hotkey and describe(parse_hotkey(hotkey)))

    def _on_hotkey_edited(self) -> None:
        if self.hotkey.isModified():
            self.apply(partial(self._set_hotkey, self.hotkey.text().strip()))

    def _set_hotkey(self, text: str) -> None:
        said = said_key(text.lower().split()) if text else None
        self.preferences.hotkey = text and describe(parse_hotkey(str(said or text))).lower()


class ChecksPage(Page):
    def __init__(self, panel: PagedPanel, checks: Callable[[], Iterable[Check]]) -> None:
        """What `checks` returns is read on another thread."""
        super().__init__(panel, "Checks", "page-checks")
        self._checks = checks
        self._is_running = False
        self.add_hint(
            "Tries the microphone, the model, the hotkey, typing and your profile, and says how to "
            "mend each. It listens for one second, and types and stores nothing."
        )
        self.status = plain_label("hint")
        self.column.addSpacing(6)
        self.column.addLayout(row(button("Check now", self._run, True), self.status))
        self.results: list[QLabel] = []
        self.column.addStretch()

    def _run(self) -> None:
        if self._is_running:
            return
        self._is_running = True
        self.status.setText("Checking…")
        while self.results:
            self.results.pop().deleteLater()
        courier, checks, show = self.panel.courier, self._checks(), self._show

        def count_faults() -> int:
            n_faults = 0
            for check in checks:
                courier.post(show, check)
                n_faults += check.verdict is Verdict.BROKEN
            return n_faults

        courier.run(count_faults, self._on_done, self._on_failure)

    def _show(self, check: Check) -> None:
        heading = paragraph(f"{check.name}: {_VERDICTS[check.verdict]}", "heading")
        heading.setProperty("broken", check.verdict is Verdict.BROKEN)
        for label in (heading, paragraph(check.message)):
            self.column.insertWidget(self.column.count() - 1, label)
            self.results.append(label)

    def _on_done(self, n_faults: int) -> None:
        self._is_running = False
        self.status.setText(f"Found {counted(n_faults, 'fault')}." if n_faults else "No faults.")

    def _on_failure(self, error: Exception) -> None:
        self._is_running = False
        self.status.clear()
        self.panel.report(error)
