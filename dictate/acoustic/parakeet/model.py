"""Parakeet, loaded from its converted files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dictate.acoustic.draft import DraftWord
from dictate.acoustic.parakeet import pack
from dictate.acoustic.parakeet.dimensions import MAX_WINDOW_S, STAGES, TAP_LAYERS
from dictate.acoustic.parakeet.encoder import OnnxConformer, Subsampler
from dictate.acoustic.parakeet.mels import normalised_mels
from dictate.acoustic.parakeet.native_conformer import NativeConformer, supported_kernels
from dictate.acoustic.parakeet.spelling import draft_words
from dictate.acoustic.parakeet.transducer import Transducer
from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.cancellation import Cancellation
from dictate.cores import worker_count

__all__ = ["MAX_WINDOW_S", "TAP_LAYERS", "Encoding", "Parakeet", "Taps"]

*_TAPPED, _MIDDLE, _GATE, _TOP = STAGES


@dataclass(frozen=True)
class Taps:
    """What the triphone head takes. There is an 80 ms frame for every 8 mel frames, rounded up."""

    mels: Floats  # [10 ms frame][MEL_BANDS], normalised over the window.
    taps: Floats  # [80 ms frame][len(TAP_LAYERS)][WIDTH]


@dataclass(frozen=True)
class Encoding(Taps):
    output: Floats  # [80 ms frame][WIDTH], from the last layer.
    below_gate: Floats  # The same, from the layer before GATE_LAYER.


class Parakeet:
    """Several threads may use one at once. Samples are 16 kHz mono, MAX_WINDOW_S at most."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        pack.verify(folder)
        threads = threads or worker_count()
        self._subsampler = Subsampler(folder, threads)
        self._conformer = _fastest_conformer(folder, threads)
        self.transducer = Transducer(folder)

    def encode_taps(self, samples: Floats, cancellation: Cancellation | None = None) -> Taps:
        """Runs only the lower half of the encoder."""
        if len(samples) > MAX_WINDOW_S * SAMPLE_RATE:
            raise ValueError(f"a window may last {MAX_WINDOW_S} s at most")
        mels = normalised_mels(samples)
        frames = self._subsampler.frames(mels, cancellation)
        taps = []
        for stage in _TAPPED:
            frames = self._conformer.run(frames, stage, cancellation)
            taps.append(frames)
        return Taps(mels, np.stack(taps, axis=1))

    def encode(self, samples: Floats, cancellation: Cancellation | None = None) -> Encoding:
        lower = self.encode_taps(samples, cancellation)
        run = self._conformer.run
        below_gate = run(lower.taps[:, -1], _MIDDLE, cancellation)
        output = run(run(below_gate, _GATE, cancellation), _TOP, cancellation)
        return Encoding(lower.mels, lower.taps, output, below_gate)

    def ungated(self, below_gate: Floats, cancellation: Cancellation | None = None) -> Floats:
        """The output without GATE_LAYER, for a fifth of the work of encoding the window."""
        return self._conformer.run(below_gate, _TOP, cancellation)

    def draft(
        self, encoding: Encoding, cancellation: Cancellation | None = None
    ) -> tuple[DraftWord, ...]:
        return draft_words(self.transducer.decode(encoding.output, cancellation))


def _fastest_conformer(folder: Path, threads: int) -> NativeConformer | OnnxConformer:
    if kernels := supported_kernels():
        return NativeConformer(folder, threads, kernels[-1])
    return OnnxConformer(folder, threads)
