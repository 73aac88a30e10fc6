"""Adam, for a few arrays whose gradients the caller works out."""

from collections.abc import Sequence

import numpy as np

from dictate.arrays import Floats

_MOMENTUM, _MEMORY = 0.9, 0.99


class Adam:
    """Each array has one second moment, not one for each element: with little data, elements
    that are seldom pushed should seldom move. The rates fall to zero over the second half."""

    def __init__(self, parameters: Sequence[Floats], rates: Sequence[float], n_steps: int) -> None:
        self._parameters, self._rates, self._n_steps = parameters, rates, n_steps
        self._means = [np.zeros_like(parameter) for parameter in parameters]
        self._squares = [0.0] * len(parameters)
        self._step = 0

    def step(self, gradients: Sequence[Floats]) -> None:
        """Changes the parameters in place."""
        self._step += 1
        share = min(1.0, 2 * (1 - self._step / (self._n_steps + 1)))
        share *= (1 - _MEMORY**self._step) ** 0.5 / (1 - _MOMENTUM**self._step)
        for index, (gradient, mean) in enumerate(zip(gradients, self._means, strict=True)):
            mean *= _MOMENTUM
            mean += (1 - _MOMENTUM) * gradient
            square = float(np.vdot(gradient, gradient)) / gradient.size
            self._squares[index] += (1 - _MEMORY) * (square - self._squares[index])
            rate = self._rates[index] * share / (self._squares[index] ** 0.5 + 1e-12)
            self._parameters[index][...] -= rate * mean
