"""Which recognised words a stretch of text stands for, and how that follows an edit."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from dictate.writing.history import Edit, difference

_WORD = re.compile(r"\w+(?:[-'\u2019.,:/@]\w+)*")
_LONGEST = 400  # Characters. No words were misheard for more.


class Cause(Enum):
    TYPED = auto()
    WRITTEN = auto()  # By a phrase or a command, over a selection.
    EXTENDED = auto()  # Likewise with nothing selected, so it only reformats the words before.
    CORRECTED = auto()
    UNDONE = auto()  # Or redone.
    UNKNOWN = auto()


class Piece(NamedTuple):
    start: int
    end: int
    words: range  # Of its utterance.
    original: str
    is_edited: bool = False

    def moved(self, by: int) -> "Piece":
        return self._replace(start=self.start + by, end=self.end + by)


def wording(text: str) -> str:
    """Without the marks around its words."""
    return " ".join(_WORD.findall(text))


def joined(pieces: Sequence[Piece], gap: str = " ") -> Piece:
    first, last = pieces[0], pieces[-1]
    words = range(min(p.words.start for p in pieces), max(p.words.stop for p in pieces))
    return Piece(first.start, last.end, words, gap.join(piece.original for piece in pieces))


def word_by_word(piece: Piece) -> list[Piece]:
    """Such as "Mr. Gray", which a rule made of as many words as it has."""
    parts = list(re.finditer(r"\S+", piece.original))
    if len(parts) != len(piece.words):
        return [piece]
    return [
        Piece(*part.span(), range(index, index + 1), part[0]).moved(piece.start)
        for part, index in zip(parts, piece.words, strict=True)
    ]


def narrowed(edit: Edit, cause: Cause) -> Edit:
    """To the whole words that differ. A writer's change of case is no difference."""
    old, new = edit.removed, edit.inserted
    if cause is not Cause.CORRECTED and len((old + new).lower()) == len(old + new):
        change = difference(old.lower(), new.lower())
    else:
        change = difference(old, new)
    head, tail = change.start, len(old) - change.old.end
    splits_word = any(
        text[at - 1 : at].isalnum() and text[at : at + 1].isalnum()
        for text in (old, new)
        for at in (head, len(text) - tail)
        if at
    )
    if (change.removed or change.inserted) and (splits_word or cause is Cause.CORRECTED):
        while head and not old[head - 1].isspace():
            head -= 1
        while tail and not old[-tail].isspace():
            tail -= 1
    return Edit(edit.start + head, old[head : len(old) - tail], new[head : len(new) - tail])


def touched_by(pieces: Sequence[Piece], edit: Edit, cause: Cause) -> list[Piece]:
    """Those that the edit rewrites. Typing also rewrites a word that it lengthens or joins."""
    start, end = edit.old
    touched = [piece for piece in pieces if piece.start < end and start < piece.end]
    if cause is not Cause.TYPED:
        return touched
    left = [piece for piece in pieces if piece.start < piece.end == start]
    right = [piece for piece in pieces if end == piece.start < piece.end]
    emptied = [piece for piece in pieces if start <= piece.start == piece.end <= end]
    if edit.inserted:
        touched += emptied + [piece for piece in left if _goes_on(piece, edit.inserted)]
        touched += right * (
            edit.inserted[-1].isalnum() and bool(touched or edit.inserted.isalnum())
        )
    else:
        touched += emptied + (left + right if left and (right or emptied) else [])
    return sorted(touched, key=lambda piece: (piece.start, piece.end, piece.words.start))


def following(
    pieces: Sequence[Piece], touched: Sequence[Piece], edit: Edit, takes_text: bool
) -> list[Piece]:
    """The touched pieces become one that stands for the new text, or else they go."""
    others = [piece for piece in pieces if piece not in touched]
    kept = [p.moved(edit.growth) if p.start >= edit.old.end else p for p in others]
    if touched and takes_text:
        whole = joined(touched)
        start, end = min(whole.start, edit.start), max(whole.end, edit.old.end) + edit.growth
        if end - start <= _LONGEST:
            kept.append(whole._replace(start=start, end=end, is_edited=True))
    return sorted(kept, key=lambda piece: (piece.start, piece.end))


def _goes_on(piece: Piece, typed: str) -> bool:
    """A space ends a retyped word, unless that is much shorter than what it replaces."""
    is_unfinished = piece.is_edited and piece.end - piece.start + 1 < 0.75 * len(piece.original)
    return typed[0].isalnum() or typed[0] in "-'\u2019" or (is_unfinished and typed[0] == " ")
