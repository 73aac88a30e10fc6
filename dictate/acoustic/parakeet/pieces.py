"""Cut text into the transducer's tokens."""

from collections.abc import Sequence
from itertools import pairwise

from dictate.acoustic.parakeet.spelling import WORD_START


class Pieces:
    """Byte-pair encoding. The tokens are numbered in the order in which their pairs merge."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.numbers = {text: number for number, text in enumerate(texts)}

    def of(self, text: str) -> list[int]:
        """Characters that the transducer cannot write are left out."""
        return [self.numbers[piece] for word in text.split() for piece in self._of_word(word)]

    def _of_word(self, word: str) -> list[str]:
        numbers = self.numbers
        pieces = [character for character in WORD_START + word if character in numbers]
        while merges := [
            (numbers[a + b], place)
            for place, (a, b) in enumerate(pairwise(pieces))
            if a + b in numbers
        ]:
            _, place = min(merges)
            pieces[place : place + 2] = [pieces[place] + pieces[place + 1]]
        return pieces
