"""The triphone head as it is trained. acoustic/head.py runs what it exports."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from dictate.acoustic.head import REACHES
from dictate.acoustic.parakeet.dimensions import MEL_BANDS, SUBSAMPLING
from dictate.acoustic.topology import Topology
from dictate.arrays import Array
from dictate.training.head_examples import Example
from dictate.training.tdnnf import (
    SenoneLayer,
    Stack,
    as_arrays,
    channel_mask,
    export_affine,
    log_priors,
)

_SLOW_WIDTH, _FAST_WIDTH, _EMBEDDED_WIDTH = 512, 256, 160
# The output layer is most of the work, and neighbouring frames teach it much the same.
_SCORED_SHARE = 0.3


class HeadNetwork(nn.Module):
    def __init__(self, topology: Topology, examples: Sequence[Example]) -> None:
        """The examples give the scale of the input and the senones' priors."""
        super().__init__()
        self.n_senones = topology.n_senones
        sample = np.concatenate([example.taps for example in examples[:300]], dtype=np.float32)
        sample = sample.reshape(len(sample), -1)
        self.tap_mean = torch.from_numpy(sample.mean(axis=0))
        self.tap_scale = torch.from_numpy(1 / (sample.std(axis=0) + 1e-3))

        self.taps = nn.Linear(sample.shape[1], _SLOW_WIDTH)
        self.slow = Stack(REACHES, _SLOW_WIDTH, 128, dropped=0.1)
        self.expand = nn.Linear(_SLOW_WIDTH, SUBSAMPLING * _FAST_WIDTH)
        self.mels = nn.Linear(MEL_BANDS, _FAST_WIDTH)
        self.fast = Stack(REACHES, _FAST_WIDTH, 64, dropped=0.05)
        self.embed = nn.Linear(_FAST_WIDTH, _EMBEDDED_WIDTH)
        self.output = SenoneLayer(topology, _EMBEDDED_WIDTH, self._log_priors(examples))

    def forward(self, taps: Tensor, mels: Tensor, senones: Tensor) -> Tensor:
        """The cross-entropy of a batch of equally long sequences."""
        taps = (taps.flatten(2) - self.tap_mean) * self.tap_scale
        taps = taps * channel_mask(taps, 0.15, self.training)
        fast = self.expand(self.slow(self.taps(taps))).view(*senones.shape, -1)
        fast = self.fast(fast + self.mels(mels)).flatten(0, 1)
        scored = torch.randperm(len(fast))[: round(_SCORED_SHARE * len(fast))]
        return cross_entropy(self.output(self.embed(fast[scored])), senones.flatten()[scored])

    @torch.no_grad()
    def export(self, examples: Sequence[Example]) -> dict[str, Array]:
        taps = self.taps.weight * self.tap_scale
        weights = {
            "taps.matrix": taps.T,
            "taps.bias": self.taps.bias - taps @ self.tap_mean,
            **self.slow.export("slow"),
            **export_affine("expand", self.expand),
            **export_affine("mels", self.mels),
            **self.fast.export("fast"),
            **export_affine("embed", self.embed),
            **self.output.export("output"),
            "log_priors": self._log_priors(examples),
        }
        return as_arrays(weights)

    def _log_priors(self, examples: Sequence[Example]) -> Tensor:
        return log_priors(np.concatenate([each.senones for each in examples]), self.n_senones)
