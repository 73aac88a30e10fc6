"""Typing, the first word, microphone faults and idling, on the tests' private servers."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic, process_time, sleep
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from benchmarks.measuring import Setup, print_table
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.audio.microphone import Microphone
from dictate.desktop import Desktop
from dictate.desktop.instance import Instance
from dictate.session import Session, events
from tests.desktop.helpers import HARD_TEXT, QT_TARGET, Target, set_preferences, write
from tests.desktop.x_server import User
from tests.fakes import FakeRecognizer, Log, transcript
from tests.system import conftest as fixtures
from tests.system.helpers import wait_until
from tests.system.test_microphone_faults import PulseAudio

CLIP_SAMPLES = SAMPLE_RATE * 6 // 10


def desktop(setup: Setup) -> None:
    with _private_desktop(setup.cache) as rig:
        print_table("Typing 500 characters into a Qt field under Xvfb", _typing(rig))
        print_table("Speech that starts as the hotkey goes down", [_first_words(rig, setup)])
        print_table("Time to notice a fault of the microphone", _faults(rig))
        print_table("With the microphone off", [_idling(rig)])


def idle_window(setup: Setup) -> None:
    """The whole program, with its window open, the hotkey bound and the microphone off."""
    with TemporaryDirectory() as home, _private_desktop(Path(home)) as rig:
        set_preferences()
        program = rig.start(sys.executable, "-m", "dictate", "--model", "classic")
        wait_until(lambda: rig.output_of("xdotool", "search", "--onlyvisible", "--name", "Untit"))
        rig.output_of("xdotool", "search", "--name", "Untitled", "windowfocus", "--sync")

        def is_recording():
            return "protocol-native" in rig.output_of("pactl", "list", "short", "source-outputs")

        def used_s():
            threads = Path(f"/proc/{program.pid}/task").glob("*/schedstat")
            return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

        sleep(10)
        for is_wanted in (True, False):  # Which shows that the hotkey is bound.
            rig.user.tap("ctrl", "alt", "space")
            wait_until(lambda is_wanted=is_wanted: is_recording() == is_wanted)
        sleep(5)
        started, used = monotonic(), used_s()
        sleep(30)
        share = (used_s() - used) / (monotonic() - started)
    title = "The window for 30 s, in front, with the hotkey bound and the microphone off"
    print_table(title, [{"Per cent of a core": 100 * share}])


@contextmanager
def _private_desktop(home: Path):
    with ExitStack() as parts:

        def use(fixture, *needs):
            return parts.enter_context(contextmanager(fixture.__wrapped__)(*needs))

        parts.enter_context(patch.dict(os.environ, DICTATE_HOME=str(home)))
        environment = use(fixtures.environment)
        start, output_of = (
            use(fixtures.start, environment),
            fixtures.output_of.__wrapped__(environment),
        )
        use(fixtures.screen, environment, start)
        parts.enter_context(patch.dict(os.environ, environment, clear=True))
        yield SimpleNamespace(
            start=start,
            output_of=output_of,
            sound=PulseAudio(environment, start, output_of),
            user=User(environment["DISPLAY"]),
            desktop=parts.enter_context(Desktop()),
        )


def _typing(rig):
    notes = Target(Path(os.environ["HOME"], "notes.json"))
    rig.start(*QT_TARGET, notes.file)
    window = wait_until(
        lambda: rig.output_of("xdotool", "search", "--onlyvisible", "--name", "notes")
    )
    rig.output_of("xdotool", "windowfocus", "--sync", window.split()[0])
    for layout in ("us", "de", "fr", "ru"):
        times_ms = []
        for _ in range(5):
            rig.output_of("setxkbmap", layout)  # Which also takes back the spare keys.
            rig.user.tap("ctrl", "shift", "home")
            rig.user.tap("backspace")
            notes.shows("")
            sleep(0.3)
            started = monotonic()
            write(rig.desktop, HARD_TEXT)
            notes.shows(HARD_TEXT)
            times_ms.append(round(1000 * (monotonic() - started)))
        yield {"Layout": layout, "Median, ms": median(times_ms), "Slowest of 5, ms": max(times_ms)}


class _Deaf(FakeRecognizer):
    def recognize(self, *_):
        return transcript("")


def _first_words(rig, setup: Setup):
    """Compares the phrase that reaches recognition with the clip, which starts at its onset."""
    log, opening_ms, lead_ms = Log(), [], []
    options = "--raw", "--format=float32le", f"--rate={SAMPLE_RATE}", "--channels=1"
    player = "pacat", *options, "-d", "toHeadset"
    rig.start(*player, "--latency-msec=5", "/dev/zero")  # Makes the sink answer that quickly.
    recordings = setup.recordings("read-clean") + setup.recordings("read-other")
    with Session(log, load_recognizer=_Deaf) as session:
        rig.desktop.bind_hotkey(
            "F9", lambda is_down: session.start(Microphone()) if is_down else session.stop()
        )
        sleep(1)
        for recording in recordings[: 100 // setup.every]:
            samples = read_audio(recording.audio)
            onset = np.argmax(np.abs(samples) > 0.15 * np.abs(samples).max())
            clip = samples[onset : onset + CLIP_SAMPLES]
            log.events.clear()
            # The clip waits in the server, where it cannot run dry, and plays once its input ends.
            command = [*player, "--latency-msec=4000"]
            with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as mouth:
                mouth.stdin.write(clip.tobytes())
                sleep(0.2)
                pressed_at = monotonic()
                rig.user.hold("f9")
                mouth.stdin.close()
                log.wait_for(events.StateChanged, 2)
                opening_ms.append(1000 * (monotonic() - pressed_at))
                sleep(0.7)
            rig.user.release("f9")
            log.wait_for(events.StateChanged, 4)
            for final in log.of(events.Final)[:1]:
                lag = np.correlate(final.phrase.samples, clip, "full").argmax() - len(clip) + 1
                lead_ms.append(1000 * lag / SAMPLE_RATE)
    return {
        "Tries": len(opening_ms),
        "Gave a phrase": len(lead_ms),
        "Median lost, ms": round(max(0, -median(lead_ms))),
        "Lost over 30 ms": sum(lead < -30 for lead in lead_ms),
        "Most lost, ms": round(max(0, -min(lead_ms))),
        "Key to “listening”, median ms": round(median(opening_ms)),
    }


def _faults(rig):
    sound = rig.sound
    sound.plug("Webcam")
    rig.start("pacat", "--latency-msec=50", "-d", "toHeadset", "--volume=9000", "/dev/urandom")

    def mute(value):
        return lambda: sound.output_of("pactl", "set-source-mute", "Headset", value)

    def send(number):
        return lambda: sound.process.send_signal(number)

    faults = {
        "Muted": (mute("1"), mute("0")),
        "Default changed": (
            lambda: sound.make_default("Webcam"),
            lambda: sound.make_default("Headset"),
        ),
        "Unplugged": (lambda: sound.unplug("Headset"), lambda: sound.plug("Headset")),
        "Server frozen": (send(signal.SIGSTOP), send(signal.SIGCONT)),
        "Server killed": (send(signal.SIGKILL), sound.start),
    }
    notice = events.MuteChanged | events.MicrophoneLost | events.MicrophoneRestored
    for name, (cause, mend) in faults.items():
        with Session(log := Log(), load_recognizer=_Deaf) as session:
            session.start(Microphone(recovers=True))
            log.wait_for(events.Level, 3)
            started = monotonic()
            cause()
            log.wait_for(notice)
            yield {"Fault": name, "Seconds": monotonic() - started}
            mend()


def _idling(rig):
    """The hotkey is bound, the control socket is open, and a session exists."""
    with closing(Instance(print)), Session(Log(), load_recognizer=_Deaf):
        started, used = monotonic(), process_time()
        sleep(10)
        share = (process_time() - used) / (monotonic() - started)
    started = monotonic()
    for _ in range(100):
        rig.desktop.focus()
    return {
        "Per cent of a core": 100 * share,
        "A look at the focus, ms": 10 * (monotonic() - started),
    }
