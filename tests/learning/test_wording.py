import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.evaluation import normalize
from dictate.learning.wording import in_style_of


@pytest.mark.parametrize(
    ("draft", "text", "styled"),
    [
        ("Well, Anne came.", "WELL ANNE CAME", "Well, Anne came."),
        ("It cost $5, sir.", "IT COST FIVE DOLLARS SIR", "It cost $5, sir."),
        ("Marriage is work, son.", "MERIT IS WORTH SON", "Merit is worth, son."),
        ("I met Bessie there.", "I MET BESSY THERE", "I met Bessy there."),
        ("We met Mark there.", "we met more there", "We met more there."),
        ("Give met formin.", "give Metformin", "Give Metformin."),
        ("So eye went.", "SO I WENT HOME", "So I went home."),
        ("Went home.", "THEY WENT HOME", "They went home."),
        ("And then, uh, go.", "THEN GO", "Then, go."),
        ("", "TWO WORDS", "Two words"),
    ],
)
def test_the_drafts_style_stays(draft, text, styled):
    assert " ".join(in_style_of(draft.split(), text)) == styled


@given(
    st.lists(st.sampled_from(["The", "cat,", "I", "sat.", "“mat”", "-", "on"]), max_size=8),
    st.lists(st.sampled_from(["the", "cat", "i", "dog", "mat", "on"]), max_size=8),
)
def test_the_words_are_always_those_of_the_text(draft, said):
    assert normalize(" ".join(in_style_of(draft, " ".join(said)))) == normalize(" ".join(said))
