"""What each stage of training gains, beside CMU's model."""

import resource
import shutil
import subprocess
import sys
import time
from itertools import chain

from benchmarks.measuring import errors_of, paired_interval, print_table, transcribe_all
from dictate.recognizer import Recognizer
from dictate.training.corpora import librispeech
from dictate.training.pipeline import GAUSSIAN_STAGES, NEURAL_STAGES, stage_folder


def from_nothing(setup):
    """A GMM on Mini LibriSpeech."""
    if not setup.corpora:
        print("\nfrom-nothing needs --corpora, laid out as in docs/training.md.")
        return
    manifest, out = setup.cache / "mini-librispeech.tsv", setup.cache / "mini-librispeech"
    utterances = librispeech(setup.corpora.absolute() / "LibriSpeech" / "train-clean-5")
    rows = (f"{each.audio}\t{each.speaker}\t{each.text}\n" for each in utterances)
    manifest.write_text("audio\tspeaker\ttext\n" + "".join(rows))
    shutil.rmtree(out, ignore_errors=True)

    started, cpu_before_s = time.monotonic(), children_cpu_s()
    command = [sys.executable, "-m", "dictate", "train", manifest, "--out", out, "--epochs", "0"]
    subprocess.run(command, check=True)
    minutes, cpu_minutes = (time.monotonic() - started) / 60, (children_cpu_s() - cpu_before_s) / 60
    print_table("Training time", [{"Minutes": minutes, "CPU minutes": cpu_minutes}])
    stages = {stage: stage_folder(out, stage) for stage in GAUSSIAN_STAGES[1:]}
    print_stages(setup, "From nothing", stages | {"Kneser-Ney n-gram": out})


def compact_stages(setup):
    """From the folder in which recipes/compact.py worked."""
    if not setup.compact_work:
        print("\ncompact-stages needs --compact-work.")
        return
    names = (GAUSSIAN_STAGES[-2], *NEURAL_STAGES)
    print_stages(setup, "compact", {name: stage_folder(setup.compact_work, name) for name in names})


def print_stages(setup, title, folders):
    """A stage's folder has no language, so it gets the shipped one, as `classic` does."""
    recordings = setup.recordings("read-clean")

    def errors(model):
        transcripts = transcribe_all(Recognizer(str(model)), [r.audio for r in recordings])
        return errors_of(recordings, [transcript.text for transcript in transcripts])

    theirs = errors("classic")

    def row(name, counts):
        interval = {"Less CMU's, 95% interval": paired_interval(counts, theirs)}
        return {"Model": name, **setup.rates("read-clean", recordings, counts), **interval}

    rows = (row(name, errors(folder)) for name, folder in folders.items())
    print_table(f"{title}, on read-clean", chain([row("CMU's", theirs)], rows))


def children_cpu_s():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
