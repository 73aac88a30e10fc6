import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictate.errors import DictateError
from dictate.vocabulary.entry import PHONES
from dictate.vocabulary.pronouncing import pronounce


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("XML", "X M L"),
        ("B12", "B twelve"),
        ("dogFish", "dog fish"),
        ("5-HT3", "five H T three"),
        ("Dr.", "doctor"),
        ("St. John's", "saint john's"),
        ("Main St.", "main street"),
        ("Factor VIII", "factor eight"),
        ("stage IIIb", "stage three B"),
        ("Malcolm X", "malcolm X"),
        ("β-blocker", "beta blocker"),
        ("µg", "micrograms"),
        ("Acme™", "acme"),
        ("jane.doe@example.com", "jane dot doe at example dot com"),
    ],
)
def test_the_likeliest_way_to_say_a_term(text, said):
    assert pronounce(text)[0] == pronounce(said)[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Henry IV", "henry the fourth"),
        ("heparin IV", "heparin I V"),
        ("Roe v. Wade", "roe versus wade"),
        ("§ 1983", "section nineteen eighty three"),
    ],
)
def test_another_way_is_listened_for_too(text, said):
    assert set(pronounce(text)) & set(pronounce(said))


@pytest.mark.parametrize(("text", "word"), [("CT", "court"), ("OR", "or"), ("IV", "four")])
def test_an_abbreviation_does_not_take_over_an_ordinary_word(text, word):
    assert not set(pronounce(text)) & set(pronounce(word))


@pytest.mark.parametrize("text", ["李", "И", "ИВАН", "5 м", "λόγος", "©"])
def test_what_has_no_english_sound_asks_for_a_spoken_form(text):
    with pytest.raises(DictateError, match="spoken form"):
        pronounce(text)


@settings(max_examples=200)
@given(st.text(max_size=6) | st.text("IVXab s'.-@1²µΩß§", max_size=10))
def test_any_text_gives_phones_or_a_reason(text):
    try:
        sounds = pronounce(text)
    except DictateError as error:
        assert "spoken form" in str(error)
    else:
        assert sounds and all(sound and PHONES.issuperset(sound) for sound in sounds)
