"""The pages of settings for what is stored: privacy and the profile."""

import math
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from itertools import chain, count
from pathlib import Path
from textwrap import shorten

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QComboBox, QDateEdit

from dictate import paths
from dictate.gui.banner import plain_label
from dictate.gui.panels.pages import Page, PagedPanel
from dictate.gui.panels.panel import paragraph
from dictate.gui.vocabulary.parts import button, row
from dictate.learning import erasing
from dictate.learning.phrases import MOST_BYTES, PRIVATE, is_private
from dictate.profile import SUFFIX, Profile, chosen_name, managing
from dictate.units import size_text
from dictate.vocabulary.progress import counted
from dictate.writing.settings import OwnCommand

_PROFILES = f"Dictate profiles (*{SUFFIX})"
_LONGEST_LIST = 1000  # Characters, in a question.
_WHAT_GOES = (
    "Corrections, recordings, all that they taught, and recovery copies of unsaved text are "
    "removed from the disk for good. Saved documents, and words that you typed or imported, stay."
)


class PrivacyPage(Page):
    def __init__(
        self,
        panel: PagedPanel,
        profile: Profile,
        on_change: Callable[[], object],
        on_erased: Callable[[], object],
    ) -> None:
        super().__init__(panel, "Privacy", "page-privacy")
        self._profile, self._on_change, self._on_erased = profile, on_change, on_erased
        self.add_hint("What you say never leaves this computer.")
        self.column.addSpacing(6)
        self.add_explained(
            self.switch("Private mode", lambda: is_private(profile), self._set_private),
            "Nothing that you say is stored or learned from, so unsaved text is lost in a crash. "
            "What was stored before stays until you erase it.",
        )

        self.add_heading("What is stored")
        for line in (
            "Your words, phrases and settings.",
            "Corrected and enrolled phrases with their audio, up to "
            f"{size_text(MOST_BYTES)}. No other audio.",
            "A recovery copy of unsaved text, until you save or discard it.",
        ):
            self.column.addWidget(paragraph(f"•  {line}"))
        self.add_hint(f"All of it lies in {paths.home()}")

        self.add_heading("Erase")
        self.add_hint(_WHAT_GOES)
        self.column.addSpacing(4)
        today = button("Erase today…", lambda: self._ask_days(date.today(), date.today()))
        everything = button("Erase everything…", lambda: self._ask("everything that you said"))
        self.column.addLayout(row(today, everything, None))
        self.first, self.last = _day_field("First day", 7), _day_field("Last day", 0)
        between = plain_label()
        between.setText("to")
        span = button("Erase these days…", self._ask_chosen_days)
        self.column.addSpacing(2)
        days = row(self.first, between, self.last, span, None)
        days.setStretchFactor(between, 0)
        self.column.addLayout(days)
        self.column.addStretch()

    def _set_private(self, is_on: bool) -> None:
        self._profile.set_setting(PRIVATE, is_on)
        self._on_change()

    def _ask_chosen_days(self) -> None:
        days = (field.date() for field in (self.first, self.last))
        self._ask_days(*sorted(date(day.year(), day.month(), day.day()) for day in days))

    def _ask_days(self, first: date, last: date) -> None:
        when = f"on {first}" if first == last else f"from {first} to {last}"
        start, end = (datetime.combine(day, time()) for day in (first, last + timedelta(days=1)))
        self._ask(f"what you said {when}", start.timestamp(), end.timestamp())

    def _ask(self, what: str, since: float = -math.inf, until: float = math.inf) -> None:
        def erase() -> None:
            self.panel.notice.tell("Erasing…")
            self.panel.in_background(lambda: erasing.erase(profile, since, until), self._on_done)

        profile = self._profile
        self.panel.confirm(f"Erase {what}?", _WHAT_GOES, "Erase", erase)

    def _on_done(self, erased: erasing.Erased) -> None:
        self.panel.notice.tell(
            f"Erased {counted(erased.n_corrections, 'correction')}, "
            f"{counted(erased.n_recordings, 'recording')} and "
            f"{counted(erased.n_journals, 'recovery copy', 'recovery copies')}."
            + " The adaptation that was made from them is gone too."
            * bool(erased.unadapted)
        )
        self._on_erased()


