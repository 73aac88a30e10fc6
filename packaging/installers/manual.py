"""The man page and shell completion, both from the argument parser."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import shtab
from argparse_manpage.manpage import Manpage

from installers.project import HERE, PROJECT, VERSION

COMPLETIONS = {
    "bash": "bash-completion/completions/dictate",
    "fish": "fish/vendor_completions.d/dictate.fish",
    "zsh": "zsh/site-functions/_dictate",
}


def man_page(parser: argparse.ArgumentParser) -> str:
    page = Manpage(parser, format="single-commands-section")
    page.source, page.manual = f"Dictate {VERSION}", "User Commands"
    page.description = PROJECT["description"].lower()
    page.parse_include(HERE / "templates" / "dictate.1")
    return str(page)


def completion(parser: argparse.ArgumentParser, shell: str) -> str:
    for action in _actions(parser):
        if action.metavar == "FOLDER":
            vars(action)["complete"] = shtab.DIRECTORY
        elif action.type is Path or action.metavar == "FILE":
            vars(action)["complete"] = shtab.FILE
    return shtab.complete(parser, shell)


def _actions(parser: argparse.ArgumentParser) -> Iterator[argparse.Action]:
    for action in parser._actions:
        yield action
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from _actions(command)
