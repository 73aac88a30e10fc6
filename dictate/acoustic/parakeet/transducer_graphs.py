"""The transducer as ONNX graphs."""

from collections.abc import Sequence

import numpy as np

from dictate.acoustic.parakeet.checkpoint import Checkpoint
from dictate.acoustic.parakeet.dimensions import DURATIONS, TRANSDUCER_WIDTH, WIDTH
from dictate.acoustic.parakeet.graph import Graph

BLANK_ID = 8192
_ROW = (1, TRANSDUCER_WIDTH)


def projector_graph(graph: Graph, checkpoint: Checkpoint) -> bytes:
    """The encoder's output -> what the joint network takes. Small enough to stay in float."""
    matrix = graph.weight("projector.matrix", checkpoint["encoder_projector.weight"].T)
    bias = graph.weight("projector.bias", checkpoint["encoder_projector.bias"])
    heard = graph.op("Gemm", "frames", matrix, bias)
    return graph.serialise({"frames": ("n_frames", WIDTH)}, [heard])


def predictor_graph(graph: Graph, checkpoint: Checkpoint) -> bytes:
    """One step of the two-layer LSTM: the last token's embedding, state -> prediction, state."""
    value = "embedding"
    old_state, new_state = graph.split("state", 4), []
    for layer in range(2):
        hidden, cell = old_state[2 * layer : 2 * layer + 2]
        # Two products, because the input and the state need a scale each to be quantised well.
        from_input, from_state = (
            graph.linear(
                f"predictor.{part}{layer}",
                source,
                checkpoint[f"decoder.lstm.weight_{part}_l{layer}"],
                checkpoint[f"decoder.lstm.bias_{part}_l{layer}"],
            )
            for part, source in (("ih", value), ("hh", hidden))
        )
        admit, keep, news, reveal = graph.split(graph.op("Add", from_input, from_state), 4)
        cell = graph.op(
            "Add",
            graph.op("Mul", graph.op("Sigmoid", keep), cell),
            graph.op("Mul", graph.op("Sigmoid", admit), graph.op("Tanh", news)),
        )
        value = graph.op("Mul", graph.op("Sigmoid", reveal), graph.op("Tanh", cell))
        new_state += [value, cell]
    prediction = graph.linear(
        "predictor.out",
        value,
        checkpoint["decoder.decoder_projector.weight"],
        checkpoint["decoder.decoder_projector.bias"],
    )
    return graph.serialise(
        {"embedding": _ROW, "state": (1, 4 * TRANSDUCER_WIDTH)},
        [prediction, graph.op("Concat", *new_state, axis=-1)],
    )


def joint_graph(graph: Graph, checkpoint: Checkpoint, token_ids: Sequence[int]) -> bytes:
    """A frame and a prediction -> logits of `token_ids`, of the blank, and of the durations."""
    kept = np.concatenate((token_ids, BLANK_ID + np.arange(1 + DURATIONS)))
    logits = graph.linear(
        "joint",
        graph.op("Relu", graph.op("Add", "heard", "prediction")),
        checkpoint["joint.head.weight"][kept],
        checkpoint["joint.head.bias"][kept],
    )
    return graph.serialise({"heard": _ROW, "prediction": _ROW}, [logits])