def _day_field(name: str, days_ago: int) -> QDateEdit:
    field = QDateEdit(QDate.currentDate().addDays(-days_ago))
    field.setAccessibleName(name)
    field.setDisplayFormat("yyyy-MM-dd")
    field.setDateRange(QDate(2000, 1, 1), QDate(2999, 1, 1))  # What every system's clock can hold.
    field.setButtonSymbols(QDateEdit.ButtonSymbols.NoButtons)
    return field


class ProfilePage(Page):
    def __init__(self, panel: PagedPanel, profile: Profile) -> None:
        super().__init__(panel, "Profile", "page-profile")
        self._profile = profile
        self.add_hint("A profile holds your words, phrases, writing settings and adaptation.")
        self.add_heading("In use")
        self.column.addWidget(paragraph(profile.name))
        self.add_hint(str(profile.path))
        self.add_heading("Start with")
        self.names = QComboBox()
        self.names.setAccessibleName("Start with")
        self.names.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.names.activated.connect(lambda at: self._choose(self.names.itemText(at)))
        self.on_refresh(self._list_names)
        self.column.addLayout(row(self.names, None))
        self.add_hint("It is used from the next start of Dictate, and by the command line.")

        self.add_heading("Copy or move")
        self.add_hint(
            "An exported profile includes your stored recordings, so keep it safe. "
            "An imported one is added under the name of its file, and replaces nothing."
        )
        name = f"dictate-{profile.name}{SUFFIX}"
        save = button(
            "Export…", lambda: panel.choose_file("Export", _PROFILES, self.export_to, save_as=name)
        )
        load = button("Import…", lambda: panel.choose_file("Import", _PROFILES, self.import_from))
        self.column.addSpacing(4)
        self.column.addLayout(row(save, load, None))
        self.column.addStretch()

    def export_to(self, path: Path) -> None:
        self.panel.notice.tell("Exporting…")
        self.panel.in_background(
            lambda: managing.export_profile(self._profile, path),
            lambda _: self.panel.notice.tell(f"Copied the profile to {path}"),
        )

    def import_from(self, path: Path) -> None:
        self.panel.notice.tell("Importing…")
        left_out: list[OwnCommand] = []
        self.panel.in_background(
            lambda: managing.import_profile(path, _unused_name(path.stem), left_out.extend),
            lambda profile: self._on_imported(profile, left_out),
        )

    def _list_names(self) -> None:
        self.names.clear()
        self.names.addItems(managing.profile_names())
        self.names.setCurrentText(chosen_name())

    def _choose(self, name: str) -> None:
        if self.apply(lambda: managing.choose_profile(name)) and name != self._profile.name:
            self.panel.notice.tell(f"Quit Dictate and start it again to use “{name}”.")

    def _on_imported(self, profile: Profile, left_out: list[OwnCommand]) -> None:
        self.refresh()
        use = {"Use it": lambda: self._choose(profile.name)}
        self.panel.notice.tell(f"Imported the profile “{profile.name}”.", use)
        if left_out:
            self.panel.confirm(
                f"Also add its {counted(len(left_out), 'command')} for pressing keys?",
                "Keys can start any program, so add them only if you trust the file.\n\n"
                + shorten("; ".join(managing.describe_keys(left_out)), _LONGEST_LIST),
                "Add",
                lambda: self.panel.attempt(lambda: managing.add_commands(profile, left_out)),
            )


def _unused_name(stem: str) -> str:
    """A file's name need not be fit for a profile: "ana (1)", say."""
    base = " ".join(re.findall(r"\w[\w-]*", stem))[:56].strip() or "imported"
    taken = {name.casefold() for name in managing.profile_names()}
    names = chain([base], (f"{base} {number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in taken)
