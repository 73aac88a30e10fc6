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
from dictate.training.targets import Aligner
from dictate.training.tdnnf import FactorisedLayer

_CROP_FRAMES = 32  # Of the encoder's.
_CROPS_IN_BATCH = 12
_PEAK_RATE = 1.5e-3
_WARM_UP_SHARE = 0.03
_STEPS_BETWEEN_CONSTRAINTS = 4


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
        network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    everything, first_epoch = [*examples, *held_out], 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        for example, senones in zip(everything, saved["senones"], strict=True):
            example.senones = senones.numpy()
        first_epoch = saved["epochs"]

    for epoch in range(first_epoch, epochs):
        if epoch == epochs // 2:
            _realign(everything, TriphoneHead(network.export(examples)), aligner, settings)
        loss = _train_epoch(network, optimiser, examples, epoch, epochs)
        with torch.no_grad():
            checked = np.mean([network.eval()(*batch) for batch in _batches(held_out, seed=0)])
        print(f"epoch {epoch + 1}: cross-entropy {loss:.3f}, held out {checked:.3f}", flush=True)
        state = {
            "network": network.state_dict(),
            "optimiser": optimiser.state_dict(),
            "senones": [torch.from_numpy(example.senones) for example in everything],
            "epochs": epoch + 1,
        }
        torch.save(state, unfinished := checkpoint.with_suffix(".partial"))
        unfinished.replace(checkpoint)
    return network.export(examples)


def _train_epoch(
    network: HeadNetwork,
    optimiser: torch.optim.Optimizer,
    examples: Sequence[Example],
    epoch: int,
    epochs: int,
) -> float:
    network.train()
    n_steps = sum(len(example.taps) for example in examples) // (_CROP_FRAMES * _CROPS_IN_BATCH)
    losses = []
    batches = tqdm(_batches(examples, epoch), f"epoch {epoch + 1}", n_steps, mininterval=30)
    for step, batch in enumerate(batches):
        done = min(1.0, (epoch + (step + 1) / n_steps) / epochs)
        optimiser.param_groups[0]["lr"] = _PEAK_RATE * min(done / _WARM_UP_SHARE, 1 - done)
        loss = network(*batch)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
        if step % _STEPS_BETWEEN_CONSTRAINTS == 0:
            for layer in network.modules():
                if isinstance(layer, FactorisedLayer):
                    layer.constrain()
    return float(np.mean(losses))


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
