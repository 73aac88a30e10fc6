"""What else the transducer might have written for some frames: a best-first search."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from dictate.acoustic.parakeet.spelling import WORD_START, Situation
from dictate.acoustic.parakeet.transducer import Transducer, log_softmax

_MOST_STEPS = 200  # Each takes about a millisecond.
_BRANCHES = 12
_LEAST_NATS = -18.0


class _Beginning(NamedTuple):
    text: str
    before: Situation
    token: int | None  # One that `before` has yet to take in.


def rival_spellings(
    transducer: Transducer, before: Situation, end_frame: int, most_words: int
) -> Iterator[str]:
    """Without marks, and roughly the likeliest first. The next word begins at `end_frame`."""
    order, seen = count(), set[tuple[str, int]]()
    waiting = [(0.0, next(order), _Beginning("", before, None), False)]
    for _ in range(_MOST_STEPS):
        while waiting and waiting[0][3]:
            yield heapq.heappop(waiting)[2].text.replace(WORD_START, " ").strip(" -'")
        if not waiting:
            return
        cost, _, (text, at, token), _ = heapq.heappop(waiting)
        if token is not None:
            at = Situation(at.heard, at.frame, *transducer.predict(token, at.state))
        if at.frame >= min(end_frame + 1, len(at.heard)):
            heapq.heappush(waiting, (cost, next(order), _Beginning(text, at, None), True))
            continue
        logits, durations = transducer.logits(at.heard, at.frame, at.prediction)
        nats, duration = log_softmax(logits), int(durations.argmax())
        likeliest = np.argpartition(-nats, _BRANCHES)[:_BRANCHES]
        for choice in likeliest[np.argsort(-nats[likeliest])].tolist():
            is_blank = choice == transducer.blank
            piece = "" if is_blank else transducer.pieces.texts[choice]
            is_mark = (
                not is_blank and piece not in ("'", "-", WORD_START) and not piece[-1].isalnum()
            )
            is_next = (
                piece.startswith(WORD_START)
                and bool(text)
                and (at.frame >= end_frame - 1 or text.count(WORD_START) == most_words)
            )
            ends = is_mark or is_next
            frame = -1 if ends else at.frame + max(duration, is_blank)
            key = (text if ends else text + piece).lower(), frame
            if key not in seen and nats[choice] - cost > _LEAST_NATS:
                seen.add(key)
                onward = _Beginning(
                    text if ends else text + piece,
                    at._replace(frame=frame),
                    None if is_blank else choice,
                )
                heapq.heappush(waiting, (cost - float(nats[choice]), next(order), onward, ends))
