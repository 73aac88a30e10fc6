import pytest

from dictate.evaluation import ErrorCounts, count_errors


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("the cat sat", "the hat sat", ErrorCounts(1, 0, 0, 3)),
        ("the cat sat", "the sat", ErrorCounts(0, 1, 0, 3)),
        ("the cat sat", "the cat sat down", ErrorCounts(0, 0, 1, 3)),
        ("the cat sat", "", ErrorCounts(0, 3, 0, 3)),
        ("", "thank you", ErrorCounts(0, 0, 2, 0)),
        ("it\u2019s\u00a0here", "It's here.", ErrorCounts(0, 0, 0, 3)),
        ("", "", ErrorCounts()),
        ("MISTER GRAY HAS TWENTY FIVE COLOURS", "Mr. Gray has 25 colors.", ErrorCounts(0, 0, 0, 5)),
    ],
)
def test_errors_are_counted_after_normalising(reference, hypothesis, expected):
    assert count_errors(reference, hypothesis) == expected


def test_pooled_rate_weighs_recordings_by_their_words():
    pooled = sum([ErrorCounts(1, 0, 0, 1), ErrorCounts(0, 1, 2, 19)])

    assert pooled == ErrorCounts(1, 1, 2, 20)
    assert pooled.rate == pytest.approx(0.2)
