"""The page's journal, which never takes in text that was erased from the disk or was private."""

from dataclasses import replace

from dictate.journal import Draft, Journal
from dictate.writing.history import Edit

_ERASED = "\0"  # One for each erased character, so that later edits keep their places.


class PageJournal(Journal):
    def __init__(self, profile_name: str) -> None:
        super().__init__(profile_name)
        self._remainder: str | None = None  # The text as it may be stored, if not all of it may.

    def follow(self, edit: Edit, draft: Draft) -> None:
        """As `record`. A part of the text is given no file, which it would replace when saved."""
        if self._file and not self._file.exists():
            self._remainder = _ERASED * (len(draft.text) - len(edit.inserted) + len(edit.removed))
        if self._remainder is None:
            self.record(edit, draft)
            return
        self._remainder = edit.applied_to(self._remainder)
        if self._remainder.replace(_ERASED, "").strip():
            self.record(edit, Draft(self._remainder))
        else:
            self.clear()

    def start_afresh(self) -> None:
        """The page holds another text, or has been saved."""
        self._remainder = None
        self.clear()

    def withhold(self, text: str) -> None:
        """None of the page as it stands may be stored, now or later."""
        self._remainder = _ERASED * len(text)

    def recover(self) -> Draft | None:
        draft = super().recover()
        return draft and replace(draft, text=draft.text.replace(_ERASED, ""))
