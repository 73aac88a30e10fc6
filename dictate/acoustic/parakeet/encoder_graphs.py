"""The encoder as ONNX graphs: the subsampling convolutions, and runs of conformer layers."""

from collections.abc import Callable

import numpy as np
from onnx import TensorProto

from dictate.acoustic.parakeet.checkpoint import Checkpoint
from dictate.acoustic.parakeet.dimensions import (
    CONVOLUTION_TAPS,
    HEAD_WIDTH,
    HEADS,
    MAX_FRAMES,
    MEL_BANDS,
    WIDTH,
)
from dictate.acoustic.parakeet.graph import Graph
from dictate.arrays import Floats

_NORM_EPSILON = 1e-5
_SUBSAMPLING_CHANNELS = 256


def subsampling_graph(graph: Graph, checkpoint: Checkpoint) -> bytes:
    """mels [frame][band] -> [frame / 8][WIDTH]."""

    def convolve(image: str, index: int, **attributes: object) -> str:
        names = [f"encoder.subsampling.layers.{index}.{part}" for part in ("weight", "bias")]
        weights = [graph.weight(name, checkpoint[name]) for name in names]
        return graph.op("Conv", image, *weights, **attributes)

    halving = {"strides": (2, 2), "pads": (1, 1, 1, 1)}
    image = graph.op("Relu", convolve(graph.reshape("mels", 1, 1, -1, MEL_BANDS), 0, **halving))
    for index in (2, 5):
        image = convolve(image, index, group=_SUBSAMPLING_CHANNELS, **halving)
        image = graph.op("Relu", convolve(image, index + 1))

    # Channels go last, which is how the convolutions leave them; the matrix is reordered to suit.
    matrix = checkpoint["encoder.subsampling.linear.weight"]
    matrix = matrix.reshape(WIDTH, _SUBSAMPLING_CHANNELS, -1).transpose(0, 2, 1).reshape(WIDTH, -1)
    rows = graph.reshape(graph.transpose(image, 0, 2, 3, 1), -1, matrix.shape[1])
    frames = graph.linear(
        "subsampling", rows, matrix, checkpoint["encoder.subsampling.linear.bias"]
    )
    return graph.serialise({"mels": ("mel_frames", MEL_BANDS)}, [frames])


def conformer_graph(
    graph: Graph, checkpoint: Checkpoint, layers: range, on_layers: Callable[[int], None]
) -> bytes:
    """frames [frame][WIDTH] -> the output of the last of `layers`."""
    positions = _RelativePositions(graph, "frames")
    frames = "frames"
    for index in layers:
        frames = _ConformerLayer(graph, checkpoint, index, positions).apply(frames)
        on_layers(index + 1)
    return graph.serialise({"frames": ("n_frames", WIDTH)}, [frames])


class _RelativePositions:
    """Row r of a position table is for a query MAX_FRAMES - 1 - r frames after its key."""

    def __init__(self, graph: Graph, frames: str) -> None:
        self._graph = graph
        distances = np.arange(MAX_FRAMES - 1, -MAX_FRAMES - 1, -1)
        angles = distances[:, None] * 10000.0 ** (-np.arange(0, WIDTH, 2) / WIDTH)
        waves = np.stack((np.sin(angles), np.cos(angles)), axis=-1)
        self.sinusoids = waves.reshape(-1, WIDTH).astype(np.float32)

        self._count = count = graph.op("Shape", frames, end=1)
        self._first_row = graph.op("Sub", graph.integers(MAX_FRAMES), count)
        self._end_row = graph.op("Add", graph.integers(MAX_FRAMES), count)
        self._skipped = graph.op("Sub", count, graph.integers(1))
        self._skewed_shape = graph.op(
            "Concat", graph.integers(HEADS), count, graph.integers(-1), axis=0
        )

    def rows_in_reach(self, table: str) -> str:
        return self._graph.op("Slice", table, self._first_row, self._end_row)

    def by_key(self, scores: str) -> str:
        """[head][query][row in reach] -> [head][query][key].

        Each query's keys start one row before the last query's. Reading the same numbers in
        lines that are one shorter brings them under each other.
        """
        graph = self._graph
        flat = graph.reshape(scores, HEADS, -1)
        flat = graph.op("Slice", flat, self._skipped, graph.integers(-1), graph.integers(1))
        skewed = graph.op("Reshape", flat, self._skewed_shape)
        return graph.op("Slice", skewed, graph.integers(0), self._count, graph.integers(2))


