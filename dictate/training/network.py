"""The streaming TDNN-F as it is trained. acoustic/neural.py runs what it exports."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear, pad

from dictate.acoustic.topology import Topology
from dictate.arrays import Array, Floats
from dictate.training.examples import Batch
from dictate.training.phone_graphs import PhoneGraph, chain_graph
from dictate.training.tdnnf import (
    SenoneLayer,
    Stack,
    as_arrays,
    channel_mask,
    export_affine,
    export_norm,
    log_priors,
    rectified,
)

_ALIGNED_SHARE = 0.5  # Of the posteriors' log-odds, in the scores that MMI starts from.
_ALIGNED_WEIGHT = 0.15  # Of the cross-entropy, beside MMI.
_SIZE_PENALTY = 5e-5
_MOST_NATS = 25.0  # Keeps sums of likelihoods within a float.
_VECTOR_SCALE, _VECTOR_DROPPED = 0.5, 0.2


class Size(NamedTuple):
    depth: int
    width: int
    bottleneck: int
    embedded: int
    dropped: float


class Network(nn.Module):
    """One output learns the alignments' senones. MMI trains an addition to it."""

    def __init__(
        self, size: Size, topology: Topology, spreads: Floats, n_numbers: int, senones: Array
    ) -> None:
        """`spreads` are those of a stacked frame, and `n_numbers` is a speaker vector's width."""
        super().__init__()
        self.n_numbers = n_numbers
        scales = np.append(np.tile(1 / spreads, 3), np.full(n_numbers, _VECTOR_SCALE))
        self.scales = torch.from_numpy(scales).float()
        self.priors = log_priors(senones, topology.n_senones)
        self.input = nn.Linear(len(scales), size.width)
        self.norm = nn.BatchNorm1d(size.width)
        self.layers = Stack([1] * size.depth, size.width, size.bottleneck, size.dropped)
        self.embed = nn.Linear(size.width, size.embedded)
        self.aligned = SenoneLayer(topology, size.embedded, self.priors)
        self.added = SenoneLayer(topology, size.embedded, 0 * self.priors, spread=0)

    def forward(self, inputs: Tensor) -> Tensor:
        frames, vectors = inputs[..., : -self.n_numbers], inputs[..., -self.n_numbers :]
        vectors = vectors * channel_mask(vectors, _VECTOR_DROPPED, self.training)
        padded = pad(frames, (0, 0, 1, 1))
        spliced = torch.cat((padded[:, :-2], frames, padded[:, 2:], vectors), dim=-1)
        return self.embed(self.layers(rectified(self.input, self.norm, spliced * self.scales)))

    def alignment_loss(self, batch: Batch) -> Tensor:
        return self._cross_entropy(self(torch.from_numpy(batch.inputs)), batch, every=1)

    def mmi_loss(self, batch: Batch, rivals: PhoneGraph) -> Tensor:
        embedded = self(torch.from_numpy(batch.inputs))
        scores = linear(embedded, *self._output_layer())
        nats = _Mmi.apply(scores, batch, rivals)  # type: ignore[no-untyped-call, unused-ignore]
        return nats + _ALIGNED_WEIGHT * self._cross_entropy(embedded, batch, every=2)

    @torch.no_grad()
    def export(self) -> dict[str, Floats]:
        matrix, bias = self._output_layer()
        weights = {
            "input.matrix": (self.input.weight * self.scales).T,
            "input.bias": self.input.bias,
            **export_norm("input", self.norm),
            **self.layers.export("layers"),
            **export_affine("embed", self.embed),
            **self.aligned.export("aligned"),
            "output.matrix": matrix.T,
            "output.bias": bias,
        }
        return {name: array.astype(np.float32) for name, array in as_arrays(weights).items()}

    def _output_layer(self) -> tuple[Tensor, Tensor]:
        aligned, added = self.aligned, self.added
        return (
            added.weight + _ALIGNED_SHARE * aligned.weight,
            added.bias + _ALIGNED_SHARE * (aligned.bias - self.priors),
        )

    def _cross_entropy(self, embedded: Tensor, batch: Batch, every: int) -> Tensor:
        senones = torch.from_numpy(batch.senones[:, ::every].astype(np.int64))
        return cross_entropy(self.aligned(embedded[:, ::every].flatten(0, 1)), senones.flatten())


class _Mmi(torch.autograd.Function):
    """For each frame, the log-odds against what was said, less that text's own language weight,
    which is constant. Its gradient also keeps scores small."""

    @staticmethod
    def forward(context: Any, scores: Tensor, batch: Batch, rivals: PhoneGraph) -> Tensor:
        n_frames = scores.shape[0] * scores.shape[1]
        likelihoods = scores.clamp(-_MOST_NATS, _MOST_NATS).exp_()
        said = torch.from_numpy(batch.said.astype(np.int64))[:, None].expand(batch.is_allowed.shape)
        allowed = likelihoods.gather(2, said).numpy() * batch.is_allowed
        said_nats, said_posteriors = chain_graph(allowed.shape[2] // 2).sum_paths(allowed)
        any_nats, posteriors = rivals.sum_paths(likelihoods.numpy())
        gradient = torch.from_numpy(posteriors).add_(scores, alpha=_SIZE_PENALTY)
        gradient.scatter_add_(2, said, torch.from_numpy(-said_posteriors))
        context.gradient, context.n_frames = gradient, n_frames
        return torch.tensor((any_nats - said_nats).sum() / n_frames, dtype=torch.float32)

    @staticmethod
    def backward(context: Any, weight: Tensor) -> tuple[Tensor, None, None]:
        return context.gradient.mul_(weight / context.n_frames), None, None
