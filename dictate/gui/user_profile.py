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
    checked = Signal()  # The file had changed, and `is_private` is now up to date.

    def __init__(self, profile: Profile, courier: Courier) -> None:
        super().__init__()
        self.given, self.name = profile, profile.name
        self.usable: Profile | None = profile
        self.problem = ""
        self.is_private = False
        self.manner = Manner()
        self._courier = courier
        self._readings = 0
        self._read_at = self._asked_at = self._stamp()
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
        self.checked.emit()

    def is_being_checked(self) -> bool:
        """Another process may just have turned private mode on. If so, `checked` will follow."""
        stamp = self._stamp()
        if stamp != self._asked_at:
            self.reread()
        return stamp != self._read_at

    def reread(self) -> None:
        """In the background, since another process may be writing to it."""
        self._readings = reading = self._readings + 1
        self._asked_at = stamp = self._stamp()

        def take(read: tuple[WritingSettings, bool]) -> None:
            if reading != self._readings:
                return
            is_news = read != (self.manner.settings, self.is_private)
            is_newer, self._read_at = stamp != self._read_at, stamp
            if is_news:
                self.manner.settings, self.is_private = read
                self.changed.emit()
            if is_news or is_newer:
                self.checked.emit()

        def go_on(_: Exception) -> None:
            take((self.manner.settings, self.is_private))

        if profile := self.usable:
            self._courier.run(lambda: _settings_of(profile), take, go_on)

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = self.given.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size


def _settings_of(profile: Profile) -> tuple[WritingSettings, bool]:
    return WritingSettings.load(profile), is_private(profile)
