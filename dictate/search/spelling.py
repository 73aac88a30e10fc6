"""Word graphs for a phrase of letters or numbers alone."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dictate.language.expected import Expected
from dictate.language.grammar import GRAPH_LAYER, Label
from dictate.language.model import LanguageModel
from dictate.language.text_graph import SpokenWord, Token, add_token, read_token, sounds_of
from dictate.language.word_graph import WordGraph
from dictate.transcript import Origin

_WORD_NATS = -4.0  # For each word of the loop.
_UNDRAFTED_NATS = -9.0  # The transducer makes far fewer errors in letters than the head does.
_OTHER_WORD_NATS = -6.0
_INVENTED_WORD_NATS = -25.0  # Such as "alfertango".


def add_loop(graph: WordGraph, expected: Expected, language: LanguageModel) -> None:
    """From the graph's start, any run of the expected words."""
    loop = graph.add_node()
    _add_words(graph, loop, expected, language, _WORD_NATS)
    graph.add_shortcut(0, loop, 0.0)
    graph.allow_end(loop)


def respelling_graph(
    drafted: Sequence[str], expected: Expected, language: LanguageModel
) -> WordGraph:
    """Each word of a draft as it is, letter by letter ("UBUTR"), or as expected words that sound
    like it ("see" as "c")."""
    graph = WordGraph(len(drafted) + 1)
    graph.allow_end(len(drafted))
    unreached = graph.add_node()
    _add_words(graph, unreached, expected, language, 0.0)
    phrases = (*expected.only, *expected.marks, *expected.commands)
    allowed = {word for phrase in phrases for word in phrase.split()}
    for index, written in enumerate(text.lower() for text in drafted):
        is_allowed = written in allowed or not any(map(str.isalpha, written))
        weight = 0.0 if is_allowed else _OTHER_WORD_NATS
        if not (token := _token(written, language)).in_lexicon and not is_allowed:
            weight = _INVENTED_WORD_NATS
        add_token(graph, index, index + 1, token, Origin.DRAFT, weight)
        pieces = re.findall("[a-z]|[0-9]+", written)
        if len(pieces) > 1 and "a" in expected.only:
            nodes = [index, *(graph.add_node() for _ in pieces[1:]), index + 1]
            for piece, (source, target) in zip(pieces, pairwise(nodes), strict=True):
                add_token(graph, source, target, _token(piece, language), Origin.COMMAND)
        weight = _UNDRAFTED_NATS if is_allowed else _OTHER_WORD_NATS / 2
        graph.add_any_word(index, index + 1, (GRAPH_LAYER, unreached), weight)
        graph.add_any_word(index + 1, index + 1, (GRAPH_LAYER, unreached), _UNDRAFTED_NATS)
    return graph


def _add_words(
    graph: WordGraph, node: int, expected: Expected, language: LanguageModel, weight: float
) -> None:
    for phrase in (*expected.only, *expected.marks):
        tokens = [_token(word, language) for word in phrase.split()]
        if all(token.forms for token in tokens):
            form = [word for token in tokens for word in token.forms[0]]
            label = Label(phrase, phrase, Origin.COMMAND)
            graph.add_word(node, node, label, sounds_of(form), weight)


def _token(word: str, language: LanguageModel) -> Token:
    """A lone letter is said by its name."""
    if name := len(word) == 1 and language.pronunciations(f"{word}."):
        return Token("", word, "", [[SpokenWord(word, name)]], True)
    return read_token(word, language)
