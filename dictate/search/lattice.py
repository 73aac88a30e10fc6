"""The likely paths through a phrase."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dictate.arrays import Array
from dictate.language.grammar import FILLER_LAYER, Label, Layer
from dictate.native import check, ffi, lib
from dictate.search.path import Path, Span, read_path

_HYPOTHESIS = np.dtype(
    [("layer", "i4"), ("entry", "i4"), ("start", "i4"), ("end", "i4"), ("posterior", "f4")]
)
_NEGLIGIBLE_POSTERIOR = 1e-4


class Lattice:
    def __init__(self, handle: Any, layers: Sequence[Layer]) -> None:
        """Takes over a dt_lattice."""
        self._handle = ffi.gc(handle, lib.dt_lattice_free)
        self._layers = layers
        count = ffi.new("size_t *")
        first = lib.dt_lattice_hypotheses(self._handle, count)
        every = np.frombuffer(ffi.buffer(first, count[0] * _HYPOTHESIS.itemsize), _HYPOTHESIS)
        self._hypotheses = every[every["layer"] != FILLER_LAYER]

    def best_paths(self, count: int) -> list[Path]:
        """Up to `count` paths with different words, best first. There is always one."""
        paths, found = ffi.new("dt_path[]", count), ffi.new("int32_t *")
        check(lib.dt_lattice_best(self._handle, count, paths, found))
        return [read_path(path, self._layers) for path in paths[0 : found[0]]]

    def posteriors(self, span: Span) -> dict[Label, float]:
        """The probability of each word that may cover the middle of a span."""
        covering = self._covering(span)
        by_entry: dict[tuple[int, int], float] = {}
        for layer, entry, _, _, posterior in covering[
            covering["posterior"] > _NEGLIGIBLE_POSTERIOR
        ].tolist():
            by_entry[layer, entry] = by_entry.get((layer, entry), 0.0) + posterior
        by_label: dict[Label, float] = {}
        for (layer, entry), posterior in by_entry.items():
            label = self._layers[layer].label(int(self._layers[layer].words[entry]))
            by_label[label] = by_label.get(label, 0.0) + posterior
        return by_label

    def confidence(self, span: Span) -> float:
        """The posterior of a span's word, whichever layer offered it."""
        rivals = self.posteriors(span).items()
        return min(1.0, sum(p for label, p in rivals if label.spoken == span.label.spoken))

    def layer_posterior(self, layer: int, span: Span) -> float:
        """The probability that some word of a layer covers the middle of a span."""
        covering = self._covering(span)
        return float(covering["posterior"][covering["layer"] == layer].sum())

    def words_of_layer(self, layer: int, least: float) -> list[tuple[int, int, int, float]]:
        """The word, start, end and posterior of each hypothesis that is likely enough."""
        every = self._hypotheses
        found = every[(every["layer"] == layer) & (every["posterior"] >= least)]
        found["entry"] = self._layers[layer].words[found["entry"]]
        return found[["entry", "start", "end", "posterior"]].tolist()

    def _covering(self, span: Span) -> Array:
        middle, every = (span.start_frame + span.end_frame) // 2, self._hypotheses
        return every[(every["start"] <= middle) & (middle < every["end"])]
