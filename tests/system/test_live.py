"""Speech goes through a real sound server into the real program."""

import signal

from dictate import paths
from tests.fakes import PATIENCE_S
from tests.system.helpers import is_the_sample, wait_until


def test_speech_appears_in_the_window_and_outlives_a_kill(screen, microphone, dictate, output_of):
    def press_in(title, key):
        window = wait_until(
            lambda: output_of("xdotool", "search", "--onlyvisible", "--name", title)
        )
        output_of("xdotool", "windowfocus", "--sync", window.strip(), "key", key)

    def copied_text():
        output_of("xdotool", "key", "ctrl+shift+c")
        return output_of("xclip", "-out", "-selection", "clipboard")

    program = dictate()
    wait_until(microphone.is_recorded)  # By the first start's check.
    press_in("Welcome", "Escape")
    wait_until(lambda: not microphone.is_recorded())
    press_in("Untitled", "F9")
    wait_until(microphone.is_recorded)
    microphone.play_sample()
    output_of("xdotool", "key", "F9")
    wait_until(lambda: is_the_sample(copied_text()))
    wait_until(lambda: not microphone.is_recorded())
    program.kill()
    assert "Traceback" not in program.stderr.read()

    program = dictate()
    press_in("Untitled", "End")
    wait_until(lambda: is_the_sample(copied_text()))
    output_of("xdotool", "key", "ctrl+a", "Delete", "ctrl+q")
    assert program.wait(PATIENCE_S) == 0
    assert "Traceback" not in program.stderr.read()
    assert not list((paths.home() / "journals").rglob("*.*"))


def test_listen_prints_speech_and_ends_cleanly(microphone, dictate):
    program = dictate("listen")
    assert any(line.startswith("Listening") for line in program.stderr)
    microphone.play_sample()
    first_phrase = program.stdout.readline()
    program.send_signal(signal.SIGINT)

    assert program.wait(PATIENCE_S) == 0
    assert is_the_sample(first_phrase + program.stdout.read())


def test_listen_waits_for_a_microphone_that_dies(microphone, dictate):
    program = dictate("listen")
    assert any(line.startswith("Listening") for line in program.stderr)
    microphone.unplug()
    assert any("Waiting for it" in line for line in program.stderr)
    microphone.plug_in()
    assert any(line.startswith("Listening to") for line in program.stderr)
    program.send_signal(signal.SIGINT)

    assert program.wait(PATIENCE_S) == 0
