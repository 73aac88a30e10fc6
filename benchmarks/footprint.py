"""Start-up time and peak memory of `dictate transcribe`, as a process of its own."""

import statistics
import subprocess
import sys
import time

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
LONG_MINUTES = {"classic": (6, 60), "accurate": (6,)}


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

    def rows():
        for model, lengths in LONG_MINUTES.items():
            runs = [transcribe(model, one_second) for _ in range(5)]
            results = {"1 s of speech": map(statistics.median, zip(*runs, strict=True))}
            results |= {f"{m} minutes": transcribe(model, setup.long_recording(m)) for m in lengths}
            for audio, (seconds, megabytes) in results.items():
                yield {
                    "Model": model,
                    "Audio": audio,
                    "Start to exit, s": seconds,
                    "Peak MB": round(megabytes),
                }

    print_table("The transcribe command", rows())
