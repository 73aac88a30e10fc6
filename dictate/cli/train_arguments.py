"""The options of `dictate train`."""

import argparse
from pathlib import Path

FEATURES = ("mfcc", "filterbank", "plp")
_MOST_EPOCHS = 1000


def add_train_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "manifest", type=Path, metavar="MANIFEST", help="a table with audio, speaker and text"
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FOLDER", help="a new one, or one to resume in"
    )
    parser.add_argument(
        "--lexicon", type=Path, metavar="FILE", help="words with their phones, a word on each line"
    )
    language = parser.add_mutually_exclusive_group()
    language.add_argument(
        "--letters", action="store_true", help="not English, and no lexicon: use letters as phones"
    )
    language.add_argument(
        "--english", action="store_true", help="it is English, however unusual its words"
    )
    for option, about in (
        ("--text", "documents or folders of them, like what will be dictated"),
        ("--untranscribed", "English recordings without text, or folders of them"),
    ):
        parser.add_argument(
            option, type=Path, nargs="+", action="extend", default=[], metavar="PATH", help=about
        )
    parser.add_argument(
        "--features", choices=FEATURES, help="default: mfcc for the GMM, filterbank for the network"
    )
    parser.add_argument(
        "--epochs", type=_epochs, metavar="N", help="of the network; 0 stops after the GMM"
    )


def _epochs(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text) <= _MOST_EPOCHS):
        raise argparse.ArgumentTypeError(f"give a whole number from 0 to {_MOST_EPOCHS}")
    return int(text)
