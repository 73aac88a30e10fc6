"""The answer to "what can I say", from the same tables that are obeyed."""

from collections.abc import Collection
from typing import NamedTuple

from dictate.writing.commands import Command, commands
from dictate.writing.field import Ability
from dictate.writing.mark_names import marks
from dictate.writing.outcome import Request
from dictate.writing.settings import Punctuation, WritingSettings

_AREAS = {"spacing": "Lines", "style": "Case and space"}
_SHOWN_CHARACTERS = 60


class HelpRow(NamedTuple):
    area: str
    spoken: tuple[str, ...]  # Ways to say the same.
    does: str


def is_offered(command: Command, serves: Collection[Request]) -> bool:
    """A writer can choose among its own matches, whatever the host serves."""
    unserved = {request.value for request in Request if request not in serves}
    return command.action not in unserved - {Request.CHOOSE.value}


def help_rows(
    settings: WritingSettings,
    serves: Collection[Request] = tuple(Request),
    abilities: Ability = ~Ability.NONE,
) -> list[HelpRow]:
    """Only what works with these settings, this host and such a field."""
    found = [
        HelpRow(_AREAS.get(mark.role, "Punctuation"), mark.spoken, mark.help or mark.written)
        for mark in marks()
        if mark.role != "punctuation" or settings.punctuation is not Punctuation.AUTOMATIC
    ]
    found += [
        HelpRow(command.area, tuple(command.shown_forms), command.help)
        for command in commands()
        if is_offered(command, serves) and command.needs in abilities
    ]
    for own in settings.commands:
        text = " ".join(own.text.split())
        text = text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS)
        does = f"Presses {' '.join(map(str, own.keys))}" if own.keys else f"Writes “{text}”"
        found.append(HelpRow("Your own", (own.phrase,), does))
    return found
