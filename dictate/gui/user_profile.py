"""The profile that the window works with, which may turn out to be damaged."""

from PySide6.QtCore import QObject, Signal

from dictate.errors import DictateError
from dictate.gui.background import Courier
from dictate.learning.phrases import is_private
from dictate.profile import Profile
from dictate.session.destination import Manner
from dictate.writing.settings import WritingSettings

_WITHOUT = (
    "Meanwhile you can dictate, but without your words, and nothing is learned or journalled."
)


class UserProfile(QObject):
    changed = Signal()

    def __init__(self, profile: Profile, courier: Courier) -> None:
        super().__init__()
        self.given, self.name = profile, profile.name
        self.usable: Profile | None = profile
        self.problem = ""
        self.is_private = False
        self.manner = Manner()
        self._courier = courier
        self._readings = 0
        try:
            profile.check()
            self.manner.settings, self.is_private = _settings_of(profile)
        except DictateError as error:
            self.give_up(str(error))

    @property
    def may_store(self) -> bool:
        """A damaged profile cannot tell whether it is private."""
        return bool(self.usable) and not self.is_private

    def give_up(self, problem: str) -> None:
        self.usable, self.problem = None, f"{problem} {_WITHOUT}"
        self.changed.emit()

    def reread(self) -> None:
        """In the background, since another process may be writing to it."""
        self._readings = reading = self._readings + 1

        def take(read: tuple[WritingSettings, bool]) -> None:
            if reading == self._readings and read != (self.manner.settings, self.is_private):
                self.manner.settings, self.is_private = read
                self.changed.emit()

        if profile := self.usable:
            self._courier.run(lambda: _settings_of(profile), take, lambda _: None)


def _settings_of(profile: Profile) -> tuple[WritingSettings, bool]:
    return WritingSettings.load(profile), is_private(profile)
