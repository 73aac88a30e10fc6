"""Join the transducer's tokens into words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from dictate.acoustic.draft import DraftWord
from dictate.acoustic.parakeet.dimensions import ENCODER_FRAME_S
from dictate.arrays import Floats

WORD_START = "▁"
_BURST_WORDS = 5
_BURST_S = 2.5 * ENCODER_FRAME_S
_BURST_CONFIDENCE = 0.6


class Situation(NamedTuple):
    """All that the transducer needs to go on from some point."""

    heard: Floats  # [frame]: the whole window.
    frame: int
    prediction: Floats
    state: Floats


@dataclass(frozen=True)
class Token:
    text: str
    start_frame: int
    end_frame: int
    probability: float
    rivals: tuple[tuple[str, float], ...] = ()  # The next best texts, with their probabilities.
    before: Situation | None = field(default=None, compare=False, repr=False)


def draft_words(tokens: Sequence[Token]) -> tuple[DraftWord, ...]:
    words: list[list[Token]] = []
    for token in tokens:
        if not words or token.text.startswith(WORD_START):
            words.append([])
        words[-1].append(token)
    spelled = [_draft_word(word) for word in words if _spelling([t.text for t in word])]
    invented = _invented(spelled)
    return tuple(word for index, word in enumerate(spelled) if index not in invented)


def _invented(words: Sequence[DraftWord]) -> set[int]:
    """At a loss, the transducer pours out a stock sentence, faster than anyone could say it."""
    invented: set[int] = set()
    for first in range(len(words) - _BURST_WORDS + 1):
        burst = words[first : first + _BURST_WORDS]
        is_too_fast = burst[-1].start_s - burst[0].start_s < _BURST_S
        if is_too_fast and fmean(word.confidence for word in burst) < _BURST_CONFIDENCE:
            ends_in_a_real_word = (
                burst[-1].start_s > burst[-2].start_s and burst[-1].confidence > 0.9
            )
            invented.update(range(first, first + _BURST_WORDS - ends_in_a_real_word))
    return invented


def _spelling(texts: Sequence[str]) -> str:
    return "".join(texts).replace(WORD_START, " ").strip()


def _bare(text: str) -> str:
    return "".join(character for character in text.lower() if character.isalnum())


def _draft_word(tokens: Sequence[Token]) -> DraftWord:
    # A closing mark often comes long after its word, and doubt about it is not about the word.
    sounded = [i for i, token in enumerate(tokens) if _bare(token.text)]
    spoken = tokens[: sounded[-1] + 1] if sounded else tokens
    text = _spelling([token.text for token in tokens])
    return DraftWord(
        text,
        start_s=spoken[0].start_frame * ENCODER_FRAME_S,
        end_s=spoken[-1].end_frame * ENCODER_FRAME_S,
        confidence=math.prod(_probability_in_any_case(token) for token in spoken),
        tokens=tuple(tokens),
    )


def _probability_in_any_case(token: Token) -> float:
    same = (chance for text, chance in token.rivals if text.lower() == token.text.lower())
    return min(1.0, token.probability + sum(same))
