"""Times and verdicts follow a model's frame rate."""

import numpy as np
import pytest
import soundfile

from dictate.aligner import align_file, timed
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.decoder import Decoder
from dictate.language.grammar import GRAPH_LAYER, Label
from dictate.manifest import read_manifest
from dictate.search.path import Span, StateVisit
from dictate.transcript import Origin

SLOWNESS = 3


class Slowed:
    """Has frames of 30 ms, and understands speech that is played three times slower."""

    def __init__(self, model):
        self._model, self.topology, self.settings = model, model.topology, model.settings
        self.frame_s = SLOWNESS * model.frame_s

    def hear(self, samples, earlier, cancellation):
        return self._model.hear(samples[::SLOWNESS], earlier[::SLOWNESS], cancellation)


def test_aligned_times_do_not_drift_from_window_to_window(classic, language, speech, tmp_path):
    recordings = read_manifest(speech / "read-clean" / "manifest.tsv")[:3]
    samples = np.concatenate([read_audio(each.audio) for each in recordings])
    text = " ".join(each.text for each in recordings)
    soundfile.write(tmp_path / "usual.wav", samples, SAMPLE_RATE)
    soundfile.write(tmp_path / "slow.wav", np.repeat(samples, SLOWNESS), SAMPLE_RATE)

    usual = align_file(Decoder(classic, lambda: language), tmp_path / "usual.wav", text)
    slow = align_file(Decoder(Slowed(classic), lambda: language), tmp_path / "slow.wav", text)

    assert slow[-1].end_s > 45
    errors_s = [b.start_s - SLOWNESS * a.start_s for a, b in zip(usual, slow, strict=True)]
    assert np.median(errors_s[-10:]) == pytest.approx(0, abs=0.05)


def test_a_phone_may_last_one_frame_and_skip_states(classic, language):
    visits = [(0, 4, 0), (1, 4, 0), (2, 4, 2), (5, 7, 2), (6, 9, 2)]
    states = tuple(StateVisit(*visit, senone=0) for visit in visits)
    span = Span(Label("a", "a", Origin.GIVEN), GRAPH_LAYER, 0, 0, 7, states)

    word = timed(Decoder(Slowed(classic), lambda: language), span)

    assert [phone.start_s for phone in word.phones] == pytest.approx([0, 0.03, 0.15, 0.18])
