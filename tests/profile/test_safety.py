import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from dictate import paths
from dictate.errors import DictateError
from dictate.language.pairs import PairCounts
from dictate.profile import Profile, managing
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.store import Vocabulary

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
        "DROP TABLE settings; CREATE VIEW settings AS SELECT 'a' AS name, '1' AS value",
    ],
)
def test_an_unsound_export_is_not_imported(store, tmp_path, sql):
    managing.export_profile(store.profile, copy := tmp_path / "copy")
    alter(copy, sql)
    with pytest.raises(DictateError, match="cannot be imported"):
        managing.import_profile(copy, "moved")
    assert managing.profile_names() == ["default"]
