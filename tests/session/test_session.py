import threading

import pytest

from dictate.errors import DictateError
from dictate.session import capture, events
from dictate.session.events import State
from tests.fakes import PATIENCE_S, FakeRecognizer, FakeSource, Log, fake_session, write_recording


@pytest.fixture(autouse=True)
def patient_watchdog(monkeypatch):
    monkeypatch.setattr(capture, "WAIT_S", PATIENCE_S)


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def source():
    return FakeSource()


@pytest.fixture
def recognizer():
    return FakeRecognizer()


@pytest.fixture
def session(log, recognizer):
    with fake_session(log, load_recognizer=lambda _: recognizer) as session:
        yield session
        recognizer.may_finish.set()


def states(log):
    return [event.state for event in log.of(events.StateChanged)]


def wait_until_off(log):
    log.wait_until(lambda: State.OFF in states(log))


def test_text_shows_while_speaking_and_then_settles(session, source, log):
    session.start(source)
    source.say("one two")
    log.wait_until(lambda: "one two" in log.texts(events.Partial))
    assert not log.of(events.Final)

    source.say("three.")
    log.wait_for(events.Final)
    assert log.texts(events.Final) == ["one two three"]


def test_listening_is_announced_only_once_samples_arrive(session, source, log):
    session.start(source)
    assert source.opened.wait(PATIENCE_S)
    assert states(log) == [State.OPENING]

    source.say("two")
    log.wait_for(events.Level)
    assert states(log) == [State.OPENING, State.LISTENING]
    assert log.of(events.Level) == [events.Level(0.25)]


def test_stopping_mid_phrase_delivers_its_text_before_off(session, source, log):
    session.start(source)
    source.say("one two")
    session.stop()
    wait_until_off(log)

    assert log.events[-2].transcript.text == "one two"
    assert isinstance(log.events[-2], events.Final)


def test_closing_delivers_pending_text_and_leaves_the_device_to_another_thread(log, source):
    with fake_session(log) as session:
        session.start(source)
        source.say("one. two")

    assert log.texts(events.Final) == ["one", "two"]
    assert source.closed.is_set()
    assert threading.current_thread() not in source.threads


def test_speech_during_model_loading_is_kept(log, source):
    may_load = threading.Event()

    def load_slowly(model):
        assert may_load.wait(PATIENCE_S)
        return FakeRecognizer(model)

    with fake_session(log, load_recognizer=load_slowly) as session:
        session.start(source)
        source.say("one two. three.")
        log.wait_for(events.Level, 5)
        may_load.set()

    assert log.texts(events.Final) == ["one two", "three"]


def test_speech_waits_for_another_model_if_the_first_fails(log, source):
    def load(model):
        if model == "damaged":
            raise DictateError("install it again")
        return FakeRecognizer(model)

    with fake_session(log, "damaged", load) as session:
        session.start(source)
        source.say("one.")
        log.wait_for(events.ModelFailed)
        session.load_model("classic")

    assert log.of(events.ModelFailed) == [events.ModelFailed("install it again")]
    assert log.texts(events.Final) == ["one"]


def test_detection_goes_on_while_recognition_is_stuck(session, source, log, recognizer):
    recognizer.may_finish.clear()
    session.start(source)
    source.say("one two three. " * 20)
    log.wait_for(events.Level, 80)
    assert not log.of(events.Final)

    recognizer.may_finish.set()
    log.wait_for(events.Final, 20)
    assert log.texts(events.Final) == ["one two three"] * 20


def test_quick_restarts_keep_the_order_and_get_a_stream_each(session, log, recognizer):
    for word in ("one", "two", "three"):
        source = FakeSource()
        session.start(source)
        source.say(word)
    session.close()

    assert log.texts(events.Final) == ["one", "two", "three"]
    assert recognizer.streams == 3
    assert states(log).count(State.OFF) == 1


def test_a_microphone_that_cannot_open_is_reported(session, log):
    session.start(FakeSource(DictateError("it is busy")))
    wait_until_off(log)

    assert log.of(events.MicrophoneFailed) == [events.MicrophoneFailed("it is busy")]
    assert State.LISTENING not in states(log)


def test_a_microphone_that_dies_is_reported_and_its_words_kept(session, log, monkeypatch):
    class DiesAfterSpeaking(FakeSource):
        def open(self, deliver):
            form = super().open(deliver)
            self.say("one two")
            monkeypatch.setattr(capture, "WAIT_S", 0.01)
            return form

    source = DiesAfterSpeaking()
    session.start(source)
    wait_until_off(log)

    assert "not sending sound" in log.of(events.MicrophoneFailed)[0].message
    assert log.texts(events.Final) == ["one two"]
    assert source.closed.wait(PATIENCE_S)


def test_a_device_that_hangs_on_closing_holds_no_text_back(session, source, log):
    thawed = threading.Event()
    source.close = thawed.wait
    session.start(source)
    source.say("one")
    session.stop()
    wait_until_off(log)
    thawed.set()

    assert log.texts(events.Final) == ["one"]


def test_a_run_of_zeros_is_reported_until_sound_returns(session, source, log):
    session.start(source)
    source.say("." * 10 + "one" + "." * 30 + "two")
    session.close()

    assert [event.muted for event in log.of(events.MuteChanged)] == [True, False]


def test_a_crash_loses_one_phrase_and_logs_none_of_it(session, source, log, caplog):
    session.start(source)
    source.say("one. six seven. two.")
    session.close()

    assert log.texts(events.Final) == ["one", "", "two"]
    assert len(log.of(events.RecognitionFailed)) == 1
    assert "ValueError" in caplog.text
    assert "six" not in caplog.text


def test_a_file_gives_text_and_progress(session, log, tmp_path):
    path = write_recording(tmp_path / "a.wav", "one two. three")
    session.transcribe_file(path)
    log.wait_for(events.FileFinished)

    assert log.texts(events.FileText) == ["one two", "three"]
    assert [event.fraction for event in log.of(events.FileProgress)] == [0.5, 1.0]
    assert log.events[-1] == events.FileFinished(path)


def test_a_cancelled_file_keeps_its_text_so_far(session, log, recognizer, tmp_path):
    recognizer.may_finish.clear()
    path = write_recording(tmp_path / "a.wav", "one. two")
    cancellation = session.transcribe_file(path)
    log.wait_for(events.FileText)
    cancellation.request()
    recognizer.may_finish.set()
    log.wait_for(events.FileFinished)

    assert log.texts(events.FileText) == ["one"]
    assert log.events[-1] == events.FileFinished(path, cancelled=True)
