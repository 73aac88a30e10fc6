from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictate.language.letter_to_sound import WEIGHTS, LetterToSound

pytestmark = pytest.mark.native

VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
ARPABET = {*VOWELS.split(), *CONSONANTS.split()}


@pytest.fixture(scope="module")
def model():
    return LetterToSound()


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("blick", "B L IH K"),
        ("snorfing", "S N AO R F IH NG"),
        ("phlake", "F L EY K"),
        ("quix", "K W IH K S"),
        ("blick's", "B L IH K S"),
        ("splab's", "S P L AE B Z"),
        ("blick-phlake", "B L IH K F L EY K"),
        ("xkcd", "EH K S K EY S IY D IY"),
    ],
)
def test_words_in_no_dictionary_are_said_as_a_reader_would(model, word, phones):
    assert model.guesses(word)[0] == tuple(phones.split())


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("José", "jose"),
        ("Strauß", "strauss"),
        ("Łukasz", "lukasz"),
        ("Søren", "soren"),
        ("O\N{RIGHT SINGLE QUOTATION MARK}Neill", "o'neill"),
    ],
)
def test_case_and_accents_are_folded(model, written, plain):
    assert model.guesses(written) == model.guesses(plain) != []


@pytest.mark.parametrize("word", ["", " ", "'", "--", "42", "東京"])
def test_nothing_can_be_said_without_a_letter(model, word):
    assert model.guesses(word) == []


@pytest.mark.parametrize("count", [0, 1, 2, 30])
def test_as_many_guesses_as_asked_for(model, count):
    guesses = model.guesses("metoprolol", count)

    assert len(set(guesses)) == count
    assert guesses[:1] == model.guesses("metoprolol")[:count][:1]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text() | st.text("abcdefghijklmnopqrstuvwxyz'-"))
def test_any_text_gives_different_guesses_in_arpabet(model, word):
    guesses = model.guesses(word)

    assert len(set(guesses)) == len(guesses) <= 3
    assert all(phones and set(phones) <= ARPABET for phones in guesses)


def test_a_very_long_word_does_not_underflow(model):
    assert model.guesses("blick" * 400)[0].count("B") == 400


def test_threads_can_share_a_model(model):
    words = ["warfarin", "estoppel", "certiorari", "przybylski"] * 20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.guesses, words)) == list(map(model.guesses, words))


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size < 6e6
