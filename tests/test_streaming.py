"""Windows, seams and phrase cuts, on made-up speech whose words can be read from its samples."""

from functools import partial
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from dictate import batch
from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.detector import HINDSIGHT_STEPS, STEP_SAMPLES, Verdict
from dictate.cancellation import Cancellation
from dictate.streaming import PhraseStream
from dictate.transcript import Word

SCALE = 1024  # Word n is a run of samples with the value n / SCALE.
gaps_s = st.sampled_from([0, 0, 0, 0, 0, 0, 0.1, 0.3, 0.7, 2.0])
speeches = st.lists(st.tuples(gaps_s, st.sampled_from([0.2, 0.4, 1.0])), min_size=30, max_size=90)
breathless = [(0, 0.4)] * 400


class LevelDetector:
    def __init__(self):
        self._rest, self._scores = np.zeros(0), [-9.0] * HINDSIGHT_STEPS

    def push(self, samples):
        samples = np.concatenate((self._rest, samples))
        whole = len(samples) - len(samples) % STEP_SAMPLES
        self._rest = samples[whole:]
        for step in samples[:whole].reshape(-1, STEP_SAMPLES):
            self._scores.append(9.0 if step.any() else -9.0)
            yield Verdict(prompt=self._scores[-1], considered=self._scores.pop(0), level=0.0)


class LevelDecoder:
    """Like a real model, it garbles a word that the edge of the window cuts."""

    def __init__(self, topology, n_samples):
        self.topology, self.longest_s, self._n_samples = topology, 0.0, n_samples
        self.model = SimpleNamespace(context_s=2.0, follow=lambda earlier: None)

    def words(self, window, cancellation):
        self.longest_s = max(self.longest_s, window.end_s - window.start_s)
        numbers = np.round(window.samples * SCALE).astype(int)
        edges = [0, *np.flatnonzero(np.diff(numbers)) + 1, len(numbers)]
        times = window.start_s + np.array(edges) / SAMPLE_RATE
        return [
            Word(
                str(n) if end - start == self._n_samples[n] else "?", "", times[i], times[i + 1], 1
            )
            for i, (start, end) in enumerate(pairwise(edges))
            if (n := numbers[start])
        ]


def make(speech, classic):
    lengths = {n: round(length * SAMPLE_RATE) for n, (_, length) in enumerate(speech, 1)}
    pieces = [np.zeros(SAMPLE_RATE)]
    for (n, length), (gap_s, _) in zip(lengths.items(), speech, strict=True):
        pieces += [np.zeros(round(gap_s * SAMPLE_RATE)), np.full(length, n / SCALE)]
    samples = np.concatenate([*pieces, pieces[0]], dtype=np.float32)
    return samples, LevelDecoder(classic.topology, lengths), " ".join(map(str, lengths))


def dictate_live(samples, decoder, partial_every):
    cutter, stream = PhraseCutter(longest_s=15, new_detector=LevelDetector), PhraseStream(decoder)
    blocks = np.split(samples, range(4000, len(samples), 4000))
    words = []
    for index, phrase in enumerate([p for b in blocks for p in cutter.push(b)] + cutter.finish()):
        if phrase.is_complete:
            words += stream.recognize(phrase).words
        elif index % partial_every == 0:
            stream.recognize(phrase)
    return " ".join(word.text for word in words)


@settings(max_examples=30)
@given(speeches, st.sampled_from([1, 3, 11, 1000]))
def test_live_speech_gives_each_word_once_however_rare_the_partials(classic, speech, partial_every):
    samples, decoder, text = make(speech, classic)

    assert dictate_live(samples, decoder, partial_every) == text


def test_minutes_without_a_pause_are_heard_in_short_windows(classic):
    samples, decoder, text = make(breathless, classic)

    assert dictate_live(samples, decoder, partial_every=1) == text
    assert decoder.longest_s < 8


def test_a_file_without_a_pause_gives_each_word_once(classic, tmp_path, monkeypatch):
    samples, decoder, text = make(breathless, classic)
    soundfile.write(tmp_path / "a.wav", samples, SAMPLE_RATE, "FLOAT")
    monkeypatch.setattr(batch, "PhraseCutter", partial(PhraseCutter, new_detector=LevelDetector))

    results = batch.recognize_files(
        decoder, [tmp_path / "a.wav"], 2, lambda s: None, Cancellation()
    )

    assert " ".join(phrase.text for result in results for phrase in result.phrases) == text
    assert decoder.longest_s < 30
