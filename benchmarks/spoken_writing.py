"""Writing and editing by voice, through the recogniser, as live dictation does it."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import jiwer

from benchmarks.measuring import ALL_SETS, Setup, errors_of, percent, print_table
from benchmarks.remembering import Listener
from benchmarks.voices import VOICES, dictation
from dictate import Recognizer
from dictate.audio.cutter import PhraseCutter
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.decoder import LONGEST_COMMAND_S, Window
from dictate.evaluation import count_errors, normalize
from dictate.language.spoken_forms import letters_of
from dictate.session.destination import SERVED
from dictate.transcript import Transcript
from dictate.writing.field import Ability, MemoryField
from dictate.writing.mimicry import mimicked
from dictate.writing.numerals import SMALL, TENS
from dictate.writing.outcome import Heard, Mode
from dictate.writing.settings import Punctuation, WritingSettings
from dictate.writing.writer import Writer

_OWN_CASES = Path(__file__).parents[1] / "tests" / "writing"
_NUMBER_WORDS = {*SMALL, *TENS, "oh", "hundred", "thousand"}


def spoken_cases(setup: Setup, show=lambda *case: None, model="accurate"):
    """Every voice reads the shared cases, and they take turns at ours."""
    recognizer, rows = Recognizer(model), []
    for name, file, punctuation in (
        ("Shared", setup.speech.parent / "writing-cases.tsv", Punctuation.SPOKEN),
        ("Ours", _OWN_CASES / "cases.tsv", Punctuation.SPOKEN),
        ("Ours, default mode", _OWN_CASES / "automatic-cases.tsv", Punctuation.BOTH),
    ):
        counts = defaultdict(Counter)
        for index, (phrases, document) in enumerate(_cases(file)[:: setup.every]):
            for voice in VOICES if name == "Shared" else [list(VOICES)[index % len(VOICES)]]:
                samples = dictation(phrases, voice, setup.cache)
                text, heard = _dictated(recognizer, samples, *_writer(punctuation))
                found = _score(phrases, document, text, heard, punctuation)
                show(voice, phrases, document, text, heard, found)
                counts[voice].update(found)
                counts["all"].update(found)
        rows += [{"Cases": name, "Voice": v} | dict(counts[v]) for v in (*VOICES, "all")]
    print_table(f"{model}: writing cases as synthetic speech", rows)


def spoken_cases_compact(setup: Setup):
    spoken_cases(setup, model="compact")


def notes(setup: Setup):
    recognizer, recordings = Recognizer("accurate"), setup.recordings("notes")
    ways = {"The model's own text, from the file": [], "Dictated, default mode": []}
    for recording, (verbatim, dictated) in ((r, ways.values()) for r in recordings):
        verbatim.append(recognizer.transcribe(recording.audio).text)
        samples = read_audio(recording.audio)
        dictated.append(_dictated(recognizer, samples, *_writer(Punctuation.BOTH))[0])
    exact = [_with_marks_apart(recording.text) for recording in recordings]
    print_table(
        "Voice notes",
        (
            {
                "Way": way,
                "WER": percent(errors_of(recordings, texts)),
                "With case and marks": 100 * jiwer.wer(exact, list(map(_with_marks_apart, texts))),
            }
            for way, texts in ways.items()
        ),
    )


def false_commands(setup: Setup, show=lambda *case: None):
    """Each phrase that is short enough to be searched for a command, with the speaker's earlier
    text on screen. A longer one could be a command only by its words, so its reference is tried."""
    rows = []
    for model, every in (("accurate", 1), ("compact", 2)):
        decoder, counts = Listener(model).decoder, Counter()
        recordings = (r for name in ALL_SETS for r in setup.recordings(name, every))
        for _, own in groupby(recordings, lambda recording: recording.speaker):
            screen = ""
            for recording in own:
                screen = f"{screen} {recording.text.lower()}"[-2000:]
                outcomes = [_writer(text=screen)[0].write(mimicked(recording.text.lower()))]
                for phrase in _phrases(read_audio(recording.audio)):
                    if phrase.end_s - phrase.start_s <= LONGEST_COMMAND_S:
                        writer, _ = _writer(text=screen)
                        plain = Window(phrase.start_sample, phrase.samples)
                        before, after = (
                            Transcript(tuple(decoder.words(window, Cancellation())))
                            for window in (plain, replace(plain, expected=writer.expected()))
                        )
                        outcomes.append(writer.write(after.words))
                        errors = [
                            count_errors(recording.text, t.text).errors for t in (before, after)
                        ]
                        counts.update(phrases=1, worse=errors[1] > errors[0])
                        show(model, before, after, outcomes[-1])
                counts["commands"] += sum(outcome.heard is Heard.COMMAND for outcome in outcomes)
        rows.append(
            {
                "Model": model,
                "Phrases": counts["phrases"],
                "Commands fired": counts["commands"],
                "Made worse by listening for marks": counts["worse"],
            }
        )
    print_table("Ordinary speech, with every command listened for", rows)


def spelled(setup: Setup, show=lambda *case: None):
    """The recordings that hold nothing but letters and numbers."""
    rows = []
    for model in ("accurate", "compact"):
        recognizer, pairs = Recognizer(model), defaultdict(list)
        for recording in setup.recordings("spelled"):
            said = set(recording.text.lower().split()) - _NUMBER_WORDS
            if all(len(word) == 1 for word in said):
                (typist, typed), (writer, field) = _writer(), _writer()
                typist.mode = writer.mode = Mode.SPELL if said else Mode.NUMBERS
                typist.write(mimicked(recording.text.lower()))
                text, heard = _dictated(recognizer, read_audio(recording.audio), writer, field)
                show(model, typed.text(), text, heard)
                held_out = recording.speaker in setup.held_out("spelled")
                for speakers in ("all", "held out")[: 1 + held_out]:
                    pairs[speakers].append((letters_of(typed.text()), letters_of(text)))
        for speakers, (right, found) in (
            (k, zip(*v, strict=True)) for k, v in sorted(pairs.items())
        ):
            rows.append(
                {"Model": model, "Speakers": speakers, "Letters and digits": len("".join(right))}
                | {"Wrong, %": 100 * jiwer.cer(list(right), list(found))}
            )
    print_table("Spell and numbers modes", rows)


def _cases(file):
    rows = (line.split("\t") for line in file.read_text("utf-8").splitlines()[1:] if "\t" in line)
    return [
        (
            [phrase.strip() for phrase in said.split("|")],
            text.replace("\\n", "\n").replace("\\t", "\t"),
        )
        for said, text in rows
    ]


def _writer(punctuation=Punctuation.BOTH, text=""):
    field = MemoryField(text, Ability.READ | Ability.SELECT | Ability.DELETE | Ability.KEYS)
    return Writer(field, WritingSettings(punctuation), SERVED), field


def _phrases(samples):
    cutter = PhraseCutter()
    return [phrase for phrase in (*cutter.push(samples), *cutter.finish()) if phrase.is_complete]


def _dictated(recognizer, samples, writer, field):
    """The document, and what was heard in each phrase with what came of it."""
    stream, heard = recognizer.stream(), []
    for phrase in _phrases(samples):
        transcript = stream.recognize(phrase, expected=writer.expected())
        heard.append((transcript, writer.write(transcript.words)))
    return field.text(), heard


def _score(phrases, document, text, heard, punctuation):
    typist, _ = _writer(punctuation)
    commands = [p for p in phrases if typist.write(mimicked(p)).heard is Heard.COMMAND]
    fired = [said.text for said, outcome in heard if outcome.heard is Heard.COMMAND]
    wanted, found = (Counter(letters_of(normalize(c)) for c in each) for each in (commands, fired))
    obeyed = (
        len(commands)
        if text == document and len(fired) == len(commands)
        else (wanted & found).total()
    )
    return {
        "Documents": 1,
        "Exact": int(text == document),
        "Commands": len(commands),
        "Obeyed": obeyed,
    }


def _with_marks_apart(text):
    return " ".join(re.findall(r"[\w']+|\S", text))
