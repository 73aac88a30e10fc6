"""The corrected and enrolled phrases in a profile: the only audio that Dictate keeps."""

import io
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import soundfile

from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.errors import DictateError
from dictate.profile import Profile

PRIVATE = "private"  # The setting under which nothing that is said is stored.
MOST_BYTES = 50_000_000  # Of audio: about 50 minutes.
LEAST_PHRASES = 5  # To adapt on.
LONGEST_S = 45.0  # Every model can hear this much at once.


@dataclass(frozen=True)
class KnownPhrase:
    samples: Floats
    text: str  # All that is said in the samples.
    heard: str = ""  # What had been recognised.


@dataclass(frozen=True)
class StoredPhrase:
    id: int
    lesson: int
    duration_s: float
    text: str
    heard: str
    size_bytes: int


def is_private(profile: Profile) -> bool:
    return bool(profile.setting(PRIVATE, False))


def require_learning(profile: Profile) -> None:
    if is_private(profile):
        raise DictateError("Nothing is stored or learned in private mode; turn it off first.")


class PhraseStore:
    def __init__(self, profile: Profile, most_bytes: int = MOST_BYTES) -> None:
        self._profile = profile
        self._most_bytes = most_bytes

    def adding(self, phrases: Iterable[KnownPhrase]) -> Callable[[sqlite3.Connection, int], None]:
        """For the `also` of `Vocabulary.add`. The oldest phrases make room for the new.

        Audio that is there already takes the new text. It stores none in private mode, and none
        that has no text or lasts over LONGEST_S.
        """
        rows = [
            (duration_s, _storable(phrase.text), _storable(phrase.heard), _flac(phrase.samples))
            for phrase in (() if is_private(self._profile) else phrases)
            if phrase.text.strip()
            and 0 < (duration_s := len(phrase.samples) / SAMPLE_RATE) <= LONGEST_S
        ]

        def add(database: sqlite3.Connection, lesson: int) -> None:
            for row in rows:
                same = (row[0], row[-1])
                database.execute("DELETE FROM phrases WHERE duration_s = ? AND audio = ?", same)
                database.execute("INSERT INTO phrases VALUES (NULL, ?, ?, ?, ?, ?)", (lesson, *row))
            database.execute(
                "DELETE FROM phrases WHERE id IN (SELECT id FROM (SELECT id, sum(size)"
                " OVER (ORDER BY id DESC) AS total FROM (SELECT id, length(audio) AS size"
                " FROM phrases)) WHERE total > ?)",
                (self._most_bytes,),
            )

        return add

    def listed(self) -> list[StoredPhrase]:
        """The oldest first."""
        with self._profile.reading() as database:
            return stored_phrases(database)

    def samples(self, phrase: StoredPhrase) -> Floats | None:
        """None if the phrase has been erased since it was listed, or cannot be played."""
        with self._profile.reading() as database:
            row = database.execute(
                "SELECT CAST(audio AS BLOB) FROM phrases WHERE id = ?", (phrase.id,)
            ).fetchone()
        if not row:
            return None
        try:
            with soundfile.SoundFile(io.BytesIO(row[0])) as file:
                fits = 0 < file.frames <= LONGEST_S * SAMPLE_RATE
                is_ours = fits and (file.samplerate, file.channels) == (SAMPLE_RATE, 1)
                return file.read(dtype="float32") if is_ours else None
        except soundfile.SoundFileError:
            return None


def stored_phrases(database: sqlite3.Connection) -> list[StoredPhrase]:
    rows = database.execute(
        "SELECT id, lesson, duration_s, text, heard, length(audio) FROM phrases ORDER BY id"
    )
    return [StoredPhrase(*row) for row in rows]


def _flac(samples: Floats) -> bytes:
    file = io.BytesIO()
    whole = np.clip(np.rint(np.nan_to_num(samples) * 32768), -32768, 32767).astype(np.int16)
    soundfile.write(file, whole, SAMPLE_RATE, format="FLAC")
    return file.getvalue()


def _storable(text: str) -> str:
    """A command line can hold lone surrogates, which SQLite cannot."""
    return text.encode(errors="replace").decode()
