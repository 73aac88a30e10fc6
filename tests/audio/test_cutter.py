"""The cutter's rules, with a detector that takes any loud step for speech."""

import tracemalloc
from collections import deque
from itertools import pairwise

import numpy as np
import pytest

from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.detector import HINDSIGHT_STEPS, STEP_SAMPLES, Verdict
from dictate.audio.phrase import Stage

QUIET, DOUBTFUL, LOUD = 0.001, 0.2, 0.5  # A doubtful sound wins only the prompt verdict.


class LoudnessDetector:
    def __init__(self):
        self.spare = np.zeros(0)
        self.recent = deque([0] * HINDSIGHT_STEPS)

    def push(self, samples):
        audio = np.concatenate((self.spare, samples))
        whole = len(audio) // STEP_SAMPLES * STEP_SAMPLES
        self.spare = audio[whole:]
        verdicts = []
        for level in audio[:whole].reshape(-1, STEP_SAMPLES).max(axis=1):
            self.recent.append(level)
            verdicts.append(Verdict(10 * (level - 0.1), self.recent.popleft() - 0.3, level))
        return verdicts


def new_cutter(**settings):
    return PhraseCutter(**settings, new_detector=LoudnessDetector)


def sound(*parts):
    """From (level, seconds). A faint ripple makes each place differ from the others."""
    levels = np.concatenate([np.full(round(s * SAMPLE_RATE), level) for level, s in parts])
    return (levels + 1e-4 * np.sin(np.arange(len(levels)))).astype(np.float32)


def snapshots(blocks, **settings):
    cutter = new_cutter(**settings)
    return [phrase for block in blocks for phrase in cutter.push(block)] + cutter.finish()


def complete(samples, **settings):
    return [phrase for phrase in snapshots([samples], **settings) if phrase.is_complete]


def end_sample(phrase):
    return phrase.start_sample + len(phrase.samples)


def span_s(phrase):
    span = (phrase.start_sample / SAMPLE_RATE, end_sample(phrase) / SAMPLE_RATE)
    return pytest.approx(span, abs=0.04)


def test_half_a_second_is_kept_on_each_side():
    (phrase,) = complete(sound((QUIET, 3), (LOUD, 1), (QUIET, 3)), pause_s=1)

    assert phrase.stage is Stage.ENDED
    assert span_s(phrase) == (2.5, 4.5)


def test_a_pause_is_announced_and_then_confirmed():
    samples, cutter, arrivals = sound((LOUD, 1.5), (QUIET, 1)), new_cutter(), {}
    for first in range(0, len(samples), 160):
        for phrase in cutter.push(samples[first : first + 160]):
            arrivals[phrase.stage] = ((first + 160) / SAMPLE_RATE, phrase.speech_end_sample)

    assert arrivals[Stage.PAUSED] == (pytest.approx(1.7, abs=0.05), 1.5 * SAMPLE_RATE)
    assert arrivals[Stage.ENDED] == (pytest.approx(2.0, abs=0.05), 1.5 * SAMPLE_RATE)
    assert arrivals[Stage.SPEAKING][0] < arrivals[Stage.PAUSED][0]


def test_speech_that_resumes_keeps_its_number():
    phrases = new_cutter().push(sound((LOUD, 1), (QUIET, 0.3), (LOUD, 1), (QUIET, 1), (LOUD, 1)))

    assert [(phrase.number, phrase.stage) for phrase in phrases] == [
        (0, Stage.PAUSED),
        (0, Stage.PAUSED),
        (0, Stage.ENDED),
        (1, Stage.SPEAKING),
    ]


def test_speech_just_after_a_phrase_ends_has_a_margin_too():
    first, second = complete(sound((LOUD, 1.5), (QUIET, 0.54), (LOUD, 1)))

    assert span_s(first) == (0, 1.8)
    assert span_s(second) == (1.8, 3.04)


def test_a_doubtful_sound_alone_is_no_phrase():
    assert snapshots([sound((QUIET, 1), (DOUBTFUL, 1), (QUIET, 1))]) == []


def test_a_doubtful_sound_prolongs_speech_but_does_not_end_a_pause():
    samples = sound((LOUD, 0.6), (DOUBTFUL, 0.6), (QUIET, 0.3), (DOUBTFUL, 0.1), (QUIET, 1))

    (phrase,) = complete(samples)

    assert phrase.speech_end_sample == 1.2 * SAMPLE_RATE


