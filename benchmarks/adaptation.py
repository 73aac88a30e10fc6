"""A user corrects each phrase in turn, and is then scored on phrases that were not corrected.

Each recording is one phrase. Those that were recognised rightly are confirmed, and so stored too,
except in the row for misheard phrases alone, which are all that dictating stores.
A correction that is taken for a rewording is not stored, as an enrolled phrase always is.
"""

import hashlib
import random
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.measuring import paired_interval, percent, print_table
from dictate.acoustic import catalog
from dictate.acoustic.accurate import AccurateModel, Encoded
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder, Window
from dictate.evaluation import count_errors
from dictate.learning.adapting import TooLittleSpeech, adapt
from dictate.learning.correction import correct
from dictate.learning.enrolment import enrol
from dictate.learning.live import LiveModel
from dictate.learning.phrases import KnownPhrase
from dictate.manifest import read_manifest
from dictate.profile import Profile
from dictate.recognizer import Recognizer

BOTH, WRONG, ENROLLED = "both", "both, a fifth wrong", "acoustic only, enrolled instead"
MISHEARD = "both, misheard phrases alone"


def five_minutes_accurate(setup):
    _compare("Five minutes of adapt-read, accurate", setup, "accurate", "adapt-read", _five_minutes)


def five_minutes_compact(setup):
    title = "Five minutes of adapt-read, compact"
    _compare(title, setup, "compact", "adapt-read", _five_minutes, also=[WRONG])


def five_minutes_classic(setup):
    title = "Five minutes of adapt-read, classic"
    _compare(title, setup, "classic", "adapt-read", _five_minutes, also=[WRONG])


def ten_phrases(setup):
    def split(speakers):
        return [(phrases[:10], phrases[10:]) for phrases in speakers]

    title = "Ten phrases of each accented speaker, accurate"
    _compare(title, setup, "accurate", "accented", split, also=[MISHEARD, ENROLLED, WRONG])


def one_profile(setup):
    def split(speakers):
        return [([r for s in speakers for r in s[:10]], [r for s in speakers for r in s[10:]])]

    title = "The first ten phrases of all accented speakers as one profile, tested on their others"
    _compare(title, setup, "accurate", "accented", split)


def adapting_time(setup):
    """Nothing is cached here, and loading the model counts."""

    def row(model):
        recordings = _speakers(setup, "adapt-read")[0]
        with _new_profile() as profile:
            enrol(profile, phrases := [KnownPhrase(_samples(r), r.text) for r in recordings])
            started_s, started_cpu_s = time.perf_counter(), time.process_time()
            attempt = adapt(catalog.load(model), profile)
        return {
            "Model": model,
            "Minutes of speech": sum(len(p.samples) for p in phrases) / SAMPLE_RATE / 60,
            "Seconds": time.perf_counter() - started_s,
            "Seconds of CPU": time.process_time() - started_cpu_s,
            "Kept": attempt.is_kept,
        }

    print_table("Time to adapt", map(row, ("accurate", "classic")))


def _five_minutes(speakers):
    for phrases in speakers:
        ends = accumulate(len(_samples(phrase)) for phrase in phrases)
        count = sum(end <= 300 * SAMPLE_RATE for end in ends)
        yield phrases[:count], phrases[count:]


def _compare(title, setup, model, name, split, also=(MISHEARD, WRONG)):
    errors, attempts, tested = defaultdict(list), defaultdict(list), []
    with _encoding_once(setup.cache), patch.object(catalog, "load", cache(catalog.load)):
        plain = Recognizer(model).decoder
        for taught, rest in split(_speakers(setup, name)):
            rest = rest[:: setup.every]
            tested += rest
            errors["nothing"] += _errors(plain, rest)
            with _new_profile() as profile:
                user = _corrected(model, profile, taught, [r.text for r in taught])
                errors["vocabulary only"] += _errors(user.decoder, rest)
                attempts[BOTH].append(_adapted(plain.model, profile))
                voice = LiveModel(plain.model, profile, lambda: plain.language)
                errors["acoustic only"] += _errors(Decoder(voice, lambda: plain.language), rest)
                errors[BOTH] += _errors(user.decoder, rest)
            if ENROLLED in also:
                with _new_profile() as profile:
                    enrol(profile, [KnownPhrase(_samples(r), r.text) for r in taught])
                    attempts[ENROLLED].append(_adapted(plain.model, profile))
                    errors[ENROLLED] += _errors(Recognizer(model, profile).decoder, rest)
            for kind in (kind for kind in (MISHEARD, WRONG) if kind in also):
                given = _misheard(plain, taught) if kind == MISHEARD else taught
                texts = _spoilt(given) if kind == WRONG else [r.text for r in given]
                with _new_profile() as profile:
                    user = _corrected(model, profile, given, texts)
                    attempts[kind].append(_adapted(plain.model, profile))
                    errors[kind] += _errors(user.decoder, rest)
    print_table(title, _rows(errors, tested, setup.held_out(name)))
    for kind, made in attempts.items():
        done = [attempt for attempt in made if attempt]
        n_left_out = sum(attempt.n_left_out for attempt in done)
        print(
            f"\n{kind.capitalize()}: {sum(attempt.is_kept for attempt in done)} of {len(made)} "
            f"adaptations were kept; {n_left_out} of "
            f"{n_left_out + sum(attempt.n_phrases for attempt in done)} phrases were left out.",
            flush=True,
        )


