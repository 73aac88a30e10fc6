"""A document's text as a string. Python counts code points, and Qt counts UTF-16 units."""

import re
from bisect import bisect_left
from dataclasses import replace

from PySide6.QtGui import QTextCursor, QTextDocument

from dictate.writing.history import Edit, difference

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
# Besides line breaks, Qt takes its own two marks for frames as the end of a paragraph.
_BREAKS = re.compile("[\u2028\u2029\ufdd0\ufdd1]")


class Mirror:
    """Follows each change, so that a long document is never read whole."""

    def __init__(self, document: QTextDocument) -> None:
        self._document = document
        self.read()

    def read(self) -> None:
        """Unlike `toPlainText`, keeps no-break spaces."""
        self.text = _BREAKS.sub("\n", self._document.toRawText())
        self._wide = _wide_in(self.text, 0)

    def position(self, index: int) -> int:
        return index + bisect_left(self._wide, index)

    def index(self, position: int) -> int:
        wide = self._wide
        return position - bisect_left(range(len(wide)), position, key=lambda n: wide[n] + n)

    def follow(self, position: int, removed: int, added: int) -> Edit:
        """From `contentsChange`, whose counts may take in more than has changed, or than exists."""
        old, size = self.text, self._document.characterCount() - 1
        old_size = self.position(len(old))
        position = min(position, size, old_size)
        tail = max(min(old_size - position - removed, size - position - added), 0)
        cursor = QTextCursor(self._document)
        cursor.setPosition(position)
        cursor.setPosition(size - tail, QTextCursor.MoveMode.KeepAnchor)
        start, end = self.index(position), self.index(old_size - tail)
        edit = difference(old[start:end], _BREAKS.sub("\n", cursor.selectedText()))
        edit = replace(edit, start=start + edit.start)

        first, last = (bisect_left(self._wide, index) for index in edit.old)
        growth = edit.growth
        later = [index + growth for index in self._wide[last:]]
        self._wide[first:] = _wide_in(edit.inserted, edit.start) + later
        self.text = edit.applied_to(old)
        if self.position(len(self.text)) == size:
            return edit
        self.read()
        return difference(old, self.text)


def qt_length(text: str) -> int:
    return len(text) + len(_TWO_UNITS.findall(text))


def _wide_in(text: str, offset: int) -> list[int]:
    return [offset + found.start() for found in _TWO_UNITS.finditer(text)]
