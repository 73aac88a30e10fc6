"""What may be said in a phrase, in the form that the search takes.

native/dictate.h explains layers, rows, routes and runs of states.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dictate.arrays import Array, Floats, Ints, starts_from_counts
from dictate.errors import DictateError
from dictate.language.lexicon import Pronunciation, pack_sorted
from dictate.language.ngram import Ngram
from dictate.transcript import Origin

ROUTE = np.dtype([("layer", "i4"), ("row", "i4"), ("target", "i4"), ("weight", "f4")])
OWN_TARGET = -1
# COUNTED_LAYER has the shipped words again, with rows from the user's word pairs.
FILLER_LAYER, SHIPPED_LAYER, COUNTED_LAYER, USER_LAYER, GRAPH_LAYER = range(5)


@dataclass(frozen=True)
class Label:
    """What the search puts out for a word. The fields are those of a transcript's Word."""

    written: str
    spoken: str
    origin: Origin
    leading_marks: str = ""
    trailing_marks: str = ""


class Entry(NamedTuple):
    phones: bytes  # Their numbers.
    word: int
    target: int


class Arc(NamedTuple):
    row: int
    entry: int  # An index into the entries as they were given.
    weight: float


@dataclass(frozen=True)
class Layer:
    phone_starts: Ints
    phones: Array
    words: Ints
    targets: Ints
    row_starts: Ints
    arc_entries: Ints
    arc_weights: Floats
    label: Callable[[int], Label]  # Of a word.

    @classmethod
    def build(
        cls,
        entries: Sequence[Entry],
        arcs: Sequence[Arc],
        n_rows: int,
        label: Callable[[int], Label],
    ) -> "Layer":
        """A row may hold an entry only once."""
        if not all(entry.phones for entry in entries):
            raise ValueError("a pronunciation needs at least one phone")
        order, phone_starts, phones = pack_sorted([entry.phones for entry in entries])
        table = np.array(arcs, [("row", "i4"), ("entry", "i4"), ("weight", "f4")])
        return cls(
            phone_starts,
            phones,
            np.array([entry.word for entry in entries], np.int32)[order],
            np.array([entry.target for entry in entries], np.int32)[order],
            *sorted_rows(table["row"], np.argsort(order)[table["entry"]], table["weight"], n_rows),
            label,
        )


@dataclass(frozen=True)
class States:
    route_starts: Ints
    routes: Array  # Of ROUTE.
    final_weights: Floats

    @property
    def n_states(self) -> int:
        return len(self.final_weights)


@dataclass(frozen=True)
class Grammar:
    layers: tuple[Layer, ...]  # From SHIPPED_LAYER on; the acoustic model brings the fillers.
    runs: tuple[States, ...]
    starts: tuple[int, ...]
    ngram: Ngram  # Its trigram rescores SHIPPED_LAYER.
    end_word: int


def sorted_rows(
    rows: Array, entries: Array, weights: Array, n_rows: int
) -> tuple[Ints, Ints, Floats]:
    """Arcs in any order, as a layer's row_starts, arc_entries and arc_weights."""
    order = ((rows.astype(np.int64) << 32) + entries).argsort()
    starts = starts_from_counts(np.bincount(rows, minlength=n_rows))
    return starts, entries[order].astype(np.int32), weights[order].astype(np.float32)


def number_phones(names: Array) -> Callable[[Pronunciation], bytes]:
    """A function from a pronunciation to its phones' places in `names`."""
    numbers = {name: number for number, name in enumerate(names.tolist())}

    def numbered(pronunciation: Pronunciation) -> bytes:
        if not pronunciation or isinstance(pronunciation, str):
            raise DictateError(f"A pronunciation is a tuple of phones, not {pronunciation!r}.")
        try:
            return bytes(numbers[phone] for phone in pronunciation)
        except KeyError as unknown:
            raise DictateError(f"{unknown} is not a phone; use {' '.join(numbers)}.") from None

    return numbered