class _ConformerLayer:
    def __init__(
        self, graph: Graph, checkpoint: Checkpoint, index: int, positions: _RelativePositions
    ) -> None:
        self._graph = graph
        self._checkpoint = checkpoint
        self._index = index
        self._positions = positions

    def apply(self, frames: str) -> str:
        add = self._graph.op
        frames = add("Add", frames, self._feed_forward(frames, "feed_forward1"))
        frames = add("Add", frames, self._attention(frames))
        frames = add("Add", frames, self._convolution(frames))
        frames = add("Add", frames, self._feed_forward(frames, "feed_forward2"))
        return self._norm(frames, "norm_out")

    def _original(self, name: str) -> Floats:
        return self._checkpoint[f"encoder.layers.{self._index}.{name}"]

    def _name(self, part: str) -> str:
        return f"layer{self._index}.{part}"

    def _linear(self, part: str, value: str, matrix: Floats) -> str:
        return self._graph.linear(self._name(part), value, matrix.reshape(len(matrix), -1))

    def _norm(self, frames: str, part: str) -> str:
        gain = self._graph.weight(self._name(f"{part}.gain"), self._original(f"{part}.weight"))
        bias = self._graph.weight(self._name(f"{part}.bias"), self._original(f"{part}.bias"))
        return self._graph.op("LayerNormalization", frames, gain, bias, epsilon=_NORM_EPSILON)

    def _feed_forward(self, frames: str, part: str) -> str:
        normed = self._norm(frames, f"norm_{part}")
        hidden = self._linear(f"{part}.up", normed, self._original(f"{part}.linear1.weight"))
        half_step = self._original(f"{part}.linear2.weight") * np.float32(0.5)
        return self._linear(f"{part}.down", self._graph.swish(hidden), half_step)

    def _attention(self, frames: str) -> str:
        graph = self._graph
        temperature = np.float32(HEAD_WIDTH**0.5)

        def by_head(value: str, *axes: int) -> str:
            return graph.transpose(graph.reshape(value, -1, HEADS, HEAD_WIDTH), *axes)

        def biased(queries: str, part: str, original: str) -> str:
            bias = self._original(f"self_attn.{original}")[:, None, :] / temperature
            return graph.op("Add", queries, graph.weight(self._name(part), bias))

        fused = np.concatenate([self._original(f"self_attn.{p}_proj.weight") for p in "qkv"])
        fused[:WIDTH] /= temperature
        projected = self._linear("attention.in", self._norm(frames, "norm_self_att"), fused)
        queries, keys, values = graph.split(projected, 3)
        queries = by_head(queries, 1, 0, 2)

        by_position = graph.op(
            "MatMul",
            biased(queries, "attention.position_bias", "bias_v"),
            by_head(self._projected_positions(), 1, 2, 0),
        )
        by_content = graph.op(
            "MatMul", biased(queries, "attention.content_bias", "bias_u"), by_head(keys, 1, 2, 0)
        )
        scores = graph.op("Add", by_content, self._positions.by_key(by_position))
        mixed = graph.op("MatMul", graph.op("Softmax", scores), by_head(values, 1, 0, 2))
        joined = graph.reshape(graph.transpose(mixed, 1, 0, 2), -1, WIDTH)
        return self._linear("attention.out", joined, self._original("self_attn.o_proj.weight"))

    def _projected_positions(self) -> str:
        """Worked out now for every distance, and kept in 16 bits."""
        graph = self._graph
        table = self._positions.sinusoids @ self._original("self_attn.relative_k_proj.weight").T
        longest = np.linalg.norm(table.reshape(-1, HEAD_WIDTH), axis=1).max()
        scale = np.array([longest / np.iinfo(np.int16).max], np.float32)
        shorts = np.rint(table / scale).astype(np.int16)
        rows = self._positions.rows_in_reach(
            graph.weight(self._name("attention.positions"), shorts)
        )
        return graph.op(
            "Mul",
            graph.op("Cast", rows, to=TensorProto.FLOAT),
            graph.weight(self._name("attention.position_scale"), scale),
        )

    def _convolution(self, frames: str) -> str:
        graph = self._graph
        normed = self._norm(frames, "norm_conv")
        widened = self._linear(
            "convolution.in", normed, self._original("conv.pointwise_conv1.weight")
        )
        signal, gate = graph.split(widened, 2)
        gated = graph.op("Mul", signal, graph.op("Sigmoid", gate))

        # Batch normalisation is folded into the filters.
        deviation = np.sqrt(self._original("conv.norm.running_var") + _NORM_EPSILON)
        gain = self._original("conv.norm.weight") / deviation
        bias = self._original("conv.norm.bias") - gain * self._original("conv.norm.running_mean")
        filters = self._original("conv.depthwise_conv.weight") * gain[:, None, None]

        # As an image one row high, because only two-dimensional depthwise filters are fast.
        filtered = graph.op(
            "Conv",
            graph.transpose(graph.reshape(gated, 1, 1, -1, WIDTH), 0, 3, 1, 2),
            graph.weight(self._name("convolution.filters"), filters[:, :, None, :]),
            graph.weight(self._name("convolution.bias"), bias),
            group=WIDTH,
            pads=(0, CONVOLUTION_TAPS // 2) * 2,
        )
        hidden = graph.swish(graph.reshape(graph.transpose(filtered, 0, 2, 3, 1), -1, WIDTH))
        return self._linear(
            "convolution.out", hidden, self._original("conv.pointwise_conv2.weight")
        )
