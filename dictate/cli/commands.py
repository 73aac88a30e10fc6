"""`dictate commands`."""

from argparse import Namespace
from dataclasses import replace
from itertools import groupby

from dictate.errors import DictateError
from dictate.profile import Profile
from dictate.writing.help import help_rows
from dictate.writing.keys import read_keys
from dictate.writing.rules import RULES
from dictate.writing.settings import OwnCommand, Punctuation, WritingSettings


def run(arguments: Namespace) -> int:
    profile = Profile.named(arguments.profile)
    settings = WritingSettings.load(profile)
    match arguments.action:
        case "add":
            own = OwnCommand(
                arguments.phrase, arguments.text or "", read_keys(arguments.keys or "")
            )
            settings.with_command(own).save(profile)
        case "remove":
            settings.without_command(arguments.phrase).save(profile)
        case "settings":
            changed = _changed(settings, arguments)
            if changed != settings:
                changed.save(profile)
            _print_settings(changed)
        case _:
            _print_help(settings)
    return 0


def _changed(settings: WritingSettings, arguments: Namespace) -> WritingSettings:
    for name in (*arguments.on, *arguments.off):
        if name not in RULES:
            raise DictateError(f"There is no rule called “{name}”; use {', '.join(RULES)}.")
    return replace(
        settings,
        punctuation=Punctuation(arguments.punctuation or settings.punctuation),
        rules_off=settings.rules_off.union(arguments.off).difference(arguments.on),
    )


def _print_settings(settings: WritingSettings) -> None:
    print(f"{'punctuation':<13}{settings.punctuation.value}")
    for name, rule in RULES.items():
        print(f"{name:<13}{'off' if name in settings.rules_off else 'on':<5}{rule.example}")


def _print_help(settings: WritingSettings) -> None:
    for area, rows in groupby(help_rows(settings), lambda row: row.area):
        print(area)
        for row in rows:
            print(f"  {', '.join(row.spoken):<42}  {row.does}")
