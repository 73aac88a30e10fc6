"""Where a text's HMM states lie in its audio, and how well they fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dictate.arrays import Array, Floats
from dictate.language.model import LanguageModel
from dictate.language.text_graph import Token, read_token
from dictate.learning.forward_backward import Occupancy, forward_backward
from dictate.search.alignment import force_align, frame_senones
from dictate.search.path import Path
from dictate.search.search import Search
from dictate.search.settings import SearchSettings

_MISFIT_S = 0.6  # About two words.


@dataclass(frozen=True)
class Alignment:
    path: Path
    senones: Array  # Of each frame, on the best path.
    occupancy: Occupancy
    # How far the text's senones score below the best ones, in nats of the search for each frame:
    misfit: float  # over all the speech,
    worst_misfit: float  # and where that is worst.


def tokens_of(text: str, language: LanguageModel) -> list[Token]:
    return [
        read_token(word, language) for word in (text.lower() if text.isupper() else text).split()
    ]


def sayable_tokens(text: str, language: LanguageModel) -> list[Token]:
    return [token for token in tokens_of(text, language) if token.forms]


def align_tokens(
    search: Search,
    language: LanguageModel,
    settings: SearchSettings,
    tokens: Sequence[Token],
    scores: Floats,
    frame_s: float,
    reach: int = 10,
) -> Alignment | None:
    """None if they cannot be aligned. With a `reach` of 0, the occupancy is the best path's."""
    if not 0 < len(tokens) <= len(scores):
        return None
    path = force_align(search, language, settings, tokens, lambda: [scores])
    if path is None:
        return None
    senones, frames = frame_senones(path), np.arange(len(scores))
    misfits = (scores.max(axis=1) - scores[frames, senones]) * settings.acoustic_scale
    n_spoken = sum(span.end_frame - span.start_frame for span in path.words)
    if reach:
        visits = [visit for span in path.spans for visit in span.visits]
        occupancy = forward_backward(visits, scores, search.topology.transitions, reach)
    else:
        occupancy = Occupancy.certain(senones)
    stretch = round(_MISFIT_S / frame_s)
    worst = float(np.convolve(misfits, np.ones(stretch)).max()) / stretch
    return Alignment(path, senones, occupancy, float(misfits.sum()) / n_spoken, worst)


def joined(occupancies: Sequence[Occupancy], lengths: Sequence[int]) -> Occupancy:
    """With frames counted through recordings of these lengths."""
    starts = np.cumsum([0, *lengths[:-1]])
    parts = (
        each._replace(frames=each.frames + start)
        for each, start in zip(occupancies, starts, strict=True)
    )
    return Occupancy(*map(np.concatenate, zip(*parts, strict=True)))
