"""Writing: speed in a long document, and its guesses about marks and pauses on held-out text."""

import random
import re
import time
from itertools import pairwise
from statistics import median

from benchmarks.measuring import Setup, print_table
from dictate.transcript import Transcript
from dictate.writing.field import MemoryField, Span
from dictate.writing.marks import Hearing, with_marks
from dictate.writing.mimicry import mimicked
from dictate.writing.recordings import written
from dictate.writing.settings import WritingSettings
from dictate.writing.tokens import Kind, tokens_of
from dictate.writing.writer import Writer
from recipes.prose import read_sentences

_NAMES = {".": "period", ",": "comma", "?": "question mark", ":": "colon", ";": "semicolon"}
_AMBIGUOUS = re.compile(r" (period|colon|dash|dot|slash|cap|comma|new line|no space|full stop)\b")
_PLAIN_SENTENCE = re.compile(r"[A-Z][A-Za-z',:; ]+[a-z][.?]")
_SAMPLE = 300  # From each file.


def _texts(setup: Setup) -> dict[str, list[str]]:
    files = sorted((setup.speech.parent / "text").glob("*.txt.xz"))
    return {file.name.split(".")[0]: read_sentences(file, held_out=True) for file in files}


def _document(*phrases: str) -> str:
    field = MemoryField()
    writer = Writer(field)
    for phrase in phrases:
        writer.write(mimicked(phrase))
    return field.text()


def long_document(setup: Setup) -> None:
    words = " ".join(s for text in _texts(setup).values() for s in text).split()[-100_000:]
    field = MemoryField("Zebra crossing — " + " ".join(words))
    writer = Writer(field)
    end = len(field.text())

    def milliseconds(phrase: str, is_typed_in: bool = False) -> float:
        field.replace(Span(end, end), "x" * is_typed_in)
        start = time.process_time()
        writer.write(mimicked(phrase))
        writer.expected()
        return 1000 * (time.process_time() - start)

    dictation = "Start metoprolol 12.5 milligrams twice daily, comma, from March 3rd, period."
    trials = {
        "a phrase": (dictation,),
        "a phrase after typing": (dictation, True),
        "select, a common word": ("Select the.",),
        "select, at the far end": ("Select zebra crossing.",),
        "select, with no match": ("Select twelve point seven milligrams of zinc.",),
    }
    times = {name: [milliseconds(*trial) for _ in range(9)] for name, trial in trials.items()}
    print_table(
        "A document of 100,000 words, in CPU milliseconds",
        ({"": name, "median": median(ms), "slowest": max(ms)} for name, ms in times.items()),
    )


def false_marks(sentences: list[str], is_recording: bool) -> list[str]:
    """Those in which a word that can name a mark was taken for it."""

    def is_harmed(sentence: str) -> bool:
        if is_recording:
            (phrase,) = written([Transcript(tuple(mimicked(sentence)))], WritingSettings())
            text = phrase.text
        else:
            text = _document(sentence)
        return len(_AMBIGUOUS.findall(text.lower())) < len(_AMBIGUOUS.findall(sentence.lower()))

    return list(filter(is_harmed, sentences))


def missed_marks(text: str) -> int:
    """When its marks are spoken, and the model adds no case or marks."""
    said = re.sub("[.,?:;]", lambda mark: " " + _NAMES[mark[0]], text.lower())
    tokens = with_marks(tokens_of(mimicked(said)), "", Hearing())
    return max(_marks_in(text) - sum(token.kind is Kind.SPOKEN for token in tokens), 0)


def _marks_in(text: str) -> int:
    return sum(character in _NAMES for character in text)


def guesses(setup: Setup) -> None:
    print_table(
        "Marks and pauses in held-out text",
        ({"text": name} | _guesses_on(text) for name, text in _texts(setup).items()),
    )


def _guesses_on(sentences: list[str]) -> dict[str, object]:
    chance = random.Random(0)
    ambiguous = [sentence for sentence in sentences if _AMBIGUOUS.search(sentence)]
    pairs = [
        (one, other)
        for one, other in pairwise(sentences)
        if _PLAIN_SENTENCE.fullmatch(one) and _PLAIN_SENTENCE.fullmatch(other)
        if one.endswith(".") and one.count(" ") > 1
    ]
    pairs = chance.sample(pairs, min(_SAMPLE, len(pairs)))
    whole = ends_kept = last_kept = 0
    for one, other in pairs:
        words = one.split()
        cut = chance.randrange(1, len(words))
        left, right = " ".join(words[:cut]), " ".join(words[cut:])
        # As the model writes them: each phrase with a capital and a stop.
        cut_up = _document(left.rstrip(",:;") + ".", right[0].upper() + right[1:])
        whole += "." not in cut_up[:-1].replace("Dr.", "")
        ends_kept += "." in _document(one, other)[:-1]
        last_kept += _document(one).endswith(".")
    spoken = [f"{one} {other}" for one, other in pairs]
    return {
        "false marks, dictated": f"{len(false_marks(ambiguous, False))} of {len(ambiguous)}",
        "in a recording": len(false_marks(ambiguous, True)),
        "missed marks": f"{sum(map(missed_marks, spoken))} of {sum(map(_marks_in, spoken))}",
        "cuts healed %": 100 * whole / len(pairs),
        "true ends kept %": 100 * ends_kept / len(pairs),
        "final stops kept %": 100 * last_kept / len(pairs),
    }
