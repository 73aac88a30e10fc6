"""Speech goes through a real sound server into the real program."""

import signal

from tests.fakes import PATIENCE_S
from tests.system.helpers import is_the_sample, wait_until


def test_speech_appears_in_the_window(screen, microphone, dictate, output_of):
    program = dictate()
    window = wait_until(lambda: output_of("xdotool", "search", "--onlyvisible", "--name", "Untit"))
    output_of("xdotool", "windowfocus", "--sync", window.strip(), "key", "F9")
    wait_until(microphone.is_recorded)
    microphone.play_sample()
    output_of("xdotool", "key", "F9")

    def copied_text():
        output_of("xdotool", "key", "ctrl+shift+c")
        return output_of("xclip", "-out", "-selection", "clipboard")

    wait_until(lambda: is_the_sample(copied_text()))
    wait_until(lambda: not microphone.is_recorded())
    output_of("xdotool", "key", "ctrl+a", "Delete", "ctrl+q")
    assert program.wait(PATIENCE_S) == 0
    assert "Traceback" not in program.stderr.read()


def test_listen_prints_speech_and_ends_cleanly(microphone, dictate):
    program = dictate("listen")
    assert any(line.startswith("Listening") for line in program.stderr)
    microphone.play_sample()
    first_phrase = program.stdout.readline()
    program.send_signal(signal.SIGINT)

    assert program.wait(PATIENCE_S) == 0
    assert is_the_sample(first_phrase + program.stdout.read())


def test_listen_reports_a_microphone_that_dies(microphone, dictate):
    program = dictate("listen")
    assert any(line.startswith("Listening") for line in program.stderr)
    microphone.unplug()

    assert program.wait(PATIENCE_S) == 1
    assert "not sending sound" in program.stderr.read()
