"""Bring a file of words in: first a preview, which changes nothing, and then one lesson."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dictate.errors import DictateError
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.formats import read_words
from dictate.vocabulary.formats.found import Found, Skipped
from dictate.vocabulary.progress import Progress, counted, unwatched
from dictate.vocabulary.store import MOST_SAYINGS, LessonKind, Pronounced, Vocabulary

_MOST_WAYS = 100  # To say one word.


@dataclass(frozen=True)
class ImportPreview:
    path: Path
    format: str
    dictionary: str
    new: list[Pronounced]  # With those that are there already, but gain a way to say them.
    present: list[Pronounced]
    skipped: list[Skipped]

    @property
    def summary(self) -> str:
        return (
            f"{self.format}: {counted(len(self.new), 'new entry', 'new entries')}, "
            f"{len(self.present):,} already there, {counted(len(self.skipped), 'line')} skipped."
        )

    def apply(self, vocabulary: Vocabulary) -> int:
        """Returns the lesson, for `Vocabulary.undo`."""
        return vocabulary.add(self.new, self.dictionary, LessonKind.IMPORT, self.path.name)


def preview_import(
    path: Path,
    vocabulary: Vocabulary | None = None,
    dictionary: str | None = None,
    progress: Progress = unwatched,
) -> ImportPreview:
    """The dictionary is by default named after the file."""
    form, unread = read_words(path)
    findings = list(islice(unread, MOST_SAYINGS + 1))
    if len(findings) > MOST_SAYINGS:
        raise DictateError(
            f"{path}: more than {MOST_SAYINGS:,} words, which is all a profile holds"
        )
    ready: dict[str, Pronounced] = {}
    skipped = []
    for index, found in enumerate(findings):
        progress(index / len(findings))
        if isinstance(found, Skipped):
            skipped.append(found)
            continue
        try:
            each = Pronounced.of(_entry_of(found))
            written = each.entry.written
            ready[written] = _merged(ready[written], each) if written in ready else each
        except DictateError as error:
            skipped.append(Skipped(found.line, found.written or found.spoken, str(error)))

    if dictionary is None:
        dictionary = "".join(filter(str.isprintable, path.stem))[:100].strip() or "Imported"
    stored = _ways_in(vocabulary, dictionary) if vocabulary else set()
    new: list[Pronounced] = []
    present: list[Pronounced] = []
    for written, each in ready.items():
        is_there = all((written, kind, said) in stored for kind, said, _ in each.sayings)
        (present if is_there else new).append(each)
    return ImportPreview(path, form, dictionary, new, present, skipped)


def _entry_of(found: Found) -> Entry:
    # No-break and zero-width spaces come along when a list is copied from a web page.
    written = found.written.replace("\N{NO-BREAK SPACE}", " ").strip("\N{ZERO WIDTH SPACE}")
    spoken = (found.spoken,) if found.spoken.strip() else ()
    phones = (tuple(found.phones.split()),) if found.phones else ()
    return Entry(written, spoken, phones, found.suppressed)


def _merged(earlier: Pronounced, later: Pronounced) -> Pronounced:
    a, b = earlier.entry, later.entry
    if a.suppressed != b.suppressed:
        raise DictateError("The file both adds and suppresses it; the earlier line counts.")
    sayings = tuple(dict.fromkeys(earlier.sayings + later.sayings))
    if len(sayings) > _MOST_WAYS:
        raise DictateError(f"It already has {_MOST_WAYS} ways to be said.")
    entry = Entry(a.written, a.spellings + b.spellings, a.phones + b.phones, a.suppressed)
    return Pronounced(entry, sayings)


def _ways_in(vocabulary: Vocabulary, dictionary: str) -> set[tuple[str, str, str]]:
    with vocabulary.profile.reading() as database:
        return set(
            database.execute(
                "SELECT written, kind, said FROM sayings"
                " WHERE dictionary = (SELECT id FROM dictionaries WHERE name = ?)",
                (dictionary.strip().encode(errors="replace").decode(),),
            )
        )
