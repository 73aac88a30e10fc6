"""A path through the search, read from the native library."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dictate.language.grammar import FILLER_LAYER, Label, Layer


@dataclass(frozen=True)
class StateVisit:
    """A stay in one HMM state, which lasts until the next visit begins."""

    start_frame: int
    phone: int
    state: int
    senone: int


@dataclass(frozen=True)
class Span:
    """A word, silence or noise on a path."""

    label: Label
    layer: int
    word: int  # Within its layer.
    start_frame: int
    end_frame: int  # One past the last.
    visits: tuple[StateVisit, ...]  # Empty unless states were traced.

    def moved(self, frames: int) -> "Span":
        return replace(
            self, start_frame=self.start_frame + frames, end_frame=self.end_frame + frames
        )


@dataclass(frozen=True)
class Path:
    spans: tuple[Span, ...]
    score: float
    complete: bool  # It covers every frame, and ends where the grammar allows.

    @property
    def words(self) -> list[Span]:
        """Without fillers. A span with no written form is joined to the word before it."""
        words: list[Span] = []
        passed_over: tuple[StateVisit, ...] = ()
        for span in self.spans:
            if span.layer == FILLER_LAYER:
                passed_over += span.visits
                continue
            if span.label.written:
                words.append(span)
            else:
                visits = words[-1].visits + passed_over + span.visits
                words[-1] = replace(words[-1], end_frame=span.end_frame, visits=visits)
            passed_over = ()
        return words


def count_before(spans: Sequence[Span], frame: int) -> int:
    """How many of some consecutive spans have their middles before a frame."""
    return bisect_left(spans, 2 * frame, key=lambda span: span.start_frame + span.end_frame)


def read_path(path: Any, layers: Sequence[Layer]) -> Path:
    """From a dt_path."""
    spans: list[Span] = []
    visits: list[StateVisit] = []
    for index in range(path.n_steps):
        step = path.steps[index]
        if step.layer < 0:
            visits.append(StateVisit(step.frame, step.phone, step.state, step.senone))
            continue
        layer = layers[step.layer]
        word, start = int(layer.words[step.entry]), spans[-1].end_frame if spans else 0
        spans.append(Span(layer.label(word), step.layer, word, start, step.frame, tuple(visits)))
        visits = []
    return Path(tuple(spans), path.score, path.complete)
