"""Turn the original checkpoint into int8 graphs and weights, which suit any CPU."""

import json
import unicodedata
from collections.abc import Callable
from pathlib import Path

import numpy as np

from dictate.acoustic.parakeet.checkpoint import Checkpoint
from dictate.acoustic.parakeet.dimensions import STAGES, stage_name
from dictate.acoustic.parakeet.encoder_graphs import conformer_graph, subsampling_graph
from dictate.acoustic.parakeet.graph import Graph
from dictate.acoustic.parakeet.transducer_graphs import (
    BLANK_ID,
    joint_graph,
    predictor_graph,
    projector_graph,
)
from dictate.acoustic.parakeet.weights import INDEX_FILE, WEIGHTS_FILE, WeightWriter


def convert(original: Path, pack: Path, on_layers: Callable[[int], None]) -> None:
    """Fill the folder `pack`. `on_layers` is told how many are done, and may raise to stop."""
    checkpoint = Checkpoint(original / "model.safetensors")
    vocabulary = json.loads((original / "tokenizer.json").read_bytes())["model"]["vocab"]
    tokens = {text: token_id for text, token_id in vocabulary.items() if is_latin_text(text)}
    token_ids = list(tokens.values())

    with (pack / WEIGHTS_FILE).open("wb") as stream:
        weights = WeightWriter(stream)
        graphs = {
            "subsampling": subsampling_graph(Graph(weights), checkpoint),
            **{
                stage_name(s): conformer_graph(Graph(weights), checkpoint, s, on_layers)
                for s in STAGES
            },
            "projector": projector_graph(Graph(weights), checkpoint),
            "predictor": predictor_graph(Graph(weights), checkpoint),
            "joint": joint_graph(Graph(weights), checkpoint, token_ids),
        }
        embeddings = checkpoint["decoder.embedding.weight"][[*token_ids, BLANK_ID]]
        weights.add("embeddings", embeddings.astype(np.float16))
    for name, graph in graphs.items():
        (pack / f"{name}.onnx").write_bytes(graph)
    (pack / INDEX_FILE).write_text(weights.index(), encoding="utf-8")
    (pack / "tokens.json").write_text(json.dumps(list(tokens)), encoding="utf-8")


def is_latin_text(token: str) -> bool:
    """False for control tokens such as <unk>, and for the model's other scripts."""
    letters = (character for character in token if character.isalpha())
    return not token.startswith("<") and all(
        unicodedata.name(letter).startswith("LATIN") for letter in letters
    )
