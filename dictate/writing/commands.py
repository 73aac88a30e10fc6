"""The table of commands, and which of them a phrase may be."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from dictate.language.expected import ON_SCREEN
from dictate.writing import numerals
from dictate.writing.field import Ability, Key
from dictate.writing.keys import likely_key_names, said_key
from dictate.writing.mark_names import marks_by_name, starts_with_mark
from dictate.writing.tables import mapping, rows

MOST_MATCHES = 9
_LONGEST_COMMAND_WORDS = 30
_SLOT = re.compile(r"\{(\w+)\}")
_SHOWN_SLOTS = {"text": "X", "number": "N", "key": "KEY", "command": "COMMAND"}


@dataclass(frozen=True)
class Command:
    area: str
    action: str
    forms: tuple[str, ...]  # With slots: {text}, {number}, {key}, {command}.
    needs: Ability
    help: str

    @property
    def shown_forms(self) -> list[str]:
        shown = (_SLOT.sub(lambda slot: _SHOWN_SLOTS[slot[1]], form) for form in self.forms)
        return [form.replace("through X", "through Y").replace(" i ", " I ") for form in shown]


@dataclass(frozen=True)
class Call:
    command: Command
    texts: tuple[range, ...] = ()  # The places among the words of each {text} or {command}.
    number: int | None = None
    key: Key | None = None


@cache
def commands() -> tuple[Command, ...]:
    return tuple(
        Command(
            row["area"],
            row["action"],
            tuple(row["spoken"].split("|")),
            Ability[row["needs"].upper() or "NONE"],
            row["help"],
        )
        for row in rows("commands")
    )


def built_in_phrases() -> set[str]:
    return {*(form for command in commands() for form in command.forms), *marks_by_name()}


def calls(words: Sequence[str]) -> Iterator[Call]:
    """Every command that the whole phrase has the form of, the more particular first."""
    if len(words) > _LONGEST_COMMAND_WORDS:
        return
    words = [word.replace("-", " ").replace("+", " ") for word in words]
    phrase = " ".join(words)
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    for command, form, pattern in _patterns():
        if found := pattern.fullmatch(phrase):
            slots = [
                (name, found[n], found.span(n)) for n, name in enumerate(_SLOT.findall(form), 1)
            ]
            if call := _filled(command, slots, starts):
                yield call


@cache
def phrases_of(command: Command) -> tuple[str, ...]:
    """As the search takes them: every slot but {text} is filled in."""
    fixed = (form for other in commands() for form in other.forms if "{" not in form)
    numbers = numerals.SMALL[1 + (command.action == "scratch") : MOST_MATCHES + 1]
    fillings = {
        "number": numbers,
        "key": likely_key_names(),
        "command": [*fixed, *(name for name in marks_by_name() if " " not in name)],
        "text": [ON_SCREEN],
    }
    phrases: list[str] = []
    for form in command.forms:
        slot = _SLOT.search(form)
        phrases += [form.replace(slot[0], said) for said in fillings[slot[1]]] if slot else [form]
    return tuple(phrases)


@cache
def _patterns() -> list[tuple[Command, str, re.Pattern[str]]]:
    return [
        (command, form, re.compile(_SLOT.sub("(.+?)", form).replace("through", "(?:through|thru)")))
        for command in commands()
        for form in command.forms
    ]


def _filled(
    command: Command, slots: list[tuple[str, str, tuple[int, int]]], starts: list[int]
) -> Call | None:
    texts, number, key = [], None, None
    for name, said, (start, end) in slots:
        if name == "number":
            keys = numerals.Keys(mapping("digit homophones").get(said, said).split())
            found = numerals.below_hundred(keys, 0)
            if not found or not found.value or keys[found.end]:
                return None
            number = found.value
        elif name == "key":
            if not (key := said_key(said.split())):
                return None
        elif (
            start not in starts
            or end + 1 not in starts
            or (name == "command" and not _begins_with_command(said))
        ):
            return None
        else:
            texts.append(range(starts.index(start), starts.index(end + 1)))
    return Call(command, tuple(texts), number, key)


def _begins_with_command(said: str) -> bool:
    """So "Type colon" is a command, but "type two diabetes" is not."""
    openings = (form.split("{")[0].strip() for command in commands() for form in command.forms)
    is_command = any(f"{said} ".startswith(f"{opening} ") for opening in openings)
    return is_command or starts_with_mark(numerals.Keys(said.split()))
