"""The commands that a listener expects, as a word graph."""

import math
from collections.abc import Iterable
from functools import cache, partial

from dictate.language.expected import ON_SCREEN
from dictate.language.grammar import GRAPH_LAYER
from dictate.language.model import LanguageModel
from dictate.language.spoken_forms import split_marks
from dictate.language.text_graph import add_token, read_token, sounds_of, token_label
from dictate.language.word_graph import WordGraph
from dictate.transcript import Origin

_MOST_ON_SCREEN = 600  # Different words.
_ON_SCREEN_SHARE = 0.5  # Of the cost of picking one of them at random.


def command_graph(
    commands: Iterable[str], text: str, language: LanguageModel, weight: float = 0.0
) -> WordGraph:
    """Commands share the words that they begin with. A slot takes any run of words from `text`."""
    graph = WordGraph()
    nodes: dict[tuple[str, ...], int] = {(): 0}
    token = cache(partial(read_token, language=language))
    on_screen = cache(partial(_add_words_of, text, graph, language))
    for command in commands:
        words = tuple(command.split())
        for count, word in enumerate(words, 1):
            if words[:count] in nodes:
                continue
            source = nodes[words[: count - 1]]
            target = nodes[words[:count]] = graph.add_node()
            if word == ON_SCREEN:
                for node in (source, target):
                    graph.add_any_word(node, target, (GRAPH_LAYER, on_screen()), 0.0)
            else:
                add_token(graph, source, target, token(word), Origin.COMMAND, weight * (count == 1))
        graph.allow_end(nodes[words])
    return graph


def _add_words_of(text: str, graph: WordGraph, language: LanguageModel) -> int:
    """Gives a node that is never reached, whose words serve every slot."""
    node = graph.add_node()
    distinct = list(dict.fromkeys(split_marks(word)[1] for word in text.split()))[-_MOST_ON_SCREEN:]
    weight = -_ON_SCREEN_SHARE * math.log(len(distinct) or 1)
    for token in (read_token(word, language) for word in distinct):
        for form in token.forms:
            label = token_label(token, form, Origin.COMMAND)
            graph.add_word(node, node, label, sounds_of(form), weight)
    return node
