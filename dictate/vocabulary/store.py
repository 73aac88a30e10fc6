"""The dictionaries in a profile."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

from dictate.errors import DictateError
from dictate.language.lexicon import Lexicon
from dictate.language.pairs import PairCounts
from dictate.profile import Profile
from dictate.vocabulary import compiled, replaced
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.lessons import Lesson, LessonKind, add_lesson, forget_empty, stored_lessons
from dictate.vocabulary.pronouncing import english_sounds
from dictate.vocabulary.sayings import PHONES, SPELLED, SUPPRESSED, Listed, write_sounds

__all__ = ["MY_WORDS", "Dictionary", "Lesson", "LessonKind", "Listed", "Pronounced", "Vocabulary"]

MY_WORDS = "My words"
MOST_SAYINGS = 500_000
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Dictionary:
    name: str
    is_on: bool
    application: str  # If not empty, it is used only there.
    n_entries: int


@dataclass(frozen=True)
class Pronounced:
    """An entry that is ready to store. Making it is the slow part, and is where one is refused."""

    entry: Entry
    sayings: tuple[tuple[str, str, str], ...]
    dictionary: str = ""  # If given, it goes there, whatever the entries beside it do.

    @classmethod
    def of(cls, entry: Entry, lexicon: Lexicon | None = None) -> "Pronounced":
        """`lexicon` is that of the model in use."""
        if entry.suppressed:
            return cls(entry, ((SUPPRESSED, "", ""),))
        spelled = [
            (SPELLED, text * (text != entry.written), write_sounds(english_sounds(text, lexicon)))
            for text in entry.spellings
        ]
        given = [(PHONES, " ".join(phones), " ".join(phones)) for phones in entry.phones]
        return cls(entry, (*spelled, *given))


class Vocabulary:
    """Each change is atomic, and reaches every recognizer on the profile by its next phrase."""

    def __init__(
        self, profile: Profile, lexicon: Callable[[], Lexicon | None] = lambda: None
    ) -> None:
        """`lexicon` gives that of the model in use, which decides what can be pronounced."""
        self.profile, self.lexicon = profile, lexicon

    def dictionaries(self) -> list[Dictionary]:
        with self.profile.reading() as database:
            rows = database.execute(
                "SELECT name, is_on, application, (SELECT count(DISTINCT written) FROM sayings"
                " WHERE dictionary = dictionaries.id) FROM dictionaries ORDER BY name"
            ).fetchall()
        return [Dictionary(name, bool(is_on), *rest) for name, is_on, *rest in rows]

    def entries(self, dictionary: str | None = None, written: str | None = None) -> list[Listed]:
        """All of them, or those of one dictionary or written form; in order of written form."""
        with self.profile.reading() as database:
            wanted = {"dictionary": dictionary and _id_of(database, dictionary), "written": written}
            tests = "".join(f" AND {name} = :{name}" for name, value in wanted.items() if value)
            rows = database.execute(
                "SELECT name, written, kind, said, sounds FROM sayings, dictionaries"
                f" WHERE dictionary = dictionaries.id {tests}"
                " ORDER BY written, dictionary, sayings.id",
                wanted,
            ).fetchall()
        return [
            Listed(name, text, tuple(row[2:] for row in sayings))
            for (name, text), sayings in groupby(rows, lambda row: row[:2])
        ]

    def lessons(self) -> list[Lesson]:
        """The newest first."""
        with self.profile.reading() as database:
            return stored_lessons(database)

    def pairs(self) -> PairCounts:
        """Those of all lessons together."""
        with self.profile.reading() as database:
            return compiled.stored_pairs(database)

    def add(
        self,
        entries: Iterable[Entry | Pronounced],
        dictionary: str = MY_WORDS,
        kind: LessonKind = LessonKind.ADDED,
        name: str = "",
        pairs: PairCounts | None = None,
        also: Callable[[sqlite3.Connection, int], None] | None = None,
    ) -> int:
        """Returns the lesson. An entry that is there already gains any new ways to say it.

        The dictionary is made if need be. `also` is given the lesson within the same transaction.
        """
        lexicon = self.lexicon()
        ready = [e if isinstance(e, Pronounced) else Pronounced.of(e, lexicon) for e in entries]
        with self._changing() as database:
            lesson = add_lesson(database, kind, name, pairs)
            _add_sayings(database, ready, dictionary, lesson)
            if also:
                also(database, lesson)
        return lesson

    def replace(self, old: Listed, new: Entry, dictionary: str | None = None) -> None:
        """Edit an entry, or move it to another dictionary.

        It stays in its lesson: undoing one of its own could not bring the old entry back.
        """
        ready, dictionary = Pronounced.of(new, self.lexicon()), dictionary or old.dictionary
        stays = (new.written, dictionary) == (old.written, old.dictionary)
        with self._changing(removes=True) as database:
            source = _id_of(database, old.dictionary)
            (lesson,) = database.execute(
                "SELECT max(lesson) FROM sayings WHERE written = ? AND dictionary = ?",
                (old.written, source),
            ).fetchone()
            database.executemany(
                "DELETE FROM sayings WHERE (written, dictionary, kind, said) = (?, ?, ?, ?)",
                [
                    (old.written, source, *saying[:2])
                    for saying in old.sayings
                    if not (stays and saying in ready.sayings)
                ],
            )
            lesson = lesson or add_lesson(database, LessonKind.ADDED)
            _add_sayings(database, [ready], dictionary, lesson)

    def remove(self, written: Iterable[str], dictionary: str | None = None) -> int:
        """From one dictionary or from all. Returns how many of the forms were there."""
        with self._changing(removes=True) as database:
            source = dictionary and _id_of(database, dictionary)
            delete = (
                "DELETE FROM sayings WHERE written = ? AND dictionary = coalesce(?, dictionary)"
            )
            return sum(database.execute(delete, (text, source)).rowcount > 0 for text in written)

    def undo(self, lessons: Iterable[int]) -> None:
        """Take back all that they taught, and any dictionary that this leaves empty. What they
        replaced comes back."""
        with self._changing(removes=True) as database:
            for lesson in lessons:
                used = database.execute(
                    "SELECT DISTINCT dictionary FROM sayings WHERE lesson = ?", (lesson,)
                ).fetchall()
                database.execute("DELETE FROM sayings WHERE lesson = ?", (lesson,))
                replaced.put_back(database, lesson)
                database.execute("DELETE FROM lessons WHERE id = ?", (lesson,))
                database.executemany(
                    "DELETE FROM dictionaries WHERE id = ? AND NOT EXISTS"
                    " (SELECT * FROM sayings WHERE dictionary = dictionaries.id)",
                    used,
                )

    def create_dictionary(self, name: str) -> None:
        with self._changing() as database:
            _made_id_of(database, name)

    def change_dictionary(
        self,
        name: str,
        is_on: bool | None = None,
        application: str | None = None,
        new_name: str | None = None,
    ) -> None:
        with self._changing() as database:
            application = application and checked_name(application, "An application")
            changes = (is_on, application, None if new_name is None else checked_name(new_name))
            try:
                database.execute(
                    "UPDATE dictionaries SET is_on = coalesce(?, is_on), application ="
                    " coalesce(?, application), name = coalesce(?, name) WHERE id = ?",
                    (*changes, _id_of(database, name)),
                )
            except sqlite3.IntegrityError:
                raise DictateError(f"There is already a dictionary called “{new_name}”.") from None

    def remove_dictionary(self, name: str) -> None:
        with self._changing(removes=True) as database:
            database.execute("DELETE FROM dictionaries WHERE id = ?", (_id_of(database, name),))

    @contextmanager
    def _changing(self, removes: bool = False) -> Iterator[sqlite3.Connection]:
        with self.profile.writing() as database:
            yield database
            forget_empty(database)
            compiled.keep_up(database, removes)
        if removes:
            self.profile.compact()


def _add_sayings(
    database: sqlite3.Connection, entries: Sequence[Pronounced], dictionary: str, lesson: int
) -> None:
    if not entries:
        return
    names = dict.fromkeys(each.dictionary for each in entries)
    targets = {name: _made_id_of(database, name or dictionary) for name in names}
    places = [(each.entry.written, targets[each.dictionary]) for each in entries]
    # A form is either suppressed or said; the newer wish holds.
    wishes = {place: each.entry.suppressed for place, each in zip(places, entries, strict=True)}
    withdrawn = replaced.set_aside(database, [(*at, wish) for at, wish in wishes.items()], lesson)
    database.executemany(
        "INSERT OR IGNORE INTO sayings (written, dictionary, lesson, kind, said, sounds)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (
            (*place, lesson, *way)
            for place, each in zip(places, entries, strict=True)
            for way in each.sayings
            if each.entry.suppressed == wishes[place]
        ),
    )
    if database.execute("SELECT count(*) FROM sayings").fetchone()[0] > MOST_SAYINGS:
        raise DictateError(f"A profile holds at most {MOST_SAYINGS:,} words; remove some first.")
    if withdrawn:
        compiled.keep_up(database, after_removal=True)


def _id_of(database: sqlite3.Connection, dictionary: str) -> int:
    found = database.execute(
        "SELECT id FROM dictionaries WHERE name = ?", (checked_name(dictionary),)
    )
    if not (row := found.fetchone()):
        raise DictateError(f"There is no dictionary called “{dictionary}”.")
    return row[0]


def _made_id_of(database: sqlite3.Connection, dictionary: str) -> int:
    database.execute(
        "INSERT OR IGNORE INTO dictionaries (name) VALUES (?)", (checked_name(dictionary),)
    )
    return _id_of(database, dictionary)


def checked_name(name: str, owner: str = "A dictionary") -> str:
    if not (0 < len(name.strip()) <= _LONGEST_NAME and name.isprintable()):
        raise DictateError(f"{owner}'s name is one line of 1 to {_LONGEST_NAME} characters.")
    return name.strip()
