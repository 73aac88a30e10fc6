"""Train the triphone head by cross-entropy, realigning its targets on the way."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from dictate.acoustic.head import TriphoneHead
from dictate.acoustic.parakeet.dimensions import SUBSAMPLING
from dictate.acoustic.topology import Topology
from dictate.arrays import Array
from dictate.search.settings import SearchSettings
from dictate.training.head_examples import Example
from dictate.training.head_network import HeadNetwork
from dictate.training.loop import Trainer
from dictate.training.targets import Aligner

_CROP_FRAMES = 32  # Of the encoder's.
_CROPS_IN_BATCH = 12
_PEAK_RATE = 1.5e-3


def train_head(
    examples: Sequence[Example],
    held_out: Sequence[Example],
    topology: Topology,
    aligner: Aligner,
    settings: SearchSettings,
    epochs: int,
    checkpoint: Path,
) -> dict[str, Array]:
    """Resumes from `checkpoint`, which is written after each epoch."""
    torch.manual_seed(0)
    network = HeadNetwork(topology, examples)
    optimiser = torch.optim.AdamW(
        network.parameters(), _PEAK_RATE, betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    trainer, everything = Trainer(network, [optimiser], epochs, checkpoint), [*examples, *held_out]
    for example, senones in zip(everything, trainer.notes.get("realigned", ()), strict=False):
        example.senones = senones.numpy()

    n_steps = sum(len(example.taps) for example in examples) // (_CROP_FRAMES * _CROPS_IN_BATCH)
    for epoch in range(trainer.rounds_done, epochs):
        if epoch == epochs // 2:
            _realign(everything, TriphoneHead(network.export(examples)), aligner, settings)
            trainer.notes["realigned"] = [torch.from_numpy(each.senones) for each in everything]
        batches = tqdm(_batches(examples, epoch), f"epoch {epoch + 1}", n_steps, mininterval=30)
        loss = trainer.run_round(batches, max(1, n_steps), lambda batch: network(*batch))
        with torch.no_grad():
            checked = np.mean([network.eval()(*batch) for batch in _batches(held_out, seed=0)])
        print(f"epoch {epoch + 1}: cross-entropy {loss:.3f}, held out {checked:.3f}", flush=True)
    return network.export(examples)


def _batches(examples: Sequence[Example], seed: int) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    """Random crops that cover the examples about once."""
    rng = np.random.default_rng(seed)
    crops = []
    for example in examples:
        last_start = len(example.taps) - _CROP_FRAMES
        starts = np.arange(-rng.integers(_CROP_FRAMES), len(example.taps), _CROP_FRAMES)
        mostly_inside = np.abs(starts - last_start / 2) <= len(example.taps) / 2
        if last_start >= 0:
            crops += [(example, start) for start in starts[mostly_inside].clip(0, last_start)]
    order = rng.permutation(len(crops))
    for chosen in np.array_split(order, max(1, len(crops) // _CROPS_IN_BATCH)):
        taps, mels, senones = zip(*(_crop(*crops[index]) for index in chosen), strict=True)
        yield (
            torch.from_numpy(np.stack(taps)).float(),
            torch.from_numpy(np.stack(mels)).float(),
            torch.from_numpy(np.stack(senones).astype(np.int64)),
        )


def _crop(example: Example, start: int) -> tuple[Array, Array, Array]:
    fine = slice(start * SUBSAMPLING, (start + _CROP_FRAMES) * SUBSAMPLING)
    return example.taps[start : start + _CROP_FRAMES], example.mels[fine], example.senones[fine]


def _realign(
    examples: Sequence[Example], head: TriphoneHead, aligner: Aligner, settings: SearchSettings
) -> None:
    for example in tqdm(examples, "realigning", mininterval=30):
        embedded = head.embed(example.taps.astype(np.float32), example.mels.astype(np.float32))
        senones = aligner.senones(example.text, partial(head.scores, embedded), settings)
        if senones is not None:
            example.senones = senones
