from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictate.acoustic.network_input import InputStream
from dictate.acoustic.trained import ACOUSTIC_FILE, COMPACT, load_model, save_model
from dictate.arrays import unpack_arrays
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.evaluation import count_errors
from dictate.manifest import read_manifest
from dictate.paths import RESOURCES
from dictate.recognizer import Recognizer

SAMPLES = read_audio(RESOURCES / "sample.opus")[:48_000]


def test_it_is_under_15_mb():
    assert sum(file.stat().st_size for file in COMPACT.iterdir()) < 15e6


@pytest.mark.parametrize("name", ["read-clean", "read-other", "crowd"])
def test_it_makes_far_fewer_errors_than_classic(speech, name):
    recordings = read_manifest(speech / name / "manifest.tsv")[::30]

    def errors(recognizer):
        found = (count_errors(r.text, recognizer.transcribe(r.audio).text) for r in recordings)
        return sum(found).errors

    assert errors(Recognizer("compact")) < 0.85 * errors(Recognizer("classic"))


@settings(max_examples=15)
@given(st.lists(st.integers(0, len(SAMPLES)), max_size=12), st.sampled_from([0, 100, 16_000]))
def test_live_scores_are_the_same_in_any_chunks(compact, cuts, n_earlier):
    earlier, frames_of = SAMPLES[len(SAMPLES) - n_earlier :], compact.source.kind.frames
    follower, bounds = compact.follow(earlier), [0, *sorted(cuts), len(SAMPLES)]

    live = np.vstack([b for first, end in pairwise(bounds) for b in follower(SAMPLES[first:end])])

    inputs = InputStream(compact.source, frames_of(earlier)).push(frames_of(SAMPLES))
    at_once = np.vstack(list(compact.scores(compact.embed(inputs))))
    assert 0.3 <= (len(at_once) - len(live)) * compact.frame_s <= 0.4
    np.testing.assert_allclose(live, at_once[: len(live)], atol=0.02)


@pytest.mark.parametrize("length", [0, 100, 410, 730, 1300, 16_000])
def test_silence_of_any_length_gives_finite_scores(compact, length):
    silence = np.zeros(length, np.float32)

    evidence = compact.hear(silence, silence, Cancellation())

    assert len(evidence.frames) == max(0, (length - 250) // 480)
    assert all(np.isfinite(block).all() for block in evidence.scores())


def test_saving_it_again_changes_nothing_but_its_name(compact, tmp_path):
    save_model(compact, tmp_path)

    again, shipped = (unpack_arrays((f / ACOUSTIC_FILE).read_bytes()) for f in (tmp_path, COMPACT))
    np.testing.assert_equal(again, shipped)
    assert load_model(tmp_path).name != compact.name == "compact"
