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
from dictate.learning.alignment import Alignment, align_tokens, joined, sayable_tokens
from dictate.learning.forward_backward import Occupancy
from dictate.learning.residuals import softmax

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
        if not len(evidence.frames):
            return None
        decoder, language, model = self._decoder, self._decoder.language, self._decoder.model
        tokens, scores = sayable_tokens(text, language), np.concatenate(list(evidence.scores()))
        return align_tokens(decoder.search, language, model.settings, tokens, scores, model.frame_s)


def senone_loss(score: Callable[[Floats], Floats], frames: Floats, alignment: Alignment) -> float:
    """The cross-entropy of the aligned senones in every few frames. `score` gives their logits."""
    senones = alignment.senones[::_LOSS_STRIDE]
    return cross_entropy(softmax(score(frames[::_LOSS_STRIDE].copy())), senones)


def cross_entropy(chances: Floats, true: Array) -> float:
    return -float(np.log(chances[np.arange(len(true)), true]).sum())


def occupancy_of(examples: Sequence[Example[Heard]]) -> Occupancy:
    """With frames counted through all of them."""
    alignments = [example.alignment for example in examples]
    return joined([a.occupancy for a in alignments], [len(a.senones) for a in alignments])
