"""The real program, with real key presses, speech from a sound server and other applications."""

import json

import numpy as np
import soundfile

from dictate import paths
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from tests.desktop.helpers import set_preferences
from tests.fakes import PATIENCE_S
from tests.system.helpers import SAMPLE, is_the_sample, wait_until

HOTKEY = ("ctrl", "alt", "space")


def test_speech_is_typed_while_the_key_is_held_and_kept_back_once_the_focus_moves(
    user, microphone, dictate, launch, focus_on, output_of, start, tmp_path
):
    def is_showing(title):
        return bool(output_of("xdotool", "search", "--onlyvisible", "--name", title))

    def overlay_height():
        found = output_of("xdotool", "search", "--name", "Dictate overlay", "getwindowgeometry")
        return int(found.rpartition("x")[2])

    def hold_the_hotkey():
        user.release(*HOTKEY)  # Until the program has bound it.
        user.hold(*HOTKEY)
        return any(microphone.is_recorded() for _ in range(5))

    set_preferences(hotkey_mode="hold")
    program, notes, chart = dictate(), launch(), launch()
    for title in ("Untitled", "target1", "Untitled"):
        focus_on(title)
    wait_until(hold_the_hotkey)
    focus_on("target0")
    microphone.play_sample()
    assert is_showing("Dictate overlay")
    user.release(*HOTKEY)
    wait_until(lambda: not microphone.is_recorded() and not is_showing("Dictate overlay"))
    wait_until(lambda: is_the_sample(notes["text"]))
    assert notes["is_focused"]

    typed, samples = notes["text"], read_audio(SAMPLE)
    loud = samples[np.convolve(np.abs(samples), np.ones(800) / 800, "same") > 0.01]
    soundfile.write(tmp_path / "unbroken.wav", np.tile(loud, 4), SAMPLE_RATE)  # With no pause.
    output_of(*program.args, "toggle")
    wait_until(lambda: is_showing("Dictate overlay"))
    quiet = overlay_height()
    speech = start("paplay", "-d", "feed", tmp_path / "unbroken.wav")
    wait_until(lambda: overlay_height() > quiet)  # It has live text.
    focus_on("target1")
    output_of(*program.args, "toggle")
    speech.kill()
    journal = wait_until(lambda: [*paths.home().glob("journals/default/*.held")])[0]
    wait_until(lambda: not microphone.is_recorded() and journal.read_text())

    assert len(json.loads(journal.read_text().splitlines()[0])["text"]) > 1
    assert (notes["text"], chart["text"]) == (typed, "")
    assert is_showing("Dictate overlay")
    assert chart["is_focused"]

    assert dictate().wait(PATIENCE_S) == 0  # A second one brings the first forward.
    wait_until(lambda: not is_showing("Dictate overlay"))
    output_of("xdotool", "key", "ctrl+q")
    assert program.wait(PATIENCE_S) == 0
    assert "Traceback" not in program.stderr.read()
    assert journal.exists()
