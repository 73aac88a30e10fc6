"""The options of `dictate adapt` and `dictate forget`."""

import argparse
from pathlib import Path


def add_adapt_options(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "manifest",
        nargs="?",
        type=Path,
        metavar="MANIFEST",
        help="recordings of you with their text, to keep and learn from beside your corrections",
    )
    what.add_argument("--reset", action="store_true", help="go back to the unadapted models")
    what.add_argument("--prompts", action="store_true", help="print sentences to record")


def add_forget_options(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--today", action="store_true", help="since midnight")
    what.add_argument("--all", action="store_true", help="from any time")
    what.add_argument("--voice", action="store_true", help="all recordings, but keep the words")
    parser.add_argument("--since", metavar="WHEN", help="2027-03-01 or '2027-03-01 14:30'")
    parser.add_argument("--until", metavar="WHEN", help="a date alone includes that day")
