import os
import signal
import subprocess
import sys
from pathlib import Path
from queue import SimpleQueue

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dictate import journal as journal_module
from dictate import paths
from dictate.journal import Draft, Journal
from dictate.learning.erasing import erase
from dictate.profile import Profile
from dictate.writing.history import Edit

WRITER = """
from itertools import count
from dictate.journal import Draft, Journal
from dictate.writing.history import Edit
journal, text = Journal("default"), ""
for number in count():
    edit = Edit(len(text), "", f"{number} ")
    text = edit.applied_to(text)
    journal.record(edit, Draft(text))
    print(number, flush=True)
"""


def files():
    return sorted((paths.home() / "journals").rglob("*.*"))


def add(journal, text, more):
    journal.record(Edit(len(text), "", more), Draft(text + more))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_loses_nothing_that_was_recorded():
    command, checkout = [sys.executable, "-c", WRITER], Path(__file__).parents[1]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=checkout) as writer:
        for _ in range(300):
            writer.stdout.readline()
        assert Journal("default").recover() is None
        assert {file.stat().st_mode & 0o777 for file in files()} == {0o600}
        writer.send_signal(signal.SIGKILL)
        recorded = 300 + len(writer.stdout.readlines())

    assert Journal("another").recover() is None
    journal = Journal("default")
    numbers = journal.recover().text.split()
    journal.clear()
    assert numbers == [str(number) for number in range(len(numbers))]
    assert len(numbers) >= recorded
    assert files() == []


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 5), st.text(max_size=8)), max_size=12))
def test_any_edits_come_back(monkeypatch, edits):
    monkeypatch.setattr(journal_module, "_MOST_EDITS", 4)
    journal, text = Journal("default"), "x"
    add(journal, "", text)
    for start, size, inserted in edits:
        start = min(start + 1, len(text))
        edit = Edit(start, text[start : start + size], inserted)
        text = edit.applied_to(text)
        journal.record(edit, Draft(text))
    journal.close()

    assert journal.recover() == Draft(text)
    journal.clear()
    assert files() == []


def test_a_torn_last_record_costs_only_itself():
    journal = Journal("default")
    add(journal, "", "one")
    add(journal, "one", " two")
    add(journal, "one two", " three")
    journal.close()
    files()[0].write_bytes(files()[0].read_bytes()[:-5])
    assert journal.recover().text == "one two"

    add(journal, "one two", " four")
    journal.close()
    assert journal.recover().text == "one two four"
    journal.close()


def test_it_goes_on_after_being_erased_from_outside():
    journal = Journal("default")
    add(journal, "", "one")
    erase(Profile.named())
    assert files() == []
    add(journal, "one", " two")

    assert Journal("default").recover() is None
    journal.close()
    assert journal.recover().text == "one two"
    journal.close()


def test_edits_reach_the_disk_without_another_call(monkeypatch):
    synced = SimpleQueue()
    monkeypatch.setattr(journal_module, "_SYNC_DELAY_S", 0.01)
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.put(os.fstat(descriptor)))
    journal = Journal("default")

    for text, more in (("", "one"), ("one", " two")):
        add(journal, text, more)
        file, folder = synced.get(timeout=60), synced.get(timeout=60)
        assert file.st_size == files()[0].stat().st_size
        assert folder.st_ino == files()[0].parent.stat().st_ino
    journal.close()
