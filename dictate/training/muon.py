"""Muon (Jordan et al., 2024): momentum whose singular values are all brought near to one.

PyTorch's own works in bfloat16, which most CPUs only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.9
_POLYNOMIAL = (3.4445, -4.7750, 2.0315)  # Of the Newton-Schulz iteration.
_ITERATIONS = 4


class Muon(torch.optim.Optimizer):
    """The rate is a step's size as a share of its matrix's, whose norm is held as it began."""

    def __init__(self, matrices: Iterable[Tensor], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override, unused-ignore]
        group = self.param_groups[0]
        for matrix in group["params"]:
            state = self.state[matrix]
            if not state:
                state.update(mean=torch.zeros_like(matrix), norm=matrix.norm())
            state["mean"].lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = _orthogonalised(matrix.grad.lerp(state["mean"], _MOMENTUM))
            matrix -= direction * (group["lr"] * state["norm"] / (direction.norm() + 1e-12))
            matrix *= state["norm"] / matrix.norm()


def _orthogonalised(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    a, b, c = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-12)
    for iteration in range(_ITERATIONS):
        gram = matrix @ matrix.T
        if iteration == 0:  # This bounds the largest singular value more tightly than the norm.
            bound = gram.norm() + 1e-12
            matrix, gram = matrix / bound.sqrt(), gram / bound
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
