"""Factorised time-delay layers (Povey et al., 2018). acoustic/tdnnf.py runs what they export."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad

from dictate.acoustic.tdnnf import BYPASS_SCALE


def drop_channels(frames: Tensor, share: float, training: bool) -> Tensor:
    """Dropout with one mask for all frames of a sequence, which neighbours cannot fill in."""
    return frames * dropout(torch.ones_like(frames[:, :1]), share, training)


def export_affine(name: str, layer: nn.Linear) -> dict[str, Tensor]:
    return {f"{name}.matrix": layer.weight.T, f"{name}.bias": layer.bias}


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
        earlier = pad(frames, (0, 0, self.reach, -self.reach))
        narrow = self.narrow(torch.cat((earlier, frames), dim=-1))
        later = pad(narrow, (0, 0, -self.reach, self.reach))
        wide = self.widen(torch.cat((narrow, later), dim=-1)).relu_()
        wide = self.norm(wide.flatten(0, 1)).view_as(frames)
        wide = drop_channels(wide, self.dropped, self.training)
        return torch.add(wide, frames, alpha=BYPASS_SCALE)

    @torch.no_grad()
    def constrain(self) -> None:
        """A step towards making the bottleneck a multiple of a semi-orthogonal matrix."""
        matrix = self.narrow.weight
        gram = matrix @ matrix.T
        scale_squared = gram.square().sum() / gram.trace()
        matrix -= (gram @ matrix / scale_squared - matrix) / 4

    def export(self, name: str) -> dict[str, Tensor]:
        assert self.norm.running_mean is not None and self.norm.running_var is not None
        scale = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        return export_affine(f"{name}.widen", self.widen) | {
            f"{name}.narrow": torch.cat(self.narrow.weight.T.chunk(2), dim=1),
            f"{name}.scale": scale,
            f"{name}.shift": self.norm.bias - scale * self.norm.running_mean,
        }


class Stack(nn.Sequential):
    def __init__(self, depth: int, width: int, bottleneck: int, dropped: float) -> None:
        super().__init__(
            *(FactorisedLayer(width, bottleneck, i + 1, dropped) for i in range(depth))
        )

    def export(self, name: str) -> dict[str, Tensor]:
        exported: dict[str, Tensor] = {}
        for index, layer in enumerate(self):
            assert isinstance(layer, FactorisedLayer)
            exported |= layer.export(f"{name}.{index}")
        return exported
