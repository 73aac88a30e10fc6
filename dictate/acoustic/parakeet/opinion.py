"""What the transducer thinks of another spelling for some words of its draft."""

import math
from collections.abc import Sequence

from dictate.acoustic.draft import DraftWord
from dictate.acoustic.parakeet.spelling import Token
from dictate.acoustic.parakeet.transducer import Transducer
from dictate.language.spoken_forms import split_marks

_SLACK_FRAMES = 4


class SecondOpinion:
    """An `Opinion` on one draft."""

    def __init__(self, transducer: Transducer) -> None:
        self._transducer = transducer
        self._drafted: dict[tuple[DraftWord, ...], float] = {}

    def __call__(
        self, words: Sequence[DraftWord], following: DraftWord | None, text: str, floor: float
    ) -> float:
        follow, pieces = self._transducer.follow, self._transducer.pieces
        own: list[Token] = [token for word in words for token in word.tokens]
        before = own[0].before
        assert before
        # What comes next shows whether the word has ended.
        after: list[Token] = [
            token
            for token in (following.tokens[:1] if following else ())
            if token.before.heard is before.heard
        ]
        end_frame = [*own, *after][-1].end_frame + _SLACK_FRAMES
        ending = [pieces.numbers[token.text] for token in after]
        if (key := tuple(words)) not in self._drafted:
            drafted = [pieces.numbers[token.text] for token in own]
            self._drafted[key] = follow(before, drafted + ending, end_frame)[0]
        if self._drafted[key] == -math.inf:
            return floor

        leading, trailing = split_marks(words[0].text)[0], split_marks(words[-1].text)[2]
        best = self._drafted[key] + floor
        cased = [text, text[0].upper() + text[1:], text.lower()]
        for spelling in dict.fromkeys(sorted(cased, key=lambda s: s[0] != words[0].text[0])):
            tokens = pieces.of(leading + spelling + trailing) + ending
            best = max(best, follow(before, tokens, end_frame, best)[0])
        return best - self._drafted[key]
