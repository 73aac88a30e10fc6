"""Fit the accurate model to a voice: a residual before the head's output layer, and another
before the transducer's joint network. The encoder stays as it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dictate.acoustic.accurate import AccurateModel, Encoded
from dictate.acoustic.model import Evidence
from dictate.acoustic.parakeet.dimensions import DURATIONS, TRANSDUCER_WIDTH
from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.learning.residuals import Schedule, softmax, train_residual
from dictate.learning.voice import Example, Map, Voice, cross_entropy, occupancy_of, senone_loss
from dictate.learning.wording import in_style_of

_HEAD = Schedule(
    3e-4, 1e-3, 4e-3, dropout=0.1, batch=256, epochs=0.6, least_steps=20, most_steps=150
)
_TRANSDUCER = Schedule(
    1.5e-4, 3e-3, 0.0, dropout=0.5, batch=128, epochs=5, least_steps=10, most_steps=250
)
_LEAST_TRANSDUCER_S = 120.0  # With less speech, its residual changes words but mends none.
_HEAD_WEIGHT = 0.4  # In the loss, beside the transducer's; much as in the search.
_OWN_SHARE = 0.3  # Of a target that is the unadapted transducer's belief, which it so stays near.
_LEAST_CHANCE = (
    0.003  # A token that never gets this is left out of training, which is 5 times faster.
)


@dataclass(frozen=True)
class _Heard:
    encoded: Encoded
    evidence: Evidence  # The unadapted model's.
    # For each step of the transducer through the true text:
    frames: Array
    inputs: Floats
    predictions: Floats
    tokens: Array
    durations: Array
    rivals: Array  # The tokens that it considered at any step.


class AccurateVoice(Voice[_Heard]):
    most_misfit = 0.6
    most_excess_misfit = 0.55
    tested_s = 150.0

    def __init__(self, model: AccurateModel, decoder: Decoder, cancellation: Cancellation) -> None:
        super().__init__(decoder, cancellation)
        self._model = model
        self._matrix, self._bias = model.transducer.joint_layer()

    def example(self, samples: Floats, text: str) -> Example[_Heard] | None:
        transducer = self._model.transducer
        encoded = self._model.encode(samples, self._cancellation)
        evidence = self._model.read(encoded, self._cancellation)
        if not (alignment := self._align(evidence, text)):
            return None
        styled = in_style_of([word.text for word in evidence.draft or ()], text)
        if not (steps := transducer.align(encoded.output, transducer.pieces.of(" ".join(styled)))):
            return None
        frames, rows, tokens, durations, _ = map(np.array, zip(*steps, strict=True))
        inputs, predictions = transducer.opening(encoded.output).heard[frames], rows[:, 0]
        is_rival = self._token_chances(inputs + predictions).max(axis=0) > _LEAST_CHANCE
        rivals = np.union1d(np.flatnonzero(is_rival), tokens)
        heard = _Heard(encoded, evidence, frames, inputs, predictions, tokens, durations, rivals)
        return Example(text, len(samples) / SAMPLE_RATE, heard, alignment)

    def evidence(self, model: AccurateModel, example: Example[_Heard]) -> Evidence:
        heard = example.heard
        return (
            heard.evidence
            if model is self._model
            else model.read(heard.encoded, self._cancellation)
        )

    def loss(self, model: AccurateModel, example: Example[_Heard]) -> float:
        heard, (matrix, bias) = example.heard, model.head.output_layer
        inputs = model.transducer.opening(heard.encoded.output[heard.frames]).heard
        nats = cross_entropy(self._token_chances(inputs + heard.predictions), heard.tokens)
        embedded = heard.encoded.embedded
        return nats + _HEAD_WEIGHT * senone_loss(
            lambda x: x @ matrix + bias, embedded, example.alignment
        )

    def fit(self, examples: Sequence[Example[_Heard]], each: Map) -> dict[str, Array]:
        parts = {"head": self._head_residual, "transducer": self._transducer_residual}
        return dict(zip(parts, each(lambda fit: fit(examples), [*parts.values()]), strict=True))

    def _head_residual(self, examples: Sequence[Example[_Heard]]) -> Floats:
        matrix, bias = self._model.head.output_layer
        frames, senones, posteriors = occupancy_of(examples)
        is_drawn = np.random.default_rng(0).random(len(frames)) < posteriors
        embedded = np.concatenate([example.heard.encoded.embedded for example in examples])
        senones = senones[is_drawn]

        def gradient(chosen: Array, inputs: Floats) -> Floats:
            misses = softmax(inputs @ matrix + bias)
            misses[np.arange(len(chosen)), senones[chosen]] -= 1
            return misses @ matrix.T

        return train_residual(embedded[frames[is_drawn]], gradient, _HEAD)

    def _transducer_residual(self, examples: Sequence[Example[_Heard]]) -> Floats:
        if sum(example.duration_s for example in examples) < _LEAST_TRANSDUCER_S:
            return np.zeros((TRANSDUCER_WIDTH + 1, TRANSDUCER_WIDTH), np.float32)
        inputs, predictions, tokens, durations, rivals = (
            np.concatenate([getattr(example.heard, name) for example in examples])
            for name in ("inputs", "predictions", "tokens", "durations", "rivals")
        )
        rivals = np.unique(rivals)
        columns = np.concatenate((rivals, np.arange(-DURATIONS, 0)))
        matrix, bias = np.ascontiguousarray(self._matrix[:, columns]), self._bias[columns]

        def chances(hidden: Floats) -> Floats:
            logits = np.maximum(hidden, 0) @ matrix + bias
            return np.hstack((softmax(logits[:, :-DURATIONS]), softmax(logits[:, -DURATIONS:])))

        targets, steps = _OWN_SHARE * chances(inputs + predictions), np.arange(len(tokens))
        targets[steps, np.searchsorted(rivals, tokens)] += 1 - _OWN_SHARE
        targets[steps, len(rivals) + durations] += 1 - _OWN_SHARE

        def gradient(chosen: Array, changed: Floats) -> Floats:
            hidden = changed + predictions[chosen]
            return (chances(hidden) - targets[chosen]) @ matrix.T * (hidden > 0)

        return train_residual(inputs, gradient, _TRANSDUCER)

    def _token_chances(self, hidden: Floats) -> Floats:
        return softmax((np.maximum(hidden, 0) @ self._matrix + self._bias)[:, :-DURATIONS])
