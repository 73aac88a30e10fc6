"""A streaming TDNN-F that scores phones in their left context, every 30 ms."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from dictate.acoustic.model import Evidence, Follower
from dictate.acoustic.network_input import STACKED, InputStream, NetworkInput
from dictate.acoustic.tdnnf import affine, depth_of, rectified, run_stack
from dictate.acoustic.topology import Topology
from dictate.arrays import Array, Floats, bounded
from dictate.cancellation import Cancellation
from dictate.features.filterbank import FRAME_S
from dictate.search.settings import SearchSettings

_LARGEST = 1e4  # Keeps every score finite, as the search needs.
_BLOCK_FRAMES = 128  # Enough for the matrix product to run at full speed.


class NeuralModel:
    frame_s = STACKED * FRAME_S
    context_s = 0.0
    most_windows = 2  # Keeps an hour's transcription under 250 MB.
    settings = SearchSettings(
        acoustic_scale=1.25,
        word_bonus=-2.0,
        silence_weight=-1.0,
        noise_weight=-6.0,
        beam_nats=15.0,
        word_beam_nats=14.0,
        max_active=2000,
        lattice_beam_nats=8.0,
        posterior_scale=1.0,
        max_nodes=200_000,
        calibration=(-0.45, 0.53),
    )

    def __init__(
        self, name: str, topology: Topology, source: NetworkInput, weights: Mapping[str, Floats]
    ) -> None:
        self.name, self.topology, self.source, self.weights = name, topology, source, weights
        self.reaches = (1,) * depth_of(weights, "layers")

    def hear(self, samples: Floats, earlier: Floats, cancellation: Cancellation) -> Evidence:
        return self.read(self.source.kind.frames(samples), self.source.kind.frames(earlier))

    def read(self, frames: Floats, earlier: Floats) -> Evidence:
        return Evidence(self.embed(self.source.whole(frames, earlier)), self.scores)

    def follow(self, earlier: Floats) -> Follower:
        """A frame is scored once all that it depends on has been heard."""
        frames = self.source.kind.stream(1.0)
        stream = InputStream(self.source, self.source.kind.frames(earlier))
        context, n_scored = 1 + sum(self.reaches), 0
        recent = stream.push(frames.push(earlier[:0]))

        def follower(samples: Floats) -> Iterator[Floats]:
            nonlocal recent, n_scored
            inputs = np.vstack((recent, stream.push(frames.push(samples))))
            first, end = n_scored, max(n_scored, len(inputs) - context)
            recent, n_scored = inputs[max(0, end - context) :], min(end, context)
            return self.scores(self.embed(inputs)[first:end] if end > first else inputs[:0])

        return follower

    def adapted(self, arrays: Mapping[str, Array]) -> "NeuralModel":
        source, (n_densities, width) = self.source, self.source.speakers.means.shape
        known = bounded(arrays, "known", (n_densities, 1 + width), -1e4, 1e4)
        if known[:, 0].min() < 0:
            raise ValueError("known is out of range")
        typical = bounded(arrays, "typical", source.typical.shape, -1e3, 1e3)
        changed = {
            name: self.weights[name] + bounded(arrays, name, self.weights[name].shape, -10, 10)
            for name in self.tunable
        }
        source = replace(source, typical=typical, known=known)
        return NeuralModel(self.name, self.topology, source, {**self.weights, **changed})

    @property
    def tunable(self) -> list[str]:
        """The weights that an adaptation adds to."""
        endings = ("input.matrix", "widen.matrix", ".scale", ".shift")
        return [name for name in self.weights if name.endswith(endings)]

    def embed(self, inputs: Floats) -> Floats:
        """A short vector for each frame, which `scores` expands when the search wants it."""
        weights = self.weights
        with np.errstate(over="ignore", invalid="ignore"):  # Weights may come from anywhere.
            hidden = rectified(weights, "input", affine(weights, "input", self.spliced(inputs)))
            embedded = affine(weights, "embed", run_stack(weights, "layers", hidden, self.reaches))
        return np.fmin(np.fmax(embedded, -_LARGEST), _LARGEST)

    def spliced(self, inputs: Floats) -> Floats:
        """Each frame between its neighbours, then its speaker vector."""
        frames, vectors = np.split(inputs, [-self.source.speakers.width], axis=1)
        padded = np.pad(frames, ((1, 1), (0, 0)))
        return np.hstack((padded[:-2], frames, padded[2:], vectors))

    def scores(self, embedded: Floats) -> Iterator[Floats]:
        for first in range(0, len(embedded), _BLOCK_FRAMES):
            yield affine(self.weights, "output", embedded[first : first + _BLOCK_FRAMES])
