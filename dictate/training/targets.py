"""Training targets: the senone of each frame, by forced alignment."""

from collections.abc import Callable, Iterable

from dictate.acoustic.topology import Topology
from dictate.arrays import Array, Floats
from dictate.language.model import LanguageModel
from dictate.learning.alignment import sayable_tokens
from dictate.search.alignment import force_align, frame_senones
from dictate.search.search import Search
from dictate.search.settings import SearchSettings


class Aligner:
    def __init__(self, language: LanguageModel, topology: Topology) -> None:
        self._language = language
        self._search = Search(topology)

    def knows(self, text: str) -> bool:
        """Whether every word has a pronunciation that is not a guess."""
        return all(self._language.pronunciations(word) for word in text.lower().split())

    def senones(
        self, text: str, scores: Callable[[], Iterable[Floats]], settings: SearchSettings
    ) -> Array | None:
        """None if the text does not fit the audio."""
        tokens = sayable_tokens(text, self._language)
        path = force_align(self._search, self._language, settings, tokens, scores)
        return frame_senones(path) if path else None
