"""The kinds of feature that a model can be trained on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dictate.arrays import Floats
from dictate.features.log_mel import N_BANDS, LogMelStream
from dictate.features.mfcc import N_CEPSTRA, CepstrumStream, liftered_dct
from dictate.features.plp import PlpStream


class FrameStream(Protocol):
    def push(self, samples: Floats) -> Floats:
        """[frame][feature], for the frames that `samples` completes."""


@dataclass(frozen=True)
class FeatureKind:
    name: str
    stream: Callable[[float], FrameStream]  # Takes a warp, as `speech_filters` does.
    to_cepstra: Floats  # [feature][N_CEPSTRA]

    @property
    def width(self) -> int:
        return len(self.to_cepstra)

    def frames(self, samples: Floats, warp: float = 1.0) -> Floats:
        return self.stream(warp).push(samples)

    def are_audible(self, frames: Floats) -> Floats:
        """1 for each frame, [frame][1], or 0 if it is digital silence."""
        return (frames @ self.to_cepstra[:, :1] >= 0).astype(np.float32)


MFCC = FeatureKind("mfcc", CepstrumStream, np.eye(N_CEPSTRA, dtype=np.float32))
FILTERBANK = FeatureKind("filterbank", LogMelStream, liftered_dct(N_BANDS))
PLP = FeatureKind("plp", PlpStream, MFCC.to_cepstra)
KINDS = {kind.name: kind for kind in (MFCC, FILTERBANK, PLP)}
