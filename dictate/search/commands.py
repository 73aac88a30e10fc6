"""Find a command by its sound in a short phrase that a draft has as something else."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from dictate.language.expected import ON_SCREEN, Expected
from dictate.language.lexicon import Pronunciation
from dictate.language.model import SHARE_OF_A_WORD, LanguageModel
from dictate.language.spoken_forms import letters_of
from dictate.language.text_graph import plain_sound, read_token, sounds_of
from dictate.language.word_graph import WordGraph
from dictate.search.alignment import text_graph
from dictate.search.command_graph import command_graph
from dictate.search.draft_graph import Choice
from dictate.search.path import Path
from dictate.search.verdicts import Proposal

_MOST_OTHER_PHONES = 0.6  # As a share of the phrase's; a command further off is not searched for.
_COMMAND_ODDS = 1.0
_MARGIN_SHARE = 0.55


def proposed_command(
    choices: Sequence[Choice],
    first: int,
    sound: Pronunciation,
    expected: Expected,
    language: LanguageModel,
    search: Callable[[WordGraph], Path],
) -> Proposal | None:
    """The phrase is `choices[first:]`, and has that sound. `search` goes through its audio."""
    commands = _near(sound, expected.commands)
    if (
        not commands
        or not (best := search(command_graph(commands, expected.text, language))).complete
    ):
        return None
    spelling = " ".join(span.label.written for span in best.words)
    own = [choice.span.label.written for choice in choices[first:]]
    if letters_of(spelling) == letters_of("".join(own)) and len(own) == len(best.words):
        return None
    graph = text_graph([read_token(written, language) for written in own])
    margin = _MARGIN_SHARE * (best.score - search(graph).score)
    said = [
        word for span in best.words for word in read_token(span.label.written, language).forms[0]
    ]
    replaced = range(first, len(choices))
    return Proposal(
        tuple(best.words),
        replaced,
        sounds_of(said),
        margin,
        spelling,
        SHARE_OF_A_WORD,
        _COMMAND_ODDS,
    )


def _near(sound: Pronunciation, commands: tuple[str, ...]) -> list[str]:
    """Of a command with a slot, only the words before the slot are compared."""
    return [
        command
        for command, own in zip(commands, _openings(commands), strict=True)
        if Levenshtein.normalized_distance(
            own, sound[: len(own)] if ON_SCREEN in command else sound
        )
        <= _MOST_OTHER_PHONES
    ]


@lru_cache(maxsize=4)
def _openings(commands: tuple[str, ...]) -> list[Pronunciation]:
    return [plain_sound(command.partition(ON_SCREEN)[0]) for command in commands]
