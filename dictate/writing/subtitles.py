"""Divide timed words into cues that can be read at a glance."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from dictate.transcript import Transcript, Word

LINE_CHARACTERS = 42
LONGEST_CUE_S = 7.0
SHORTEST_CUE_S = 1.0
LONGEST_PAUSE_S = 0.8  # Within a cue.


@dataclass(frozen=True)
class Cue:
    start_s: float
    end_s: float
    lines: tuple[str, ...]  # One or two.


def cues(phrases: Iterable[Transcript]) -> Iterator[Cue]:
    """A brief cue stays on screen for longer, but never into the next."""
    held: Cue | None = None
    for run in _runs_of_speech(phrases):
        for cue in _divide(run):
            if held:
                yield replace(held, end_s=min(held.end_s, cue.start_s))
            held = replace(cue, end_s=max(cue.end_s, cue.start_s + SHORTEST_CUE_S))
    if held:
        yield held


def _runs_of_speech(phrases: Iterable[Transcript]) -> Iterator[list[Word]]:
    for phrase in phrases:
        run: list[Word] = []
        for word in phrase.words:
            if run and word.start_s - run[-1].end_s > LONGEST_PAUSE_S:
                yield run
                run = []
            run.append(word)
        if run:
            yield run


def _divide(words: Sequence[Word]) -> Iterator[Cue]:
    cue = Cue(
        words[0].start_s, words[-1].end_s, _lines([" ".join(word.text.split()) for word in words])
    )
    fits = max(map(len, cue.lines)) <= LINE_CHARACTERS and cue.end_s - cue.start_s <= LONGEST_CUE_S
    if fits or len(words) == 1:
        yield cue
    else:
        split = max(range(1, len(words)), key=lambda index: _merit_of_break(words, index))
        yield from _divide(words[:split])
        yield from _divide(words[split:])


def _merit_of_break(words: Sequence[Word], index: int) -> float:
    """Prefers the end of a sentence, then a comma or a pause, and a place near the middle."""
    marks = set(words[index - 1].trailing_marks)
    punctuation = 1.0 if marks & set(".?!") else 0.4 if marks else 0.0
    pause_s = words[index].start_s - words[index - 1].end_s
    return punctuation + pause_s - abs(2 * index / len(words) - 1)


def _lines(words: list[str]) -> tuple[str, ...]:
    whole = " ".join(words)
    if len(whole) <= LINE_CHARACTERS or len(words) == 1:
        return (whole,)
    pairs = ((" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words)))
    return min(pairs, key=lambda pair: max(map(len, pair)))
