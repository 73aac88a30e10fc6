"""The real program as a shell meets it."""

import json
import signal
from functools import partial
from pathlib import Path

import pytest

from tests.fakes import PATIENCE_S
from tests.system.helpers import SAMPLE, is_the_sample


@pytest.fixture
def without_portaudio(environment, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    environment["PYTHONPATH"] += f":{tmp_path}"


def test_transcribe_loads_nothing_that_it_does_not_need(dictate, environment):
    environment["PYTHONVERBOSE"] = "1"
    out, err = dictate("transcribe", "--format", "json", SAMPLE).communicate(timeout=PATIENCE_S)
    imported = {line.split("'")[1] for line in err.splitlines() if line.startswith("import '")}

    assert is_the_sample(json.loads(out)["text"])
    assert "numpy" in imported
    assert not imported & {"PySide6", "scipy", "sounddevice", "jiwer", "tqdm", "urllib.request"}


def test_help_needs_no_numpy(dictate, environment):
    environment["PYTHONVERBOSE"] = "1"
    out, err = dictate("--help").communicate(timeout=PATIENCE_S)

    assert "transcribe" in out
    assert "import 'numpy'" not in err


def test_ctrl_c_ends_quietly(dictate):
    # If the tests run in the background, their children are born deaf to it.
    listen_for_it = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    program = dictate("transcribe", *[SAMPLE] * 2000, preexec_fn=listen_for_it)
    program.stdout.readline()
    program.send_signal(signal.SIGINT)

    assert program.communicate(timeout=PATIENCE_S)[1] == ""
    assert program.returncode == -signal.SIGINT


def test_a_closed_pipe_ends_quietly(dictate):
    program = dictate("transcribe", *[SAMPLE] * 2000)
    program.stdout.close()

    assert program.wait(PATIENCE_S) == 141
    assert program.stderr.read() == ""


def test_a_full_disk_is_one_line(dictate):
    with Path("/dev/full").open("w") as full:
        program = dictate("transcribe", SAMPLE, stdout=full)

    assert program.wait(PATIENCE_S) == 1
    assert program.stderr.read() == "dictate: No space left on device\n"


@pytest.mark.parametrize("variables", [{}, {"QT_QPA_PLATFORM": "xcb"}])
def test_no_display_says_what_works_without_one(dictate, environment, variables):
    environment.update(variables)
    program = dictate()

    assert program.wait(PATIENCE_S) == 1
    (line,) = program.stderr.read().splitlines()
    assert "dictate transcribe FILE" in line


def test_no_portaudio_says_how_to_get_it(dictate, without_portaudio):
    program = dictate("listen")

    assert program.wait(PATIENCE_S) == 1
    assert "apt install libportaudio2" in program.stderr.read()
