import pytest

from dictate.writing.joining import fit


@pytest.mark.parametrize(
    ("field", "phrase", "expected"),
    [
        ("|", "hello there", "Hello there"),
        ("Hello|", "there", "Hello there"),
        ("Hello |", "there", "Hello there"),
        ("Done.|", "next", "Done. Next"),
        ('He said "go."  |', "next", 'He said "go."  Next'),
        ("Dear Ann,\n|", "thanks", "Dear Ann,\nThanks"),
        ("one|three", "two", "one two three"),
        ("one |.", "two", "one two."),
        ("see (|)", "above", "see (above)"),
        ('she said "|"', "no", 'she said "no"'),
        ('a "word"|', "more", 'a "word" more'),
        ("well-|", "known", "well-known"),
        ("|", "iPhone sales", "iPhone sales"),
        ("one|two", "", "onetwo"),
    ],
)
def test_a_phrase_fits_the_text_around_the_cursor(field, phrase, expected):
    before, after = field.split("|")

    assert before + fit(phrase, before, after) + after == expected
