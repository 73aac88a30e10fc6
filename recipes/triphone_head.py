"""Train resources/triphone-head.npz. Needs the `train` extra and the accurate model installed.

Every stage keeps its results in WORK, and a second run carries on from them.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from dictate.acoustic import store
from dictate.acoustic.accurate import AccurateModel
from dictate.acoustic.classic import ClassicModel
from dictate.acoustic.head import SHIPPED_HEAD
from dictate.acoustic.parakeet.model import Parakeet
from dictate.audio.files import read_audio
from dictate.features.filterbank import FRAME_S
from dictate.language.model import LanguageModel
from dictate.paths import EN_US
from dictate.training.augmentation import Augmenter
from dictate.training.corpora import noise_recordings, training_utterances
from dictate.training.head_examples import ExampleStore
from dictate.training.head_training import train_head
from dictate.training.targets import Aligner

HELD_OUT_SPEAKERS = 3
BABBLE_UTTERANCES = 60


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="see docs/training.md for its layout")
    parser.add_argument("work", type=Path)
    parser.add_argument("--epochs", type=int, default=5)
    arguments = parser.parse_args()

    topology = ClassicModel().topology
    aligner = Aligner(LanguageModel.load(EN_US), topology)
    utterances = [u for u in training_utterances(arguments.corpora) if aligner.knows(u.text)]
    random.Random(0).shuffle(utterances)
    augmenter = Augmenter(
        babble=[read_audio(utterance.audio) for utterance in utterances[:BABBLE_UTTERANCES]],
        recorded_noise=[read_audio(clip) for clip in noise_recordings(arguments.corpora)],
    )

    stored = ExampleStore(arguments.work / "examples")
    stored.align(utterances, aligner)
    stored.encode(utterances, Parakeet(store.installed_folder()), augmenter)
    examples = stored.load(utterances)
    hours = sum(len(example.senones) for example in examples) * FRAME_S / 3600
    print(f"{len(examples)} of {len(utterances)} utterances aligned: {hours:.1f} hours")

    held_out = list(dict.fromkeys(example.speaker for example in examples))[:HELD_OUT_SPEAKERS]
    weights = train_head(
        [example for example in examples if example.speaker not in held_out],
        [example for example in examples if example.speaker in held_out],
        topology,
        aligner,
        AccurateModel.settings,
        arguments.epochs,
        arguments.work / "checkpoint.pt",
    )
    np.savez(SHIPPED_HEAD, **weights)


if __name__ == "__main__":
    main()
