"""The triphone head's training examples, which are kept on disk so that a run can resume."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from tqdm import tqdm

from dictate.acoustic.classic import ClassicModel
from dictate.acoustic.parakeet.dimensions import SUBSAMPLING
from dictate.acoustic.parakeet.model import Parakeet
from dictate.arrays import Array, Floats
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.features.filterbank import HOP_SAMPLES
from dictate.training.augmentation import Augmenter
from dictate.training.corpora import Utterance
from dictate.training.targets import Aligner

_ENCODER_HOP = SUBSAMPLING * HOP_SAMPLES
_CLEAN_SHARE = 0.4
_PADDED_SHARE = 0.3
_CHOPPED_SHARE = 0.1


@dataclass
class Example:
    text: str
    speaker: str
    taps: Array  # [encoder frame][tap][width], float16
    mels: Array  # [frame][band], float16
    senones: Array  # [frame]


class ExampleStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def align(self, utterances: Sequence[Utterance], aligner: Aligner) -> None:
        """Takes first targets from the GMM, on the audio as recorded."""
        model, nothing = ClassicModel(), np.zeros(0, np.float32)
        for utterance in self._lacking(utterances, ".npy", "aligning"):
            evidence = model.hear(read_audio(utterance.audio), nothing, Cancellation())
            senones = aligner.senones(utterance.text, evidence.scores, model.settings)
            with self._writing(utterance, ".npy") as file:
                np.save(file, np.zeros(0, np.uint16) if senones is None else senones)

    def encode(
        self, utterances: Sequence[Utterance], parakeet: Parakeet, augmenter: Augmenter
    ) -> None:
        """Adds the encoder's view of each aligned utterance, most of them in rooms and noise."""
        topology = ClassicModel().topology
        silence = topology.senones_of([topology.silence])[1]
        for utterance in self._lacking(utterances, ".npz", "encoding"):
            senones = np.load(self._file(utterance, ".npy"))
            if not len(senones):
                continue
            rng = np.random.default_rng(zlib.crc32(utterance.audio.stem.encode()))
            samples, senones = _padded(read_audio(utterance.audio), senones, silence, rng)
            if rng.random() > _CLEAN_SHARE:
                samples = augmenter.apply(samples, rng)
            taps, mels = [], []
            for piece in _pieces(samples, rng):
                heard = parakeet.encode_taps(piece)
                taps.append(heard.taps[: len(piece) // _ENCODER_HOP])
                mels.append(heard.mels[: len(piece) // HOP_SAMPLES])
            with self._writing(utterance, ".npz") as file:
                np.savez(
                    file,
                    taps=np.concatenate(taps, dtype=np.float16),
                    mels=np.concatenate(mels, dtype=np.float16),
                    senones=senones,
                )

    def load(self, utterances: Sequence[Utterance]) -> list[Example]:
        examples = []
        for utterance in utterances:
            if (file := self._file(utterance, ".npz")).exists():
                with np.load(file) as arrays:
                    examples.append(Example(utterance.text, utterance.speaker, **arrays))
        return examples

    def _file(self, utterance: Utterance, suffix: str) -> Path:
        return self._folder / f"{utterance.audio.stem}{suffix}"

    def _lacking(
        self, utterances: Sequence[Utterance], suffix: str, task: str
    ) -> Iterator[Utterance]:
        for utterance in tqdm(utterances, task, mininterval=10):
            if not self._file(utterance, suffix).exists():
                yield utterance

    @contextmanager
    def _writing(self, utterance: Utterance, suffix: str) -> Iterator[BinaryIO]:
        partial = self._file(utterance, ".partial")
        with partial.open("wb") as file:
            yield file
        partial.replace(self._file(utterance, suffix))


def _padded(
    samples: Floats, senones: Array, silence: int, rng: np.random.Generator
) -> tuple[Floats, Array]:
    """Whole encoder frames, now and then with long silences, as a live phrase may have."""
    before, after = rng.integers(100, size=2) if rng.random() < _PADDED_SHARE else (0, 0)
    samples = np.pad(samples, (before * HOP_SAMPLES, after * HOP_SAMPLES))
    samples = samples[: len(samples) // _ENCODER_HOP * _ENCODER_HOP]
    # A frame of the GMM's is centred one hop later than the encoder's frame of that number.
    senones = np.pad(senones, (1, 2), mode="edge")
    senones = np.pad(senones, (before, after), constant_values=silence)
    return samples, senones[: len(samples) // HOP_SAMPLES]


def _pieces(samples: Floats, rng: np.random.Generator) -> list[Floats]:
    """Some utterances are heard in short windows, which the encoder represents differently."""
    if rng.random() > _CHOPPED_SHARE:
        return [samples]
    cuts = np.cumsum(rng.integers(12, 40, size=50)) * _ENCODER_HOP
    return np.split(samples, cuts[cuts < len(samples) - 8 * _ENCODER_HOP])
