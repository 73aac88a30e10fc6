"""The stages that train a TDNN-F: on the GMM's alignments, and then by lattice-free MMI."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from dictate.acoustic.network_input import STACKED
from dictate.acoustic.neural import NeuralModel
from dictate.cores import usable_cores
from dictate.training.augmentation import Augmenter
from dictate.training.examples import Batch, Examples
from dictate.training.loop import Trainer
from dictate.training.muon import Muon
from dictate.training.network import Network, Size
from dictate.training.neural_start import NeuralStart, duration_s
from dictate.training.phone_graphs import rivals_graph
from dictate.training.phone_times import PhoneTimes

_LARGE = Size(depth=11, width=512, bottleneck=96, embedded=160, dropped=0.05)
_SMALL = Size(depth=6, width=256, bottleneck=64, embedded=96, dropped=0.15)
_LEAST_S_FOR_LARGE = 3 * 3600
_ROUND_S = 2700  # Of speech between checkpoints.
_SEQUENCE_FRAMES = 96
_MOST_SEQUENCES, _LEAST_STEPS_IN_AN_EPOCH = 24, 40
_MATRIX_RATE, _OTHER_RATE = 0.011, 2e-3
_ALIGNED_SHARE, _FALLING_SHARE = 0.12, 0.7  # Of the rounds.


class NeuralStages:
    def __init__(
        self,
        start: NeuralStart,
        augmenter: Augmenter,
        epochs: int,
        checkpoint: Path,
        report: Callable[[str], None],
    ) -> None:
        self._start, self._augmenter, self._report = start, augmenter, report
        speech_s, topology = duration_s(start.recordings), start.topology
        self._rounds_in_epoch = math.ceil(speech_s / _ROUND_S)
        n_sequences = speech_s / (NeuralModel.frame_s * _SEQUENCE_FRAMES)
        self._n_sequences = int(np.clip(n_sequences / _LEAST_STEPS_IN_AN_EPOCH, 4, _MOST_SEQUENCES))

        times = PhoneTimes.joined([times for _, times in start.recordings])
        times = times.with_single_silences(topology.silence)
        times = times.with_onsets(times.ends // STACKED, 1)
        self._rivals = rivals_graph(times, topology)
        # One core makes the examples, and PyTorch's threads spin if they must share theirs.
        torch.set_num_threads(max(1, min(torch.get_num_threads(), usable_cores() - 1)))
        torch.manual_seed(0)
        self._network = Network(
            _LARGE if speech_s >= _LEAST_S_FOR_LARGE else _SMALL,
            topology,
            start.spreads,
            start.source.speakers.width,
            times.frame_senones(topology),
        )
        n_rounds = max(2, epochs * self._rounds_in_epoch)
        optimisers = _optimisers(self._network)
        self._trainer = Trainer(self._network, optimisers, n_rounds, checkpoint, _FALLING_SHARE)

    def on_alignments(self) -> NeuralModel:
        end = math.ceil(_ALIGNED_SHARE * self._trainer.n_rounds)
        return self._trained(end, self._network.alignment_loss)

    def lattice_free(self) -> NeuralModel:
        loss_of = partial(self._network.mmi_loss, rivals=self._rivals)
        return self._trained(self._trainer.n_rounds, loss_of)

    def _trained(self, end: int, loss_of: Callable[[Batch], Tensor]) -> NeuralModel:
        """Each round's examples are made while the round before is learned."""
        trainer = self._trainer
        with ThreadPoolExecutor(1, "examples") as pool:
            upcoming = pool.submit(self._batches, trainer.rounds_done)
            for number in range(trainer.rounds_done + 1, end + 1):
                batches, label = upcoming.result(), f"round {number} of {trainer.n_rounds}"
                if number < end:
                    upcoming = pool.submit(self._batches, number)
                torch.manual_seed(number)
                shown = tqdm(batches, label, leave=False, disable=None)
                loss = trainer.run_round(shown, len(batches), loss_of)
                self._report(f"  {label}: loss {loss:.3f}")
        start = self._start
        return NeuralModel("training", start.topology, start.source, self._network.export())

    def _batches(self, number: int) -> list[Batch]:
        start, (epoch, part) = self._start, divmod(number, self._rounds_in_epoch)
        order = np.random.default_rng(epoch).permutation(len(start.recordings))
        chosen = [start.recordings[index] for index in order[part :: self._rounds_in_epoch]]
        examples = Examples(chosen, start.source, self._augmenter, start.topology, seed=number)
        return examples.batches(self._n_sequences, _SEQUENCE_FRAMES)


def _optimisers(network: Network) -> list[torch.optim.Optimizer]:
    matrices = [layer.weight for layer in network.modules() if isinstance(layer, nn.Linear)]
    others = [each for each in network.parameters() if not any(each is m for m in matrices)]
    adam = torch.optim.AdamW(others, _OTHER_RATE, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    return [Muon(matrices, _MATRIX_RATE), adam]
