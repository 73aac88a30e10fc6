"""What added words do to recognition."""

import json
import random
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache

import jiwer
import numpy as np

from benchmarks.measuring import ALL_SETS, Setup, duration_s, print_table, transcribe_all
from benchmarks.remembering import Listener
from dictate import DictateError, Entry, Recognizer
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.evaluation import normalize
from dictate.language.user_lexicon import UserLexicon
from dictate.manifest import read_manifest
from dictate.vocabulary.pronouncing import user_words

LISTED_SETS = ALL_SETS[:2]
_TITLES = {"mr": "mister", "mrs": "missus", "dr": "doctor"}


def word_lists(setup: Setup):
    """Each recording is heard once, and searched with each list."""
    listener, padding = Listener("accurate"), irrelevant_words(setup)
    shipped = listener.shipped
    padded, large = _lexicon(padding[:1900], shipped), shipped.with_user(_lexicon(padding, shipped))
    small = shipped.with_user(_lexicon(padding[:100], shipped))
    rare, overall = defaultdict(Counter), defaultdict(Counter)
    for name in ALL_SETS:
        lists, held_out = _lists(setup, name), setup.held_out(name)
        for recording in setup.recordings(name):
            languages = {"none": shipped, "100 irrelevant": small, "20,000 irrelevant": large}
            if listed := lists.get(recording.audio.name):
                for size, base in (("100", None), ("2,000", padded)):
                    languages[size] = shipped.with_user(_lexicon(listed["words"], shipped, base))
            for condition, language in languages.items():
                transcript = listener.transcribe(recording.audio, language)
                counts = _count(recording.text, transcript, listed["rare"] if listed else [])
                for speakers in ("all", "held out")[: 1 + (recording.speaker in held_out)]:
                    if listed and "irrelevant" not in condition:
                        rare[name, condition, speakers].update(counts)
                    if condition == "none" or "irrelevant" in condition:
                        overall[speakers, condition].update(counts)

    print_table(
        "Errors on rare words (B-WER) and on the others (U-WER)",
        (
            {"Set": name, "List": condition, "Speakers": speakers, "Rare words": counts["B words"]}
            | {f"{kind}-WER": _rate(counts, kind) for kind in ("B", "U", "Strict B", "Strict U")}
            for (name, condition, speakers), counts in sorted(rare.items())
        ),
    )
    print_table(
        "Word error rate over all sets, with words that are never said",
        (
            {"Speakers": speakers, "Added": condition, "WER": _rate(counts, "B", "U")}
            for (speakers, condition), counts in sorted(overall.items())
        ),
    )


def large_list(setup: Setup):
    """Time and words from noise, without and with 20,000 words, taking turns."""
    files = [r.audio for name in ("read-other", "crowd") for r in setup.recordings(name, 16)]
    noises, words, rows = (
        sorted((setup.speech / "noise").glob("*.opus")),
        irrelevant_words(setup),
        [],
    )
    for model in ("accurate", "classic"):
        recognizers = Recognizer(model), Recognizer(model)
        recognizers[1].set_vocabulary(words)
        cpu_s = np.zeros((2, 2))
        for turn, which in np.ndindex(cpu_s.shape):
            started = time.process_time()
            transcribe_all(recognizers[which], files)
            cpu_s[turn, which] = time.process_time() - started
        for added, recognizer, spent_s in zip(
            (0, len(words)), recognizers, cpu_s.min(0), strict=True
        ):
            heard = zip(noises, transcribe_all(recognizer, noises), strict=True)
            invented = [f"{file.stem} {len(each.words)}" for file, each in heard if each.words]
            rows.append(
                {
                    "Model": model,
                    "Added": added,
                    "CPU ms for each second": 1000 * spent_s / duration_s(files),
                    "Words from noise": ", ".join(invented) or "none",
                }
            )
    print_table("A large list", rows)


