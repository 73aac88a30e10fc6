"""Where in a text the dictated words lie, with their sound. All of it is in memory, and bounded."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dictate.audio import SAMPLE_RATE
from dictate.audio.phrase import Excerpt
from dictate.session.pieces import (
    Cause,
    Piece,
    following,
    joined,
    narrowed,
    touched_by,
    word_by_word,
    wording,
)
from dictate.session.utterance import Utterance
from dictate.writing.field import Span
from dictate.writing.history import Edit, difference
from dictate.writing.outcome import Placed

MOST_SAMPLES = 10 * 60 * SAMPLE_RATE  # 38 MB.
DOUBTFUL_BELOW = 0.6
_MOST_PHRASES = 2000
_UNDO_DEPTH = 100


class Said(NamedTuple):
    span: Span
    utterance: Utterance
    words: range


class Revision(NamedTuple):
    """What the text now has for each piece of an utterance; None where that is as it was."""

    utterance: Utterance
    texts: dict[range, str | None]


class _Placement(NamedTuple):
    start: int
    end: int
    utterance: Utterance
    relative: tuple[Piece, ...]  # So that an edit elsewhere need not move each one.

    @classmethod
    def of(cls, utterance: Utterance, pieces: list[Piece]) -> "_Placement":
        start = pieces[0].start
        return cls(start, pieces[-1].end, utterance, tuple(p.moved(-start) for p in pieces))

    @property
    def pieces(self) -> list[Piece]:
        return [piece.moved(self.start) for piece in self.relative]


class Dictated:
    def __init__(self, text: str) -> None:
        self._text = text
        self._placements: list[_Placement] = []  # The newest last. Replaced, never changed.
        self._by_text: dict[int, list[_Placement]] = {}  # For when undo brings a text back.
        self._sounds: deque[tuple[Utterance, int]] = deque()
        self._revised: dict[Utterance, Revision] = {}

    @property
    def has_revisions(self) -> bool:
        return bool(self._revised)

    def place(self, utterance: Utterance, placed: Iterable[Placed]) -> None:
        pieces: list[Piece] = []
        for each in placed:
            piece = Piece(*each.span, each.words, self._text[slice(*each.span)])
            if not each.words or not wording(piece.original):
                continue
            if pieces and piece.words.start < pieces[-1].words.stop:
                piece = joined([pieces.pop(), piece])
            pieces.append(piece._replace(original=self._text[piece.start : piece.end]))
        if pieces:
            newest = _Placement.of(utterance, [p for piece in pieces for p in word_by_word(piece)])
            self._placements = [*self._placements[1 - _MOST_PHRASES :], newest]
            self._keep_sound(utterance)

    def follow(self, text: str, edit: Edit | None = None, cause: Cause = Cause.UNKNOWN) -> None:
        """Take in the text as an edit has left it."""
        if text == self._text:
            return
        edit = edit or difference(self._text, text)
        self._by_text.pop(hash(self._text), None)
        self._by_text[hash(self._text)] = before = self._placements
        if len(self._by_text) > _UNDO_DEPTH:
            del self._by_text[next(iter(self._by_text))]
        self._text = text
        if cause is Cause.UNDONE and hash(text) in self._by_text:
            self._placements = self._by_text[hash(text)]
        else:
            self._placements = list(self._after(edit, cause))
        earlier = {p.utterance: p.relative for p in before}
        for placement in self._near(edit.new):
            if any(p.is_edited for p in placement.relative + earlier.get(placement.utterance, ())):
                self._note_revision(placement)

    def said(self, span: Span) -> list[Said]:
        """In the order of the text. An empty span finds the word that it touches."""
        found: list[Said] = []
        reach = span.start == span.end
        for placement in reversed(self._near(span)):
            pieces = [
                piece
                for piece in placement.pieces
                if piece.start < min(piece.end, span.end + reach) and span.start - reach < piece.end
                if not any(s.span.start < piece.end and piece.start < s.span.end for s in found)
            ]
            if pieces:
                whole = joined(pieces[:1] if reach else pieces)
                found.append(Said(Span(whole.start, whole.end), placement.utterance, whole.words))
        return sorted(found[:1] if reach else found, key=lambda said: said.span)

    def doubts(self, within: Span) -> list[Span]:
        return [
            Span(piece.start, piece.end)
            for placement in self._near(within)
            for piece in placement.pieces
            if not piece.is_edited
            and min(placement.utterance.words[i].confidence for i in piece.words) < DOUBTFUL_BELOW
        ]

    def take_revisions(self, unless_at: int | None = None) -> list[Revision]:
        """Those since the last call, but for any whose edited words touch that position."""
        busy = {
            placement.utterance
            for placement in (() if unless_at is None else self._near(Span(unless_at, unless_at)))
            if any(p.is_edited and p.start <= (unless_at or 0) <= p.end for p in placement.pieces)
        }
        return [self._revised.pop(each) for each in list(self._revised) if each not in busy]

    def _near(self, span: Span) -> list[_Placement]:
        start, end = span
        return [p for p in self._placements if p.start <= end and start <= p.end]

    def _after(self, edit: Edit, cause: Cause) -> Iterator[_Placement]:
        is_writers = cause in (Cause.WRITTEN, Cause.EXTENDED, Cause.CORRECTED)
        if is_writers:
            edit = narrowed(edit, cause)
        touched = {p.utterance: touched_by(p.pieces, edit, cause) for p in self._near(edit.old)}
        # Text that was said twice has two utterances, and the newer lies within the older.
        spans = [joined(pieces) for pieces in touched.values() if pieces]
        is_one_place = all(a.start <= b.end and b.start <= a.end for a in spans[:2] for b in spans)
        is_rewritten = is_writers and bool(edit.inserted.strip())
        if cause is Cause.EXTENDED:  # Unless it scratches a rewriting, which takes its lesson back.
            is_rewritten &= any(piece.is_edited for each in touched.values() for piece in each)
        takes_text = is_one_place and (is_rewritten or cause is Cause.TYPED)
        edit_end, growth = edit.old.end, edit.growth
        for placement in self._placements:
            start, end, utterance, relative = placement
            if utterance in touched:
                if pieces := following(placement.pieces, touched[utterance], edit, takes_text):
                    yield _Placement.of(utterance, pieces)
            elif start > edit_end:
                yield _Placement(start + growth, end + growth, utterance, relative)
            else:
                yield placement

    def _note_revision(self, placement: _Placement) -> None:
        texts: dict[range, str | None] = {}
        for piece in placement.pieces:
            now = wording(self._text[piece.start : piece.end])
            if not piece.is_edited or now == wording(piece.original):
                texts[piece.words] = None
            elif now:  # To delete words says nothing of what was said.
                texts[piece.words] = now
        self._revised[placement.utterance] = Revision(placement.utterance, texts)

    def _keep_sound(self, utterance: Utterance) -> None:
        if isinstance(utterance.audio, Excerpt):
            self._sounds.append((utterance, len(utterance.audio.samples)))
            excess = sum(size for _, size in self._sounds) - MOST_SAMPLES
            while excess > 0:
                oldest, size = self._sounds.popleft()
                oldest.audio, excess = None, excess - size
