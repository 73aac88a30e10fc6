"""The commands that a listener expects, as a word graph."""

import math
from collections.abc import Callable, Iterable
from functools import cache, partial

from dictate.language.expected import ON_SCREEN
from dictate.language.lexicon import PHRASE_START
from dictate.language.model import LanguageModel
from dictate.language.spoken_forms import split_marks
from dictate.language.text_graph import Token, add_token, read_token, sounds_of, token_label
from dictate.language.word_graph import WordGraph
from dictate.transcript import Origin

_MOST_ON_SCREEN = 800  # Words.
_MOST_FORMS = 12  # Of a number on screen.
_NEXT_WORD_NATS = -4.0  # Near the n-gram's, or repeating a sentence would pass for a command.


def command_graph(
    commands: Iterable[str],
    text: str,
    language: LanguageModel,
    weight: float = 0.0,
    with_repeats: bool = False,
) -> WordGraph:
    """Commands share the words that they begin with. A slot takes a run of words from `text`.

    All slots share one copy of the text, so whatever may follow one slot may follow any.

    The text's words are cheap, so a sentence that is said again would pass for a command with a
    slot. `with_repeats` gives it a path of its own: such a run, alone or after any one word.
    """
    graph = WordGraph()
    nodes: dict[tuple[str, ...], int] = {(): 0}
    token = cache(partial(read_token, language=language))
    slot = cache(partial(_add_text, text, graph, token))
    for command in commands:
        words: tuple[str, ...] = ()
        for word in command.split():
            before, words = words, (*words, word)
            if word == ON_SCREEN:
                if words not in nodes:
                    graph.add_shortcut(nodes[before], slot()[0], 0.0)
                nodes[words] = nodes[ON_SCREEN,] = slot()[1]
                words = (ON_SCREEN,)
            elif words not in nodes:
                nodes[words] = graph.add_node()
                cost = 0.0 if before else weight
                add_token(graph, nodes[before], nodes[words], token(word), Origin.COMMAND, cost)
        graph.allow_end(nodes[words])
    if with_repeats and (ON_SCREEN,) in nodes:
        opened = graph.add_node()
        for row, cost in language.shipped_words_after(PHRASE_START):
            graph.add_any_word(0, opened, row, cost)
        for node in (0, opened):
            graph.add_shortcut(node, slot()[0], 0.0)
    return graph


def _add_text(text: str, graph: WordGraph, token: Callable[[str], Token]) -> tuple[int, int]:
    """Gives the nodes whose words may start a run, and may follow one."""
    tokens = [token(split_marks(word)[1]) for word in text.split()[-_MOST_ON_SCREEN:]]
    tokens = [each for each in tokens if each.forms]
    start, after = graph.add_node(), graph.add_node()
    sources = {start: -math.log(len(tokens) or 1)}
    for each in tokens:
        node = graph.add_node()
        graph.allow_end(node)
        graph.add_shortcut(node, after, 0.0)
        for form in each.forms[:_MOST_FORMS]:
            label, sounds = token_label(each, form, Origin.COMMAND), sounds_of(form)
            for source, weight in sources.items():
                graph.add_word(source, node, label, sounds, weight)
        sources = {start: sources[start], node: _NEXT_WORD_NATS}
    return start, after
