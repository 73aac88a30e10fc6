"""The accurate model's errors, beside the float transcript of the model that it is built on."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import groupby
from unittest.mock import patch

import numpy as np

from benchmarks.calibration import print_calibration
from benchmarks.measuring import (
    ALL_SETS,
    BUILT_IN,
    duration_s,
    errors_of,
    paired_interval,
    percent,
    print_table,
    transcribe_all,
)
from benchmarks.parakeet_peers import download_original, float_transcripts
from dictate.acoustic.accurate import AccurateModel
from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.files import read_audio
from dictate.audio.phrase import Stage
from dictate.cores import worker_count
from dictate.recognizer import Recognizer

LIVE_BLOCK = SAMPLE_RATE // 4
HEAD_SETS = ("read-clean", "read-other")


def live_texts(recognizer, recordings):
    """A speaker's recordings in turn on one stream, the key released after each. Of the partial
    passes, only those are run that settle words, since the others leave no trace."""
    stream, texts = recognizer.stream(), []
    for recording in recordings:
        samples, cutter, finals = read_audio(recording.audio), PhraseCutter(), []
        blocks = np.split(samples, range(LIVE_BLOCK, len(samples), LIVE_BLOCK))
        phrases = [phrase for block in blocks for phrase in cutter.push(block)] + cutter.finish()
        for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
            # The early pass at a pause is the final one if no speech follows it.
            is_early_final = phrase.stage is Stage.PAUSED and following.stage is Stage.ENDED
            if phrase.is_complete:
                finals.append(stream.recognize(phrase).text)
            elif is_early_final or stream.is_due_to_settle(phrase):
                stream.recognize(phrase)
        texts.append(" ".join(finals))
    return texts


def through_live_path(recognizer, recordings):
    speakers = [list(group) for _, group in groupby(recordings, lambda r: r.speaker)]
    with ThreadPoolExecutor(worker_count()) as pool:
        return [t for texts in pool.map(partial(live_texts, recognizer), speakers) for t in texts]


def word_errors(setup):
    recognizer = Recognizer("accurate")
    pooled = {"float": [], "file": [], "live": []}
    held_out, judged = [], []

    def row(name, errors):
        return {
            "Set": name,
            "Words": sum(errors["file"]).reference_words,
            "Parakeet, float": percent(errors["float"]),
            "Dictate, file": percent(errors["file"]),
            "File less float, 95% interval": paired_interval(errors["file"], errors["float"]),
            "Dictate, live": percent(errors["live"]),
        }

    def rows():
        for name in ALL_SETS:
            recordings, unseen = setup.recordings(name), setup.held_out(name)
            files = [recording.audio for recording in recordings]
            transcripts = transcribe_all(recognizer, files)
            floats = float_transcripts(
                files, download_original(setup.cache), setup.cache, worker_count()
            )
            texts = {
                "float": list(floats.values()),
                "file": [transcript.text for transcript in transcripts],
                "live": through_live_path(recognizer, recordings),
            }
            (setup.cache / f"texts-{name}.json").write_text(json.dumps(texts, indent=1))
            errors = {path: errors_of(recordings, texts[path]) for path in pooled}
            for path in pooled:
                pooled[path] += errors[path]
            held_out.extend(recording.speaker in unseen for recording in recordings)
            judged.extend(zip(recordings, transcripts, strict=True))
            yield row(name, errors)
        yield row("all", pooled)
        chosen = np.flatnonzero(held_out)
        yield row("held-out speakers", {p: [pooled[p][i] for i in chosen] for p in pooled})

    print_table("accurate: word error rate", rows())
    print_calibration("accurate", [judged[i] for i in np.flatnonzero(held_out)])


def head_alone(setup):
    hear = AccurateModel.hear

    def row(name):
        recordings = setup.recordings(name)
        transcripts = transcribe_all(recognizer, [recording.audio for recording in recordings])
        errors = errors_of(recordings, [transcript.text for transcript in transcripts])
        return {"Set": name, **setup.rates(name, recordings, errors)}

    with patch.object(AccurateModel, "hear", lambda *given: replace(hear(*given), draft=None)):
        recognizer = Recognizer("accurate")
        print_table("The head and the n-gram, with no draft", map(row, HEAD_SETS))


def words_from_noise(setup):
    files = sorted((setup.speech / "noise").glob("*.opus"))
    heard = {model: transcribe_all(Recognizer(model), files) for model in ("accurate", *BUILT_IN)}
    rows = (
        {"Noise": file.stem, "Seconds": round(duration_s([file]))}
        | {f"Words, {model}": len(heard[model][index].words) for model in heard}
        for index, file in enumerate(files)
    )
    print_table("Words from noise", rows)
