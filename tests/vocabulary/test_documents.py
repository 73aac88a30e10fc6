from zipfile import ZipFile

import pytest
from pocketsphinx import NGramModel

from dictate.profile import Profile
from dictate.vocabulary import arpa
from dictate.vocabulary.documents import learn
from dictate.vocabulary.store import Vocabulary

MAIL = "Subject: x\n\nTake zorvex 5 times.\n\nOn Monday, Al wrote:\n> Quoted words.\n"
TEXTS = {
    "a.txt": "Take zorvex 5 times.",
    "a.md": "Take **zorvex** `code` times.\n\n```\nmore code\n```",
    "a.html": "<script>var x</script><p>Take <b>zor</b>vex\n5 times.</p>",
    "a.eml": MAIL,
    "a.mbox": f"From al\n{MAIL}",
    "a.pdf": "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R>>endobj\n"
    "4 0 obj<</Length 48>>stream\nBT /F 9 Tf 9 9 Td (Take zorvex 5 times.) Tj ET  \n"
    "endstream endobj\ntrailer<</Root 1 0 R>>",
}
ZIPPED = {
    "a.docx": (
        "word/document.xml",
        '<tc xmlns="w"><p><t>Take zor</t><delText>no</delText><t>vex 5 times.</t></p></tc>',
    ),
    "a.odt": ("content.xml", '<p xmlns="t">Take<s/>zorvex 5 times.</p>'),
}
PAIRS = dict.fromkeys([("<s>", "take"), ("take", "zorvex"), ("times", "</s>")], 1)


@pytest.fixture
def vocabulary():
    return Vocabulary(Profile.named())


@pytest.mark.parametrize("name", [*TEXTS, *ZIPPED])
def test_only_prose_is_counted_and_a_bad_file_stops_nothing(vocabulary, tmp_path, name):
    (tmp_path / "0.docx").write_text("broken")
    if name in TEXTS:
        (tmp_path / name).write_text(TEXTS[name])
    else:
        with ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(*ZIPPED[name])

    learned = learn(vocabulary, [tmp_path])

    assert dict(vocabulary.pairs().items()) == PAIRS
    assert ["0.docx" in problem for problem in learned.problems] == [True]
    assert [each.written for each in learned.proposals] == ["zorvex"]
    assert vocabulary.entries() == []


def test_learning_again_adds_only_what_is_new(vocabulary, tmp_path):
    (tmp_path / "a.txt").write_text(TEXTS["a.txt"])
    learn(vocabulary, [tmp_path])
    assert learn(vocabulary, [tmp_path]).lesson is None
    (tmp_path / "a.txt").write_text(TEXTS["a.txt"] + " Rest.")
    lesson = learn(vocabulary, [tmp_path]).lesson
    assert dict(vocabulary.pairs().items()) == PAIRS | {("<s>", "rest"): 1, ("rest", "</s>"): 1}
    vocabulary.undo([lesson])
    assert dict(vocabulary.pairs().items()) == PAIRS


def test_an_exported_model_is_normalised_for_pocketsphinx_and_reads_back(vocabulary, tmp_path):
    (tmp_path / "a.txt").write_text("Take 5 red pills. Take red pills. Take pills.")
    learn(vocabulary, [tmp_path])
    for name in ("a.arpa", "a.arpa.gz"):
        arpa.write_arpa(vocabulary.pairs(), tmp_path / name)

    model = NGramModel.readfile(str(tmp_path / "a.arpa"))
    words = ["take", "red", "pills", "</s>"]
    for previous in ["<s>", *words[:3]]:
        assert sum(1.0001 ** model.prob([w, previous]) for w in words) == pytest.approx(1, 0.01)
    assert dict(arpa.read_arpa(tmp_path / "a.arpa.gz").items()).keys() == {
        pair for pair, _ in vocabulary.pairs().items()
    }
