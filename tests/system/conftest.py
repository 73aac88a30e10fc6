"""A private sound server and screen, and the real program running on them."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
import soundfile

from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from tests.system.helpers import CHECKOUT, SAMPLE, wait_until

PULSEAUDIO = [
    *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
    *("--realtime=no", "--high-priority=no", "--disable-shm=yes"),
    *("-L", "module-null-sink sink_name=feed rate=48000 channels=2 norewinds=1"),
    *("-L", "module-remap-source master=feed.monitor source_name=mic"),
]


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}, which ./test installs")


@pytest.fixture
def environment():
    """Leads to no screen, sound server or desktop bus of the developer's."""
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are too long for a socket.
        Path(folder, "client.conf").write_text("autospawn=no\n")
        Path(folder, ".asoundrc").write_text("pcm.!default { type pulse }\n")
        yield {
            **{name: os.environ[name] for name in ("PATH", "DICTATE_HOME")},
            "LANG": "C.UTF-8",
            "PYTHONPATH": str(CHECKOUT),
            "HOME": folder,
            "XDG_RUNTIME_DIR": folder,
            "PULSE_SERVER": f"unix:{folder}/pulse-socket",
            "PULSE_CLIENTCONFIG": f"{folder}/client.conf",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/none",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={folder}/none",
        }


@pytest.fixture
def start(environment):
    """Starts a program, which is killed after the test if need be."""
    with ExitStack() as processes:

        def start(*command, **options):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, **pipes | options
            )
            processes.enter_context(process)
            processes.callback(process.kill)
            return process

        yield start


@pytest.fixture
def output_of(environment):
    return lambda *command: (
        subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120).stdout
    )


@pytest.fixture
def dictate(start):
    return lambda *arguments, **options: start(
        sys.executable, "-m", "dictate", "--model", "compact", *arguments, **options
    )


@pytest.fixture
def microphone(environment, start, output_of, tmp_path):
    need("pulseaudio", "pactl", "paplay")
    socket = environment["PULSE_SERVER"].removeprefix("unix:")
    protocol = f"module-native-protocol-unix socket={socket} auth-anonymous=1"

    def plug_in():
        server = start(*PULSEAUDIO, "-L", protocol, stderr=subprocess.DEVNULL)
        wait_until(lambda: "mic" in output_of("pactl", "list", "short", "sources"))
        output_of("pactl", "set-default-source", "mic")
        return server

    server = plug_in()
    soundfile.write(tmp_path / "sample.wav", read_audio(SAMPLE), SAMPLE_RATE)
    return SimpleNamespace(
        play_sample=lambda: output_of("paplay", "-d", "feed", tmp_path / "sample.wav"),
        is_recorded=lambda: (
            "protocol-native" in output_of("pactl", "list", "short", "source-outputs")
        ),
        unplug=lambda: (server.terminate(), server.wait()),
        plug_in=plug_in,
    )


@pytest.fixture
def screen(environment, start):
    need("Xvfb", "xdotool", "xclip")
    options = ["-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp", "-noreset"]
    server = start("Xvfb", *options, stderr=subprocess.DEVNULL)
    environment["DISPLAY"] = ":" + server.stdout.readline().strip()
    yield
    server.terminate()  # Lets it remove its socket.
    server.wait()
