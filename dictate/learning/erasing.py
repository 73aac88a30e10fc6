"""Erase what was said in a span of time, so that no file of Dictate's holds it any longer."""

import math
from dataclasses import dataclass

from dictate import paths
from dictate.learning.adaptations import Adaptations
from dictate.learning.phrases import PhraseStore
from dictate.profile import Profile
from dictate.vocabulary.store import LessonKind, Vocabulary

_SPOKEN = (LessonKind.CORRECTION, LessonKind.ENROLMENT)


@dataclass(frozen=True)
class Erased:
    n_corrections: int = 0
    n_recordings: int = 0
    n_journals: int = 0
    unadapted: tuple[str, ...] = ()  # The models whose adaptation was made from any of it.


def erase(profile: Profile, since: float = -math.inf, until: float = math.inf) -> Erased:
    """The corrections and enrolment from one Unix time up to another, all that they taught, and
    the journals last written then. Words that the user typed or imported stay."""
    folder = paths.home() / "journals" / profile.name
    journals = [
        file
        for file in folder.rglob("*")
        if file.is_file() and since <= file.stat().st_mtime < until
    ]
    for file in journals:
        file.unlink(missing_ok=True)
    if not profile.path.exists():
        return Erased(n_journals=len(journals))

    vocabulary, adaptations = Vocabulary(profile), Adaptations(profile)
    lessons = {
        lesson.id: lesson.kind
        for lesson in vocabulary.lessons()
        if lesson.kind in _SPOKEN and since <= lesson.made_at < until
    }
    n_recordings = sum(phrase.lesson in lessons for phrase in PhraseStore(profile).listed())
    adapted = adaptations.adapted_models()
    vocabulary.undo(lessons)
    with profile.writing() as database:
        database.execute("DELETE FROM attempts WHERE made_at >= ? AND made_at < ?", (since, until))
    _tidy(profile)
    return Erased(
        [*lessons.values()].count(LessonKind.CORRECTION),
        n_recordings,
        len(journals),
        tuple(sorted({*adapted} - {*adaptations.adapted_models()})),
    )


def erase_voice(profile: Profile) -> Erased:
    """Every recording, with its text, and every adaptation. Words and word pairs stay."""
    if not profile.path.exists():
        return Erased()
    adapted, phrases = Adaptations(profile).adapted_models(), PhraseStore(profile).listed()
    with profile.writing() as database:
        for table in ("phrases", "adaptations", "attempts"):
            database.execute(f"DELETE FROM {table}")
    _tidy(profile)
    return Erased(n_recordings=len(phrases), unadapted=tuple(adapted))


def _tidy(profile: Profile) -> None:
    """Deleted rows are overwritten, but copies may linger where SQLite once moved them."""
    with profile.writing() as database:
        database.execute("COMMIT")  # VACUUM makes its own transaction.
        database.execute("PRAGMA temp_store = MEMORY")
        database.execute("VACUUM")
        database.execute("BEGIN")
