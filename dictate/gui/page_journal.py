"""The page's journal, which does not bring back text that the user has erased from the disk."""

from dataclasses import replace

from dictate.journal import Draft, Journal
from dictate.writing.history import Edit

_ERASED = "\0"  # One for each erased character, so that later edits keep their places.


class PageJournal(Journal):
    def __init__(self, profile_name: str) -> None:
        super().__init__(profile_name)
        self._remainder: str | None = None  # The text as it may be stored, after an erasure.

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

    def skip(self, edit: Edit) -> None:
        """For an edit that may not be stored."""
        if self._remainder is not None:
            blank = replace(edit, inserted=_ERASED * len(edit.inserted))
            self._remainder = blank.applied_to(self._remainder)

    def recover(self) -> Draft | None:
        draft = super().recover()
        return draft and replace(draft, text=draft.text.replace(_ERASED, ""))
