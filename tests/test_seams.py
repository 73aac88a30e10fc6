import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dictate import seams
from dictate.transcript import Word, between

timings = st.lists(
    st.tuples(st.sampled_from([0, 0, 0.05, 0.4, 3]), st.floats(0.1, 1.2)), max_size=30
)


def spoken(timing, rng=None):
    """With `rng`, each boundary is off by a little, as another window would have it."""
    words, now = [], 0.0
    for index, (gap, length) in enumerate(timing):
        start, now = now + gap, now + gap + length
        early, late = rng.uniform(-0.04, 0.04, 2) if rng else (0, 0)
        words.append(Word(str(index), "", start + early, now + late, 0.9))
    return words


@given(timings, st.floats(4, 20))
def test_a_seam_keeps_each_word_once(timing, end_s):
    first = [word for word in spoken(timing) if word.start_s < end_s]
    second = spoken(timing, np.random.default_rng(0))

    seam_s = seams.choose_seam_s(first, end_s)

    kept = between(first, -math.inf, seam_s) + between(second, seam_s, math.inf)
    assert [word.written for word in kept] == [str(index) for index in range(len(timing))]
    assert end_s - seams.OVERLAP_S < seam_s <= end_s - seams.UNSURE_END_S


def test_a_lead_starts_with_a_whole_word():
    words = spoken([(0, 1.0), (0, 1.0), (0.5, 1.0)])

    assert seams.lead_start_s(words, seam_s=3.5, lead_s=2.0) == 1.0
    assert seams.lead_start_s(words, seam_s=3.25, lead_s=1.0) == 2.25
