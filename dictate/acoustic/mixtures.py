"""Gaussian mixtures that share a codebook among the senones of each phone."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dictate.arrays import Array, Floats, Ints
from dictate.native import check, lib, pointer, struct_of

_LANES = 8
_NEVER = -1e30


def polynomials_of(means: Array, variances: Array) -> Array:
    """From [...][density][dimension] to [...][term][density], with dt_mixtures's terms."""
    constant = -0.5 * (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=-1)
    terms = np.stack((means / variances, -0.5 / variances), -1).reshape(*constant.shape, -1)
    return np.concatenate((constant[..., None], terms), axis=-1).swapaxes(-2, -1)


@dataclass(frozen=True)
class Mixtures:
    """The arrays are those of dt_mixtures in native/dictate.h."""

    polynomials: Floats
    senone_starts: Ints
    weights: Array

    @classmethod
    def from_gaussians(
        cls, means: Array, variances: Array, weights: Array, senone_starts: Ints
    ) -> "Mixtures":
        """means, variances: [codebook][stream][density][dimension];
        weights: [stream][density][senone]."""
        n_real = means.shape[2]
        spare = (0, -n_real % _LANES)
        polynomials = np.pad(polynomials_of(means, variances), ((0, 0), (0, 0), (0, 0), spare))
        polynomials[:, :, 0, n_real:] = _NEVER
        weights = np.pad(weights, ((0, 0), spare, (0, 0)))

        blocks = [weights[..., first:end].ravel() for first, end in pairwise(senone_starts)]
        bits = np.concatenate([*blocks, np.ones(_LANES)], dtype=np.float32).view(np.uint32)
        upper_halves = ((bits + 0x8000) >> 16).astype(np.uint16)
        return cls(np.ascontiguousarray(polynomials, np.float32), senone_starts, upper_halves)

    def gaussians(self) -> tuple[Array, Array, Floats]:
        """The means, variances and weights, as `from_gaussians` takes them."""
        n_real = int((self.polynomials[0, 0, 0] > _NEVER / 2).sum())
        terms = self.polynomials[..., :n_real].swapaxes(2, 3).astype(float)
        variances = -0.5 / terms[..., 2::2]
        rows = (self.n_streams, self.n_densities)
        flat = (self.weights.astype(np.uint32) << 16).view(np.float32)
        blocks = np.split(flat, rows[0] * rows[1] * self.senone_starts[1:])[:-1]
        weights = np.concatenate([b.reshape(*rows, -1)[:, :n_real] for b in blocks], axis=-1)
        return terms[..., 1::2] * variances, variances, weights

    @property
    def n_codebooks(self) -> int:
        return self.polynomials.shape[0]

    @property
    def n_streams(self) -> int:
        return self.polynomials.shape[1]

    @property
    def stream_width(self) -> int:
        return self.polynomials.shape[2] // 2

    @property
    def n_densities(self) -> int:
        return self.polynomials.shape[3]

    @property
    def floor_nats(self) -> float:
        """Limits what one unlikely stream, as in a burst of noise, can cost a phone. Where there
        is only one, it leaves no other to go by."""
        return 8.0 if self.n_streams > 1 else 40.0

    @property
    def n_senones(self) -> int:
        return int(self.senone_starts[-1])

    def score(self, features: Floats, portable: bool = False) -> Floats:
        """Log-likelihoods [frame][senone], less a constant for each frame."""
        if features.shape[1:] != (self.n_streams * self.stream_width,):
            raise ValueError(f"features of shape {features.shape} do not fit the model")
        scores = np.empty((len(features), self.n_senones), np.float32)
        model = struct_of("dt_mixtures", self)
        given, wanted = pointer("float", features), pointer("float", scores)
        check(lib.dt_mixtures_score(model, given, len(features), wanted, portable))
        return scores
