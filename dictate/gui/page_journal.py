"""A text's journal, which never takes in what was erased from the disk or was private."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from dictate.journal import Draft, Journal
from dictate.writing.history import Edit

_ERASED = "\0"  # One for each erased character, so that later edits keep their places.


class PageJournal(Journal):
    def __init__(self, profile_name: str, kind: str = "journal") -> None:
        super().__init__(profile_name, kind)
        self._remainder: str | None = None  # The text as it may be stored, if not all of it may.
        self._is_withholding = False

    @property
    def is_partial(self) -> bool:
        """Whether some of the text may not be stored."""
        return self._is_erased() or _ERASED in (self._remainder or "")

    def follow(self, edit: Edit, draft: Draft, must_wait: bool = False) -> None:
        """As `record`. A part of the text is given no file, which it would replace when saved.

        With `must_wait` nothing is written, and the next edit, which may be empty, catches up.
        """
        if self._is_erased():
            self._remainder = _ERASED * (len(draft.text) - edit.growth)
            self.clear()
        if self._is_withholding:
            self._remainder = self._remainder or edit.inverse.applied_to(draft.text)
            edit = replace(edit, inserted=_ERASED * len(edit.inserted))
        if self._remainder is not None:
            self._remainder = edit.applied_to(self._remainder)
            draft = Draft(self._remainder)
        if self._remainder is not None and not self._remainder.replace(_ERASED, "").strip():
            self.clear()
        elif must_wait:
            self._size = -1
        else:
            self.record(edit, draft)

    @contextmanager
    def withholding(self, is_needed: bool) -> Iterator[None]:
        """What is inserted meanwhile is never stored."""
        self._is_withholding = is_needed
        try:
            yield
        finally:
            self._is_withholding = False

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

    def _is_erased(self) -> bool:
        return bool(self._file and not self._file.exists())