def taught_by_voice(setup: Setup):
    """Each rare word that comes more than once is cut from its first recording and taught."""
    places = defaultdict(list)
    for name in LISTED_SETS:
        lists = _lists(setup, name)
        for recording in setup.recordings(name):
            for word in lists[recording.audio.name]["rare"]:
                places[word].append(recording)
    places = {word: recordings for word, recordings in places.items() if len(recordings) > 1}
    print_table("Teaching by one occurrence", (_taught(m, places) for m in ("accurate", "compact")))


def irrelevant_words(setup: Setup) -> list[str]:
    texts = (
        r.text for name in ALL_SETS for r in read_manifest(setup.speech / name / "manifest.tsv")
    )
    said = set(re.findall("[a-z']+", " ".join(texts).lower()))
    words = [w for w in (setup.speech / "rare-words.txt").read_text().split() if w not in said]
    return random.Random(0).sample(words, 20_000)


def _taught(model, places):
    listener, teacher = Listener(model), Recognizer(model)
    shipped, taught, later = listener.shipped, {}, defaultdict(list)
    times_of = cache(
        lambda recording: teacher.align(recording.audio, recording.text.lower(), False)
    )
    silence = np.zeros(SAMPLE_RATE // 2, np.float32)
    for word, (first, *others) in places.items():
        taught[word] = Entry(word)
        with suppress(DictateError):  # The word then has only its spelling.
            said = next(each for each in times_of(first) if each.written == word.strip("'"))
            clip = read_audio(
                first.audio, *(round(s * SAMPLE_RATE) for s in (said.start_s, said.end_s))
            )
            taught[word] = teacher.sounds_of(
                Entry(word), [np.concatenate((silence, clip, silence))]
            )
        for recording in others:
            later[recording].append(word)

    counts = defaultdict(Counter)
    for recording, words in later.items():
        lists = {"Not added": [], "Spelled": words, "Spelled and said": map(taught.get, words)}
        for condition, entries in lists.items():
            language = shipped.with_user(_lexicon(entries, shipped))
            transcript = listener.transcribe(recording.audio, language)
            counts[condition].update(_count(recording.text, transcript, words))
    row = {"Model": model, "Words": len(taught), "Later occurrences": counts["Spelled"]["B words"]}
    return row | {f"Wrong: {name.lower()}": each["B errors"] for name, each in counts.items()}


def _lists(setup, name):
    file = setup.speech / name / "word-lists.jsonl"
    lines = file.read_text().splitlines() if name in LISTED_SETS else []
    return {listed["audio"]: listed for listed in map(json.loads, lines)}


def _lexicon(entries, shipped, base=None):
    words = [word for entry in entries for word in _user_words(entry)]
    return (base or UserLexicon.empty()).extended(words, shipped.lexicon)


@cache
def _user_words(entry):
    return user_words(Entry(entry) if isinstance(entry, str) else entry)


def _count(reference, transcript, rare):
    """After the usual normalisation, and strictly, on the words as they were said."""
    usual = {part for word in rare for part in normalize(word).split()[:1]}
    said = " ".join(_TITLES.get(word.spoken, word.spoken) for word in transcript.words)
    counts = _split_errors(normalize(reference), normalize(transcript.text), usual)
    strict = _split_errors(reference.lower(), said, set(rare))
    return counts + Counter({f"Strict {name}": count for name, count in strict.items()})


def _split_errors(reference, hypothesis, rare):
    found = jiwer.process_words(reference, hypothesis)
    (said,), (heard,) = found.references, found.hypotheses
    counts = Counter(f"{'UB'[word in rare]} words" for word in said)
    for part in found.alignments[0]:
        if part.type == "insert":
            counts.update(
                f"{'UB'[w in rare]} errors" for w in heard[part.hyp_start_idx : part.hyp_end_idx]
            )
        elif part.type != "equal":
            counts.update(
                f"{'UB'[w in rare]} errors" for w in said[part.ref_start_idx : part.ref_end_idx]
            )
    return counts


def _rate(counts, *kinds):
    errors, words = (
        sum(counts[f"{kind} {what}"] for kind in kinds) for what in ("errors", "words")
    )
    return 100 * errors / words
