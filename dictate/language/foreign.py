"""A lexicon with phones of its own, for any language that puts spaces between its words.

English words are looked up folded. Elsewhere an accent may tell two words apart, and must be
written, so these spellings keep theirs.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from dictate.arrays import Array, Ints
from dictate.language.lexicon import Lexicon, Pronunciation
from dictate.language.spoken_forms import fold

if TYPE_CHECKING:
    from dictate.language.letter_to_sound import LetterToSound

_MOST_GUESSES = 2
_LEAST_ODDS = 0.1  # Of a second guess, against the first.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_JOINERS = "'\u200c\u200d"  # Not letters, but they do not end a word.


def lower_case(written: str) -> str:
    """As such a lexicon spells it."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", written)).replace("\u2019", "'")
    return text.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i").lower()


def is_letter(character: str) -> bool:
    """Vowel signs and accents count."""
    return unicodedata.category(character)[0] in "LM"


def split_punctuation(token: str) -> tuple[str, str, str]:
    """The punctuation of any script before a word, the word, and that after it. Apostrophes stay,
    since they may be part of the word."""
    marks = "".join(c for c in set(token) if unicodedata.category(c)[0] == "P" and c not in "'’")  # noqa: RUF001
    start = len(token) - len(token.lstrip(marks))
    word = token[start:].rstrip(marks)
    return token[:start], word, token[start + len(word) :]


def in_alphabet(spelling: str, alphabet: Set[str]) -> str:
    """A letter that is not in it is taken apart, and what is not a letter in its own right may
    be left out. Empty if that is not enough."""
    parts = (c if c in alphabet else unicodedata.normalize("NFD", c) for c in spelling)
    letters = "".join(parts)
    if any(letter.isalnum() and letter not in alphabet for letter in letters):
        return ""
    return "".join(letter for letter in letters if letter in alphabet)


@dataclass(frozen=True)
class ForeignLexicon(Lexicon):
    is_english: ClassVar[bool] = False

    folded: Array  # Each spelling folded, as a profile's word pairs are; in order.
    folded_words: Ints
    graphones: Mapping[str, Array]  # For LetterToSound; empty if there was too little to learn.

    @classmethod
    def of(cls, lexicon: Lexicon, graphones: Mapping[str, Array]) -> "ForeignLexicon":
        folded = np.array([fold(word.decode()).encode() for word in lexicon.spellings.tolist()])
        order = np.argsort(folded, kind="stable").astype(np.int32)
        return cls(**vars(lexicon), folded=folded[order], folded_words=order, graphones=graphones)

    def spelled(self, written: str) -> str:
        return lower_case(written)

    def find_all(self, spellings: Array) -> Array:
        """Of folded spellings. One that could be either of two words is neither."""
        narrowed = spellings.astype(self.folded.dtype)
        first, end = (self.folded.searchsorted(narrowed, side) for side in ("left", "right"))
        place = np.minimum(first, len(self) - 1)
        is_one = (end - first == 1) & (self.folded[place] == spellings)
        return np.where(is_one, self.folded_words[place], -1).astype(np.int64)

    def words_in(self, written: str, look_up: Callable[[str], Sequence[object]]) -> list[str]:
        """Text between spaces is one word if it is known, and else is divided at its hyphens."""
        whole = lower_case(written)
        if whole and not whole.startswith("<") and look_up(whole):
            return [whole]
        runs = groupby(whole, lambda c: is_letter(c) or c.isalnum() or c in _JOINERS)
        words = ("".join(run).strip(_JOINERS) for is_word, run in runs if is_word)
        return [word for word in words if word]

    def guesses(self, spelling: str) -> list[Pronunciation]:
        """None for a word with digits or with letters of another alphabet."""
        model = self._letter_to_sound
        if not model or not (letters := in_alphabet(spelling, model.alphabet)):
            return []
        ranked = Counter(model.odds(letters, _MOST_GUESSES)).most_common(_MOST_GUESSES)
        return [sound for sound, odds in ranked if odds >= _LEAST_ODDS * ranked[0][1]]

    @cached_property
    def _letter_to_sound(self) -> "LetterToSound | None":
        from dictate.language.letter_to_sound import LetterToSound

        return LetterToSound(self.graphones) if self.graphones else None
