"""What ordinary English suggests: where sentences end, and which words are names.

The tables are made by recipes/prose.py. Odds are natural logarithms, for a pause that is beforehand
as likely to be within a sentence as at its end.
"""

import json
import lzma
import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from dictate.paths import RESOURCES

_WORD = re.compile(r"[^\W_]+(?:['.,:][^\W_]+)*")
_LONG_SENTENCE_WORDS = 6
# Endings by which a word that the table lacks, such as a drug, is taken for no name.
_ORDINARY_ENDING = re.compile(
    r"...(ing|ed|ly|tions?|ments?|ness|ity|ous|ive|al|ic|ible|able|itis|osis|emia|algia|omy|pathy"
    r"|scopy|gram|olol|pril|artan|statin|azole|[cx]illin|[cx]in|[aeiou][dmprstz]ine|ide|one|ate"
    r"|mab|formin|[ai]rin|pam|fen|phen|ol|pentin)\Z"
)


class Prose:
    """Each table is read when it is first needed, since a recording seldom needs them all."""

    @cached_property
    def ending(self) -> Mapping[str, float]:
        """Weights of `ending_features`."""
        return dict(_read("ending"))

    @cached_property
    def breaking(self) -> Mapping[str, float]:
        """Weights of `breaking_features`."""
        return dict(_read("breaking"))

    @cached_property
    def ordinary(self) -> frozenset[str]:
        """Words that are mostly in lower case within a sentence."""
        return frozenset(_read("ordinary"))

    @cached_property
    def names(self) -> Mapping[str, str]:
        """Words that hardly ever are, and how they are written."""
        return {name.lower(): name for name in _read("names")}

    def read_all(self) -> None:
        _ = self.ending, self.breaking, self.ordinary, self.names

    def odds_of_ending(self, left: Sequence[str]) -> float:
        """That a sentence is complete after these of its `plain_words`."""
        return sum(self.ending.get(feature, 0.0) for feature in ending_features(left))

    def odds_of_breaking(self, left: Sequence[str], right: Sequence[str]) -> float:
        """That it is, given also the words that follow."""
        return sum(self.breaking.get(feature, 0.0) for feature in breaking_features(left, right))

    def is_ordinary(self, word: str) -> bool:
        """Whether a lower-case word stays so within a sentence."""
        stem = word.split("-")[0]
        stem = stem if stem in self.ordinary else stem.removesuffix("'s")
        if stem in self.ordinary or stem in self.names:
            return stem in self.ordinary
        return bool(_ORDINARY_ENDING.search(stem))


@cache
def shipped_prose() -> Prose:
    return Prose()


def table_file(name: str) -> Path:
    return RESOURCES / "writing" / "prose" / f"{name}.json.xz"


def _read(name: str) -> Any:
    return json.loads(lzma.decompress(table_file(name).read_bytes()))


def plain_words(text: str) -> list[str]:
    """In lower case, with every number as "0"."""
    words = _WORD.findall(text.lower().replace("\u2019", "'"))
    return ["0" if word[0].isdigit() else word for word in words]


def ending_features(left: Sequence[str]) -> list[str]:
    *_, second_last, last = "^", "^", *left[-2:]
    length = min(len(left), _LONG_SENTENCE_WORDS)
    return [
        f"#{length}",
        f"{last}|",
        f"{second_last} {last}|",
        f"{second_last} *|",
        f"~{last[-3:]}|",
    ]


def breaking_features(left: Sequence[str], right: Sequence[str]) -> list[str]:
    first, second, *_ = *right[:2], "$", "$"
    last = left[-1] if left else "^"
    following = [f"|{first}", f"|{first} {second}", f"|* {second}", f"|~{first[-3:]}"]
    return [*ending_features(left), *following, f"{last}|{first}"]
