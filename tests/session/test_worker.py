"""Which passes run, and which are skipped or cancelled, when recognition is slower than speech."""

import numpy as np
import pytest

from dictate.audio.phrase import Phrase, Stage
from dictate.session import events, worker
from tests.fakes import PATIENCE_S, FakeRecognizer, Log, sound

SPEAKING, PAUSED, ENDED, CUT = Stage


def snapshot(stage, text, number=0):
    samples = np.concatenate([sound(word) for word in text.split()])
    return Phrase(0, samples, number, stage, len(samples))


class Rig:
    def __init__(self):
        self.log = Log()
        self.models = {name: FakeRecognizer(name) for name in ("old", "new")}
        self.recognizer = self.models["old"]
        self.worker = worker.Worker(self.models.__getitem__, self.log)
        self.worker.load_model("old")

    def get_stuck_on(self, phrase):
        self.recognizer.may_finish.clear()
        self.worker.recognize(phrase)
        return self.recognizer.passes.get(timeout=PATIENCE_S)[1]

    def finish(self):
        self.recognizer.may_finish.set()
        self.worker.close()


@pytest.fixture
def rig():
    rig = Rig()
    yield rig
    rig.finish()


def test_only_the_newest_partial_is_run(rig):
    rig.get_stuck_on(snapshot(SPEAKING, "one"))
    for text in ("one two", "one two three", "one two three four"):
        rig.worker.recognize(snapshot(SPEAKING, text))
    rig.finish()

    assert rig.log.texts(events.Partial) == ["one", "one two three four"]


@pytest.mark.parametrize(
    ("running", "newer", "is_cancelled"),
    [
        (SPEAKING, snapshot(SPEAKING, "one two"), False),
        (SPEAKING, snapshot(PAUSED, "one"), True),
        (SPEAKING, snapshot(ENDED, "one"), True),
        (SPEAKING, snapshot(CUT, "one"), True),
        (PAUSED, snapshot(ENDED, "one"), False),
        (PAUSED, snapshot(ENDED, "one two"), True),
        (PAUSED, snapshot(PAUSED, "one two"), True),
        (ENDED, snapshot(ENDED, "two", number=1), False),
        (CUT, snapshot(PAUSED, "two", number=1), False),
    ],
)
def test_a_pass_is_cancelled_only_if_it_delays_final_text(rig, running, newer, is_cancelled):
    cancellation = rig.get_stuck_on(snapshot(running, "one"))
    rig.worker.recognize(newer)
    rig.worker.end_stream(lambda: None)

    assert cancellation.requested == is_cancelled


def test_rest_holds_back_partials_but_not_final_text(rig, monkeypatch):
    monkeypatch.setattr(worker, "REST_SHARE", 1e8)
    rig.worker.recognize(snapshot(SPEAKING, "one"))
    rig.log.wait_for(events.Partial)
    rig.worker.recognize(snapshot(SPEAKING, "one two"))
    rig.worker.recognize(snapshot(ENDED, "one two"))
    rig.log.wait_for(events.Final)

    assert rig.log.texts(events.Partial) == ["one"]


def test_the_model_changes_only_at_a_pause(rig):
    rig.get_stuck_on(snapshot(SPEAKING, "one"))
    rig.worker.load_model("new")
    for number, (stage, text) in enumerate([(CUT, "one"), (ENDED, "two"), (ENDED, "three")]):
        rig.worker.recognize(snapshot(stage, text, number))
    rig.finish()

    order = [getattr(event, "name", None) or event.transcript.text for event in rig.log.events]
    assert order == ["old", "one", "two", "new", "three"]
    assert rig.models["new"].passes.qsize() == 1


def test_the_old_model_serves_on_if_the_new_one_fails(rig):
    rig.log.wait_for(events.ModelLoaded)
    rig.worker.load_model("missing")
    rig.worker.recognize(snapshot(ENDED, "one"))
    rig.finish()

    assert len(rig.log.of(events.ModelFailed)) == 1
    assert rig.log.texts(events.Final) == ["one"]
