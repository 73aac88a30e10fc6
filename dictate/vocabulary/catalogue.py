"""A copy of a profile's entries, for a window to search and sort.

SQLite does all the work that grows with their number, because it does so without Python's lock.
A loop or a sort in Python, even on another thread, would hold the window up.
"""

import json
import sqlite3
import weakref
from dataclasses import dataclass
from threading import Lock

import numpy as np

from dictate.arrays import Array
from dictate.errors import DictateError
from dictate.language.spoken_forms import fold
from dictate.vocabulary import compiled
from dictate.vocabulary.store import Listed, Vocabulary

ORDERS = ("word, written", "ways = '', ways", "sounds = '', sounds", "name COLLATE NOCASE")
_FOLDED = "CASE length({0}) WHEN length(CAST({0} AS BLOB)) THEN lower({0}) ELSE fold({0}) END"
_ENTRIES = f"""
    CREATE TABLE entries AS SELECT name, written, {_FOLDED.format("written")} AS word,
        trim(group_concat({_FOLDED.format("said")}, char(10)), char(10)) AS ways,
        min(sounds) AS sounds,
        json_array(name, written, json_group_array(json_array(sayings.id, kind, said, sounds)))
            AS record
    FROM sayings, dictionaries WHERE dictionary = dictionaries.id GROUP BY written, dictionary;
    DETACH profile;
"""
_PATIENCE_MS = 30_000  # For another process's write.


@dataclass(frozen=True)
class Query:
    search: str = ""  # In written and spoken forms, whatever the capitals and accents.
    dictionary: str | None = None
    column: int = 0  # Into ORDERS.
    is_descending: bool = False


class Catalogue:
    """Make it and `find` in it off the window's thread. `entry` is quick on any."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        # A change from here on makes the revision stale, which only costs another load.
        self.revision = revision_of(vocabulary)
        self.dictionaries = vocabulary.dictionaries()
        self._lock = Lock()
        self._copy = sqlite3.connect(":memory:", uri=True, check_same_thread=False)
        weakref.finalize(self, self._copy.close)
        self._records: list[str] = []
        if not self.dictionaries:
            return
        self._copy.create_function("fold", 1, fold, deterministic=True)
        self._copy.execute("PRAGMA temp_store = MEMORY")
        address = f"{vocabulary.profile.path.absolute().as_uri()}?mode=ro"
        try:
            self._copy.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
            self._copy.execute("ATTACH ? AS profile", (address,))
            self._copy.executescript(_ENTRIES)
        except sqlite3.Error as error:
            raise DictateError(f"The profile's words cannot be read: {error}.") from error
        rows = self._copy.execute("SELECT record FROM entries ORDER BY rowid")
        self._records = [record for (record,) in rows]

    def __len__(self) -> int:
        return len(self._records)

    def find(self, query: Query) -> Array:
        """The numbers of the entries that match, in order."""
        if not self._records:
            return np.zeros(0, int)
        with self._lock:
            (numbers,) = self._copy.execute(
                "SELECT group_concat(number, ' ') FROM (SELECT rowid - 1 AS number FROM entries"
                " WHERE name = coalesce(:name, name) AND (instr(word, :text) OR instr(ways, :text))"
                f" ORDER BY {ORDERS[query.column]}, word LIMIT -1)",
                {"name": query.dictionary, "text": fold(query.search.strip())},
            ).fetchone()
        found = np.fromstring(numbers or "", int, sep=" ")
        return found[::-1] if query.is_descending else found

    def entry(self, number: int) -> Listed:
        dictionary, written, sayings = json.loads(self._records[number])
        return Listed(dictionary, written, tuple(tuple(each[1:]) for each in sorted(sayings)))


def revision_of(vocabulary: Vocabulary) -> int:
    with vocabulary.profile.reading() as database:
        return compiled.revision(database)
