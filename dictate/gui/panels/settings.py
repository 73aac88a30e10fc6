"""Every setting, in one dialog."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dictate.audio.microphone import list_microphones
from dictate.desktop import Desktop
from dictate.desktop.checks import Check, run_checks
from dictate.gui.panels import computer_pages, data_pages, writing_pages
from dictate.gui.panels.pages import PagedPanel
from dictate.gui.panels.preferences import Preferences
from dictate.gui.theme import Theme
from dictate.profile import Profile


class SettingsDialog(PagedPanel):
    """Each change is stored at once. It is for the window to act on `preferences.changed` and on
    these signals. `desktop` is the one that holds the hotkey, if there is one."""

    profile_changed = Signal()  # The writing settings, or private mode.
    erased = Signal()  # Perhaps the journal that is being written, too.

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        preferences: Preferences,
        profile: Profile,
        desktop: Desktop | None = None,
        list_microphones: Callable[[], list[str]] = list_microphones,
        login_arguments: Sequence[str] = (),
    ) -> None:
        super().__init__(parent, theme, "Settings")
        self._preferences, self._profile, self._desktop = preferences, profile, desktop
        changed = self.profile_changed.emit
        self.set_pages(
            computer_pages.AppearancePage(self, preferences),
            computer_pages.ListeningPage(self, preferences, list_microphones),
            writing_pages.RulesPage(self, profile, changed),
            writing_pages.OwnPhrasesPage(self, profile, changed),
            computer_pages.ApplicationsPage(self, preferences, login_arguments),
            data_pages.PrivacyPage(self, profile, changed, self.erased.emit),
            data_pages.ProfilePage(self, profile),
            computer_pages.ChecksPage(self, self._checks),
        )
        preferences.changed.connect(self.refresh)

    def _checks(self) -> Iterator[Check]:
        chosen = self._preferences
        return _checks(self._desktop, self._profile, chosen.model, chosen.microphone, chosen.hotkey)


def _checks(
    shared: Desktop | None, profile: Profile, model: str, microphone: str, hotkey: str
) -> Iterator[Check]:
    with nullcontext(shared) if shared else Desktop() as desktop:
        yield from run_checks(
            desktop,
            profile=profile.name,
            model=model or None,
            microphone=microphone or None,
            hotkey=hotkey,
        )
