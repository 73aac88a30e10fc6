"""Each fault of a real sound server is reported, and got over, while a session goes on."""

import os
import signal
from unittest.mock import patch

import numpy as np
import pytest
import soundfile

from dictate.audio import SAMPLE_RATE
from dictate.audio.microphone import Microphone, list_microphones
from dictate.errors import DictateError
from dictate.session import Session, events
from dictate.session.events import State
from tests.fakes import FakeCutter, FakeRecognizer, Log, transcript
from tests.system.conftest import PULSEAUDIO, need
from tests.system.helpers import wait_until


class PulseAudio:
    """Each microphone hears what is played into a sink of its own."""

    def __init__(self, environment, start, output_of):
        self._environment, self._start, self.output_of = environment, start, output_of
        self._modules = {}
        self.start()

    def start(self):
        need("pulseaudio", "pactl", "paplay")
        socket = self._environment["PULSE_SERVER"].removeprefix("unix:")
        protocol = f"module-native-protocol-unix socket={socket} auth-anonymous=1"
        self.process = self._start(*PULSEAUDIO[: PULSEAUDIO.index("-L")], "-L", protocol)
        self._add_devices()

    def _add_devices(self):
        wait_until(lambda: self.output_of("pactl", "info"))
        for name in ("Headset", "Webcam"):
            self._load("module-null-sink", f"sink_name=to{name}", "norewinds=1")
        self.plug("Headset")

    def plug(self, name):
        options = f"master=to{name}.monitor", f"source_properties=device.description={name}"
        self._modules[name] = self._load("module-remap-source", f"source_name={name}", *options)
        if name == "Headset":
            wait_until(lambda: self.make_default(name))

    def make_default(self, name):
        self.output_of("pactl", "set-default-source", name)
        return self.output_of("pactl", "get-default-source").strip() == name

    def unplug(self, name):
        self.output_of("pactl", "unload-module", self._modules[name])

    def _load(self, *module):
        return self.output_of("pactl", "load-module", *module).strip()


class ToneCutter(FakeCutter):
    """A phrase ends only when the microphone stops, so any fault comes in the middle of one."""

    def push(self, samples):
        return super().push(samples) if samples.any() else []


class ToneRecognizer(FakeRecognizer):
    """A tone's "word" is its pitch in hundreds of hertz."""

    def recognize(self, phrase, cancellation, expected):
        peak = np.abs(np.fft.rfft(phrase.samples)).argmax() * SAMPLE_RATE / len(phrase.samples)
        return transcript(str(round(peak / 100)))


@pytest.fixture
def kind_of_server():
    return PulseAudio


@pytest.fixture
def server(kind_of_server, environment, start, output_of):
    with patch.dict(os.environ, environment, clear=True):
        yield kind_of_server(environment, start, output_of)


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def session(server, log):
    with Session(log, load_recognizer=ToneRecognizer, make_cutter=ToneCutter) as session:
        yield session


@pytest.fixture
def listen(session, log):
    def listen(name=None):
        session.start(Microphone(name, recovers=True))
        log.wait_for(events.Level)

    return listen


@pytest.fixture
def say(server, log, tmp_path):
    def say(word, into="Headset", is_heard=True):
        tone = 0.3 * np.sin(2 * np.pi * 100 * int(word) * np.arange(4800) / SAMPLE_RATE)
        soundfile.write(tmp_path / "tone.wav", tone, SAMPLE_RATE)
        server.output_of("paplay", "--latency-msec=50", "-d", f"to{into}", tmp_path / "tone.wav")
        if is_heard:
            log.wait_until(lambda: word in log.texts(events.Partial))

    return say


def all_text(session, log):
    assert session.state is State.LISTENING
    session.close()
    assert not log.of(events.MicrophoneFailed)
    return log.texts(events.Final)


def test_devices_have_their_own_names_and_are_closed_after_use(server, session, listen, say):
    server.plug("Webcam")
    assert list_microphones() == ["Headset", "Webcam"]
    with pytest.raises(DictateError, match="No microphone is called “USB”"):
        Microphone("USB").open(print)

    listen("Webcam")
    say("4", into="Webcam")
    assert "Dictate" in server.output_of("pactl", "list", "source-outputs")
    session.stop()
    wait_until(lambda: "Dictate" not in server.output_of("pactl", "list", "source-outputs"))


@pytest.mark.parametrize("name", [None, "Headset"])
def test_unplugged_it_is_waited_for_and_nothing_else_is_heard(
    server, session, log, listen, say, name
):
    if name:
        server.plug("Webcam")
    listen(name)
    say("4")
    server.unplug("Headset")
    log.wait_for(events.MicrophoneLost)
    for sink in ("Headset", "Webcam"):
        say("9", into=sink, is_heard=False)
    server.plug("Headset")
    log.wait_for(events.MicrophoneRestored)
    say("6")

    assert all_text(session, log) == ["4", "6"]
    assert ["Headset" in event.message for event in log.of(events.MicrophoneLost)] == [True]
    assert log.of(events.MicrophoneRestored) == [events.MicrophoneRestored("Headset", False)]


@pytest.mark.parametrize("is_unplugged", [True, False])
def test_a_new_default_takes_over_and_is_named(server, session, log, listen, say, is_unplugged):
    server.plug("Webcam")
    listen()
    say("4")
    server.unplug("Headset") if is_unplugged else server.make_default("Webcam")
    log.wait_for(events.MicrophoneRestored)
    say("6", into="Webcam")

    assert all_text(session, log) == ["4", "6"]
    assert log.of(events.MicrophoneRestored) == [events.MicrophoneRestored("Webcam", True)]


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_server_that_stops_is_waited_for(server, session, log, listen, say, fault):
    listen("Headset")
    say("4")
    server.process.send_signal(fault)
    log.wait_for(events.MicrophoneLost)
    log.wait_for(events.Final)
    server.start() if fault == signal.SIGKILL else server.process.send_signal(signal.SIGCONT)
    log.wait_for(events.MicrophoneRestored)
    say("6")

    assert all_text(session, log) == ["4", "6"]


def test_muting_is_reported_until_sound_returns(server, session, log, listen, say, start):
    listen()
    server.output_of("pactl", "set-source-mute", "Headset", "1")
    start("pacat", "--latency-msec=50", "-d", "toHeadset", "/dev/urandom")
    log.wait_for(events.MuteChanged)
    server.output_of("pactl", "set-source-mute", "Headset", "0")
    log.wait_for(events.MuteChanged, 2)

    assert [event.muted for event in log.of(events.MuteChanged)] == [True, False]
