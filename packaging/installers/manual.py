"""The man page and shell completion, both from the argument parser."""

import argparse
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import shtab

from dictate.acoustic.catalog import MODELS
from installers.project import template

COMPLETIONS = {
    "bash": "bash-completion/completions/dictate",
    "fish": "fish/vendor_completions.d/dictate.fish",
    "zsh": "zsh/site-functions/_dictate",
}


def man_page(parser: argparse.ArgumentParser) -> str:
    everywhere = {name for action in parser._actions for name in action.option_strings}
    commands = [
        f".SS {_roff(command.prog)}\n{_roff(_usage(command, everywhere))}\n.PP\n"
        f"{_roff(summary[:1].upper() + summary[1:])}.\n{_arguments(command, everywhere)}"
        for command, summary in _commands(parser)
    ]
    return template(
        "dictate.1",
        DATE=date.today(),
        OPTIONS=_arguments(parser, set()).rstrip(),
        COMMANDS="".join(commands).rstrip(),
    )


def completion(parser: argparse.ArgumentParser, shell: str) -> str:
    for command in (parser, *(command for command, _ in _commands(parser))):
        for action in command._actions:
            if action.metavar == "MODEL":
                action.choices = list(MODELS)
            elif action.metavar == "FOLDER":
                vars(action)["complete"] = shtab.DIRECTORY
            elif action.type is Path or action.metavar == "FILE":
                vars(action)["complete"] = shtab.FILE
    return shtab.complete(parser, shell)


def _commands(parser: argparse.ArgumentParser) -> Iterator[tuple[argparse.ArgumentParser, str]]:
    """At every depth, each with its summary."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for listed in action._choices_actions:
                yield action.choices[listed.dest], listed.help or ""
                yield from _commands(action.choices[listed.dest])


def _own(parser: argparse.ArgumentParser, everywhere: set[str]) -> list[argparse.Action]:
    return [action for action in parser._actions if everywhere.isdisjoint(action.option_strings)]


def _usage(parser: argparse.ArgumentParser, everywhere: set[str]) -> str:
    formatter = argparse.HelpFormatter(parser.prog)
    formatter.add_usage(None, _own(parser, everywhere), parser._mutually_exclusive_groups, "")
    return formatter.format_help()


def _arguments(parser: argparse.ArgumentParser, everywhere: set[str]) -> str:
    formatter = argparse.HelpFormatter(parser.prog)
    return "".join(
        f".TP\n.B {_roff(formatter._format_action_invocation(action))}\n"
        f"{_roff(formatter._expand_help(action))}\n"
        for action in _own(parser, everywhere)
        if action.help and action.help != argparse.SUPPRESS
    )


def _roff(text: str) -> str:
    """One line, which cannot be taken for a request."""
    escaped = " ".join(text.split()).replace("\\", r"\e").replace("-", r"\-")
    return r"\&" + escaped.replace('"', r"\(dq")
