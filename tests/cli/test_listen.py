import pytest

from dictate.cli.listen import as_lines
from dictate.writing.field import AppendOnlyField
from dictate.writing.mimicry import mimicked
from dictate.writing.writer import Writer


@pytest.mark.parametrize(
    ("phrases", "output"),
    [
        ("hello | there", "Hello\nthere\n"),
        ("hello | new line | there", "Hello\nthere\n"),
        ("hello | new paragraph | there", "Hello\n\nThere\n"),
        ("hello new paragraph | there", "Hello\n\nThere\n"),
        ("hello | new paragraph there", "Hello\n\nThere\n"),
    ],
)
def test_a_paragraph_is_one_blank_line_wherever_the_pause_falls(phrases, output):
    printed = []
    writer = Writer(AppendOnlyField(lambda text: printed.append(as_lines(text))))
    for phrase in phrases.split("|"):
        writer.write(mimicked(phrase))

    assert "".join(printed) == output
