"""A pronouncing dictionary in flat arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise, product
from typing import ClassVar

import numpy as np

from dictate.arrays import Array, Ints, map_arrays, starts_from_counts
from dictate.language.spoken_forms import fold
from dictate.paths import EN_US

Pronunciation = tuple[str, ...]

PHRASE_START = "<s>"
PHRASE_END = "</s>"


def pack_sorted(pronunciations: Sequence[bytes]) -> tuple[Ints, Ints, Array]:
    """Sort strings of phone numbers into a tree: their order, and its phone_starts and phones."""
    order = sorted(range(len(pronunciations)), key=pronunciations.__getitem__)
    ordered = [pronunciations[index] for index in order]
    starts = starts_from_counts(np.array([len(phones) for phones in ordered]))
    return np.array(order, np.int32), starts, np.frombuffer(b"".join(ordered), np.uint8)


def run_together(
    words: Iterable[Sequence[Pronunciation]], most: int | None = None
) -> list[Pronunciation]:
    """From the pronunciations of each word of a phrase, the phrase's; the likeliest first."""
    return [sum(sounds, ()) for sounds in islice(product(*words), most)]


def find_sorted(spellings: Array, spelling: str) -> int | None:
    encoded = spelling.encode(errors="replace")
    # A key wider than the array's would make NumPy copy the whole array.
    place = int(spellings.searchsorted(np.array(encoded, spellings.dtype)))
    return place if place < len(spellings) and spellings[place] == encoded else None


@dataclass(frozen=True)
class Lexicon:
    """Words are numbered in order of spelling, and entries (pronunciations) in order of sound."""

    is_english: ClassVar[bool] = True  # And in CMU's phones, numbered as the shipped ones are.

    phone_names: Array
    spellings: Array  # UTF-8. PHRASE_START and PHRASE_END are among them, with no entries.
    phone_starts: Ints  # [entry + 1], into phones
    phones: Array
    entry_words: Ints
    entry_starts: Ints  # [word + 1], into word_entries
    word_entries: Ints

    @classmethod
    def from_words(
        cls, words: Mapping[str, Sequence[Pronunciation]], spare_phones: Iterable[str] = ()
    ) -> "Lexicon":
        spellings = sorted({*words, PHRASE_START, PHRASE_END})
        variants = [words.get(spelling, ()) for spelling in spellings]
        used = {phone for word in variants for variant in word for phone in variant}
        names = sorted(used.union(spare_phones))
        numbers = {name: number for number, name in enumerate(names)}
        order, phone_starts, phones = pack_sorted(
            [bytes(map(numbers.__getitem__, variant)) for word in variants for variant in word]
        )
        counts = np.array([len(word) for word in variants])
        return cls(
            phone_names=np.array(names),
            spellings=np.array([spelling.encode() for spelling in spellings]),
            phone_starts=phone_starts,
            phones=phones,
            entry_words=np.repeat(np.arange(len(spellings), dtype=np.int32), counts)[order],
            entry_starts=starts_from_counts(counts),
            word_entries=np.argsort(order).astype(np.int32),
        )

    def words(self) -> dict[str, list[Pronunciation]]:
        """What `from_words` was given."""
        names, entries = self.phone_names[self.phones].tolist(), self.word_entries.tolist()
        sounds = [tuple(names[first:end]) for first, end in pairwise(self.phone_starts.tolist())]
        runs = zip(self.spellings.tolist(), pairwise(self.entry_starts.tolist()), strict=True)
        return {word.decode(): [sounds[e] for e in entries[a:b]] for word, (a, b) in runs if a < b}

    def __len__(self) -> int:
        return len(self.spellings)

    def __getitem__(self, spelling: str) -> int:
        word = self.find(spelling)
        if word is None:
            raise KeyError(spelling)
        return word

    def spelled(self, written: str) -> str:
        """As it would be spelled here."""
        return fold(written)

    def find(self, spelling: str) -> int | None:
        return find_sorted(self.spellings, spelling)

    def find_all(self, spellings: Array) -> Array:
        """The number of each of an array of UTF-8 spellings, or -1."""
        words = self.spellings.searchsorted(spellings.astype(self.spellings.dtype))
        words = np.minimum(words, len(self) - 1)
        return np.where(self.spellings[words] == spellings, words, -1)

    def spelling(self, word: int) -> str:
        return self.spellings[word].decode()

    def entries(self, word: int) -> Ints:
        return self.word_entries[self.entry_starts[word] : self.entry_starts[word + 1]]

    def pronunciations(self, spelling: str) -> list[Pronunciation]:
        """Empty for an unknown word."""
        word = self.find(spelling)
        if word is None:
            return []
        return [tuple(self.phone_names[self._sound(e)].tolist()) for e in self.entries(word)]

    def homophones(self, word: int) -> set[int]:
        """Entries that sound alike are neighbours."""
        found = set()
        for entry in self.entries(word):
            for neighbours in (range(entry - 1, -1, -1), range(entry + 1, len(self.entry_words))):
                for other in neighbours:
                    if not np.array_equal(self._sound(other), self._sound(entry)):
                        break
                    found.add(int(self.entry_words[other]))
        return found

    def _sound(self, entry: int) -> Array:
        return self.phones[self.phone_starts[entry] : self.phone_starts[entry + 1]]


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon(**map_arrays(EN_US / "lexicon"))
