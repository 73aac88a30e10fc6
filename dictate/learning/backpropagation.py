"""The gradients of a TDNN-F's weights, worked out by hand so that adapting needs no PyTorch."""

from collections.abc import Mapping, Sequence

import numpy as np

from dictate.acoustic.tdnnf import BYPASS_SCALE, affine, narrowed, rectified
from dictate.arrays import Array, Floats
from dictate.learning.residuals import softmax


def cross_entropy_gradients(
    weights: Mapping[str, Floats], reaches: Sequence[int], spliced: Floats, senones: Array
) -> dict[str, Floats]:
    """Of the summed cross-entropy of the `aligned` output, for the input layer, and each later
    layer's widening matrix, scale and shift."""
    first = affine(weights, "input", spliced)
    hidden, passed = rectified(weights, "input", first), []
    for index, reach in enumerate(reaches):
        layer = f"layers.{index}"
        narrow = narrowed(weights, layer, hidden, reach)
        wide = affine(weights, f"{layer}.widen", narrow)
        hidden = rectified(weights, layer, wide) + BYPASS_SCALE * hidden
        passed.append((layer, reach, narrow, wide))

    misses = softmax(affine(weights, "aligned", affine(weights, "embed", hidden)))
    misses[np.arange(len(senones)), senones] -= 1
    above = misses @ weights["aligned.matrix"].T @ weights["embed.matrix"].T
    gradients: dict[str, Floats] = {}

    def below_rectifier(layer: str, unrectified: Floats) -> Floats:
        gradients[f"{layer}.scale"] = (above * np.maximum(unrectified, 0)).sum(axis=0)
        gradients[f"{layer}.shift"] = above.sum(axis=0)
        return above * weights[f"{layer}.scale"] * (unrectified > 0)

    for layer, reach, narrow, wide in reversed(passed):
        of_wide = below_rectifier(layer, wide)
        gradients[f"{layer}.widen.matrix"] = narrow.T @ of_wide
        present, later = np.split(of_wide @ weights[f"{layer}.widen.matrix"].T, 2, axis=1)
        present[reach:] += later[:-reach]
        earlier = np.zeros_like(present)
        earlier[:-reach] = present[reach:]
        above = np.hstack((earlier, present)) @ weights[f"{layer}.narrow"].T + BYPASS_SCALE * above
    gradients["input.matrix"] = spliced.T @ below_rectifier("input", first)
    return gradients
