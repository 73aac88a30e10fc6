"""A user who corrects each phrase in turn, and the alternatives that they are offered."""

import random
import tempfile
import time
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace

import jiwer
import numpy as np

from benchmarks.measuring import ALL_SETS, Setup, print_table
from benchmarks.remembering import Listener
from dictate.alternatives import find_alternatives
from dictate.audio.files import read_audio
from dictate.audio.phrase import Excerpt
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder, Window
from dictate.evaluation import count_errors, normalize
from dictate.hearing import Hearing
from dictate.learning.correction import correct, examine
from dictate.profile import Profile
from dictate.transcript import Transcript
from dictate.vocabulary.live import LiveLanguage


def corrected_words(setup: Setup):
    """Each speaker has a profile of their own, which is opened afresh for every phrase."""
    rows = []
    for model, names in (("accurate", ALL_SETS[:3]), ("compact", ALL_SETS[2:3])):
        listener, totals = Listener(model), defaultdict(Counter)
        for name in names:
            for speaker, recordings in groupby(setup.recordings(name), lambda r: r.speaker):
                with tempfile.TemporaryDirectory() as folder:
                    counts = _correct_in_turn(listener, Profile(Path(folder) / "p"), recordings)
                for speakers in ("all", "held out")[: 1 + (speaker in setup.held_out(name))]:
                    totals[speakers].update(counts)
        rows += [
            {"Model": model, "Speakers": who} | _figures(c) for who, c in sorted(totals.items())
        ]
    print_table("Words that were corrected once, when they come again", rows)


def alternatives(setup: Setup):
    """For each word that stands in place of another, as the user would click on it."""
    rows = []
    for model, every in (("accurate", 1), ("classic", 16)):
        decoder, places, spent_s = Listener(model).decoder, defaultdict(list), []
        for recording in setup.recordings("read-other", every):
            samples = read_audio(recording.audio)
            words = decoder.words(Window(0, samples), Cancellation())
            for right, word in _substitutions(recording.text, words):
                started = time.process_time()
                offered = find_alternatives(decoder, Excerpt(0, samples), [word], 5)
                spent_s.append(time.process_time() - started)
                is_right = [f" {right} " in f" {normalize(text)} " for text in offered]
                held_out = recording.speaker in setup.held_out("read-other")
                for speakers in ("all", "held out")[: 1 + held_out]:
                    places[speakers].append(is_right.index(True) if any(is_right) else 5)
        rows += [
            {"Model": model, "Speakers": speakers, "Substitutions": len(found)}
            | {f"In the first {n}, %": 100 * np.mean(np.array(found) < n) for n in (1, 5)}
            | {"CPU ms, median": round(1000 * np.median(spent_s))}
            for speakers, found in sorted(places.items())
        ]
    print_table("Alternatives on read-other", rows)


def rewordings(setup: Setup):
    """True corrections, against the recognised text with one word changed for a random other."""
    decoder, chance, taken = Listener("accurate").decoder, random.Random(0), defaultdict(list)
    recordings = [r for name in ("read-other", "crowd") for r in setup.recordings(name, 2)]
    others = sorted({w for r in recordings for w in normalize(r.text).split() if len(w) > 3})
    for recording in recordings:
        hearing = Hearing(decoder, read_audio(recording.audio))
        heard = hearing.words()
        texts = [word.text for word in heard]
        if count_errors(recording.text, " ".join(texts)).errors:
            taken["True corrections"].append(examine(hearing, heard, recording.text).fits)
        if long_words := [index for index, word in enumerate(heard) if len(word.written) > 3]:
            texts[chance.choice(long_words)] = chance.choice(others)
            taken["Rewordings"].append(examine(hearing, heard, " ".join(texts)).fits)
    print_table(
        "What is taken for a correction",
        ({"Text": kind, "Tried": len(fits), "Taken": sum(fits)} for kind, fits in taken.items()),
    )


def _correct_in_turn(listener, profile, recordings):
    counts, corrected, model = Counter(), set(), listener.decoder.model
    for recording in recordings:
        samples, said = read_audio(recording.audio), normalize(recording.text).split()
        decoder = Decoder(model, LiveLanguage(listener.shipped, profile))
        heard = {
            when: each.words(Window(0, samples), Cancellation())
            for when, each in (("before", listener.decoder), ("after", decoder))
        }
        right = {when: _right_words(said, words) for when, words in heard.items()}
        for index in (index for index, word in enumerate(said) if word in corrected):
            is_common = listener.shipped.is_ordinary(said[index])
            for kind in ("all", "rare")[: 2 - is_common]:
                counts.update([kind, *((kind, when) for when in right if index in right[when])])
        for when, words in heard.items():
            counts["errors", when] += count_errors(recording.text, Transcript(words).text).errors
        counts["words"] += len(said)
        if wrong := {word for index, word in enumerate(said) if index not in right["after"]}:
            recognizer = SimpleNamespace(
                decoder=decoder, profile=profile, lexicon=listener.shipped.lexicon
            )
            correct(recognizer, samples, heard["after"], recording.text)
            corrected |= wrong
    return counts


def _figures(counts):
    figures = {}
    for kind in ("all", "rare"):
        figures[f"Came again, {kind}"] = counts[kind]
        figures[f"Right without, {kind}"] = counts[kind, "before"]
        figures[f"Right with, {kind}"] = counts[kind, "after"]
    rates = {when: 100 * counts["errors", when] / counts["words"] for when in ("before", "after")}
    return figures | {"WER without": rates["before"], "WER with": rates["after"]}


def _right_words(said, words):
    found = jiwer.process_words(" ".join(said), normalize(Transcript(words).text))
    equal = (part for part in found.alignments[0] if part.type == "equal")
    return {index for part in equal for index in range(part.ref_start_idx, part.ref_end_idx)}


def _substitutions(reference, words):
    """Words are compared as said, since a number is normalised only as a whole."""
    parts = [(part, word) for word in words for part in word.spoken.split()]
    found = jiwer.process_words(reference.lower(), " ".join(part for part, _ in parts))
    for run in (run for run in found.alignments[0] if run.type == "substitute"):
        rights = found.references[0][run.ref_start_idx : run.ref_end_idx]
        wrongs = parts[run.hyp_start_idx : run.hyp_end_idx]
        for right, (part, word) in zip(rights, wrongs, strict=True):
            if normalize(right) != normalize(part):
                yield normalize(right), word
