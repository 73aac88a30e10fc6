"""The encoder's two stages, run by onnxruntime."""

from pathlib import Path

import numpy as np

from dictate.acoustic.parakeet.dimensions import SUBSAMPLING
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
        self._lower = Network(folder / "lower.onnx", threads)
        self._upper = Network(folder / "upper.onnx", threads)

    def lower(self, frames: Floats, cancellation: Cancellation | None) -> list[Floats]:
        """The outputs of TAP_LAYERS."""
        return self._lower.run({"frames": frames}, cancellation)

    def upper(self, last_tap: Floats, cancellation: Cancellation | None) -> Floats:
        return self._upper.run({"frames": last_tap}, cancellation)[0]
