import os
import queue
import subprocess
import sys

import pytest

from dictate.errors import DictateError
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.background import WAIT, BackgroundAdapter, is_due
from dictate.learning.enrolment import enrol
from dictate.learning.phrases import PRIVATE

PATIENCE_S = 600  # The child gets next to no CPU on a busy machine.


@pytest.fixture
def events():
    return queue.Queue()


@pytest.fixture
def adapter(profile, events):
    adapter = BackgroundAdapter(profile, "classic", events.put, events.put)
    yield adapter
    adapter.close()


def result_of(events):
    while isinstance(event := events.get(timeout=PATIENCE_S), float | int):
        pass
    return event


def test_it_is_due_once_enough_phrases_are_new(adapted, readings):
    enrol(adapted, readings[24:28])
    assert not is_due(adapted, "classic") and is_due(adapted, "accurate")

    enrol(adapted, readings[28:31])
    assert is_due(adapted, "classic")

    adapted.set_setting(PRIVATE, True)
    assert not is_due(adapted, "classic")


def test_a_reset_is_not_undone_until_more_is_new(adapted, readings):
    Adaptations(adapted).reset()
    assert not is_due(adapted, "classic")

    enrol(adapted, readings[24:31])
    assert is_due(adapted, "classic")


def test_it_waits_for_dictation_to_end_and_then_adapts(adapter, profile, events, readings):
    enrol(profile, readings[:5])
    adapter.set_live(True)
    adapter.phrase_added()
    assert adapter._thread is None

    adapter.set_live(False)
    events.get(timeout=PATIENCE_S)
    if hasattr(os, "getpriority"):
        assert os.getpriority(os.PRIO_PROCESS, adapter._child.pid) == 19
    attempt = result_of(events)

    assert isinstance(attempt, Attempt) and Adaptations(profile).attempts() == [attempt]


def test_a_fault_is_reported(adapter, events):
    adapter.adapt_now()

    result = result_of(events)

    assert isinstance(result, DictateError) and "needs 5 different phrases" in str(result)


@pytest.mark.parametrize("is_cancelled", [True, False])
def test_a_kill_leaves_the_profile_whole(adapted, adapter, events, is_cancelled):
    before = adapted.path.read_bytes()
    adapter.adapt_now()
    while not events.get(timeout=PATIENCE_S):
        pass

    if is_cancelled:
        adapter.close()
        assert all(isinstance(event, float) for event in events.queue)
    else:
        adapter._child.kill()
        assert "stopped unexpectedly" in str(result_of(events))

    assert not adapter.is_running and adapted.path.read_bytes() == before


def test_a_kill_while_storing_leaves_the_earlier_adaptation(adapted):
    script = """
import os, sys, numpy
from dictate.learning import adaptations, phrases
from dictate.profile import Profile
profile, replace = Profile.named(), adaptations._replace
adaptations._replace = lambda *arguments: (replace(*arguments), os._exit(9))
store = adaptations.Adaptations(profile)
store.record(store.attempts()[0], phrases.PhraseStore(profile).listed(), {"a": numpy.ones(10**6)})
"""
    before = adapted.path.read_bytes()

    assert subprocess.run([sys.executable, "-c", script]).returncode == 9

    assert adapted.path.read_bytes() != before
    adapted.check()
    assert adapted.path.read_bytes() == before


def test_a_waiting_child_does_nothing_and_ends_with_its_parent(adapted):
    command = [sys.executable, "-m", "dictate.learning.child", adapted.path, "classic", WAIT]

    ended = subprocess.run(command, input=b"", capture_output=True, timeout=PATIENCE_S)

    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")
