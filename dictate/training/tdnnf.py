"""Factorised time-delay layers (Povey et al., 2018). acoustic/tdnnf.py runs what they export."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear, pad

from dictate.acoustic.tdnnf import BYPASS_SCALE
from dictate.acoustic.topology import N_STATES, Topology
from dictate.arrays import Array


def channel_mask(frames: Tensor, share: float, training: bool) -> Tensor:
    """Dropout with one mask for all frames of a sequence, which neighbours cannot fill in."""
    return dropout(torch.ones_like(frames[:, :1]), share, training)


def export_affine(name: str, layer: nn.Linear) -> dict[str, Tensor]:
    return {f"{name}.matrix": layer.weight.T, f"{name}.bias": layer.bias}


def export_norm(name: str, norm: nn.BatchNorm1d) -> dict[str, Tensor]:
    assert norm.running_mean is not None and norm.running_var is not None
    scale = norm.weight / (norm.running_var + norm.eps).sqrt()
    return {f"{name}.scale": scale, f"{name}.shift": norm.bias - scale * norm.running_mean}


def as_arrays(weights: Mapping[str, Tensor]) -> dict[str, Array]:
    return {name: array.detach().half().contiguous().numpy() for name, array in weights.items()}


def rectified(layer: nn.Linear, norm: nn.BatchNorm1d, frames: Tensor) -> Tensor:
    return norm(layer(frames.flatten(0, 1)).relu_()).unflatten(0, frames.shape[:2])


def log_priors(senones: Array, n_senones: int) -> Tensor:
    counts = np.bincount(senones, minlength=n_senones) + 20
    return torch.from_numpy(np.log(counts / counts.sum())).float()


class FactorisedLayer(nn.Module):
    """Frames are [sequence][time][width]."""

    def __init__(self, width: int, bottleneck: int, reach: int, dropped: float) -> None:
        super().__init__()
        self.reach, self.dropped = reach, dropped
        self.narrow = nn.Linear(2 * width, bottleneck, bias=False)
        self.widen = nn.Linear(2 * bottleneck, width)
        self.norm = nn.BatchNorm1d(width)
        nn.init.orthogonal_(self.narrow.weight, 0.5)
        nn.init.constant_(self.norm.weight, 0.5)

    def forward(self, frames: Tensor) -> Tensor:
        earlier, present = linear(frames, self._narrow_halves()).chunk(2, dim=-1)
        narrow = present + pad(earlier, (0, 0, self.reach, -self.reach))
        later = pad(narrow, (0, 0, -self.reach, self.reach))
        wide = rectified(self.widen, self.norm, torch.cat((narrow, later), dim=-1))
        wide = wide * channel_mask(wide, self.dropped, self.training)
        return wide.add_(frames, alpha=BYPASS_SCALE)

    @torch.no_grad()
    def constrain(self) -> None:
        """A step towards making the bottleneck a multiple of a semi-orthogonal matrix."""
        matrix = self.narrow.weight
        gram = matrix @ matrix.T
        scale_squared = gram.square().sum() / gram.trace()
        matrix -= (gram @ matrix / scale_squared - matrix) / 4

    def export(self, name: str) -> dict[str, Tensor]:
        narrow = {f"{name}.narrow": self._narrow_halves().T}
        return narrow | export_affine(f"{name}.widen", self.widen) | export_norm(name, self.norm)

    def _narrow_halves(self) -> Tensor:
        """Splicing after the product moves far less memory than splicing before it."""
        return torch.cat(self.narrow.weight.chunk(2, dim=1))


class Stack(nn.Sequential):
    def __init__(self, reaches: Sequence[int], width: int, bottleneck: int, dropped: float) -> None:
        super().__init__(*(FactorisedLayer(width, bottleneck, each, dropped) for each in reaches))

    def export(self, name: str) -> dict[str, Tensor]:
        exported: dict[str, Tensor] = {}
        for index, layer in enumerate(self):
            assert isinstance(layer, FactorisedLayer)
            exported |= layer.export(f"{name}.{index}")
        return exported


class SenoneLayer(nn.Module):
    """A senone's weights are its own plus those of its phone's state, so rare ones learn too."""

    def __init__(self, topology: Topology, width: int, bias: Tensor, spread: float = 0.02) -> None:
        super().__init__()
        self.families = torch.from_numpy(topology.families)
        self.shared = nn.Parameter(spread * torch.randn(N_STATES * topology.n_phones, width))
        self.own = nn.Parameter(torch.zeros(topology.n_senones, width))
        self.bias = nn.Parameter(bias.clone())

    @property
    def weight(self) -> Tensor:
        return self.own + self.shared.index_select(0, self.families)

    def forward(self, embedded: Tensor) -> Tensor:
        return linear(embedded, self.weight, self.bias)

    def export(self, name: str) -> dict[str, Tensor]:
        return {f"{name}.matrix": self.weight.T, f"{name}.bias": self.bias}
