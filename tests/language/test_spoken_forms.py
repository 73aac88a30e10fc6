import pytest
from hypothesis import given
from hypothesis import strategies as st
from text_to_num import text2num

from dictate.language.spoken_forms import fold, split_marks, spoken_forms
from dictate.language.text_graph import read_token


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("$99.50", "ninety nine dollars and fifty cents"),
        ("$99.50", "ninety nine fifty"),
        ("£5", "five pounds"),
        ("1984", "nineteen eighty four"),
        ("1980s", "nineteen eighties"),
        ("2005", "two thousand and five"),
        ("1905", "nineteen oh five"),
        ("21st", "twenty first"),
        ("30th", "thirtieth"),
        ("3:00", "three o'clock"),
        ("3:05", "three oh five"),
        ("2.5%", "two point five percent"),
        ("1,200", "twelve hundred"),
        ("100", "a hundred"),
        ("-4", "minus four"),
        ("555-0199", "five five five zero one nine nine"),
        ("well-known", "well known"),
        ("GPT-4", "gpt four"),
        ("R&D", "r and d"),
        ("ann@example.com", "ann at example dot com"),
        ("Café\u2019s", "cafe's"),
    ],
)
def test_written_text_has_the_form_that_people_say(written, said):
    assert tuple(said.split()) in spoken_forms(fold(written))


@given(st.integers(0, 10**12 - 1))
def test_a_number_read_out_keeps_its_value(value):
    assert text2num(" ".join(spoken_forms(str(value))[0]), "en") == value


@given(st.text())
def test_splitting_marks_loses_nothing(token):
    assert "".join(split_marks(token)) == token


def test_signs_and_points_stay_with_their_number():
    assert split_marks('"-4.5,"') == ('"', "-4.5", ',"')
    assert split_marks("(.5)") == ("(", ".5", ")")


@given(st.text(max_size=12) | st.text("0123456789$.,:-%sthé' ", max_size=20))
def test_any_token_gets_usable_pronunciations_or_none(language, text):
    forms = read_token(text, language).forms

    assert len(forms) <= 48
    assert all(phones for form in forms for word in form for phones in word.pronunciations)


def test_an_unknown_acronym_may_be_spelled_out(language):
    [[word]] = read_token("XKQ", language).forms

    assert ("EH", "K", "S", "K", "EY", "K", "Y", "UW") in word.pronunciations
