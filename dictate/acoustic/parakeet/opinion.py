"""What the transducer thinks of another spelling for some words of its draft."""

import math
from collections.abc import Sequence
from itertools import islice

from dictate.acoustic.draft import DraftWord
from dictate.acoustic.parakeet.rivals import rival_spellings
from dictate.acoustic.parakeet.spelling import Token, draft_words
from dictate.acoustic.parakeet.transducer import Transducer
from dictate.language.spoken_forms import split_marks

_SLACK_FRAMES = 4


class SecondOpinion:
    """An `Opinion` on one draft."""

    def __init__(self, transducer: Transducer) -> None:
        self._transducer = transducer
        self._drafted: dict[tuple[DraftWord, ...], float] = {}

    def odds(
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

    def rewritten(self, words: Sequence[DraftWord], text: str) -> tuple[DraftWord, ...]:
        """The text as draft words in the place of these; none if it does not fit there."""
        transducer, before = self._transducer, words[0].tokens[0].before
        end_frame = words[-1].tokens[-1].end_frame + _SLACK_FRAMES
        return draft_words(transducer.write(before, transducer.pieces.of(text), end_frame))

    def rivals(
        self, words: Sequence[DraftWord], following: DraftWord | None, count: int
    ) -> list[str]:
        end_frame = words[-1].tokens[-1].end_frame + _SLACK_FRAMES
        if following:
            end_frame = min(end_frame, following.tokens[0].start_frame)
        before = words[0].tokens[0].before
        return list(
            islice(rival_spellings(self._transducer, before, end_frame, len(words) + 1), count)
        )
