"""Factorised time-delay layers, for inference. training/tdnnf.py trains them."""

from collections.abc import Mapping
from itertools import count, takewhile

import numpy as np

from dictate.arrays import Floats

BYPASS_SCALE = 0.75


def affine(weights: Mapping[str, Floats], name: str, frames: Floats) -> Floats:
    result = frames @ weights[f"{name}.matrix"]
    result += weights[f"{name}.bias"]
    return result


def run_stack(weights: Mapping[str, Floats], name: str, frames: Floats) -> Floats:
    """Layer i looks i + 1 frames back into its bottleneck, and as far ahead out of it."""
    for index in takewhile(lambda index: f"{name}.{index}.narrow" in weights, count()):
        layer, reach = f"{name}.{index}", index + 1
        earlier, present = np.split(frames @ weights[f"{layer}.narrow"], 2, axis=1)
        present[reach:] += earlier[:-reach]
        later = np.zeros_like(present)
        later[:-reach] = present[reach:]
        wide = np.maximum(affine(weights, f"{layer}.widen", np.hstack((present, later))), 0)
        frames = (
            BYPASS_SCALE * frames + wide * weights[f"{layer}.scale"] + weights[f"{layer}.shift"]
        )
    return frames
