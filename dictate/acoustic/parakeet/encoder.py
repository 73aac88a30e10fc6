"""The encoder's two stages, run by onnxruntime."""

from pathlib import Path

import numpy as np

from dictate.acoustic.parakeet.dimensions import STAGES, SUBSAMPLING, stage_name
from dictate.acoustic.runtime import Network
from dictate.arrays import Floats
from dictate.cancellation import Cancellation

# The first convolution makes 3 MB for each second, so it is fed in pieces that fit the cache.
_MELS_PER_PIECE = 32 * SUBSAMPLING


class Subsampler:
    def __init__(self, folder: Path, threads: int) -> None:
        self._network = Network(folder / "subsampling.onnx", threads)

    def frames(self, mels: Floats, cancellation: Cancellation | None) -> Floats:
        pieces = []
        for start in range(0, len(mels), _MELS_PER_PIECE):
            # A frame sees seven mel frames to its left, so each piece starts a frame early.
            overlap = 1 if start else 0
            piece = mels[start - overlap * SUBSAMPLING : start + _MELS_PER_PIECE]
            pieces.append(self._network.run({"mels": piece}, cancellation)[0][overlap:])
        return np.concatenate(pieces)


class OnnxConformer:
    """The conformer layers, for any CPU."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._stages = {s: Network(folder / f"{stage_name(s)}.onnx", threads) for s in STAGES}

    def run(self, frames: Floats, layers: range, cancellation: Cancellation | None) -> Floats:
        """`layers` is one of STAGES."""
        return self._stages[layers].run({"frames": frames}, cancellation)[0]
