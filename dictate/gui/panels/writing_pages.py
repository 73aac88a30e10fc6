"""The pages of settings for how a profile's speech is written."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QTreeWidgetItem

from dictate.gui.banner import plain_label
from dictate.gui.panels.pages import Page, PagedPanel
from dictate.gui.panels.panel import table
from dictate.gui.vocabulary.parts import button, row
from dictate.profile import Profile
from dictate.vocabulary.entry import LONGEST_WRITTEN
from dictate.writing.help import help_rows
from dictate.writing.keys import read_keys, said_key
from dictate.writing.rules import RULES
from dictate.writing.settings import OwnCommand, Punctuation, WritingSettings

_PUNCTUATION = {
    Punctuation.BOTH.value: ("Both", "Marks are added for you, and one that you say wins."),
    Punctuation.AUTOMATIC.value: ("Automatic", "“Comma” and “period” are written as words."),
    Punctuation.SPOKEN.value: ("Spoken", "Only the marks that you say."),
}


class _WritingPage(Page):
    def __init__(
        self,
        panel: PagedPanel,
        profile: Profile,
        on_change: Callable[[], object],
        title: str,
        icon: str,
    ) -> None:
        super().__init__(panel, title, icon)
        self._profile, self._on_change = profile, on_change
        self.settings = WritingSettings()

    def refresh(self) -> None:
        self.settings = WritingSettings.load(self._profile)
        super().refresh()

    def change(self, changed: Callable[[WritingSettings], WritingSettings]) -> None:
        """They are read afresh, since the command line may have changed them."""
        changed(WritingSettings.load(self._profile)).save(self._profile)
        self._on_change()


class RulesPage(_WritingPage):
    def __init__(self, panel: PagedPanel, profile: Profile, on_change: Callable[[], object]):
        super().__init__(panel, profile, on_change, "Writing", "page-writing")
        self.add_heading("Punctuation")
        self.add_choice(
            _PUNCTUATION,
            lambda: self.settings.punctuation.value,
            lambda mode: self.change(lambda old: replace(old, punctuation=Punctuation(mode))),
        )
        self.add_heading("Formatting")
        grid, n_rows = QGridLayout(), (len(RULES) + 1) // 2
        grid.setVerticalSpacing(3)
        for at, (name, rule) in enumerate(RULES.items()):
            box = self.switch(
                name.capitalize(), partial(self._is_on, name), partial(self._turn, name)
            )
            box.setAccessibleDescription(rule.example)
            example = plain_label("hint")
            example.setText(rule.example)
            half, line = divmod(at, n_rows)
            grid.addWidget(box, line, 2 * half)
            grid.addWidget(example, line, 2 * half + 1)
            grid.setColumnStretch(2 * half + 1, 1)
        self.column.addLayout(grid)
        self.column.addStretch()

    def _is_on(self, rule: str) -> bool:
        return rule not in self.settings.rules_off

    def _turn(self, rule: str, is_on: bool) -> None:
        self.change(
            lambda old: replace(
                old, rules_off=old.rules_off - {rule} if is_on else old.rules_off | {rule}
            )
        )


class OwnPhrasesPage(_WritingPage):
    def __init__(self, panel: PagedPanel, profile: Profile, on_change: Callable[[], object]):
        super().__init__(panel, profile, on_change, "Your phrases", "page-phrases")
        self.add_hint("Said by itself, each of these writes a text or presses keys.")
        self.table = table("Phrase list", "Say", "What happens")
        self._remove = button("Remove", self._remove_selected)
        self.table.itemSelectionChanged.connect(self._on_selection)
        self.column.addSpacing(4)
        self.column.addWidget(self.table, stretch=1)
        self.column.addLayout(row(None, self._remove))

        self.add_heading("A new phrase")
        grid = QGridLayout()
        self.column.addLayout(grid)
        self.phrase, self.text, self.keys = QLineEdit(), QLineEdit(), QLineEdit()
        self.text.setMaxLength(LONGEST_WRITTEN + 1)  # So that a longer one is refused, not cut.
        for at, (field, name, example) in enumerate(
            [
                (self.phrase, "Phrase", "sign off"),
                (self.text, "Text", "With best wishes, Ana"),
                (self.keys, "Or keys", "ctrl+s enter"),
            ]
        ):
            label = plain_label()
            label.setText(name)
            field.setAccessibleName(name)
            field.setPlaceholderText(example)
            field.returnPressed.connect(self._add)
            grid.addWidget(label, at, 0)
            grid.addWidget(field, at, 1)
        self.column.addLayout(row(None, button("Add phrase", self._add, is_primary=True)))

    def refresh(self) -> None:
        super().refresh()
        self.table.clear()
        for own, shown in zip(self.settings.commands, self._help(), strict=True):
            self.table.addTopLevelItem(QTreeWidgetItem([own.phrase, shown]))
        self._on_selection()

    def _help(self) -> list[str]:
        """The user's own come last."""
        rows = help_rows(self.settings)
        return [each.does for each in rows[len(rows) - len(self.settings.commands) :]]

    def _on_selection(self) -> None:
        self._remove.setEnabled(bool(self.table.selectedItems()))

    def _add(self) -> None:
        if self.apply(lambda: self.change(lambda old: old.with_command(self._command()))):
            for field in (self.phrase, self.text, self.keys):
                field.clear()
            self.phrase.setFocus()

    def _command(self) -> OwnCommand:
        keys = self.keys.text()
        said = said_key(keys.lower().split()) if keys.strip() else None
        return OwnCommand(
            self.phrase.text(), self.text.text(), (said,) if said else read_keys(keys)
        )

    def _remove_selected(self) -> None:
        phrase = self.table.selectedItems()[0].text(0)
        (own,) = (own for own in self.settings.commands if own.phrase == phrase)
        if self.apply(lambda: self.change(lambda old: old.without_command(phrase))):
            self.panel.notice.tell(f"Removed “{phrase}”.", {"Undo": partial(self._restore, own)})

    def _restore(self, own: OwnCommand) -> None:
        self.panel.notice.hide()
        self.apply(lambda: self.change(lambda old: old.with_command(own)))
