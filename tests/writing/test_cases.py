"""Phrases to documents. The expected documents in this folder are model-labelled.

In automatic-cases.tsv, the case and marks of a phrase stand for those that the model adds.
"""

from pathlib import Path

import pytest

from dictate.writing.field import MemoryField
from dictate.writing.mimicry import mimicked
from dictate.writing.writer import Writer

HERE = Path(__file__).parent
SHARED = HERE.parents[2] / "shared" / "writing-cases.tsv"


def cases(file):
    if not file.exists():
        return [pytest.param("", "", marks=pytest.mark.skip(reason=f"{file.name} is absent"))]
    rows = [line.split("\t") for line in file.read_text("utf-8").splitlines()[1:]]
    return [pytest.param(*row, id=row[0][:60]) for row in rows]


@pytest.mark.parametrize(
    ("phrases", "document"),
    [*cases(SHARED), *cases(HERE / "cases.tsv"), *cases(HERE / "automatic-cases.tsv")],
)
def test_phrases_make_the_document(phrases, document):
    field = MemoryField()
    writer = Writer(field)

    for phrase in phrases.split("|"):
        writer.write(mimicked(phrase))

    assert field.text() == document.replace(r"\n", "\n").replace(r"\t", "\t")
