"""The options of `dictate mimic` and `dictate commands`."""

from argparse import ArgumentParser
from collections.abc import Callable


def add_mimic_options(parser: ArgumentParser) -> None:
    parser.add_argument("phrases", nargs="+", metavar="PHRASE", help="words as they would be said")


def add_command_actions(
    parser: ArgumentParser, add_common: Callable[[ArgumentParser], None]
) -> None:
    actions = parser.add_subparsers(dest="action", title="actions", metavar="ACTION")
    listing = actions.add_parser("list", help="show what can be said")

    add = actions.add_parser("add", help="make a phrase write a text or press keys")
    add.add_argument("phrase", metavar="PHRASE")
    deed = add.add_mutually_exclusive_group(required=True)
    deed.add_argument("--text", help="may have line breaks and [fields]")
    deed.add_argument("--keys", help="such as 'ctrl+s enter'")

    remove = actions.add_parser("remove", help="remove a phrase of your own")
    remove.add_argument("phrase", metavar="PHRASE")

    settings = actions.add_parser("settings", help="show or change punctuation and format rules")
    settings.add_argument("--punctuation", choices=["automatic", "spoken", "both"])
    for switch in ("on", "off"):
        about = f"switch format rules {switch}"
        settings.add_argument(
            f"--{switch}", nargs="+", action="extend", default=[], metavar="RULE", help=about
        )

    for action in (listing, add, remove, settings):
        add_common(action)
