"""Greedy decoding with the token-and-duration transducer."""

import json
from pathlib import Path

import numpy as np

from dictate.acoustic.parakeet.dimensions import DURATIONS, TRANSDUCER_WIDTH
from dictate.acoustic.parakeet.spelling import Token
from dictate.acoustic.parakeet.weights import Weights
from dictate.acoustic.runtime import Network
from dictate.arrays import Floats
from dictate.cancellation import Cancellation

_MAX_TOKENS_PER_FRAME = 10
_RIVAL_ODDS = 0.002  # A token less likely than this, against the best, is not worth offering.


class Transducer:
    def __init__(self, folder: Path) -> None:
        # One thread: a step is over before a second could be woken.
        self._projector = Network(folder / "projector.onnx")
        self._predictor = Network(folder / "predictor.onnx")
        self._joint = Network(folder / "joint.onnx")
        self._embeddings = Weights(folder).read("embeddings")
        self._texts: list[str] = json.loads((folder / "tokens.json").read_bytes())
        self._blank = len(self._texts)
        self._opening = self._predict(self._blank, np.zeros((1, 4 * TRANSDUCER_WIDTH), np.float32))

    def decode(self, frames: Floats, cancellation: Cancellation | None = None) -> list[Token]:
        (heard,) = self._projector.run({"frames": frames})
        prediction, state = self._opening
        tokens: list[Token] = []
        frame = tokens_at_frame = 0
        while frame < len(heard):
            if cancellation:
                cancellation.check()
            (logits,) = self._joint.run({"heard": heard[frame, None], "prediction": prediction})
            token_logits = logits[0, :-DURATIONS]
            best, duration = int(token_logits.argmax()), int(logits[0, -DURATIONS:].argmax())
            if best != self._blank:
                end_frame = min(frame + max(duration, 1), len(heard))
                tokens.append(self._token(best, token_logits, frame, end_frame))
                prediction, state = self._predict(best, state)
                tokens_at_frame += 1
            if duration or best == self._blank or tokens_at_frame == _MAX_TOKENS_PER_FRAME:
                frame += max(duration, 1)
                tokens_at_frame = 0
        return tokens

    def _predict(self, token: int, state: Floats) -> list[Floats]:
        embedding = self._embeddings[token, None].astype(np.float32)
        return self._predictor.run({"embedding": embedding, "state": state})

    def _token(self, best: int, logits: Floats, start_frame: int, end_frame: int) -> Token:
        odds = np.exp(logits - logits[best])
        probability = 1 / float(odds.sum())
        rivals = tuple(
            (self._texts[rival], float(odds[rival]) * probability)
            for rival in np.flatnonzero(odds[: self._blank] > _RIVAL_ODDS)
            if rival != best
        )
        return Token(self._texts[best], start_frame, end_frame, probability, rivals)
