"""Typed text as if it had been recognised."""

from collections.abc import Mapping

from dictate.language.spoken_forms import fold, split_marks
from dictate.transcript import Origin, Word

_LONGEST_SPOKEN_WORDS = 12


def mimicked(phrase: str, vocabulary: Mapping[str, str] | None = None) -> list[Word]:
    """Any case, digits and marks stand for the model's. `vocabulary` maps spoken to written."""
    parts = [split_marks(token) for token in phrase.split()]
    parts = [(lead, word, trail) if word else ("", lead, "") for lead, word, trail in parts]
    words: list[Word] = []
    at = 0
    while at < len(parts):
        written, origin, end = parts[at][1], Origin.DRAFT, at + 1
        spoken = fold(written)
        for stop in (
            range(min(at + _LONGEST_SPOKEN_WORDS, len(parts)), at, -1) if vocabulary else ()
        ):
            said = " ".join(fold(word) for _, word, _ in parts[at:stop])
            if vocabulary and said in vocabulary:
                written, spoken, origin, end = vocabulary[said], said, Origin.USER, stop
                break
        words.append(Word(written, spoken, at, end, 1.0, origin, parts[at][0], parts[end - 1][2]))
        at = end
    return words
