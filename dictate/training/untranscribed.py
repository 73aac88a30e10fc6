"""Turn recordings without text into utterances. Their text is model-labelled: it is that of the
phrases which the accurate model is sure of."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from tqdm import tqdm

from dictate.acoustic.catalog import DEFAULT
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import AudioFile
from dictate.errors import DictateError
from dictate.manifest import Recording
from dictate.recognizer import Recognizer
from dictate.training.corpora import Utterance
from dictate.training.language_stamps import digest_of
from dictate.transcript import Word

SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".aiff", ".mp4", ".mkv", ".webm")
_LEAST_CONFIDENCE = 0.8  # Of every word in a phrase.
_PAUSE_S = 0.15  # Between phrases. A cut in anything shorter may clip a word.
_MARGIN_S = 0.25
_LONGEST_JOINED_S, _LONGEST_PAUSE_S = 15.0, 1.0
_LEAST_WORDS = 3
_SETTINGS = (_LEAST_CONFIDENCE, _PAUSE_S, _MARGIN_S, _LONGEST_JOINED_S, _LEAST_WORDS)
_INDEX = "phrases.json"  # Written last, so a folder that has it is whole.


class Labelled(NamedTuple):
    start_s: float
    end_s: float
    text: str


def find_recordings(paths: Iterable[Path], out: Path) -> list[Recording]:
    """Files, and those in folders at any depth, but not the phrases that we wrote under `out`."""
    files: list[Path] = []
    for path in paths:
        found = [path] if path.is_file() else sorted(path.rglob("[!.]*"))
        if path.is_dir():
            found = [file for file in found if file.suffix.lower() in SUFFIXES]
            found = [file for file in found if out.resolve() not in file.resolve().parents]
        if not found:
            raise DictateError(f"{path}: {'no recordings in it' if path.exists() else 'not found'}")
        files += found
    return [Recording(file, "", "") for file in files]


def label_recordings(
    recordings: Sequence[Recording], out: Path, report: Callable[[str], None]
) -> list[Utterance]:
    """Each recording is transcribed once, and its phrases are kept under out/work."""
    root, recognizer = out / "work" / "model-labelled", cache(lambda: Recognizer(DEFAULT))
    kept: dict[str, list[Utterance]] = {}
    kept_s = 0.0
    for recording in tqdm(recordings, "transcribing", leave=False, disable=None):
        try:
            name = digest_of([repr(_SETTINGS)], [recording.audio])[:20]
        except DictateError as error:
            report(f"Left out {error}")
            continue
        folder = root / name
        if (phrases := _stored(folder)) is None:
            results = recognizer().transcribe_files([recording.audio])
            try:
                words = [w for result in results for each in result.phrases for w in each.words]
                _store(phrases := confident_phrases(words), recording.audio, folder)
            except DictateError as error:
                report(f"Left out {error}")
                continue
        kept_s += sum(phrase.end_s - phrase.start_s for phrase in phrases) * (name not in kept)
        kept[name] = [
            Utterance(folder / f"{index}.flac", recording.speaker or name, phrase.text)
            for index, phrase in enumerate(phrases)
        ]
    for folder in root.glob("*"):
        if folder.name not in kept:
            shutil.rmtree(folder)
    utterances = [utterance for own in kept.values() for utterance in own]
    if recordings:
        report(
            f"Model-labelled: {len(utterances):,} confident phrases, {kept_s / 60:.1f} minutes "
            f"in all, from {len(kept):,} of the recordings without text."
        )
    return utterances


def confident_phrases(words: Sequence[Word]) -> list[Labelled]:
    """A doubtful word rules out all that lies between the pauses around it."""
    kept: list[list[Word]] = []
    follows_kept = False
    for run in _runs(words):
        is_sure = all(word.confidence >= _LEAST_CONFIDENCE and word.spoken for word in run)
        is_near = follows_kept and run[0].start_s - kept[-1][-1].end_s <= _LONGEST_PAUSE_S
        if is_sure and is_near and run[-1].end_s - kept[-1][0].start_s <= _LONGEST_JOINED_S:
            kept[-1] += run
        elif is_sure:
            kept.append(run)
        follows_kept = is_sure
    ends_s = np.sort([-2 * _MARGIN_S, *(word.end_s for word in words)])
    starts_s = np.sort([*(word.start_s for word in words), np.inf])
    phrases = []
    for run in (run for run in kept if len(run) >= _LEAST_WORDS):
        start_s, end_s = run[0].start_s, run[-1].end_s
        before_s = start_s - ends_s[ends_s.searchsorted(start_s) - 1]
        after_s = starts_s[starts_s.searchsorted(end_s, "right")] - end_s
        start_s, end_s = start_s - min(before_s / 2, _MARGIN_S), end_s + min(after_s / 2, _MARGIN_S)
        phrases.append(Labelled(max(start_s, 0.0), end_s, " ".join(word.spoken for word in run)))
    return phrases


def _runs(words: Iterable[Word]) -> Iterator[list[Word]]:
    run: list[Word] = []
    for word in words:
        if run and word.start_s - run[-1].end_s >= _PAUSE_S:
            yield run
            run = []
        run.append(word)
    yield from [run] if run else []


def _stored(folder: Path) -> list[Labelled] | None:
    try:
        phrases = [Labelled(*row) for row in json.loads((folder / _INDEX).read_bytes())]
    except (OSError, ValueError, TypeError):
        return None
    return phrases if all((folder / f"{i}.flac").exists() for i in range(len(phrases))) else None


def _store(phrases: Sequence[Labelled], audio: Path, folder: Path) -> None:
    """Reads the recording once, and holds no more of it than a phrase."""
    folder.mkdir(parents=True, exist_ok=True)
    with AudioFile(audio) as file:
        blocks, held, held_from = file.blocks(), np.zeros(0, np.float32), 0
        for index, phrase in enumerate(phrases):
            first, end = round(phrase.start_s * SAMPLE_RATE), round(phrase.end_s * SAMPLE_RATE)
            while held_from + len(held) < end and (block := next(blocks, None)) is not None:
                passed = min(max(first - held_from, 0), len(held))
                held, held_from = np.concatenate((held[passed:], block)), held_from + passed
            samples = np.clip(held[max(first - held_from, 0) : end - held_from], -1, 1)
            try:
                soundfile.write(folder / f"{index}.flac", samples, SAMPLE_RATE)
            except soundfile.SoundFileError as error:
                raise OSError(f"{folder} cannot be written; is the disk full?") from error
    (folder / _INDEX).write_text(json.dumps(phrases), "utf-8")
