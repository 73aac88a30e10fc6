"""Parakeet's encoder, our triphone head on it, and its transducer for a draft."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from dictate.acoustic.draft import DraftWord
from dictate.acoustic.head import TriphoneHead
from dictate.acoustic.model import Evidence
from dictate.acoustic.parakeet.dimensions import TRANSDUCER_WIDTH
from dictate.acoustic.parakeet.model import Parakeet
from dictate.acoustic.parakeet.opinion import SecondOpinion
from dictate.acoustic.parakeet.spelling import draft_words
from dictate.acoustic.topology import Topology
from dictate.arrays import Array, Floats, bounded
from dictate.cancellation import Cancellation
from dictate.cores import MOST_WORKERS
from dictate.features.filterbank import FRAME_S
from dictate.paths import EN_US
from dictate.search.settings import SearchSettings
from dictate.transcript import between

_LEAST_SKIPPED_S = 0.6  # Less may be a cough, an "um" or the drawn-out end of a word.
_LEAST_WORD_S = 0.15
_LEAST_CONFIDENCE = 0.5  # Below this, the transducer was right to pass over a mumble.


@dataclass(frozen=True)
class Encoded:
    """A window after the slow part of hearing it, which is the same for every speaker."""

    embedded: Floats  # The head's frames.
    output: Floats  # The encoder's.
    ungated: Callable[[], Floats]  # Makes the output again without the gate layer.


class AccurateModel:
    name = "accurate"
    frame_s = FRAME_S
    context_s = 2.0
    most_windows = MOST_WORKERS
    settings = SearchSettings(
        acoustic_scale=0.11,
        word_bonus=-1.5,
        silence_weight=-1.0,
        noise_weight=-6.0,
        beam_nats=16.0,
        word_beam_nats=13.0,
        max_active=4000,
        lattice_beam_nats=9.0,
        posterior_scale=1.0,
    )

    def __init__(self, folder: Path) -> None:
        self.topology = Topology.load(EN_US / "topology")
        self._parakeet = Parakeet(folder)
        self._head, self.transducer = TriphoneHead.load(), self._parakeet.transducer
        self._filler_senones = self.topology.senones_of(self.topology.fillers)

    @property
    def head(self) -> TriphoneHead:
        return self._head

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        return self.read(self.encode(samples, cancellation), cancellation)

    def encode(self, samples: Floats, cancellation: Cancellation) -> Encoded:
        encoding = self._parakeet.encode(samples, cancellation)
        below_gate = encoding.below_gate
        return Encoded(
            self._head.embed(encoding.taps, encoding.mels),
            encoding.output,
            cache(lambda: self._parakeet.ungated(below_gate, cancellation)),
        )

    def read(self, encoded: Encoded, cancellation: Cancellation) -> Evidence:
        """The transducer may pass over a sentence, or a whole window. The head does not, so it
        shows which gaps in the draft to fill from a second one, made without the gate layer."""
        transducer, embedded = self.transducer, encoded.embedded
        draft = list(draft_words(transducer.decode(encoded.output, cancellation)))
        if gaps := list(self._skipped_speech(embedded, draft)):
            second = draft_words(transducer.decode(encoded.ungated(), cancellation))
            for start_s, end_s in gaps:
                found = between(second, start_s, end_s)
                if found and fmean(word.confidence for word in found) >= _LEAST_CONFIDENCE:
                    draft += found
            draft.sort(key=lambda word: word.start_s)
        return Evidence(embedded, self._head.scores, tuple(draft), SecondOpinion(transducer))

    def follow(self, earlier: Floats) -> None:
        return None

    def adapted(self, arrays: Mapping[str, Array]) -> "AccurateModel":
        def residual(name: str, width: int) -> Floats:
            return bounded(arrays, name, (width + 1, width), -100, 100)

        model = copy(self)
        model._head = self._head.adapted(residual("head", len(self._head.output_layer[0])))
        model.transducer = self.transducer.adapted(residual("transducer", TRANSDUCER_WIDTH))
        return model

    def _skipped_speech(
        self, embedded: Floats, draft: Sequence[DraftWord]
    ) -> Iterator[tuple[float, float]]:
        starts_s = [0.0, *(word.end_s for word in draft)]
        ends_s = [*(word.start_s for word in draft), len(embedded) * FRAME_S]
        least_s = _LEAST_SKIPPED_S if draft else _LEAST_WORD_S
        for start_s, end_s in zip(starts_s, ends_s, strict=True):
            if end_s - start_s >= least_s:
                sampled = embedded[round(start_s / FRAME_S) : round(end_s / FRAME_S) : 4]
                spoken = ~np.isin(self._head.likeliest_senones(sampled), self._filler_senones)
                if spoken.mean() * (end_s - start_s) >= least_s:
                    yield start_s, end_s
