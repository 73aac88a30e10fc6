"""Erase what was said in a span of time, so that no file of Dictate's holds it any longer."""

import math
from dataclasses import dataclass, replace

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
    """As `erase_lessons`, and also the journals that were last written then."""
    folder = paths.home() / "journals" / profile.name
    files = [
        file
        for file in folder.rglob("*")
        if file.is_file() and since <= file.stat().st_mtime < until
    ]
    for file in files:
        file.unlink(missing_ok=True)
    n_journals = sum(file.suffix != ".lock" for file in files)
    return replace(erase_lessons(profile, since, until), n_journals=n_journals)


def erase_lessons(profile: Profile, since: float = -math.inf, until: float = math.inf) -> Erased:
    """The corrections and enrolment from one Unix time up to another, and all that they taught.
    Words that the user typed or imported stay."""
    if not profile.path.exists():
        return Erased()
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
    profile.compact()
    return Erased(
        [*lessons.values()].count(LessonKind.CORRECTION),
        n_recordings,
        unadapted=tuple(sorted({*adapted} - {*adaptations.adapted_models()})),
    )


def erase_voice(profile: Profile) -> Erased:
    """Every recording, with its text, and every adaptation. Words and word pairs stay."""
    if not profile.path.exists():
        return Erased()
    adapted, phrases = Adaptations(profile).adapted_models(), PhraseStore(profile).listed()
    with profile.writing() as database:
        for table in ("phrases", "adaptations", "attempts"):
            database.execute(f"DELETE FROM {table}")
    profile.compact()
    return Erased(n_recordings=len(phrases), unadapted=tuple(adapted))
