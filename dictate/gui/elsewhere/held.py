"""Text that could not be typed where it was meant to go, until the user says what to do with it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from dictate.errors import DictateError
from dictate.gui.elsewhere.typist import put_at_cursor
from dictate.gui.page_journal import PageJournal
from dictate.gui.user_profile import UserProfile
from dictate.journal import Draft
from dictate.session.destination import Destination
from dictate.session.pieces import wording
from dictate.transcript import Word
from dictate.writing.field import Ability, MemoryField
from dictate.writing.history import difference
from dictate.writing.outcome import Heard

INSERT, EDIT, DISCARD = "insert held text", "edit held text", "discard held text"
_FROM_LAST_TIME = "This text had not been typed when Dictate last ended."
_SHOWN_CHARACTERS = 240


class Held(QObject):
    """It has a journal of its own, so that after a crash it is offered again."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, profile: UserProfile) -> None:
        super().__init__()
        self.text, self.reason = "", _FROM_LAST_TIME
        self._profile = profile
        self._journal = PageJournal(profile.name, "held")
        if profile.may_store and (draft := self._journal.recover()):
            self.text = draft.text
        profile.checked.connect(self._follow_privacy)
        self._follow_privacy()

    @property
    def excerpt(self) -> str:
        text = " ".join(self.text.split())
        half = _SHOWN_CHARACTERS // 2
        return text if len(text) <= 2 * half else f"{text[:half]} … {text[-half:]}"

    @property
    def is_withheld(self) -> bool:
        """Whether some of it was private, or has been erased from the disk."""
        return self._journal.is_partial

    def add(self, text: str, reason: str) -> None:
        if text.strip():
            field = MemoryField(self.text)
            put_at_cursor(field, text.lstrip(" "))
            self.set_text(field.text(), reason)

    def write(self, words: Sequence[Word], reason: str) -> None:
        """Add a phrase as dictation, even if it could pass for a command on what is held."""
        field = MemoryField(self.text, Ability.NONE)
        destination = Destination(field, replace(self._profile.manner))
        if destination.write(words).heard is not Heard.DICTATION:
            self.add(Destination(MemoryField(), self._profile.manner).preview(words), reason)
        elif wording(field.text()):
            self.set_text(field.text(), reason)

    def set_text(self, text: str, reason: str = "") -> None:
        old, self.text, self.reason = self.text, text, reason
        self._record(old)
        self.changed.emit()

    def close(self) -> None:
        self._journal.close()

    def _follow_privacy(self) -> None:
        if self._profile.is_private:
            self._journal.erase_all()
        self._record(self.text)

    def _record(self, old: str) -> None:
        if not self.text:
            self._journal.start_afresh()
        elif not self._profile.may_store:
            self._journal.withhold(self.text)
        else:
            must_wait = self._profile.is_being_checked()
            try:
                self._journal.follow(difference(old, self.text), Draft(self.text), must_wait)
            except DictateError as error:
                self.failed.emit(str(error))
