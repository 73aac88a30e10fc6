"""Start-up time and peak memory of `dictate transcribe`, as a process of its own."""

import subprocess
import sys
import time
from itertools import starmap

import numpy as np
import soundfile

from benchmarks.measuring import print_table
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio

# The kernel's own high-water mark, unlike getrusage's, leaves out the parent's memory.
MEASURED = """
import sys
from dictate.cli.main import main
assert main() == 0
print(next(line for line in open("/proc/self/status") if "VmHWM" in line), file=sys.stderr)
"""


def transcribe(model, file):
    """Seconds from start to exit, and the peak resident megabytes."""
    command = [sys.executable, "-c", MEASURED, "transcribe", "--model", model, file]
    started = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, check=True, text=True)
    return time.perf_counter() - started, int(finished.stderr.split()[-2]) * 1024 / 1e6


def footprint(setup):
    one_second = setup.cache / "one-second.wav"
    speech = read_audio(setup.recordings("read-clean")[0].audio)
    soundfile.write(one_second, speech[:SAMPLE_RATE], SAMPLE_RATE)

    ten_times = setup.cache / "6-minutes-ten-times.flac"
    soundfile.write(ten_times, np.tile(read_audio(setup.long_recording(6)), 10), SAMPLE_RATE)
    cases = [
        ("compact", "1 s of speech", one_second, 5),
        ("compact", "6 minutes of clean speech", setup.long_recording(6), 1),
        ("compact", "The same ten times over", ten_times, 1),
        ("compact", "An hour, a third of it hard speech", setup.long_recording(60), 1),
        ("classic", "1 s of speech", one_second, 5),
        ("classic", "6 minutes of clean speech", setup.long_recording(6), 1),
        ("accurate", "1 s of speech", one_second, 5),
        ("accurate", "6 minutes of clean speech", setup.long_recording(6), 1),
    ]

    def row(model, audio, file, runs):
        seconds, megabytes = np.median([transcribe(model, file) for _ in range(runs)], axis=0)
        return {
            "Model": model,
            "Audio": audio,
            "Start to exit, s": seconds,
            "Peak MB": round(megabytes),
        }

    print_table("The transcribe command", starmap(row, cases))
