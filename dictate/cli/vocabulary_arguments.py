"""The actions and options of `dictate words` and `dictate profiles`."""

from argparse import ArgumentParser
from pathlib import Path


def add_words_option(command: ArgumentParser) -> None:
    command.add_argument(
        "--words",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a word list to use for this run only; may be repeated",
    )
