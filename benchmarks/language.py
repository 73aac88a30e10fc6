"""The language side of `dictate train`: its cost, and how right its model-labelled phrases are."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import jiwer
import numpy as np

from benchmarks.measuring import duration_s, print_table
from dictate.evaluation import normalize
from dictate.language.lexicon import shipped_lexicon
from dictate.language.stored import load_language
from dictate.training.language import Kind, prepare_language
from dictate.training.untranscribed import label_recordings


def random_text(n_words):
    """Four parts, by Zipf's law. Nearly every trigram is new, which is harder than real text."""
    random = np.random.default_rng(0)
    words = [w for w in map(bytes.decode, shipped_lexicon().spellings.tolist()) if w.isalpha()]
    words = np.array(random.permutation(words)[:60_000].tolist(), object)
    chances = 1 / np.arange(1, len(words) + 1)
    rows = random.choice(words, (n_words // 20, 20), p=chances / chances.sum())
    return ["".join(" ".join(row) + ".\n" for row in part) for part in np.array_split(rows, 4)]


def making_a_language(setup):
    def row(n_words):
        with tempfile.TemporaryDirectory(dir=setup.cache) as scratch:
            files = [Path(scratch, f"{index}.txt") for index in range(4)]
            for file, text in zip(files, random_text(n_words), strict=True):
                file.write_text(text, "utf-8")
            started = time.process_time()
            prepare_language(["hello"], None, files, Path(scratch), lambda _: None, Kind.ENGLISH)
            made = time.process_time()
            load_language(Path(scratch, "language"))
            size = sum(file.stat().st_size for file in Path(scratch).rglob("*.npy"))
            return {
                "Words of random text": f"{n_words:,}",
                "Making, CPU s": made - started,
                "Checking at load, CPU s": time.process_time() - made,
                "MB": round(size / 1e6),
            }

    print_table("An English model's language", map(row, (50_000, 10_000_000)))


def model_labels(setup):
    def row(name):
        kept_s = n_words = n_wrong = 0
        recordings = setup.recordings(name, every=10)
        with tempfile.TemporaryDirectory(dir=setup.cache) as scratch:
            numbered = [replace(r, speaker=str(index)) for index, r in enumerate(recordings)]
            for phrase in label_recordings(numbered, Path(scratch), lambda _: None):
                said, label = (
                    normalize(recordings[int(phrase.speaker)].text),
                    normalize(phrase.text),
                )
                found = jiwer.process_words(said, label)
                kept_s += duration_s([phrase.audio])
                n_words += len(label.split())
                n_wrong += found.substitutions + found.insertions
        total_s = duration_s(recording.audio for recording in recordings)
        return {
            "Set": name,
            "Audio, s": round(total_s),
            "Kept, %": 100 * kept_s / total_s,
            "Words kept": n_words,
            "Of those, not in the true text": n_wrong,
        }

    print_table("Model-labelled phrases", map(row, ("read-clean", "read-other")))
