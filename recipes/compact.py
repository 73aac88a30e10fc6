"""Train resources/compact, as `dictate train` would but with the shipped language model.

Needs the `train` extra. Every stage keeps its results in WORK, and a second run carries on.
"""

import argparse
from pathlib import Path

from dictate.acoustic.trained import COMPACT, load_model, save_model
from dictate.language.model import LanguageModel
from dictate.paths import EN_US
from dictate.training.corpora import an4, kathleen, noise_recordings, training_utterances
from dictate.training.pipeline import Options, train


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="see docs/training.md for its layout")
    parser.add_argument("work", type=Path)
    parser.add_argument("--epochs", type=int, default=10)
    arguments = parser.parse_args()

    corpora = arguments.corpora
    utterances = (
        training_utterances(corpora) + an4(corpora / "an4") + kathleen(corpora / "kathleen")
    )
    options = Options(epochs=arguments.epochs, noises=noise_recordings(corpora))
    train(utterances, LanguageModel.load(EN_US), arguments.work, options, _say)
    save_model(load_model(arguments.work), COMPACT)


def _say(line):
    print(line, flush=True)


if __name__ == "__main__":
    main()
