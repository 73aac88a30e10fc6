"""Train a linear addition to the input of a network that stays as it is."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dictate.arrays import Array, Floats
from dictate.learning.optimiser import Adam

# Takes the numbers of some examples and their changed inputs. Gives the loss's gradient for those.
Gradient = Callable[[Array, Floats], Floats]


@dataclass(frozen=True)
class Schedule:
    """Rates are shares of the inputs' spread."""

    matrix_rate: float
    offset_rate: float
    gain_rate: float  # Of a factor on the whole input, which for a softmax is a temperature.
    dropout: float
    batch: int
    epochs: float
    least_steps: int
    most_steps: int


def train_residual(inputs: Floats, gradient_of: Gradient, schedule: Schedule) -> Floats:
    """The matrix that gives the addition from an input, with an offset as its last row."""
    chance, (n_examples, width) = np.random.default_rng(0), inputs.shape
    centre, spreads = inputs.mean(axis=0), inputs.std(axis=0) + 1e-4
    spread = float(spreads.mean())
    matrix, offset, gain = (np.zeros(shape, np.float32) for shape in ((width, width), width, 1))
    n_steps = math.ceil(schedule.epochs * n_examples / schedule.batch)
    n_steps = min(max(n_steps, schedule.least_steps), schedule.most_steps)
    rates = (schedule.matrix_rate * spread, schedule.offset_rate * spread, schedule.gain_rate)
    optimiser = Adam((matrix, offset, gain), rates, n_steps)
    for _ in range(n_steps):
        chosen = chance.choice(n_examples, min(n_examples, schedule.batch), replace=False)
        batch = inputs[chosen]
        is_kept = chance.random(batch.shape, np.float32) >= schedule.dropout
        seen = (batch - centre) * is_kept / (spreads * (1 - schedule.dropout))
        gradient = gradient_of(chosen, (1 + gain) * batch + seen @ matrix + offset)
        along = np.atleast_1d(np.vdot(gradient, batch))
        optimiser.step((seen.T @ gradient, gradient.sum(axis=0), along))
    matrix /= spreads[:, None]
    return np.vstack((matrix + gain * np.eye(width, dtype=np.float32), offset - centre @ matrix))


def softmax(logits: Floats) -> Floats:
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -40))  # No denormals.
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
