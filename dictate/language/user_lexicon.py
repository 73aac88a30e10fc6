"""The user's words in flat arrays, which a change of a few words copies but does not sort."""

import zlib
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dictate.arrays import Array, Floats, Ints, starts_from_counts
from dictate.language.grammar import Label, number_phones
from dictate.language.inflection import can_inflect, inflected, with_s
from dictate.language.lexicon import Lexicon, Pronunciation
from dictate.language.spoken_forms import fold, letters_of
from dictate.transcript import Origin

MARKS = -1  # The group of the spoken marks that a listener expects, which are found the same way.
_RANK_NATS = -0.4  # For each place that a pronunciation stands below the first.
_INFLECTION_NATS = -2.5
_MOST_INFLECTED = 2  # Of a word's pronunciations.


class UserWord(NamedTuple):
    """One way to say a written form."""

    written: str
    pronunciations: tuple[Pronunciation, ...]
    spoken: str = ""  # If it is not the written form.
    is_taught: bool = False  # The user gave or said the pronunciation, whatever the spelling.
    group: int = 0  # The dictionary.
    id: int = 0


@dataclass(frozen=True)
class UserLexicon:
    """Word i has two forms: 2i is the word, and 2i + 1 its plural or possessive."""

    ids: Ints  # [word], as are the next six
    groups: Ints
    is_taught: Array
    written_keys: Array  # Each a `key_of`.
    spoken_keys: Array
    histories: Ints  # The shipped lexicon's number for its last word, or -1.
    text_starts: Ints  # [word + 1], into texts
    texts: Array  # UTF-8: the written form, a zero, the spoken form.

    phone_starts: Ints  # [entry + 1], into phones. Entries are in order of sound.
    phones: Array
    entry_forms: Ints
    entry_weights: Floats

    @classmethod
    def empty(cls) -> "UserLexicon":
        ints, keys, raw = np.zeros(0, np.int32), np.zeros(0, np.uint32), np.zeros(0, np.uint8)
        start, flags = np.zeros(1, np.int32), np.zeros(0, bool)
        words = (ints, ints, flags, keys, keys, ints, start, raw)
        return cls(*words, start, raw, ints, np.zeros(0, np.float32))

    def __len__(self) -> int:
        return len(self.ids)

    def written(self, word: int) -> str:
        return self._text(word)[0]

    def spoken(self, word: int) -> str:
        """As the user spelled it."""
        written, spoken = self._text(word)
        return spoken or written

    def label(self, form: int, is_possessive: bool | None = None) -> Label:
        """Left to itself, a name takes the possessive and any other word the plural."""
        written, spoken = self.written(form // 2), self.spoken(form // 2)
        if form % 2:
            is_possessive = written.istitle() if is_possessive is None else is_possessive
            written, spoken = inflected(written, is_possessive), inflected(spoken, is_possessive)
        origin = Origin.COMMAND if self.groups[form // 2] == MARKS else Origin.USER
        return Label(written, fold(spoken), origin)

    def written_as(self, text: str) -> list[int]:
        """The words that have these letters and digits, whatever their case, spaces and marks."""
        found = np.flatnonzero(self.written_keys == key_of(text)).tolist()
        return [word for word in found if letters_of(self.written(word)) == letters_of(text)]

    def spoken_as(self, text: str) -> list[int]:
        found = np.flatnonzero(self.spoken_keys == key_of(text)).tolist()
        return [word for word in found if letters_of(self.spoken(word)) == letters_of(text)]

    def pronunciations(self, form: int, shipped: Lexicon) -> list[Pronunciation]:
        """The likeliest first."""
        entries = np.flatnonzero(self.entry_forms == form)
        sounds = map(self._sound, entries[np.argsort(-self.entry_weights[entries])])
        return [tuple(shipped.phone_names[list(sound)].tolist()) for sound in sounds]

    def extended(self, words: Sequence[UserWord], shipped: Lexicon) -> "UserLexicon":
        if not words:
            return self
        texts = [f"{w.written}\0{w.spoken * (w.spoken != w.written)}".encode() for w in words]
        new_columns = {
            "ids": [word.id for word in words],
            "groups": [word.group for word in words],
            "is_taught": [word.is_taught for word in words],
            "written_keys": [key_of(word.written) for word in words],
            "spoken_keys": [key_of(word.spoken or word.written) for word in words],
            "histories": _histories([word.written for word in words], shipped),
            "text_starts": len(self.texts) + np.cumsum([len(text) for text in texts]),
            "texts": np.frombuffer(b"".join(texts), np.uint8),
        }
        columns = {
            name: np.concatenate((old := getattr(self, name), np.asarray(new, old.dtype)))
            for name, new in new_columns.items()
        }
        return replace(self._with_entries(sorted(_entries(words, len(self), shipped))), **columns)

    def numbered_by(self, lexicon: Lexicon) -> "UserLexicon":
        """For another lexicon than it was made for, with the same phones."""
        written = [self.written(word) for word in range(len(self))]
        return replace(self, histories=_histories(written, lexicon))

    def only(self, kept: Array) -> "UserLexicon":
        """`kept` is a flag for each word."""
        if kept.all():
            return self
        kept_entries = kept[self.entry_forms // 2]
        forms = self.entry_forms[kept_entries]
        return UserLexicon(
            self.ids[kept],
            self.groups[kept],
            self.is_taught[kept],
            self.written_keys[kept],
            self.spoken_keys[kept],
            self.histories[kept],
            *_only_runs(self.text_starts, self.texts, kept),
            *_only_runs(self.phone_starts, self.phones, kept_entries),
            2 * (np.cumsum(kept, dtype=np.int32) - 1)[forms // 2] + forms % 2,
            self.entry_weights[kept_entries],
        )

    def _with_entries(self, entries: list[tuple[bytes, int, float]]) -> "UserLexicon":
        if not entries:
            return self
        sounds, forms, weights = zip(*entries, strict=True)
        old = range(len(self.entry_forms))
        places = np.array([bisect(old, sound, key=self._sound) for sound in sounds])
        lengths = [len(sound) for sound in sounds]
        phones = np.frombuffer(b"".join(sounds), np.uint8)
        return replace(
            self,
            phone_starts=starts_from_counts(np.insert(np.diff(self.phone_starts), places, lengths)),
            phones=np.insert(self.phones, np.repeat(self.phone_starts[places], lengths), phones),
            entry_forms=np.insert(self.entry_forms, places, forms),
            entry_weights=np.insert(self.entry_weights, places, weights),
        )

    def _sound(self, entry: int) -> bytes:
        return self.phones[self.phone_starts[entry] : self.phone_starts[entry + 1]].tobytes()

    def _text(self, word: int) -> list[str]:
        text = self.texts[self.text_starts[word] : self.text_starts[word + 1]]
        return text.tobytes().decode().split("\0")


def key_of(text: str) -> int:
    return key_of_letters(letters_of(text))


def key_of_letters(letters: str) -> int:
    return zlib.crc32(letters.encode(errors="replace"))


def _histories(written: Sequence[str], lexicon: Lexicon) -> Ints:
    last_words = [fold(text.rsplit(None, 1)[-1][:64]).encode() for text in written]
    return lexicon.find_all(np.array(last_words, "S")).astype(np.int32)


def _entries(
    words: Sequence[UserWord], first: int, shipped: Lexicon
) -> Iterator[tuple[bytes, int, float]]:
    numbered = number_phones(shipped.phone_names)
    for number, word in enumerate(words, first):
        inflects = shipped.is_english and word.group != MARKS and can_inflect(word.written)
        for rank, sound in enumerate(word.pronunciations):
            yield numbered(sound), 2 * number, rank * _RANK_NATS
            if inflects and rank < _MOST_INFLECTED:
                yield numbered(with_s(sound)), 2 * number + 1, rank * _RANK_NATS + _INFLECTION_NATS


def _only_runs(starts: Ints, items: Array, kept: Array) -> tuple[Ints, Array]:
    lengths = np.diff(starts)
    return starts_from_counts(lengths[kept]), items[np.repeat(kept, lengths)]
