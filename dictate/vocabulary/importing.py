"""Bring a file of words in: first a preview, which changes nothing, and then one lesson."""

from dataclasses import dataclass, replace
from pathlib import Path

from dictate.errors import DictateError
from dictate.language.lexicon import Lexicon
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.formats import read_words
from dictate.vocabulary.formats.found import Found, Skipped
from dictate.vocabulary.progress import Progress, counted, unwatched
from dictate.vocabulary.store import (
    MOST_SAYINGS,
    LessonKind,
    Pronounced,
    Vocabulary,
    checked_name,
)

_MOST_WAYS = 100  # To say one word.


@dataclass(frozen=True)
class ImportPreview:
    path: Path
    format: str
    dictionary: str  # For the entries whose own the file does not name.
    new: list[Pronounced]  # With those that are there already, but gain a way to say them.
    present: list[Pronounced]
    skipped: list[Skipped]

    @property
    def summary(self) -> str:
        return (
            f"{self.format}: {counted(len(self.new), 'new entry', 'new entries')}, "
            f"{len(self.present):,} already there, {counted(len(self.skipped), 'line')} skipped."
        )

    @property
    def dictionaries(self) -> list[str]:
        """Those that the entries go to."""
        entries = self.new or self.present
        return list(dict.fromkeys(each.dictionary or self.dictionary for each in entries))

    @property
    def destination(self) -> str:
        names = self.dictionaries
        return f"“{names[0]}”" if len(names) == 1 else f"{len(names):,} dictionaries"

    def all_into(self, dictionary: str) -> "ImportPreview":
        """What is there already in one dictionary may be new to another."""
        entries = [replace(each, dictionary="") for each in self.new + self.present]
        return replace(self, dictionary=dictionary, new=entries, present=[])

    def apply(self, vocabulary: Vocabulary) -> int:
        """Returns the lesson, for `Vocabulary.undo`."""
        return vocabulary.add(self.new, self.dictionary, LessonKind.IMPORT, self.path.name)


def preview_import(
    path: Path,
    vocabulary: Vocabulary | None = None,
    dictionary: str | None = None,
    progress: Progress = unwatched,
    lexicon: Lexicon | None = None,  # Of the model in use, if there is no vocabulary to say.
) -> ImportPreview:
    """By default, entries go to the dictionaries that the file names, or one named after it."""
    form, findings = read_words(path, MOST_SAYINGS + 1)
    if len(findings) > MOST_SAYINGS:
        raise DictateError(
            f"{path}: more than {MOST_SAYINGS:,} words, which is all a profile holds"
        )
    ready: dict[tuple[str, str], Pronounced] = {}
    skipped = []
    lexicon = vocabulary.lexicon() if vocabulary else lexicon
    for index, found in enumerate(findings):
        progress(index / len(findings))
        if isinstance(found, Skipped):
            skipped.append(found)
            continue
        try:
            each = Pronounced.of(_entry_of(found), lexicon)
            if dictionary is None and found.dictionary:
                each = replace(each, dictionary=checked_name(found.dictionary))
            key = each.dictionary.lower(), each.entry.written
            ready[key] = _merged(ready[key], each) if key in ready else each
        except DictateError as error:
            skipped.append(Skipped(found.line, found.written or found.spoken, str(error)))

    if dictionary is None:
        dictionary = "".join(filter(str.isprintable, path.stem))[:100].strip() or "Imported"
    stored = _ways_in(vocabulary) if vocabulary else set()
    new: list[Pronounced] = []
    present: list[Pronounced] = []
    for (own, written), each in ready.items():
        name = own or dictionary.strip().lower()
        is_there = all((name, written, kind, said) in stored for kind, said, _ in each.sayings)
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
    return Pronounced(entry, sayings, earlier.dictionary)


def _ways_in(vocabulary: Vocabulary) -> set[tuple[str, ...]]:
    with vocabulary.profile.reading() as database:
        rows = database.execute(
            "SELECT name, written, kind, said FROM sayings, dictionaries"
            " WHERE dictionary = dictionaries.id"
        )
        return {(name.lower(), *rest) for name, *rest in rows}
