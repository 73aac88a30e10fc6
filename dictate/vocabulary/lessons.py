"""A profile's `lessons` table: the acts of teaching, each of which can be taken back."""

import sqlite3
import time
from dataclasses import dataclass
from enum import Enum

from dictate.arrays import pack_arrays
from dictate.language.pairs import PairCounts
from dictate.vocabulary import replaced
from dictate.vocabulary.sayings import SUPPRESSED


class LessonKind(Enum):
    ADDED = "added"
    IMPORT = "import"
    DOCUMENTS = "documents"
    CORRECTION = "correction"
    ENROLMENT = "enrolment"


@dataclass(frozen=True)
class Lesson:
    id: int
    kind: LessonKind
    name: str  # Of its source. Never a word, which would outlast its entry here.
    made_at: float  # Unix time.
    n_entries: int
    first_written: str  # Of its entries.
    only_suppresses: bool
    has_pairs: bool

    @property
    def is_about_words(self) -> bool:
        """Otherwise it holds only recordings."""
        return bool(self.n_entries or self.has_pairs)


def stored_lessons(database: sqlite3.Connection) -> list[Lesson]:
    """The newest first."""
    rows = database.execute(
        "SELECT lessons.id, lessons.kind, name, made_at, count(DISTINCT written),"
        " coalesce(min(written), ''), min(sayings.kind = ?), typeof(pairs) != 'null'"
        " FROM lessons LEFT JOIN sayings ON lesson = lessons.id"
        " GROUP BY lessons.id ORDER BY lessons.id DESC",
        (SUPPRESSED,),
    )
    return [
        Lesson(id_, LessonKind(kind), name, made_at, count, first, bool(suppresses), bool(pairs))
        for id_, kind, name, made_at, count, first, suppresses, pairs in rows
    ]


def add_lesson(
    database: sqlite3.Connection, kind: LessonKind, name: str = "", pairs: PairCounts | None = None
) -> int:
    packed = pack_arrays(vars(pairs)) if pairs else None
    row = (kind.value, name.encode(errors="replace").decode(), time.time(), packed)
    return database.execute("INSERT INTO lessons VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0


def forget_empty(database: sqlite3.Connection) -> None:
    """Those of which nothing is left. Their numbers are never used again."""
    replaced.forget_removed(database)
    tables = ["sayings", "phrases", "adaptation_sources"]
    unused = (
        f"NOT EXISTS (SELECT * FROM {table} WHERE lesson = lessons.id)"
        for table in tables + ["replaced_sayings"] * replaced.is_kept(database)
    )
    database.execute(f"DELETE FROM lessons WHERE typeof(pairs) = 'null' AND {' AND '.join(unused)}")
