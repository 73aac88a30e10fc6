"""Print every figure of docs/benchmarks.md. Needs the `benchmark` extra and the accurate model."""

import argparse
from dataclasses import fields
from importlib import import_module
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.measuring import Setup

PARTS = {
    "built-in": "built_in.beside_pocketsphinx",
    "beams": "built_in.beam_widths",
    "built-in-confidence": "calibration.built_in_calibration",
    "compact-stages": "training.compact_stages",
    "from-nothing": "training.from_nothing",
    "accuracy": "accuracy.word_errors",
    "head": "accuracy.head_alone",
    "noise": "accuracy.words_from_noise",
    "word-lists": "vocabulary.word_lists",
    "large-list": "vocabulary.large_list",
    "by-voice": "vocabulary.taught_by_voice",
    "corrections": "corrections.corrected_words",
    "alternatives": "corrections.alternatives",
    "rewordings": "corrections.rewordings",
    "spoken-cases": "spoken_writing.spoken_cases",
    "spoken-cases-compact": "spoken_writing.spoken_cases_compact",
    "notes": "spoken_writing.notes",
    "false-commands": "spoken_writing.false_commands",
    "spelled": "spoken_writing.spelled",
    "writing": "writing.long_document",
    "writing-guesses": "writing.guesses",
    "adapt-accurate": "adaptation.five_minutes_accurate",
    "adapt-compact": "adaptation.five_minutes_compact",
    "adapt-classic": "adaptation.five_minutes_classic",
    "adapt-ten": "adaptation.ten_phrases",
    "adapt-pooled": "adaptation.one_profile",
    "adapt-time": "adaptation.adapting_time",
    "language": "language.making_a_language",
    "model-labels": "language.model_labels",
    "speed": "speed.speed",
    "latency": "latency.latency",
    "footprint": "footprint.footprint",
    "detection": "detection.detection",
    "vocabulary-files": "vocabulary_files.vocabulary_files",
    "editor": "editor.editor",
    "actions": "actions.actions",
    "desktop": "desktop.desktop",
    "idle": "desktop.idle_window",
    "soak": "soak.soak_classic",
    "soak-accurate": "soak.soak_accurate",
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"by default all of: {', '.join(PARTS)}")
    parser.add_argument("--speech", type=Path, default=Path("../shared/speech"))
    parser.add_argument("--cache", type=Path, default=user_cache_path("dictate-benchmarks"))
    parser.add_argument("--corpora", type=Path, help="training speech, for from-nothing")
    parser.add_argument("--compact-work", type=Path, help="the WORK of recipes/compact.py")
    parser.add_argument("--every", type=int, default=1, help="take one recording in this many")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")

    arguments.cache.mkdir(parents=True, exist_ok=True)
    setup = Setup(*(getattr(arguments, field.name) for field in fields(Setup)))
    for part in arguments.parts or PARTS:
        module, function = PARTS[part].split(".")
        getattr(import_module(f"benchmarks.{module}"), function)(setup)


main()
