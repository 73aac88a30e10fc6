"""`dictate evaluate`."""

from argparse import Namespace
from collections import defaultdict
from time import perf_counter, process_time

from dictate.cli.batch import Batch, load_recognizer
from dictate.cli.terminal import complain
from dictate.evaluation import ErrorCounts, count_errors
from dictate.manifest import read_manifest

_HEADINGS = ("words", "substituted", "deleted", "inserted", "WER")


def run(arguments: Namespace) -> int:
    recordings = read_manifest(arguments.manifest)
    paths = [recording.audio for recording in recordings]
    recognizer = load_recognizer(arguments, paths)

    heard = []
    with Batch(recognizer, paths) as batch:
        started_s, started_cpu_s = perf_counter(), process_time()
        for recording, phrases in zip(recordings, batch, strict=True):
            failures_before = batch.failures
            text = " ".join(phrase.text for phrase in phrases)
            if batch.failures == failures_before:
                heard.append((recording, text))
        wall_s, cpu_s = perf_counter() - started_s, process_time() - started_cpu_s

    if heard:
        by_speaker: dict[str, ErrorCounts] = defaultdict(ErrorCounts)
        for recording, text in heard:
            by_speaker[recording.speaker or "(unnamed)"] += count_errors(recording.text, text)
        _print_table(by_speaker)
        print(
            f"\nModel {recognizer.model_name}: {batch.audio_s:.1f} s of audio in {wall_s:.1f} s, "
            f"{batch.audio_s / wall_s:.1f} times real time, using {cpu_s:.1f} s of CPU"
        )
    if batch.failures:
        complain(f"{batch.failures} of {len(paths)} recordings could not be read and do not count")
    return 1 if batch.failures else 0


def _print_table(by_speaker: dict[str, ErrorCounts]) -> None:
    rows = [*sorted(by_speaker.items()), ("all", sum(by_speaker.values(), ErrorCounts()))]
    width = max(len(name) for name in ["speaker", *by_speaker])

    def print_row(name: str, cells: tuple[object, ...]) -> None:
        print(name.ljust(width) + "".join(f"{cell:>13}" for cell in cells))

    print_row("speaker", _HEADINGS)
    for name, counts in rows:
        rate = f"{counts.rate:.2%}" if counts.reference_words else "-"
        errors = (counts.substitutions, counts.deletions, counts.insertions)
        print_row(name, (counts.reference_words, *errors, rate))
