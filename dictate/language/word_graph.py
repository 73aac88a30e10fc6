"""A small graph of words to search beside the n-gram, or instead of it."""

from collections.abc import Callable, Sequence

import numpy as np

from dictate.arrays import starts_from_counts
from dictate.language.grammar import (
    GRAPH_LAYER,
    OWN_TARGET,
    ROUTE,
    Arc,
    Entry,
    Label,
    Layer,
    States,
)
from dictate.language.lexicon import Pronunciation

Row = tuple[int, int]  # A layer, and a row of it.


class WordGraph:
    """Nodes are numbered from 0, where a phrase starts. Weights are in nats."""

    def __init__(self, n_nodes: int = 1) -> None:
        self._final_weights: list[float] = []
        self._labels: list[Label] = []
        self._words: list[tuple[int, int, Sequence[Pronunciation], float]] = []
        self._routes: list[list[tuple[int, int, int, float]]] = []
        for _ in range(n_nodes):
            self.add_node()

    @property
    def n_words(self) -> int:
        """Words are numbered in the order that they were added."""
        return len(self._words)

    def add_node(self) -> int:
        node = len(self._routes)
        self._routes.append([(GRAPH_LAYER, node, OWN_TARGET, 0.0)])
        self._final_weights.append(-np.inf)
        return node

    def add_word(
        self,
        source: int,
        target: int,
        label: Label,
        pronunciations: Sequence[Pronunciation],
        weight: float = 0.0,
    ) -> None:
        self._check(source, target)
        self._labels.append(label)
        self._words.append((source, target, pronunciations, weight))

    def add_any_word(self, source: int, target: int, row: Row, weight: float) -> None:
        """Allow any word of a row of the language model, for `weight` on top of its own."""
        self._check(source, target)
        self._routes[source].append((*row, target, weight))

    def add_shortcut(self, source: int, target: int, weight: float) -> None:
        """From `source`, also allow the words that `add_word` lets leave `target`."""
        self._check(source, target)
        self._routes[source].append((GRAPH_LAYER, target, OWN_TARGET, weight))

    def allow_end(self, node: int, weight: float = 0.0) -> None:
        self._final_weights[node] = weight

    def compile(
        self, first_state: int, numbered: Callable[[Pronunciation], bytes]
    ) -> tuple[Layer, States]:
        """The graph as GRAPH_LAYER, with node i as state `first_state + i`."""
        entries: list[Entry] = []
        arcs: list[Arc] = []
        for word, (source, target, pronunciations, weight) in enumerate(self._words):
            for pronunciation in pronunciations:
                arcs.append(Arc(source, len(entries), weight))
                entries.append(Entry(numbered(pronunciation), word, first_state + target))
        routes = np.array([route for node in self._routes for route in node], ROUTE)
        routes["target"][routes["target"] != OWN_TARGET] += first_state
        route_starts = starts_from_counts(np.array([len(node) for node in self._routes]))
        return (
            Layer.build(entries, arcs, len(self._routes), self._labels.__getitem__),
            States(route_starts, routes, np.array(self._final_weights, np.float32)),
        )

    def _check(self, *nodes: int) -> None:
        if not all(0 <= node < len(self._routes) for node in nodes):
            raise ValueError(f"the graph has no such nodes as {nodes}")
