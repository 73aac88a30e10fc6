"""An acoustic model's phones, their HMMs and the tying of their states."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path

import numpy as np

from dictate.arrays import Array, Floats, map_arrays
from dictate.errors import DictateError

SILENCE = "SIL"
N_STATES = 3


class Position(IntEnum):
    """Of a phone in its word."""

    INSIDE = 0
    FIRST = 1
    LAST = 2
    ALONE = 3


@dataclass(frozen=True)
class Topology:
    """The arrays are those of dt_topology in native/dictate.h."""

    phones: Array  # Their names.
    contexts: Array
    senones: Array
    transitions: Floats
    first_exit: int = N_STATES - 1

    @classmethod
    def load(cls, folder: Path) -> "Topology":
        arrays = map_arrays(folder)
        return cls(arrays["phones"], arrays["contexts"], arrays["senones"], arrays["transitions"])

    @property
    def n_phones(self) -> int:
        return len(self.phones)

    @property
    def n_senones(self) -> int:
        return int(self.senones.max()) + 1

    @cached_property
    def depends_on_right(self) -> bool:
        return bool((self.senones != self.senones[:, :, :, :1]).any())

    @property
    def silence(self) -> int:
        return self.phones.tolist().index(SILENCE)

    @property
    def fillers(self) -> list[int]:
        """Silence and the noises: the phones that their neighbours take for silence."""
        return np.flatnonzero(self.contexts == self.silence).tolist()

    @property
    def families(self) -> Array:
        """For each senone, a number for its phone and state."""
        families = np.zeros(self.n_senones, np.int64)
        families[self.senones] = np.arange(3 * self.n_phones).reshape(-1, 1, 1, 3)
        return families

    @property
    def arrays(self) -> dict[str, Array]:
        return {n: getattr(self, n) for n in ("phones", "contexts", "senones", "transitions")}

    def senones_of(self, fillers: list[int]) -> Array:
        """A filler has the same ones in every context."""
        return self.senones[Position.ALONE, fillers, self.silence, self.silence].ravel()

    def with_phones_first(self, names: Array) -> "Topology":
        """The same model, numbered so that phone i is `names[i]`, as in a lexicon."""
        own = self.phones.tolist()
        if missing := set(names.tolist()) - set(own):
            raise DictateError(f"The acoustic model lacks the phones {', '.join(sorted(missing))}.")
        order = [own.index(name) for name in names]
        order += [phone for phone in range(len(own)) if phone not in order]
        if order == sorted(order):
            return self
        return Topology(
            self.phones[order],
            np.argsort(order)[self.contexts[order]].astype(np.uint8),
            np.ascontiguousarray(self.senones[np.ix_(list(Position), order, order, order)]),
            self.transitions[order],
            self.first_exit,
        )
