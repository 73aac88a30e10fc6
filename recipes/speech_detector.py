"""Train resources/speech-detector.npz: python recipes/speech_detector.py CORPORA

CORPORA holds LibriSpeech/, speechocean762/, an4/ and noise/ESC-10/ (dictate.training.corpora).
Silero VAD labels the clean speech; the detector learns to give those labels in noise.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from threadpoolctl import threadpool_limits
from torch import Tensor, nn
from torch.nn import functional

from dictate.audio import SAMPLE_RATE
from dictate.audio.detector import DILATIONS, HINDSIGHT_STEPS, N_FEATURES, WEIGHTS
from dictate.audio.files import read_audio
from dictate.training import corpora
from dictate.training.augmentation import Augmenter
from dictate.training.detector_scenes import (
    SCENE_STEPS,
    UNSURE,
    LabelledSpeech,
    label,
    scene,
)
from dictate.training.signals import at_speed, log_uniform
from dictate.training.silero import Silero

READ_UTTERANCES = 1300
LEARNER_UTTERANCES = 600  # Accents, children and phones' microphones.
COMMAND_UTTERANCES = 600
SCENES = 10_000
BATCH_SCENES = 16
UPDATES = 7000
WIDTH = 64


class Model(nn.Module):
    """The twin of dictate.audio.detector.Network."""

    def __init__(self) -> None:
        super().__init__()
        self.wide = nn.Linear(N_FEATURES, 2 * WIDTH)
        self.narrow = nn.Linear(2 * WIDTH, WIDTH)
        self.context = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.odds = nn.Linear(WIDTH, 2)

    def forward(self, features: Tensor) -> Tensor:
        hidden = self.narrow(self.wide(features).relu())
        for layer, dilation in zip(self.context, DILATIONS, strict=True):
            recent = functional.pad(hidden, (0, 0, 2 * dilation, 0))
            taps = (recent[:, : -2 * dilation], recent[:, dilation:-dilation], hidden)
            hidden = hidden + layer(torch.cat(taps, dim=2)).relu()
        return self.odds(hidden)


def labelled_speech(folder: Path, rng: Generator) -> list[LabelledSpeech]:
    parts = (folder / "LibriSpeech" / part for part in corpora.LIBRISPEECH_TRAINING_PARTS)
    teacher, speech = Silero(), []
    for utterances, count in (
        ([each for part in parts for each in corpora.librispeech(part)], READ_UTTERANCES),
        (corpora.speechocean(folder / "speechocean762"), LEARNER_UTTERANCES),
        (corpora.an4(folder / "an4"), COMMAND_UTTERANCES),
    ):
        for index in rng.permutation(len(utterances))[:count]:
            samples = read_audio(utterances[index].audio)[: 8 * SAMPLE_RATE]
            samples = at_speed(samples, rng.uniform(0.85, 1.15))
            samples *= 0.5 / np.abs(samples).max()
            if labelled := label(samples, teacher.probabilities(samples)):
                speech.append(labelled)
    return speech


def make_scenes(folder: Path, rng: Generator) -> tuple[Tensor, Tensor]:
    speech = labelled_speech(folder, rng)
    # The fifth fold stays unheard, for testing.
    clips = [read_audio(clip) for clip in corpora.noise_recordings(folder) if clip.name[0] != "5"]
    augmenter = Augmenter(
        babble=[utterance.samples for utterance in speech[:200]],
        recorded_noise=[at_speed(clip, log_uniform(rng, 0.7, 1.4)) for clip in 3 * clips],
        farthest=1.6,
        variety=700,
    )
    features = np.empty((SCENES, SCENE_STEPS, N_FEATURES), np.float16)
    labels = np.empty((SCENES, SCENE_STEPS), np.int8)
    for index in range(SCENES):
        features[index], labels[index] = scene(speech, augmenter, rng)
    return torch.from_numpy(features), torch.from_numpy(labels)


def losses(model: Model, features: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropies of the prompt and the considered verdicts."""
    delayed = functional.pad(labels, (HINDSIGHT_STEPS, -HINDSIGHT_STEPS))
    targets = torch.stack((labels, delayed), dim=2).float()
    return functional.binary_cross_entropy_with_logits(
        model(features.float()), targets, weight=(targets != UNSURE).float(), reduction="none"
    ).mean(dim=(0, 1))


def orthogonalised(matrix: Tensor) -> Tensor:
    """With singular values near 1, by the Newton-Schulz iteration of the Muon optimiser."""
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


def train(features: Tensor, labels: Tensor) -> Model:
    """Muon for the hidden matrices, Adam for the rest. PyTorch's Muon needs fast bfloat16."""
    torch.manual_seed(0)
    model = Model()
    hidden = (model.wide, model.narrow, *model.context)
    momenta = {layer.weight: torch.zeros_like(layer.weight) for layer in hidden}
    adam = torch.optim.Adam([tensor for tensor in model.parameters() if tensor not in momenta])
    n_checked = 200
    for update in range(1, UPDATES + 1):
        batch = torch.randint(n_checked, len(features), (BATCH_SCENES,))
        model.zero_grad()
        losses(model, features[batch], labels[batch]).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        pace = min(update / 100, 1 - update / UPDATES)
        adam.param_groups[0]["lr"] = 2e-3 * pace
        adam.step()
        for weight, momentum in momenta.items():
            momentum.lerp_(weight.grad, 0.07)
            direction = orthogonalised(weight.grad.lerp(momentum, 0.93))
            weight.data -= 0.01 * pace * (direction + 0.03 * weight.data)
        if update % 500 == 0:
            with torch.no_grad():
                checked = losses(model, features[:n_checked], labels[:n_checked])
            print(f"update {update}: losses on unseen scenes {checked.numpy().round(3)}")
    return model


def save(model: Model, path: Path) -> None:
    weights = {name: tensor.t().half().numpy() for name, tensor in model.state_dict().items()}
    np.savez(path, **{name: np.ascontiguousarray(array) for name, array in weights.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    with threadpool_limits(1):
        save(train(*make_scenes(arguments.corpora, np.random.default_rng(0))), arguments.output)


if __name__ == "__main__":
    main()
