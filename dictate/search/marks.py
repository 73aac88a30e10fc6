"""Spoken marks in a draft: those that it has, and those that it ran into another word."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dictate.language.grammar import Label
from dictate.language.lexicon import Pronunciation
from dictate.language.model import SHARE_OF_A_WORD, LanguageModel
from dictate.language.spoken_forms import fold
from dictate.language.text_graph import plain_sound
from dictate.search.draft_graph import Choice
from dictate.search.path import Span
from dictate.search.verdicts import Proposal
from dictate.transcript import Origin

_LONGEST_MARK = 3  # Words.
_LEAST_LETTERS = 3  # In each part of a word that is cut in two.
_LEAST_PHONES = 4
_MOST_UNLIKE = 0.25
_PAUSE_S = 0.1
_COMMA_ODDS = 2.8


def drafted_marks(said: Sequence[str], marks: Sequence[str]) -> list[tuple[range, str]]:
    """Each run of spoken words that names a mark, and that name."""
    runs = (
        range(i, j) for i in range(len(said)) for j in range(i + 1, len(said) + 1)[:_LONGEST_MARK]
    )
    return [(run, text) for run in runs if (text := " ".join(said[run.start : run.stop])) in marks]


def made_whole(choices: Sequence[Choice], marks: Sequence[str], frame_s: float) -> list[Choice]:
    """The model may punctuate inside a mark that is said without a pause: "question, mark?"."""
    whole = list(choices)
    for run, _ in drafted_marks([choice.span.label.spoken for choice in choices], marks):
        for index in run[:-1]:
            span = whole[index].span
            if whole[index + 1].span.start_frame - span.end_frame < round(_PAUSE_S / frame_s):
                label = replace(span.label, trailing_marks="")
                whole[index] = replace(whole[index], span=replace(span, label=label))
    return whole


def weighed_by_marks(
    proposals: Sequence[Proposal], spans: Sequence[Span], marks: Sequence[str]
) -> Iterator[Proposal]:
    """A mark that was recognised may only grow into a longer one, by words and not by letters.
    And a phrase that ends in a spoken mark is likely to hold commas."""
    found = drafted_marks([span.label.spoken for span in spans], marks)
    is_punctuated = any(run.stop == len(spans) or len(run) > 1 for run, _ in found)
    for proposal in proposals:
        new, replaced = f" {proposal.spelling.lower()} ", proposal.replaced
        touched = [
            (run, text)
            for run, text in found
            if run[0] < replaced.stop and replaced.start <= run[-1]
        ]
        is_mark = any(span.label.origin is Origin.COMMAND for span in proposal.spans)
        if not is_mark or all(
            f" {text} " in new and run[0] in replaced and run[-1] in replaced
            for run, text in touched
        ):
            is_likely = is_punctuated and is_mark and " comma " in new
            yield replace(proposal, odds=proposal.odds + _COMMA_ODDS * is_likely)


def run_together(
    spans: Sequence[Span], marks: tuple[str, ...], language: LanguageModel
) -> Iterator[Proposal]:
    """As "Patelcom a" for "Patel comma", or "at Sinexample" for "at sign example"."""
    for index, span in enumerate(spans):
        written = span.label.written
        if not written.isalpha() or language.pronunciations(fold(written)):
            continue
        for cut in range(_LEAST_LETTERS, len(written) - _LEAST_LETTERS + 1):
            frame = span.start_frame + (span.end_frame - span.start_frame) * cut // len(written)
            head = _part(span, written[:cut], span.start_frame, frame)
            tail = _part(span, written[cut:], frame, span.end_frame)
            for reach in range(2):
                after, before = spans[index + 1 :][:reach], spans[:index][::-1][:reach]
                if language.pronunciations(head.label.spoken) and (
                    mark := _mark([tail, *after], marks)
                ):
                    yield _proposal([head, mark], range(index, index + 1 + len(after)))
                if language.pronunciations(tail.label.spoken) and (
                    mark := _mark([*before, head], marks)
                ):
                    yield _proposal([mark, tail], range(index - len(before), index + 1))


def _part(span: Span, written: str, start_frame: int, end_frame: int) -> Span:
    label = Label(written, fold(written), Origin.DRAFT)
    return replace(span, label=label, start_frame=start_frame, end_frame=end_frame)


def _mark(spans: Sequence[Span], marks: tuple[str, ...]) -> Span | None:
    """The one that they sound like."""
    sound = plain_sound(" ".join(span.label.spoken for span in spans))
    scorer = Levenshtein.normalized_distance
    nearest = process.extractOne(sound, _sounds(marks), scorer=scorer, score_cutoff=_MOST_UNLIKE)
    if not nearest or len(nearest[0]) < _LEAST_PHONES:
        return None
    label = Label(marks[nearest[2]], marks[nearest[2]], Origin.COMMAND)
    return replace(spans[0], label=label, end_frame=spans[-1].end_frame)


def _proposal(spans: Sequence[Span], replaced: range) -> Proposal:
    spelling = " ".join(span.label.written for span in spans)
    return Proposal(
        tuple(spans), replaced, [plain_sound(fold(spelling))], 0, spelling, SHARE_OF_A_WORD
    )


@lru_cache(maxsize=4)
def _sounds(marks: tuple[str, ...]) -> list[Pronunciation]:
    return list(map(plain_sound, marks))
