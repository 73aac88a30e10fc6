"""Guess how a word is said from its spelling (recipes/letter_to_sound.py)."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np

from dictate.arrays import Array, Floats, Ints, starts_from_counts
from dictate.language.spoken_forms import fold
from dictate.native import check, lib, pointer, struct_of
from dictate.paths import RESOURCES

WEIGHTS = RESOURCES / "letter-to-sound.npz"
BOUNDARY = "#"  # The letter of graphone 0. It sorts before the others.
COST_STEP_NATS = 0.06  # The model keeps each probability in a byte, as a multiple of this.
WINDOW_REACH = 6  # How many letters the network sees on each side.

Phones = tuple[str, ...]

_NETWORK_WEIGHT = 0.5
_LEAST_BEAM = 40
_PATHS_PER_GUESS = 4  # Several divisions of the phones among the letters may sound alike.
_CONSONANT_NAMES = {
    **{letter: (letter.upper(), "IY") for letter in "bdptvz"},
    **{letter: ("EH", letter.upper()) for letter in "flmns"},
    "c": ("S", "IY"),
    "g": ("JH", "IY"),
    "h": ("EY", "CH"),
    "j": ("JH", "EY"),
    "k": ("K", "EY"),
    "q": ("K", "Y", "UW"),
    "r": ("AA", "R"),
    "w": ("D", "AH", "B", "AH", "L", "Y", "UW"),
    "x": ("EH", "K", "S"),
}


@dataclass(frozen=True)
class _Trie:
    """The fields of dt_graphones."""

    letter_starts: Ints
    child_starts: Ints
    graphones: Array
    share_costs: Array
    backoff_costs: Array
    probabilities: Floats


class LetterToSound:
    """Chooses a graphone, a letter with its phones, for each letter. Threads may share it.

    A joint-sequence n-gram knows the graphones chosen so far but not the letters still to come.
    A small network that sees the letters on both sides adds its own opinion.
    """

    def __init__(self, arrays: Mapping[str, Array] | None = None) -> None:
        """`arrays` stands in for the shipped model. It may do without the network."""
        if arrays is None:
            with np.load(WEIGHTS) as file:
                arrays = dict(file)
        letters, graphones_per_letter = np.unique(arrays["letters"], return_counts=True)
        self._letter_numbers = {letter: number for number, letter in enumerate(letters.tolist())}
        self._sounds = [tuple(sound.split()) for sound in arrays["sounds"].tolist()]
        self._trie = _Trie(
            starts_from_counts(graphones_per_letter),
            np.cumsum(np.insert(arrays["child_counts"], 0, 1), dtype=np.int32),
            arrays["graphones"],
            arrays["share_costs"],
            arrays["backoff_costs"],
            np.exp(-COST_STEP_NATS * np.arange(256)).astype(np.float32),
        )
        self._struct = struct_of("dt_graphones", self._trie)
        self._embeddings = arrays.get("embeddings", np.zeros(0)).astype(np.float32)
        self._layers = [
            (arrays[f"weights.{i}"].astype(np.float32), arrays[f"biases.{i}"].astype(np.float32))
            for i in range(3)
            if "embeddings" in arrays
        ]

    @property
    def alphabet(self) -> Set[str]:
        return self._letter_numbers.keys() - {BOUNDARY}

    def guesses(self, word: str, count: int = 3) -> list[Phones]:
        """Up to `count` different pronunciations in stressless ARPAbet, best first.

        Case and accents are ignored. Anything but a Latin letter or an apostrophe is silent, and
        divides the word into parts that are guessed one by one.
        """
        ranked: list[tuple[Phones, float]] = [((), 1.0)]
        for part in re.findall(r"[a-z]+(?:'[a-z]+)*", fold(word)):
            if endings := self._part_guesses(part, count):
                joined = Counter({a + b: p * q for a, p in ranked for b, q in endings})
                ranked = list(joined.most_common(count))
        return [phones for phones, _ in ranked if phones]

    def _part_guesses(self, part: str, count: int) -> list[tuple[Phones, float]]:
        """With probabilities relative to that of the best."""
        odds = self.odds(part, count)
        if set(part) <= _CONSONANT_NAMES.keys():  # With no vowel it is most likely spelled out.
            spelled = tuple(phone for letter in part for phone in _CONSONANT_NAMES[letter])
            odds[spelled] = sum(odds.values()) + 1
        best = max(odds.values(), default=1)
        return [(phones, odds[phones] / best) for phones, _ in Counter(odds).most_common(count)]

    def odds(self, part: str, count: int) -> dict[Phones, float]:
        """Of about `count` pronunciations or more, for some letters of the alphabet."""
        letters = np.array([self._letter_numbers[letter] for letter in reversed(part)], np.uint8)
        wanted = _PATHS_PER_GUESS * max(count, 3)
        beam = max(_LEAST_BEAM, wanted)
        paths, scores = np.empty((beam, len(letters)), np.uint8), np.empty(beam)
        check(
            lib.dt_graphones_search(
                self._struct,
                pointer("uint8_t", letters),
                pointer("float", _NETWORK_WEIGHT * self._network_scores(letters)),
                len(letters),
                beam,
                pointer("uint8_t", paths),
                pointer("double", scores),
            )
        )

        odds: dict[Phones, float] = {}
        relative_scores = (scores[:wanted] - scores[0]).tolist()
        for path, score in zip(paths[:wanted, ::-1].tolist(), relative_scores, strict=True):
            phones = tuple([phone for graphone in path for phone in self._sounds[graphone]])
            if phones and score > -math.inf:
                odds[phones] = odds.get(phones, 0) + math.exp(score)
        return odds

    def _network_scores(self, letters: Array) -> Floats:
        """[letter][graphone]: log-probabilities, but for a constant in each row."""
        if not self._layers:
            return np.zeros((len(letters), lib.DT_MAX_GRAPHONES), np.float32)
        hidden = self._embeddings[windows(letters)].reshape(len(letters), -1)
        for weights, biases in self._layers:
            scores = hidden @ weights + biases
            hidden = np.maximum(scores, 0)
        return scores


def windows(letters: Array) -> Array:
    """Each letter among its neighbours. Beyond the word's ends lies letter 0, the boundary."""
    margin = np.zeros(WINDOW_REACH, letters.dtype)
    padded = np.concatenate((margin, letters, margin))
    return padded[np.arange(len(letters))[:, None] + np.arange(2 * WINDOW_REACH + 1)]
