"""Forced alignment: the search, confined to a given text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from dictate.arrays import Array, Floats
from dictate.cancellation import Cancellation
from dictate.language.model import LanguageModel
from dictate.language.text_graph import Token, add_token
from dictate.language.word_graph import WordGraph
from dictate.search.path import Path
from dictate.search.search import Search
from dictate.search.settings import SearchSettings, widening
from dictate.transcript import Origin


def text_graph(tokens: Sequence[Token]) -> WordGraph:
    """Says them, and nothing else."""
    graph = WordGraph(len(tokens) + 1)
    for index, token in enumerate(tokens):
        add_token(graph, index, index + 1, token, Origin.GIVEN)
    graph.allow_end(len(tokens))
    return graph


def best_through(
    search: Search,
    language: LanguageModel,
    tries: Iterable[SearchSettings],
    scores: Callable[[], Iterable[Floats]],
    graph: WordGraph,
    cancellation: Cancellation | None = None,
) -> Path:
    """With the first of the settings that lets a path through; incomplete if none does."""
    grammar = language.grammar(graph, with_ngram=False)
    for settings in tries:
        path = search.run(grammar, settings, scores(), cancellation).best_path(ended=True)
        if path.complete:
            break
    return path


def force_align(
    search: Search,
    language: LanguageModel,
    settings: SearchSettings,
    tokens: Sequence[Token],
    scores: Callable[[], Iterable[Floats]],
) -> Path | None:
    """The best path that says the tokens, with its HMM states; None if there is none."""
    tries = widening(replace(settings, word_bonus=0.0, trace_states=True))
    path = best_through(search, language, tries, scores, text_graph(tokens))
    return path if path.complete else None


def frame_senones(path: Path) -> Array:
    """The senone of each frame of an alignment."""
    visits = [visit for span in path.spans for visit in span.visits]
    starts = [*(visit.start_frame for visit in visits), path.spans[-1].end_frame]
    lengths = [end - start for start, end in pairwise(starts)]
    return np.repeat(np.array([visit.senone for visit in visits], np.uint16), lengths)
