"""Fit a TDNN-F to a voice: its usual spectrum and speaker vector, then a little more training."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dictate.acoustic.model import Evidence
from dictate.acoustic.neural import NeuralModel
from dictate.acoustic.tdnnf import affine
from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.features.normalisation import typical_frame
from dictate.learning.backpropagation import cross_entropy_gradients
from dictate.learning.optimiser import Adam
from dictate.learning.voice import Example, Map, Voice, senone_loss

_KNOWN_FRAMES = 100  # The weight of the usual voice in a speaker vector.
_CROP_FRAMES, _CROPS = 100, 5
_EPOCHS, _LEAST_STEPS, _MOST_STEPS = 4, 12, 100
_RATES = {"matrix": 7e-3, "scale": 0.012, "shift": 0.012}  # As shares of each array's spread.


class NeuralVoice(Voice[Floats]):
    """What it hears of an example is the frames before their mean is taken out."""

    most_misfit = 2.4
    most_excess_misfit = 1.1
    tested_s = 120.0

    def __init__(self, model: NeuralModel, decoder: Decoder, cancellation: Cancellation) -> None:
        super().__init__(decoder, cancellation)
        self._model = model

    def example(self, samples: Floats, text: str) -> Example[Floats] | None:
        frames = self._model.source.kind.frames(samples)
        if not (alignment := self._align(self._model.read(frames, frames[:0]), text)):
            return None
        return Example(text, len(samples) / SAMPLE_RATE, frames, alignment)

    def evidence(self, model: NeuralModel, example: Example[Floats]) -> Evidence:
        return model.read(example.heard, example.heard[:0])

    def loss(self, model: NeuralModel, example: Example[Floats]) -> float:
        embedded = self.evidence(model, example).frames
        return senone_loss(
            lambda frames: affine(model.weights, "aligned", frames), embedded, example.alignment
        )

    def fit(self, examples: Sequence[Example[Floats]], each: Map) -> dict[str, Array]:
        source = self._model.source
        every = np.concatenate([example.heard for example in examples])
        if (typical := typical_frame(source.kind, every)) is not None:
            source = replace(source, typical=typical)
        known = np.sum([source.statistics(example.heard) for example in examples], axis=0)
        known *= min(1, _KNOWN_FRAMES / known[:, 0].sum())
        source = replace(source, known=known)
        inputs = np.concatenate([source.whole(e.heard, e.heard[:0]) for e in examples])
        senones = np.concatenate([example.alignment.senones for example in examples])
        changes = self._changes(self._model.spliced(inputs), senones)
        return {"typical": source.typical, "known": known, **changes}

    def _changes(self, spliced: Floats, senones: Array) -> dict[str, Array]:
        model, chance = self._model, np.random.default_rng(0)
        tuned = {name: model.weights[name].copy() for name in model.tunable}
        n_steps = round(_EPOCHS * len(senones) / (_CROP_FRAMES * _CROPS))
        n_steps = min(max(n_steps, _LEAST_STEPS), _MOST_STEPS)
        rates = [_RATES[n.rpartition(".")[2]] * float(np.abs(a).mean()) for n, a in tuned.items()]
        optimiser = Adam(list(tuned.values()), rates, n_steps)
        for _ in range(n_steps):
            self._cancellation.check()
            firsts = chance.integers(len(senones), size=_CROPS)
            frames = np.add.outer(firsts, np.arange(_CROP_FRAMES)).ravel() % len(senones)
            weights = {**model.weights, **tuned}
            found = cross_entropy_gradients(
                weights, model.reaches, spliced[frames], senones[frames]
            )
            optimiser.step([found[name] for name in tuned])
        return {name: (tuned[name] - model.weights[name]).astype(np.float16) for name in tuned}
