"""The adaptations in a profile, and the record of every try at making one."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

from dictate.arrays import Array, pack_arrays
from dictate.learning.phrases import StoredPhrase, stored_phrases
from dictate.profile import Profile

_RESET_AT = "reset_at_phrase"  # A setting.


@dataclass(frozen=True)
class Attempt:
    """The errors are those of the unadapted and the adapted model on held-out phrases."""

    model: str
    made_at: float  # Unix time.
    n_phrases: int  # That it learned from.
    n_left_out: int  # Since their text did not fit their audio.
    speech_s: float
    n_words: int  # Held out.
    errors_before: int
    errors_after: int
    is_kept: bool


class Adaptations:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def adapted_models(self) -> list[str]:
        with self._profile.reading() as database:
            return [row[0] for row in database.execute("SELECT model FROM adaptations ORDER BY 1")]

    def attempts(self, model: str | None = None) -> list[Attempt]:
        """The oldest first."""
        with self._profile.reading() as database:
            rows = database.execute(
                "SELECT * FROM attempts WHERE model = coalesce(?, model) ORDER BY id", (model,)
            ).fetchall()
        return [Attempt(*row[2:-1], bool(row[-1])) for row in rows]  # type: ignore[call-arg]

    def last_phrase_tried(self, model: str) -> int:
        """A reset counts as a try, or it would be undone at the next start."""
        with self._profile.reading() as database:
            return database.execute(
                "SELECT max(last_phrase) FROM (SELECT last_phrase FROM attempts WHERE model = ?"
                " UNION SELECT CAST(value AS INTEGER) FROM settings WHERE name = ? UNION SELECT 0)",
                (model, _RESET_AT),
            ).fetchone()[0]

    def record(
        self, attempt: Attempt, phrases: Sequence[StoredPhrase], arrays: Mapping[str, Array]
    ) -> bool:
        """Stores the arrays too, if the attempt is to be kept. But if any of the phrases that it
        was made from has been erased, it stores nothing and returns False."""
        packed = pack_arrays(arrays)
        if not self._profile.path.exists():
            return False
        with self._profile.writing() as database:
            if not set(phrases) <= set(stored_phrases(database)):
                return False
            if attempt.is_kept:
                _replace(database, attempt.model, packed, {phrase.lesson for phrase in phrases})
            row = (max(phrase.id for phrase in phrases), *astuple(attempt))
            database.execute(f"INSERT INTO attempts VALUES (NULL{', ?' * len(row)})", row)
        return True

    def reset(self, model: str | None = None) -> int:
        """Back to the unadapted model, or all of them. Returns how many were adapted.

        The phrases stay, so adapting again brings it back.
        """
        with self._profile.writing() as database:
            mark = "REPLACE INTO settings SELECT ?, coalesce(max(id), 0) FROM phrases"
            database.execute(mark, (_RESET_AT,))
            database.execute("DELETE FROM attempts WHERE model = coalesce(?, model)", (model,))
            delete = "DELETE FROM adaptations WHERE model = coalesce(?, model)"
            return database.execute(delete, (model,)).rowcount


def _replace(database: sqlite3.Connection, model: str, packed: bytes, lessons: set[int]) -> None:
    database.execute("DELETE FROM adaptations WHERE model = ?", (model,))
    database.execute("INSERT INTO adaptations VALUES (?, random(), ?)", (model, packed))
    database.executemany(
        "INSERT INTO adaptation_sources VALUES (?, ?)", ((model, lesson) for lesson in lessons)
    )
