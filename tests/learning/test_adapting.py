import numpy as np
import pytest

from dictate.arrays import pack_arrays, unpack_arrays
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder, Window
from dictate.errors import Cancelled, DictateError
from dictate.evaluation import count_errors
from dictate.learning import adapting
from dictate.learning.adaptations import Adaptations
from dictate.learning.adapting import TooLittleSpeech, adapt
from dictate.learning.enrolment import enrol
from dictate.learning.erasing import erase
from dictate.learning.gaussian_voice import GaussianVoice
from dictate.learning.live import LiveModel
from dictate.learning.phrases import KnownPhrase, StoredPhrase
from dictate.profile.managing import export_profile, import_profile
from dictate.recognizer import Recognizer

NOTHING = np.zeros(0, np.float32)


def errors_in(decoder, phrases):
    heard = (decoder.words(Window(0, phrase.samples), Cancellation()) for phrase in phrases)
    texts = (" ".join(word.text for word in words) for words in heard)
    return sum(count_errors(p.text, text) for p, text in zip(phrases, texts, strict=True)).errors


def features(model, phrase):
    return model.hear(phrase.samples, NOTHING, Cancellation()).frames


def stored_arrays(profile):
    with profile.reading() as database:
        return unpack_arrays(database.execute("SELECT arrays FROM adaptations").fetchone()[0])


@pytest.fixture
def quickly(monkeypatch, adapted_once):
    """Fitting gives these arrays at once, and one fold is tested."""
    arrays = stored_arrays(adapted_once[0])
    monkeypatch.setattr(GaussianVoice, "fit", lambda *_: dict(arrays))
    monkeypatch.setattr(GaussianVoice, "tested_s", 4.0)
    return arrays


def test_unseen_phrases_have_fewer_errors_despite_wrong_texts(
    adapted_once, classic, language, readings
):
    profile, attempt = adapted_once
    unseen = readings[24:]

    before = errors_in(Decoder(classic, lambda: language), unseen)
    after = errors_in(Recognizer("classic", profile).decoder, unseen)

    assert after < 0.9 * before
    assert attempt.is_kept and attempt.errors_after < attempt.errors_before
    assert (attempt.n_phrases, attempt.n_left_out) == (21, 3)
    assert Adaptations(profile).attempts("classic") == [attempt]


def test_the_network_adapts_too_and_leaves_out_wrong_texts(profile, compact, language, readings):
    wrong = KnownPhrase(readings[3].samples, readings[15].text)
    enrol(profile, [*readings[:3], wrong, *readings[4:24]])

    attempt = adapt(compact, profile)

    before = errors_in(Decoder(compact, lambda: language), readings[24:])
    assert errors_in(Recognizer("compact", profile).decoder, readings[24:]) < 0.9 * before
    assert attempt.is_kept
    assert (attempt.n_phrases, attempt.n_left_out) == (23, 1)


def test_a_change_counts_from_the_next_window_or_live_phrase(adapted, classic, language, readings):
    model, phrase = LiveModel(classic, adapted, lambda: language), readings[0]
    streaming, plain = model.by_phrase(), features(classic, phrase)
    assert not np.allclose(features(model, phrase), plain)

    assert Adaptations(adapted).reset() == 1

    assert np.array_equal(features(model, phrase), plain)
    assert not np.allclose(features(streaming, phrase), plain)
    streaming.follow(NOTHING)
    assert np.array_equal(features(streaming, phrase), plain)


def test_an_adaptation_that_does_worse_is_not_kept(profile, classic, readings, quickly):
    enrol(profile, readings[:5])
    quickly["transform"] = quickly["transform"] * 0.3

    attempt = adapt(classic, profile)

    assert not attempt.is_kept and attempt.errors_after > attempt.errors_before
    assert Adaptations(profile).adapted_models() == []
    assert Adaptations(profile).attempts() == [attempt]


def test_texts_that_all_belong_to_other_audio_teach_nothing(profile, classic, readings):
    pairs = zip(readings[:6], readings[6:], strict=False)
    enrol(profile, [KnownPhrase(own.samples, other.text) for own, other in pairs])

    with pytest.raises(TooLittleSpeech, match="does not fit"):
        adapt(classic, profile)


def test_nothing_is_stored_if_phrases_are_erased_meanwhile(profile, classic, readings, quickly):
    enrol(profile, readings[:5])

    with pytest.raises(DictateError, match="erased while adapting"):
        adapt(classic, profile, lambda share: share == 1 and erase(profile))

    assert Adaptations(profile).adapted_models() == Adaptations(profile).attempts() == []


def test_cancelling_leaves_the_profile_as_it_was(adapted, classic):
    before, cancellation = adapted.path.read_bytes(), Cancellation()

    with pytest.raises(Cancelled):
        adapt(classic, adapted, lambda share: share and cancellation.request(), cancellation)

    assert adapted.path.read_bytes() == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda arrays: b"not arrays",
        lambda arrays: pack_arrays({**arrays, "means": arrays["means"][1:]}),
        lambda arrays: pack_arrays({**arrays, "transform": arrays["transform"] * np.nan}),
        lambda arrays: pack_arrays({**arrays, "variances": -arrays["variances"]}),
        lambda arrays: pack_arrays({**arrays, "warp": np.array("wide")}),
    ],
)
def test_a_damaged_adaptation_is_refused_until_it_is_reset(adapted, spoil):
    spoilt = spoil(stored_arrays(adapted))
    with adapted.writing() as database:
        database.execute("UPDATE adaptations SET arrays = ?", (spoilt,))

    with pytest.raises(DictateError, match="adapt --reset"):
        Recognizer("classic", adapted)

    Adaptations(adapted).reset("classic")
    assert Recognizer("classic", adapted).model_name == "classic"


def test_an_adaptation_moves_with_its_profile(adapted, tmp_path):
    export_profile(adapted, tmp_path / "copy")

    moved = import_profile(tmp_path / "copy", "moved")

    assert np.array_equal(stored_arrays(moved)["means"], stored_arrays(adapted)["means"])


def test_a_large_store_gives_its_newest_phrases_and_a_spread_of_the_others():
    phrases = [StoredPhrase(number, 1, 10.0, "text", "", 1) for number in range(300)]

    chosen = [phrase.id for phrase in adapting._within_bounds(phrases)]

    assert len(chosen) == 120 and chosen[0] < 5 and chosen[-60:] == list(range(240, 300))
