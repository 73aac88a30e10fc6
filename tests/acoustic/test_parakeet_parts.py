"""Parakeet's features and words, which need no model."""

import numpy as np
import pytest

from dictate.acoustic.parakeet.conversion import is_latin_text
from dictate.acoustic.parakeet.mels import normalised_mels
from dictate.acoustic.parakeet.spelling import Token, draft_words


def test_mels_match_the_feature_extractor_of_transformers():
    t = np.arange(8000) / 16000
    chirps = 0.3 * np.sin(2 * np.pi * (100 + 7000 * t) * t) + 0.01 * np.sin(1e6 * t * t)

    mels = normalised_mels(chirps.astype(np.float32))

    assert mels.shape == (50, 128)
    expected = [
        [4.899, 0.249, -0.662, -0.283],
        [1.234, 0.905, 0.601, -0.874],
        [1.558, 0.051, 0.455, 0.998],
    ]
    np.testing.assert_allclose(mels[np.ix_([0, 20, 49], [0, 30, 90, 127])], expected, atol=2e-3)


@pytest.mark.parametrize("value", [0, np.nan, np.inf])
@pytest.mark.parametrize("n_samples", [0, 1, 16000])
def test_audio_with_nothing_in_it_gives_flat_mels(value, n_samples):
    assert not normalised_mels(np.full(n_samples, value, np.float32)).any()


def test_only_latin_text_may_be_emitted():
    assert all(map(is_latin_text, ["▁the", "é", "ß", "7", "$", "?", "▁"]))
    assert not any(map(is_latin_text, ["<unk>", "<|en|>", "▁програ", "λ", "aж"]))


def test_tokens_join_into_words_and_a_late_mark_leaves_its_word_alone():
    words = draft_words(
        [
            Token("▁", 0, 1, 1.0),
            Token("4", 1, 3, 0.5),
            Token("▁c", 5, 6, 0.9),
            Token("ats", 6, 10, 0.5),
            Token(".", 30, 31, 0.1),
            Token("▁", 31, 32, 1.0),
        ]
    )

    assert [word.text for word in words] == ["4", "cats."]
    assert (words[1].start_s, words[1].end_s) == pytest.approx((0.4, 0.8))
    assert words[1].confidence == pytest.approx(0.45)


def test_doubt_about_case_or_a_closing_mark_is_not_about_the_word():
    (word,) = draft_words(
        [
            Token("▁c", 0, 1, 0.5, (("▁b", 0.05), ("▁C", 0.3), ("s", 0.1), ("▁h", 0.02))),
            Token("at", 1, 2, 0.5, (("ut", 0.3), ("▁at", 0.1), (",", 0.1))),
            Token(",", 2, 3, 0.5, (("s", 0.4),)),
        ]
    )

    assert word.confidence == pytest.approx(0.8 * 0.5)


@pytest.mark.parametrize(("probability", "kept"), [(0.3, "her. Now"), (0.95, None)])
def test_a_doubtful_burst_of_words_in_no_time_is_dropped(probability, kept):
    burst = ["I'm", "not", "sure", "if", "you're", "going", "to", "be", "able"]
    tokens = [Token("▁her.", 0, 3, 1.0)]
    tokens += [Token(f"▁{w}", 4 + i // 5, 5 + i // 5, probability) for i, w in enumerate(burst)]
    tokens.append(Token("▁Now", 6, 9, 0.99))

    said = " ".join(word.text for word in draft_words(tokens))

    assert said == (kept or f"her. {' '.join(burst)} Now")
