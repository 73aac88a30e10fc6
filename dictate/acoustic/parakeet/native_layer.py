"""One conformer layer's weights, rearranged in memory for the C kernels."""

from typing import Any

import numpy as np

from dictate.acoustic.parakeet.dimensions import CONVOLUTION_TAPS, HEAD_WIDTH, HEADS, WIDTH
from dictate.acoustic.parakeet.weights import Weights
from dictate.arrays import Array
from dictate.native import lib, pointer

_POSITIONS_PER_PANEL = 16
_CACHE_LINE_BYTES = 64


class NativeLayer:
    """Owns the memory that `fields`, the makings of a dt_conformer_layer, point to."""

    def __init__(self, weights: Weights, index: int) -> None:
        self._weights = weights
        # One allocation, because NumPy asks for huge pages for a large one.
        size_bytes = sum(
            place.size_bytes + _CACHE_LINE_BYTES
            for name, place in weights.placements.items()
            if name.startswith(f"layer{index}.")
        )
        self._memory = self._unused = np.empty(size_bytes, np.uint8)
        self.fields = self._fields(f"layer{index}")

    def _fields(self, name: str) -> dict[str, Any]:
        filters = self._weights.read(f"{name}.convolution.filters")
        return {
            "first": self._feed_forward(name, "feed_forward1"),
            "second": self._feed_forward(name, "feed_forward2"),
            "attention_norm": self._norm(f"{name}.norm_self_att"),
            "convolution_norm": self._norm(f"{name}.norm_conv"),
            "final_norm": self._norm(f"{name}.norm_out"),
            "attention_in": self._matrix(f"{name}.attention.in"),
            "attention_out": self._matrix(f"{name}.attention.out"),
            "convolution_in": self._matrix(f"{name}.convolution.in"),
            "convolution_out": self._matrix(f"{name}.convolution.out"),
            "content_bias": self._floats(f"{name}.attention.content_bias"),
            "position_bias": self._floats(f"{name}.attention.position_bias"),
            "positions": self._positions(f"{name}.attention.positions"),
            "position_scale": self._weights.read(f"{name}.attention.position_scale").item(),
            "filters": pointer("float", self._keep(filters.reshape(WIDTH, CONVOLUTION_TAPS).T)),
            "filter_bias": self._floats(f"{name}.convolution.bias"),
        }

    def _feed_forward(self, layer: str, part: str) -> dict[str, Any]:
        return {
            "norm": self._norm(f"{layer}.norm_{part}"),
            "up": self._matrix(f"{layer}.{part}.up"),
            "down": self._matrix(f"{layer}.{part}.down"),
        }

    def _norm(self, name: str) -> dict[str, Any]:
        return {"gain": self._floats(f"{name}.gain"), "bias": self._floats(f"{name}.bias")}

    def _matrix(self, name: str) -> dict[str, Any]:
        matrix = self._weights.read(f"{name}.matrix")
        packed = pointer("uint8_t", self._take(matrix.nbytes))
        lib.dt_pack_matrix(pointer("int8_t", matrix), *matrix.shape, packed)
        return {"packed": packed, "scales": self._floats(f"{name}.scales")}

    def _positions(self, name: str) -> Any:
        pairs = self._weights.read(name).view(np.int32)
        panels = pairs.reshape(-1, _POSITIONS_PER_PANEL, HEADS, HEAD_WIDTH // 2)
        return pointer("int16_t", self._keep(panels.transpose(2, 0, 3, 1)).view(np.int16))

    def _floats(self, name: str) -> Any:
        return pointer("float", self._keep(self._weights.read(name)))

    def _keep(self, array: Array) -> Array:
        kept = self._take(array.nbytes).view(array.dtype).reshape(array.shape)
        kept[...] = array
        return kept

    def _take(self, size_bytes: int) -> Array:
        aligned = self._unused[-self._unused.ctypes.data % _CACHE_LINE_BYTES :]
        taken, self._unused = aligned[:size_bytes], aligned[size_bytes:]
        return taken
