"""Decode the phones of a word from its audio, guided by guesses at them.

A free loop of phones makes too many errors. So whole pronunciations compete, and the best is
improved one phone at a time, for as long as the audio pays for straying from the guesses.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from dictate.language.grammar import Label
from dictate.language.lexicon import Pronunciation
from dictate.language.word_graph import WordGraph
from dictate.search.path import Path
from dictate.transcript import Origin

_EDIT_NATS = -4.0
_MOST_EDITS = 5
_LONGEST_EDITED = 24  # Phones. The work grows with the square of the length.
_LABEL = Label("?", "?", Origin.GIVEN)


def heard_sound(
    guesses: Mapping[Pronunciation, float],
    phones: Sequence[str],
    search: Callable[[WordGraph], Path],
) -> Pronunciation | None:
    """`guesses` have weights. None if the audio is too short for any of them."""
    best, rivals = None, list(guesses)
    for _ in range(_MOST_EDITS + 1):
        distances = cdist(rivals, list(guesses), scorer=Levenshtein.distance)
        weights = (_EDIT_NATS * distances + list(guesses.values())).max(axis=1)
        graph = WordGraph(2)
        graph.allow_end(1)
        for sound, weight in zip(rivals, weights.tolist(), strict=True):
            graph.add_word(0, 1, _LABEL, [sound], weight)
        path = search(graph)
        if not path.complete or rivals[path.words[0].word] == best:
            break
        best = rivals[path.words[0].word]
        if len(best) > _LONGEST_EDITED:
            break
        rivals = list(dict.fromkeys((best, *_one_edit_from(best, phones))))
    return best


def _one_edit_from(sound: Pronunciation, phones: Sequence[str]) -> Iterator[Pronunciation]:
    for place in range(len(sound) + 1):
        before, rest = sound[:place], sound[place:]
        if len(sound) > 2:
            yield before + rest[1:]
        for phone in phones:
            yield (*before, phone, *rest[1:])
            if phone not in (*before[-1:], *rest[:1]):
                yield (*before, phone, *rest)
