"""How often each word followed another in the user's writing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dictate.arrays import Array, Floats, Ints
from dictate.language.spoken_forms import fold

LONGEST_SPELLING = 40  # Bytes. A longer run of letters is no word.


@dataclass(frozen=True)
class PairCounts:
    """Spellings are folded. PHRASE_START and PHRASE_END stand for the ends of a sentence."""

    spellings: Array  # UTF-8, in order.
    previous: Ints  # [pair], into spellings. Each pair comes once, in order.
    following: Ints
    counts: Floats  # Positive, and not always whole.

    def __post_init__(self) -> None:
        """They may come from a file."""
        numbers = np.stack((self.previous, self.following))
        if not (
            self.spellings.dtype.kind == "S"
            and numbers.dtype == np.int32
            and numbers.shape[1:] == self.counts.shape == (len(self.counts),)
            and ((numbers >= 0) & (numbers < len(self.spellings))).all()
            and ((self.counts > 0) & np.isfinite(self.counts)).all()
        ):
            raise ValueError("these are not counts of word pairs")

    @classmethod
    def of(cls, counts: Mapping[tuple[str, str], float]) -> "PairCounts":
        """Folds the spellings. Pairs with no count, or with an overlong word, are left out."""
        places = {word: 0 for pair in counts for word in pair}
        places = {word: place for place, word in enumerate(places)}
        folded = [fold(word).encode(errors="replace") for word in places]
        is_word = np.array([0 < len(word) <= LONGEST_SPELLING for word in folded], bool)
        pairs = np.array([places[word] for pair in counts for word in pair], int).reshape(-1, 2)
        values = np.fromiter(counts.values(), np.float32, len(counts))
        kept = is_word[pairs].all(axis=1) & (values > 0)
        spellings = np.array([word[:LONGEST_SPELLING] for word in folded], "S")
        return _summed(spellings, pairs[kept, 0], pairs[kept, 1], values[kept])

    @classmethod
    def merged(cls, parts: Sequence["PairCounts"]) -> "PairCounts":
        parts = [part for part in parts if part]
        if len(parts) < 2:
            return parts[0] if parts else cls.of({})
        offsets = np.cumsum([0, *(len(part.spellings) for part in parts)])
        return _summed(
            np.concatenate([part.spellings for part in parts]),
            np.concatenate([part.previous + at for part, at in zip(parts, offsets, strict=False)]),
            np.concatenate([part.following + at for part, at in zip(parts, offsets, strict=False)]),
            np.concatenate([part.counts for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.counts)

    def items(self) -> Iterator[tuple[tuple[str, str], float]]:
        words = [spelling.decode(errors="replace") for spelling in self.spellings.tolist()]
        columns = (self.previous.tolist(), self.following.tolist(), self.counts.tolist())
        return (((words[a], words[b]), count) for a, b, count in zip(*columns, strict=True))


def _summed(spellings: Array, previous: Array, following: Array, counts: Array) -> PairCounts:
    used = np.zeros(len(spellings), bool)
    used[previous] = used[following] = True
    numbers = np.zeros(len(spellings), np.int64)
    distinct, numbers[used] = np.unique(spellings[used], return_inverse=True)
    size = max(len(distinct), 1)
    pairs, places = np.unique(numbers[previous] * size + numbers[following], return_inverse=True)
    first, second = np.divmod(pairs, size)
    totals = np.bincount(places, counts).astype(np.float32)
    return PairCounts(distinct, first.astype(np.int32), second.astype(np.int32), totals)
