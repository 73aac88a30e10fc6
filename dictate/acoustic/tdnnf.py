"""Factorised time-delay layers, for inference. training/tdnnf.py trains them."""

from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from dictate.arrays import Array, Floats

BYPASS_SCALE = 0.75


def affine(weights: Mapping[str, Floats], name: str, frames: Floats) -> Floats:
    result = frames @ weights[f"{name}.matrix"]
    result += weights[f"{name}.bias"]
    return result


def rectified(weights: Mapping[str, Floats], name: str, frames: Floats) -> Floats:
    """With the batch normalisation that follows."""
    result = np.maximum(frames, 0)
    result *= weights[f"{name}.scale"]
    result += weights[f"{name}.shift"]
    return result


def depth_of(weights: Mapping[str, Array], name: str) -> int:
    return next(index for index in count() if f"{name}.{index}.narrow" not in weights)


def narrowed(weights: Mapping[str, Floats], layer: str, frames: Floats, reach: int) -> Floats:
    """A layer looks `reach` frames back into its bottleneck, and as far ahead out of it."""
    earlier, present = np.split(frames @ weights[f"{layer}.narrow"], 2, axis=1)
    present[reach:] += earlier[:-reach]
    later = np.zeros_like(present)
    later[:-reach] = present[reach:]
    return np.hstack((present, later))


def run_stack(
    weights: Mapping[str, Floats], name: str, frames: Floats, reaches: Sequence[int]
) -> Floats:
    for index, reach in enumerate(reaches):
        layer = f"{name}.{index}"
        wide = affine(weights, f"{layer}.widen", narrowed(weights, layer, frames, reach))
        frames = rectified(weights, layer, wide) + BYPASS_SCALE * frames
    return frames
