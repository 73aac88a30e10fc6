"""A GMM trained from nothing on Mini LibriSpeech, stage by stage, beside CMU's."""

import resource
import shutil
import subprocess
import sys
import time

from benchmarks.measuring import errors_of, paired_interval, percent, print_table, transcribe_all
from dictate.recognizer import Recognizer
from dictate.training.corpora import librispeech
from dictate.training.pipeline import GAUSSIAN_STAGES, stage_folder


def from_nothing(setup):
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
    print_stages(setup, out)


def print_stages(setup, out):
    """A stage's folder has no language, so it gets the shipped one, as `classic` does."""
    recordings, held_out = setup.recordings("read-clean"), setup.held_out("read-clean")

    def errors(model):
        transcripts = transcribe_all(Recognizer(str(model)), [r.audio for r in recordings])
        return errors_of(recordings, [transcript.text for transcript in transcripts])

    def rates(counts):
        unseen = [c for c, r in zip(counts, recordings, strict=True) if r.speaker in held_out]
        return {"WER": percent(counts), "Held-out speakers": percent(unseen)}

    theirs = errors("classic")

    def rows():
        yield {"Model": "CMU's", **rates(theirs), "Less CMU's, 95% interval": ""}
        stages = {stage: stage_folder(out, stage) for stage in GAUSSIAN_STAGES[1:]}
        for name, folder in (stages | {"Kneser-Ney n-gram": out}).items():
            ours = errors(folder)
            yield {"Model": name, **rates(ours), "Interval": paired_interval(ours, theirs)}

    print_table("From nothing, on read-clean", rows())


def children_cpu_s():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
