"""The triphone head: from the layers of Parakeet's encoder to scores for tied states."""

from collections.abc import Iterator, Mapping
from copy import copy
from pathlib import Path

import numpy as np

from dictate.acoustic.parakeet.dimensions import SUBSAMPLING
from dictate.acoustic.tdnnf import affine, run_stack
from dictate.arrays import Array, Floats
from dictate.paths import RESOURCES

SHIPPED_HEAD = RESOURCES / "triphone-head.npz"
REACHES = (1, 2, 3)  # Of the layers of each stack.
_BLOCK_FRAMES = 128  # Enough for the matrix product to run at full speed.
_PRIOR_SCALE = 0.8


class TriphoneHead:
    """One TDNN-F stack runs on the encoder's frames. Each frame then becomes eight, which are
    joined by the mel frames, for their detail in time, and pass through a second stack."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}
        # Dividing by the prior turns a posterior into a scaled likelihood.
        self._weights["output.bias"] -= _PRIOR_SCALE * self._weights["log_priors"]

    @classmethod
    def load(cls, file: Path = SHIPPED_HEAD) -> "TriphoneHead":
        with np.load(file) as weights:
            return cls(weights)

    @property
    def output_layer(self) -> tuple[Floats, Floats]:
        """The matrix from embedded frames to the senones' log-posteriors, and their bias."""
        weights = self._weights
        return weights["output.matrix"], weights["output.bias"] + _PRIOR_SCALE * weights[
            "log_priors"
        ]

    def adapted(self, residual: Floats) -> "TriphoneHead":
        """`residual` maps an embedded frame to an addition, with an offset as its last row. It is
        folded into the output layer, and so costs nothing."""
        head, matrix = copy(self), self._weights["output.matrix"]
        head._weights = self._weights | {
            "output.matrix": matrix + residual[:-1] @ matrix,
            "output.bias": self._weights["output.bias"] + residual[-1] @ matrix,
        }
        return head

    def embed(self, taps: Array, mels: Array) -> Floats:
        """A short vector for each mel frame, which `scores` expands when the search wants it."""
        weights = self._weights
        slow = run_stack(
            weights, "slow", affine(weights, "taps", taps.reshape(len(taps), -1)), REACHES
        )
        fast = affine(weights, "expand", slow).reshape(len(taps) * SUBSAMPLING, -1)[: len(mels)]
        fast = run_stack(weights, "fast", fast + affine(weights, "mels", mels), REACHES)
        return affine(weights, "embed", fast)

    def scores(self, embedded: Floats) -> Iterator[Floats]:
        """Blocks of log-likelihoods [frame][senone], less a constant for each frame."""
        for first in range(0, len(embedded), _BLOCK_FRAMES):
            yield affine(self._weights, "output", embedded[first : first + _BLOCK_FRAMES])

    def likeliest_senones(self, embedded: Floats) -> Array:
        """For each frame, by posterior."""
        logits = affine(self._weights, "output", embedded)
        return (logits + _PRIOR_SCALE * self._weights["log_priors"]).argmax(axis=1)
