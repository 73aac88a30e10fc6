"""Join the words of overlapping windows, so that none is lost or doubled."""

from collections.abc import Sequence
from itertools import pairwise

from dictate.transcript import Word

# A word this near to the end of a window may be cut off, or be heard without what follows it.
UNSURE_END_S = 1.2
_CHOICE_S = 1.3  # How much earlier a seam may lie, to fall in a pause.
LEAD_S = 2.0  # The next window starts at least this long before the seam.
OVERLAP_S = UNSURE_END_S + _CHOICE_S + LEAD_S


def choose_seam_s(words: Sequence[Word], end_s: float) -> float:
    """The time at which the next window takes over from one that ends in mid-speech.

    Two windows can differ on where a word ends, so the widest gap between sure words is best.
    """
    latest = end_s - UNSURE_END_S
    earliest = latest - _CHOICE_S
    if not words or words[-1].end_s < earliest:
        return latest
    gaps = [(words[0].start_s - _CHOICE_S, words[0].start_s, 1.0)]
    gaps += [(a.end_s, b.start_s, min(a.confidence, b.confidence)) for a, b in pairwise(words)]
    gaps.append((words[-1].end_s, end_s, 1.0))
    choices = [
        (end - start + 0.1 * sureness, (max(start, earliest) + min(end, latest)) / 2)
        for start, end, sureness in gaps
        if start <= latest and end >= earliest
    ]
    return max(choices)[1] if choices else latest


def lead_start_s(words: Sequence[Word], seam_s: float, lead_s: float) -> float:
    """Where a window should start to have about `lead_s` of whole words before a seam."""
    wanted = seam_s - lead_s
    straddling = [word.start_s for word in words if word.start_s < wanted < word.end_s]
    return straddling[0] if straddling else wanted
