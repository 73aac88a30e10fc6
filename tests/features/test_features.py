import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.audio.files import read_audio
from dictate.features.deltas import DeltaStream
from dictate.features.mfcc import N_CEPSTRA, CepstrumStream
from dictate.features.normalisation import RunningMean

pytestmark = pytest.mark.native


def streamed(chunks):
    cepstra, mean, deltas = CepstrumStream(), RunningMean(np.ones(N_CEPSTRA), 10), DeltaStream()
    return np.concatenate(
        [
            deltas.push(mean.subtract_so_far(cepstra.push(chunk)), last=index == len(chunks) - 1)
            for index, chunk in enumerate(chunks)
        ]
    )


def test_cepstra_match_pocketsphinx(speech, tmp_path):
    pocketsphinx = pytest.importorskip("pocketsphinx")
    samples = read_audio(speech / "read-clean" / "1089-134686-0004.opus")
    whole_numbers = np.round(samples * 32768).astype(np.int16)
    decoder = pocketsphinx.Decoder(mfclogdir=str(tmp_path), loglevel="FATAL")
    decoder.start_utt()
    decoder.process_raw(whole_numbers.tobytes(), no_search=True, full_utt=True)
    decoder.end_utt()
    expected = np.fromfile(next(tmp_path.glob("*.mfc")), ">f4", offset=4).reshape(-1, N_CEPSTRA)

    cepstra = CepstrumStream().push((whole_numbers / 32768).astype(np.float32))

    # PocketSphinx pads a last, partial frame.
    np.testing.assert_allclose(cepstra, expected[:-1], atol=2e-3)


@given(st.integers(0, 8000), st.lists(st.integers(0, 8000), max_size=12))
def test_features_are_the_same_in_any_chunks(length, cuts):
    samples = np.random.default_rng(0).normal(0, 0.1, length).astype(np.float32)

    chunked = streamed(np.split(samples, sorted(cuts)))

    assert chunked.shape == (max(0, (length - 410) // 160 + 1), 3 * N_CEPSTRA)
    np.testing.assert_allclose(chunked, streamed([samples]), atol=1e-3)


def test_deltas_of_a_parabola_are_its_scaled_derivatives():
    times = np.arange(20, dtype=np.float32)[:, None]

    features = DeltaStream().push(times**2, last=True)

    np.testing.assert_array_equal(
        features[3:-3], np.hstack((times**2, 8 * times, 0 * times + 16))[3:-3]
    )


def test_digital_silence_is_finite_and_leaves_the_mean_alone():
    cepstra = CepstrumStream().push(np.zeros(4000, np.float32))

    normalised = RunningMean(np.ones(N_CEPSTRA), 10).subtract_overall(cepstra)

    assert np.isfinite(cepstra).all()
    np.testing.assert_allclose(normalised, cepstra - 1)
