"""Words for entries, lessons and trials, shared by the command line and the window."""

import time
from collections.abc import Iterable

from dictate.language.inflection import inflected
from dictate.transcript import Transcript
from dictate.vocabulary.progress import counted
from dictate.vocabulary.sayings import PHONES, SUPPRESSED
from dictate.vocabulary.store import Lesson, LessonKind

LONGEST_QUOTE = 60  # Of a written form, in a message.
_VERBS = {
    LessonKind.ADDED: "Added",
    LessonKind.IMPORT: "Imported",
    LessonKind.DOCUMENTS: "Learned from",
    LessonKind.CORRECTION: "Corrected",
}


def ways_to_say(sayings: Iterable[tuple[str, str, str]]) -> str:
    """Empty for a word that is said only as it is written."""
    ways = [
        "(never written)" if kind == SUPPRESSED else f"/{said}/" if kind == PHONES else said
        for kind, said, _ in sayings
    ]
    return "; ".join(way or "(as written)" for way in ways) if any(ways) else ""


def what_was_taught(lesson: Lesson) -> str:
    entries = counted(lesson.n_entries, "entry", "entries")
    if lesson.n_entries == 1:
        entries = f"“{lesson.first_written[:LONGEST_QUOTE]}”"
    parts = [entries] * bool(lesson.n_entries) + ["word pairs"] * lesson.has_pairs
    verb = _VERBS.get(lesson.kind, lesson.kind.value.capitalize())
    if lesson.kind is LessonKind.ADDED and lesson.only_suppresses:
        verb = "Suppressed"
    return f"{verb} {lesson.name}".strip() + f": {' and '.join(parts) or 'recordings'}"


def when(lesson: Lesson) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(lesson.made_at))


def was_heard(written: str, transcript: Transcript) -> bool:
    """As whole words, with any capitals, plural or possessive."""
    heard = " ".join(word.written for word in transcript.words)
    forms = (written, inflected(written, False), inflected(written, True))
    return any(f" {form} ".casefold() in f" {heard} ".casefold() for form in forms)
