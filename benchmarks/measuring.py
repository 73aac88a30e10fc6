"""What the benchmarks share: the recordings, scoring and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.evaluation import ErrorCounts, count_errors
from dictate.manifest import Recording, read_manifest
from dictate.recognizer import Recognizer
from dictate.transcript import Transcript

ALL_SETS = ("read-clean", "read-other", "adapt-read", "crowd", "accented", "notes", "spelled")
BUILT_IN = ("compact", "classic")


@dataclass(frozen=True)
class Setup:
    speech: Path
    cache: Path
    every: int  # Take one recording in this many.
    corpora: Path | None = None
    compact_work: Path | None = None

    def recordings(self, name: str, every: int = 1) -> list[Recording]:
        return read_manifest(self.speech / name / "manifest.tsv")[:: self.every * every]

    def held_out(self, name: str) -> set[str]:
        """Every second speaker in sorted order. Settings were chosen on the others."""
        everyone = {r.speaker for r in read_manifest(self.speech / name / "manifest.tsv")}
        return set(sorted(everyone)[1::2])

    def rates(
        self, name: str, recordings: Sequence[Recording], errors: Sequence[ErrorCounts]
    ) -> dict[str, float]:
        held_out = self.held_out(name)
        unseen = [e for e, r in zip(errors, recordings, strict=True) if r.speaker in held_out]
        return {"WER": percent(errors), "Held-out speakers": percent(unseen) if unseen else np.nan}

    def long_recording(self, minutes: int) -> Path:
        """Readers of LibriSpeech, one after another."""
        file = self.cache / f"{minutes}-minutes.flac"
        if not file.exists():
            readings = [
                r
                for name in ALL_SETS[:2]
                for r in read_manifest(self.speech / name / "manifest.tsv")
            ]
            samples = np.concatenate([read_audio(recording.audio) for recording in readings])
            soundfile.write(file, samples[: minutes * 60 * SAMPLE_RATE], SAMPLE_RATE)
        return file


def duration_s(files: Iterable[Path]) -> float:
    return sum(soundfile.info(file).duration for file in files)


def transcribe_all(recognizer: Recognizer, files: Iterable[Path]) -> list[Transcript]:
    return [
        Transcript(tuple(word for phrase in result.phrases for word in phrase.words))
        for result in recognizer.transcribe_files(files)
    ]


def errors_of(recordings: Sequence[Recording], texts: Iterable[str]) -> list[ErrorCounts]:
    return [count_errors(r.text, text) for r, text in zip(recordings, texts, strict=True)]


def percent(errors: Iterable[ErrorCounts]) -> float:
    return 100 * sum(errors, ErrorCounts()).rate


def paired_interval(ours: Sequence[ErrorCounts], theirs: Sequence[ErrorCounts]) -> str:
    """The 95% bootstrap interval of the difference in word error rate, over recordings."""
    extra = np.array([a.errors - b.errors for a, b in zip(ours, theirs, strict=True)])
    words = np.array([counts.reference_words for counts in ours])
    drawn = np.random.default_rng(0).integers(len(ours), size=(2000, len(ours)))
    low, high = np.percentile(100 * extra[drawn].sum(1) / words[drawn].sum(1), [2.5, 97.5])
    return f"{low:+.2f} to {high:+.2f}"


def print_table(title: str, rows: Iterable[dict[str, object]]) -> None:
    """As Markdown, a row as soon as it is measured."""
    print(f"\n### {title}\n")
    for index, row in enumerate(rows):
        if index == 0:
            print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row.values())
        print("|", " | ".join(cells), "|", flush=True)
