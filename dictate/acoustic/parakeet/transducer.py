"""The token-and-duration transducer: greedy decoding, and the likelihood of a given spelling."""

import json
import math
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dictate.acoustic.parakeet.dimensions import DURATIONS, TRANSDUCER_WIDTH
from dictate.acoustic.parakeet.pieces import Pieces
from dictate.acoustic.parakeet.spelling import Situation, Token
from dictate.acoustic.parakeet.weights import Weights
from dictate.acoustic.runtime import Network
from dictate.arrays import Floats
from dictate.cancellation import Cancellation

_MAX_TOKENS_PER_FRAME = 10
_RIVAL_ODDS = 0.002  # A token less likely than this, against the best, is not worth offering.
_BEAM_NATS = 4.0


class Step(NamedTuple):
    """One use of the joint network on the way through given tokens."""

    frame: int
    prediction: Floats
    token: int  # Or the blank.
    duration: int
    previous: "Step | None"


class _Way(NamedTuple):
    """To a frame, with some tokens behind it."""

    total: float  # Over all paths.
    best: float
    step: Step | None  # The last of the best.


class Transducer:
    def __init__(self, folder: Path) -> None:
        # One thread: a step is over before a second could be woken.
        self._projector = Network(folder / "projector.onnx")
        self._predictor = Network(folder / "predictor.onnx")
        self._joint = Network(folder / "joint.onnx")
        self._weights = Weights(folder)
        self._embeddings = self._weights.read("embeddings")
        self._residual: Floats | None = None
        self._texts: list[str] = json.loads((folder / "tokens.json").read_bytes())
        self.pieces = Pieces(self._texts)
        self.blank = len(self._texts)
        self._opening = self.predict(self.blank, np.zeros((1, 4 * TRANSDUCER_WIDTH), np.float32))

    def adapted(self, residual: Floats) -> "Transducer":
        """`residual` maps what the joint network hears to an addition; last row: an offset."""
        transducer = copy(self)
        transducer._residual = residual
        return transducer

    def joint_layer(self) -> tuple[Floats, Floats]:
        """In float: the matrix from relu(heard + prediction) to the logits, and their bias."""
        matrix, scales, bias = (
            self._weights.read(f"joint.{name}") for name in ("matrix", "scales", "bias")
        )
        return matrix * scales, bias

    def opening(self, frames: Floats) -> Situation:
        """Before the first token of the encoder's output."""
        (heard,) = self._projector.run({"frames": frames})
        if self._residual is not None:
            heard = heard + heard @ self._residual[:-1] + self._residual[-1]
        return Situation(heard, 0, *self._opening)

    def decode(self, frames: Floats, cancellation: Cancellation | None = None) -> list[Token]:
        before = self.opening(frames)
        heard = before.heard
        tokens: list[Token] = []
        frame = tokens_at_frame = 0
        while frame < len(heard):
            if cancellation:
                cancellation.check()
            token_logits, duration_logits = self.logits(heard, frame, before.prediction)
            best, duration = int(token_logits.argmax()), int(duration_logits.argmax())
            if best != self.blank:
                end_frame = min(frame + max(duration, 1), len(heard))
                tokens.append(self._token(best, token_logits, frame, end_frame, before))
                before = Situation(heard, frame + duration, *self.predict(best, before.state))
                tokens_at_frame += 1
            if duration or best == self.blank or tokens_at_frame == _MAX_TOKENS_PER_FRAME:
                frame += max(duration, 1)
                tokens_at_frame = 0
        return tokens

    def follow(
        self, before: Situation, tokens: Sequence[int], end_frame: int, floor: float = -math.inf
    ) -> tuple[float, Step | None]:
        """The log-probability that these tokens come next, before a frame, and the last step of
        their likeliest path. It gives up, with -infinity, once that is sure to be below `floor`."""
        heard, first_frame, prediction, state = before
        end_frame = min(end_frame, len(heard))
        ways = {first_frame: _Way(0.0, 0.0, None)}
        for index, token in enumerate(tokens):
            if index:
                prediction, state = self.predict(tokens[index - 1], state)
            onward: dict[int, _Way] = {}
            least = floor
            while ways and (frame := min(ways)) < end_frame:
                way = ways.pop(frame)
                if way.total < least:
                    continue
                token_nats, duration_nats = map(log_softmax, self.logits(heard, frame, prediction))
                for duration, nats in enumerate(duration_nats.tolist()):
                    step = Step(frame, prediction, token, duration, way.step)
                    _extend(onward, way, nats + float(token_nats[token]), step)
                    if duration:
                        step = step._replace(token=self.blank)
                        _extend(ways, way, nats + float(token_nats[self.blank]), step)
                least = max(least, max(each.total for each in onward.values()) - _BEAM_NATS)
            ways = {frame: way for frame, way in onward.items() if way.total >= least}
            if not ways:
                return -math.inf, None
        total = float(np.logaddexp.reduce([way.total for way in ways.values()]))
        return total, max(ways.values(), key=lambda way: way.best).step

    def align(self, frames: Floats, tokens: Sequence[int]) -> list[Step] | None:
        """The likeliest steps that write these tokens and no more. None if they do not fit."""
        opening = self.opening(frames)
        _, step = self.follow(opening, tokens, len(frames))
        if step is None:
            return None
        prediction, state = opening.prediction, opening.state
        for token in tokens:
            prediction, state = self.predict(token, state)
        while (frame := step.frame + step.duration) < len(frames):
            _, duration_logits = self.logits(opening.heard, frame, prediction)
            step = Step(frame, prediction, self.blank, 1 + int(duration_logits[1:].argmax()), step)
        return _in_order(step)

    def write(self, before: Situation, tokens: Sequence[int], end_frame: int) -> list[Token]:
        """What `decode` would give if it chose these tokens next. Empty if they do not fit."""
        written, heard = [], before.heard
        for frame, prediction, token, duration, _ in _in_order(
            self.follow(before, tokens, end_frame)[1]
        ):
            if token != self.blank:
                logits, _ = self.logits(heard, frame, prediction)
                end = min(frame + max(duration, 1), len(heard))
                chance = math.exp(log_softmax(logits)[token])
                written.append(Token(self._texts[token], frame, end, chance, (), before))
                before = Situation(heard, frame + duration, *self.predict(token, before.state))
        return written

    def logits(self, heard: Floats, frame: int, prediction: Floats) -> tuple[Floats, Floats]:
        """Of the tokens and the blank, and of the durations."""
        (logits,) = self._joint.run({"heard": heard[frame, None], "prediction": prediction})
        return logits[0, :-DURATIONS], logits[0, -DURATIONS:]

    def predict(self, token: int, state: Floats) -> list[Floats]:
        embedding = self._embeddings[token, None].astype(np.float32)
        return self._predictor.run({"embedding": embedding, "state": state})

    def _token(
        self, best: int, logits: Floats, start_frame: int, end_frame: int, before: Situation
    ) -> Token:
        odds = np.exp(logits - logits[best])
        probability = 1 / float(odds.sum())
        rivals = tuple(
            (self._texts[rival], float(odds[rival]) * probability)
            for rival in np.flatnonzero(odds[: self.blank] > _RIVAL_ODDS)
            if rival != best
        )
        return Token(self._texts[best], start_frame, end_frame, probability, rivals, before)


def _in_order(last: Step | None) -> list[Step]:
    steps = []
    while last:
        steps.append(last._replace(previous=None))
        last = last.previous
    return steps[::-1]


def _extend(ways: dict[int, _Way], way: _Way, nats: float, step: Step) -> None:
    new, frame = _Way(way.total + nats, way.best + nats, step), step.frame + step.duration
    if old := ways.get(frame):
        total = max(old.total, new.total) + math.log1p(math.exp(-abs(old.total - new.total)))
        new = (new if new.best > old.best else old)._replace(total=total)
    ways[frame] = new


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    return shifted - math.log(np.exp(shifted).sum())
