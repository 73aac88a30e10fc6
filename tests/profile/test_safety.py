import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from dictate import paths
from dictate.errors import DictateError
from dictate.language.pairs import PairCounts
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.phrases import KnownPhrase, PhraseStore
from dictate.profile import Profile, managing
from dictate.vocabulary.documents import learn
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.soundness import DERIVED_TABLES
from dictate.vocabulary.store import LessonKind, Vocabulary

SCRIPT = """
import os, sys
from dictate.profile import Profile
from dictate.vocabulary.store import Entry, Vocabulary
store = Vocabulary(Profile.named())
"""


@pytest.fixture
def store():
    store = Vocabulary(Profile.named())
    store.add([Entry("nginx", "engine x")], pairs=PairCounts.of({("run", "nginx"): 2}))
    return store


def alter(path, sql):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)


@pytest.mark.parametrize(
    "damage", [lambda b: b[:10_000], lambda b: b"", lambda b: b[:8192] + b"x" * 8192 + b[16384:]]
)
def test_a_damaged_profile_is_reported_and_kept(store, damage):
    store.profile.path.write_bytes(damaged := damage(store.profile.path.read_bytes()))
    with pytest.raises(DictateError, match="damaged"):
        Vocabulary(Profile.named()).add([Entry("word")])
    assert store.profile.path.read_bytes() == damaged


def test_a_newer_profile_is_refused(store):
    alter(store.profile.path, "PRAGMA user_version = 999")
    with pytest.raises(DictateError, match="newer"):
        store.entries()


def test_two_processes_write_at_once():
    script = SCRIPT + "for n in range(15): store.add([Entry(f'{sys.argv[1]}{n}', phones='AH')])"
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(Vocabulary(Profile.named()).entries()) == 30


def test_a_kill_in_the_middle_of_an_import_changes_nothing(store):
    before = store.entries()
    # Enough text to overflow SQLite's cache, so that the file itself has been written to.
    entries = "(Entry(str(n) * 2000, phones='AH') for n in range(500))"
    script = SCRIPT + f"store.add({entries}, also=lambda *_: os.kill(os.getpid(), 9))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert store.entries() == before
    store.profile.check()


def test_a_profile_moves_privately_without_foreign_triggers_and_is_erased(store, tmp_path):
    managing.export_profile(store.profile, copy := tmp_path / "copy")
    alter(copy, "CREATE TRIGGER t AFTER INSERT ON lessons BEGIN DELETE FROM sayings; END")
    moved = Vocabulary(managing.import_profile(copy, "moved"))
    moved.add(())
    assert moved.entries() == store.entries()
    assert list(moved.pairs().items()) == [(("run", "nginx"), 2)]
    assert {f.stat().st_mode & 0o777 for f in (copy, moved.profile.path)} == {0o600}
    with pytest.raises(DictateError, match="already"):
        managing.import_profile(copy, "moved")
    (journals := paths.home() / "journals" / "moved").mkdir(parents=True)
    managing.erase_profile("moved")
    assert managing.profile_names() == ["default"] and not journals.exists()


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE sayings SET sounds = 'QQ'",
        "UPDATE lessons SET pairs = x'00'",
        "DELETE FROM dictionaries",
        "UPDATE lessons SET kind = 'other'",
        "UPDATE lessons SET made_at = 'noon'",
        "UPDATE dictionaries SET name = ' padded'",
        "INSERT INTO dictionaries (id, name) VALUES (-1, 'Marks')",
        "INSERT INTO lessons VALUES (9223372036854775807, 'added', '', 0, NULL)",
        "INSERT INTO sayings VALUES (9, 1, 1, 'nginx', 'suppressed', '', '')",
        "INSERT INTO phrases VALUES (1, 1, 1e999, 'a', '', x'00')",
        "INSERT INTO attempts VALUES (1, 0, 'classic', 1e300, 1, 0, 1, 1, 0, 0, 1)",
        "DROP TABLE settings; CREATE VIEW settings AS SELECT 'a' AS name, '1' AS value",
    ],
)
def test_an_unsound_export_is_not_imported(store, tmp_path, sql):
    managing.export_profile(store.profile, copy := tmp_path / "copy")
    alter(copy, sql)
    with pytest.raises(DictateError, match="cannot be imported"):
        managing.import_profile(copy, "moved")
    assert managing.profile_names() == ["default"]


def test_every_table_moves_to_another_machine(store, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Take two.")
    learn(store, [tmp_path / "a.txt"])
    store.change_dictionary("My words", is_on=False, application="mail")
    store.profile.set_setting("mark", [7])
    phrases = PhraseStore(store.profile)
    adding = phrases.adding([KnownPhrase(np.zeros(1600, np.float32), "hello")])
    store.add((), kind=LessonKind.ENROLMENT, also=adding)
    attempt = Attempt("classic", 1.8e9, 1, 0, 0.1, 9, 2, 1, True)
    Adaptations(store.profile).record(attempt, phrases.listed(), {"bias": np.ones(3)})
    managing.export_profile(store.profile, copy := tmp_path / "copy")
    monkeypatch.setenv("DICTATE_HOME", str(tmp_path / "other"))

    moved = managing.import_profile(copy, "default")

    def rows(profile):
        with profile.reading() as database:
            names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            kept = {name for (name,) in names} - {*DERIVED_TABLES, "sqlite_sequence"}
            return {name: database.execute(f"SELECT * FROM {name}").fetchall() for name in kept}

    assert rows(moved) == rows(store.profile) and all(rows(moved).values())


def test_an_import_drops_nul_characters(store, tmp_path):
    managing.export_profile(store.profile, copy := tmp_path / "copy")
    alter(copy, "UPDATE sayings SET written = 'ng' || char(0) || 'inx'")
    assert Vocabulary(managing.import_profile(copy, "moved")).entries() == store.entries()


def test_a_wrong_file_or_an_unwritable_home_is_named(store, tmp_path, monkeypatch):
    (letter := tmp_path / "letter").write_text("Dear Sir, " * 100)
    with pytest.raises(DictateError, match="letter is not a whole profile"):
        managing.import_profile(letter, "moved")
    monkeypatch.setenv("DICTATE_HOME", str(letter))
    with pytest.raises(DictateError, match="cannot be made"):
        managing.import_profile(store.profile.path, "moved")