def test_a_doubtful_first_word_is_kept():
    (phrase,) = complete(sound((QUIET, 3), (DOUBTFUL, 0.6), (QUIET, 0.2), (LOUD, 1)))

    assert span_s(phrase) == (2.5, 4.8)


@pytest.mark.parametrize("lead_s", [0, 2])
def test_finishing_ends_a_phrase_just_begun(lead_s):
    samples = sound((QUIET, lead_s), (LOUD, 0.07))

    (phrase,) = snapshots([samples])

    assert phrase.stage is Stage.ENDED
    assert phrase.start_sample <= max(0, lead_s - 0.4) * SAMPLE_RATE
    assert end_sample(phrase) == len(samples)


def test_numbers_and_positions_go_on_after_finishing():
    cutter, samples = new_cutter(), sound((LOUD, 1.01))
    runs = [cutter.push(samples) + cutter.finish() + cutter.finish() for _ in range(2)]

    assert [(run[-1].number, span_s(run[-1])) for run in runs] == [
        (0, (0, 1.01)),
        (1, (1.01, 2.02)),
    ]


def test_a_long_phrase_ends_in_its_longest_recent_pause():
    parts = [(LOUD, 2), (QUIET, 0.9), (LOUD, 3), (QUIET, 0.6), (LOUD, 1), (QUIET, 0.3), (LOUD, 5)]

    first, second = complete(sound(*parts), pause_s=2, longest_s=10)

    assert first.stage is Stage.ENDED
    assert span_s(first) == (0, 6.2)
    assert span_s(second) == (6.2, 12.8)


def test_with_no_real_pause_the_cut_falls_in_the_quietest_place():
    first, second = complete(sound((LOUD, 8), (QUIET, 0.12), (LOUD, 5)), longest_s=10)

    assert first.stage is Stage.CUT
    assert span_s(first) == (0, 8.06)
    assert second.start_sample == end_sample(first)


@pytest.mark.parametrize("seed", range(30))
def test_invariants_hold_for_any_sound_in_any_chunks(seed):
    rng = np.random.default_rng(seed)
    levels = rng.choice([QUIET, QUIET, DOUBTFUL, LOUD, LOUD], 30)
    samples = sound(*zip(levels, rng.exponential(0.7, 30), strict=True))
    settings = {"pause_s": rng.choice([0.1, 0.2, 0.5, 2]), "longest_s": rng.choice([3, 5, 30])}
    blocks = np.split(samples, np.sort(rng.integers(0, len(samples), rng.choice([5, 1000]))))

    chunked = snapshots(blocks, **settings)

    def lasting(phrases):
        return [
            (p.number, p.stage, p.start_sample, p.speech_end_sample, end_sample(p))
            for p in phrases
            if p.stage is not Stage.SPEAKING
        ]

    assert lasting(chunked) == lasting(snapshots([samples], **settings))
    for phrase in chunked:
        assert np.array_equal(phrase.samples, samples[phrase.start_sample : end_sample(phrase)])
        assert phrase.start_sample < phrase.speech_end_sample <= end_sample(phrase)
        assert len(phrase.samples) <= settings["longest_s"] * SAMPLE_RATE
    for before, after in pairwise(chunked):
        assert after.number == before.number + before.is_complete
        if before.stage is Stage.CUT:
            assert after.start_sample == end_sample(before)
        elif before.stage is Stage.ENDED:
            assert after.start_sample >= end_sample(before)
        else:
            assert after.start_sample == before.start_sample
            assert end_sample(after) >= end_sample(before) or settings["longest_s"] < 30
    assert chunked[-1].is_complete

    dropped = samples > 0.3
    for phrase in chunked:
        dropped[phrase.start_sample : end_sample(phrase)] &= not phrase.is_complete
    assert np.convolve(dropped[::STEP_SAMPLES], np.ones(4)).max() < 4


def test_snapshots_share_memory_and_cannot_be_changed():
    cutter = new_cutter()
    (before,) = cutter.push(sound((LOUD, 2)))
    (after,) = cutter.push(sound((LOUD, 0.1)))

    assert np.shares_memory(before.samples, after.samples)
    assert not after.samples.flags.writeable


@pytest.mark.parametrize("level", [QUIET, LOUD])
def test_memory_does_not_grow(level):
    cutter, block = new_cutter(longest_s=5), sound((level, 2))

    tracemalloc.start()
    for _ in range(100):
        cutter.push(block)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak_bytes < 4e6


@pytest.mark.parametrize("settings", [{"pause_s": 0}, {"pause_s": np.nan}, {"longest_s": 1}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match="pause_s"):
        new_cutter(**settings)
