"""What adapting needs to know of each kind of acoustic model, and the alignment that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from dictate.acoustic.model import Evidence
from dictate.arrays import Array, Floats
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.language.text_graph import read_token
from dictate.learning.forward_backward import Occupancy, forward_backward
from dictate.learning.residuals import softmax
from dictate.search.alignment import force_align, frame_senones

_MISFIT_FRAMES = 60  # About two words.
_LOSS_STRIDE = 4

Heard = TypeVar("Heard")
Item = TypeVar("Item")
Result = TypeVar("Result")


class Map(Protocol):
    """Like `map`, but perhaps on several threads."""

    def __call__(
        self, function: Callable[[Item], Result], items: Sequence[Item], /
    ) -> Iterator[Result]: ...


@dataclass(frozen=True)
class Alignment:
    senones: Array  # Of each frame, on the best path.
    occupancy: Occupancy
    # How far the text's senones score below the best ones, in nats of the search for each frame:
    misfit: float  # over all the speech,
    worst_misfit: float  # and where that is worst.


@dataclass(frozen=True)
class Example(Generic[Heard]):
    text: str
    duration_s: float
    heard: Heard
    alignment: Alignment


class Voice(ABC, Generic[Heard]):
    """Fits one unadapted model. Any number of threads may use it at once."""

    # A text is not that of its audio beyond the first, or this far beyond the usual worst misfit.
    most_misfit: float
    most_excess_misfit: float
    tested_s: float  # How much speech is enough to judge an adaptation by.

    def __init__(self, decoder: Decoder, cancellation: Cancellation) -> None:
        self._decoder, self._cancellation = decoder, cancellation

    @abstractmethod
    def example(self, samples: Floats, text: str) -> Example[Heard] | None:
        """None if the text cannot be aligned."""

    @abstractmethod
    def fit(self, examples: Sequence[Example[Heard]], each: Map) -> dict[str, Array]:
        """The arrays for `AcousticModel.adapted`."""

    @abstractmethod
    def evidence(self, model: Any, example: Example[Heard]) -> Evidence:
        """What the model, adapted or not, would hear."""

    @abstractmethod
    def loss(self, model: Any, example: Example[Heard]) -> float:
        """A cross-entropy of the true text, which shows changes too small to move a word."""

    def _align(self, evidence: Evidence, text: str) -> Alignment | None:
        decoder, language = self._decoder, self._decoder.language
        words = (text.lower() if text.isupper() else text).split()
        tokens = [token for word in words if (token := read_token(word, language)).forms]
        if not 0 < 3 * len(tokens) <= len(evidence.frames):
            return None
        scores, settings = np.concatenate(list(evidence.scores())), decoder.model.settings
        path = force_align(decoder.search, language, settings, tokens, lambda: [scores])
        if path is None:
            return None
        senones = frame_senones(path)
        misfits = scores.max(axis=1) - scores[np.arange(len(senones)), senones]
        misfits *= settings.acoustic_scale
        n_spoken = sum(span.end_frame - span.start_frame for span in path.words)
        visits = [visit for span in path.spans for visit in span.visits]
        return Alignment(
            senones,
            forward_backward(visits, scores, decoder.topology.transitions),
            float(misfits.sum()) / n_spoken,
            float(np.convolve(misfits, np.ones(_MISFIT_FRAMES)).max()) / _MISFIT_FRAMES,
        )


def senone_loss(score: Callable[[Floats], Floats], frames: Floats, alignment: Alignment) -> float:
    """The cross-entropy of the aligned senones in every few frames. `score` gives their logits."""
    senones = alignment.senones[::_LOSS_STRIDE]
    return cross_entropy(softmax(score(frames[::_LOSS_STRIDE].copy())), senones)


def cross_entropy(chances: Floats, true: Array) -> float:
    return -float(np.log(chances[np.arange(len(true)), true]).sum())


def joined(alignments: Sequence[Alignment]) -> Occupancy:
    """With frames counted through all of them."""
    starts = np.cumsum([0, *(len(alignment.senones) for alignment in alignments[:-1])])
    parts = (
        each.occupancy._replace(frames=each.occupancy.frames + start)
        for each, start in zip(alignments, starts, strict=True)
    )
    return Occupancy(*map(np.concatenate, zip(*parts, strict=True)))
