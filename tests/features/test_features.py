import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.audio.files import read_audio
from dictate.features.kinds import KINDS
from dictate.features.mfcc import N_CEPSTRA, CepstrumStream
from dictate.features.normalisation import RunningMean
from dictate.features.plp import all_pole_cepstra
from dictate.features.splicing import SpliceStream, with_deltas

pytestmark = pytest.mark.native


every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def streamed(kind, chunks):
    frames, mean, splice = kind.stream(1.0), RunningMean(kind, np.ones(kind.width)), SpliceStream(3)
    return np.concatenate(
        [
            splice.push(mean.subtract_so_far(frames.push(chunk)), last=index == len(chunks) - 1)
            for index, chunk in enumerate(chunks)
        ]
    ) @ with_deltas(kind.to_cepstra)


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


@every_kind
@given(st.integers(0, 8000), st.lists(st.integers(0, 8000), max_size=12))
def test_features_are_the_same_in_any_chunks(kind, length, cuts):
    samples = np.random.default_rng(0).normal(0, 0.1, length).astype(np.float32)

    chunked = streamed(kind, np.split(samples, sorted(cuts)))

    assert chunked.shape == (max(0, (length - 410) // 160 + 1), 3 * N_CEPSTRA)
    np.testing.assert_allclose(chunked, streamed(kind, [samples]), atol=2e-3)


def test_deltas_of_a_parabola_are_its_scaled_derivatives():
    times = np.arange(20, dtype=np.float32)[:, None]

    features = SpliceStream(3).push(times**2, last=True) @ with_deltas(np.eye(1))

    np.testing.assert_array_equal(
        features[3:-3], np.hstack((times**2, 8 * times, 0 * times + 16))[3:-3]
    )


@every_kind
def test_digital_silence_is_finite_and_leaves_the_mean_alone(kind):
    cepstra = kind.frames(np.zeros(4000, np.float32))

    normalised = RunningMean(kind, np.ones(kind.width)).subtract_overall(cepstra)

    assert np.isfinite(cepstra).all()
    np.testing.assert_allclose(normalised, cepstra - 1)


@every_kind
def test_the_quietest_16_bit_noise_counts_as_sound(kind):
    samples = np.random.default_rng(0).integers(-2, 3, 8000).astype(np.float32) / 32768

    assert kind.are_audible(kind.frames(samples)).mean() > 0.9


def test_plp_gives_the_true_cepstrum_of_an_all_pole_spectrum():
    spectrum = 3 / np.abs(np.fft.rfft([1, -1.2, 0.7, -0.1], 4096)) ** 2

    cepstra = all_pole_cepstra(np.fft.irfft(spectrum)[None, :N_CEPSTRA])

    np.testing.assert_allclose(cepstra[0], np.fft.irfft(np.log(spectrum))[:N_CEPSTRA], atol=1e-9)