def _rows(errors, tested, held_out):
    for who, wanted in (("all", {r.speaker for r in tested}), ("held out", held_out)):
        theirs = {
            kind: [count for count, r in zip(counts, tested, strict=True) if r.speaker in wanted]
            for kind, counts in errors.items()
        }
        before = theirs["nothing"]
        for kind, counts in theirs.items():
            yield {
                "Speakers": who,
                "Learned": kind,
                "Errors": f"{sum(counts).errors} of {sum(counts).reference_words}",
                "WER": percent(counts),
                "Change in errors": f"{sum(counts).errors / sum(before).errors - 1:+.1%}",
                "Change in WER, 95% interval": paired_interval(counts, before),
            }


def _corrected(model, profile, recordings, texts):
    recognizer = Recognizer(model, profile)
    for recording, text in zip(recordings, texts, strict=True):
        correct(recognizer, _samples(recording), None, text)
    return recognizer


def _adapted(model, profile):
    try:
        return adapt(model, profile)
    except TooLittleSpeech:
        return None


def _misheard(decoder, recordings):
    counts = _errors(decoder, recordings)
    return [recording for recording, count in zip(recordings, counts, strict=True) if count.errors]


def _spoilt(recordings):
    """Every fifth text is wrong: by turns in one word, in its order, and as a whole."""
    chance, texts = random.Random(0), [recording.text for recording in recordings]
    for turn, index in enumerate(range(2, len(texts), 5)):
        words = texts[index].split()
        other = recordings[(index + len(texts) // 2) % len(texts)].text.split()
        if turn % 3 == 0:
            words[chance.randrange(len(words))] = max(other, key=len)
        elif turn % 3 == 1:
            words = words[len(words) // 2 :] + words[: len(words) // 2]
        else:
            words = other
        texts[index] = " ".join(words)
    return texts


def _errors(decoder, recordings):
    heard = (decoder.words(Window(0, _samples(r)), Cancellation()) for r in recordings)
    texts = (" ".join(word.text for word in words) for words in heard)
    return [count_errors(r.text, text) for r, text in zip(recordings, texts, strict=True)]


def _speakers(setup, name):
    """The recordings of each, in reading order."""
    speakers = defaultdict(list)
    for recording in read_manifest(setup.speech / name / "manifest.tsv"):
        speakers[recording.speaker].append(recording)
    return [speakers[speaker] for speaker in sorted(speakers)]


@cache
def _samples(recording):
    """In 16 bits, so that they come out of a profile as they went in."""
    return np.clip(np.rint(read_audio(recording.audio) * 32768), -32768, 32767) / 32768


@contextmanager
def _new_profile():
    with tempfile.TemporaryDirectory() as folder:
        yield Profile(Path(folder) / "user.sqlite")


@contextmanager
def _encoding_once(folder):
    """Adaptation does not touch the encoder, so what it makes of a recording is kept on disk."""
    encode = AccurateModel.encode

    def remembered(model, samples, cancellation):
        stem = folder / "encodings" / hashlib.sha1(samples.tobytes()).hexdigest()
        stem.parent.mkdir(exist_ok=True)
        encoded = cache(lambda: encode(model, samples, cancellation))

        def part(name, make):
            if not (file := stem.with_suffix(f".{name}.npy")).exists():
                np.save(unfinished := stem.with_suffix(".npy"), make())
                unfinished.replace(file)
            return np.load(file)

        return Encoded(
            part("embedded", lambda: encoded().embedded),
            part("output", lambda: encoded().output),
            lambda: part("ungated", lambda: encoded().ungated()),
        )

    with patch.object(AccurateModel, "encode", remembered):
        yield
