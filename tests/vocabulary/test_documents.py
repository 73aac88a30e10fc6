from email.message import EmailMessage
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from pocketsphinx import NGramModel

from dictate.vocabulary import arpa
from dictate.vocabulary.documents import learn, markup
from dictate.vocabulary.documents.files import read_document
from dictate.vocabulary.documents.sentences import sentences_of


def pdf(*pages):
    """Each page is a list of lines."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        text = "BT /F 9 Tf 11 TL 9 90 Td " + "".join(f"({line}) Tj T* " for line in lines) + "ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 99]/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    body = "".join(f"{n} 0 obj{each} endobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>"


def sentences(path):
    return [sentence for text in read_document(path) for sentence in sentences_of(text)]


MAIL = "Subject: x\n\nTake zorvex 5 times.\n\nOn Monday, Al wrote:\n> Quoted words.\n"
TEXTS = {
    "a.txt": "Take zorvex 5 times.",
    "a.md": "Take **zorvex** `code` times.\n\n```\nmore code\n```",
    "a.html": "<script>var x</script><p>Take <b>zor</b>vex\n5 times.</p>",
    "a.eml": MAIL,
    "a.mbox": f"From al\n{MAIL}",
    "Sent": f"From al\n{MAIL}",
    "a.pdf": pdf(["Take zorvex 5 times."]),
}
ZIPPED = {
    "a.docx": (
        "word/document.xml",
        '<tc xmlns="w"><p><t>Take zor</t><delText>no</delText><t>vex 5 times.</t></p></tc>',
    ),
    "a.odt": ("content.xml", '<p xmlns="t">Take<s/>zorvex 5 times.</p>'),
}
PAIRS = dict.fromkeys([("<s>", "take"), ("take", "zorvex"), ("times", "</s>")], 1)


@pytest.mark.parametrize("name", [*TEXTS, *ZIPPED])
def test_only_prose_is_counted_and_a_bad_file_stops_nothing(vocabulary, tmp_path, name):
    (tmp_path / "0.docx").write_text("broken")
    if name in TEXTS:
        (tmp_path / name).write_text(TEXTS[name])
    else:
        with ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(*ZIPPED[name])

    learned = learn(vocabulary, [tmp_path, tmp_path / name])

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


def test_a_pdfs_words_and_sentences_run_on_across_lines_and_pages(tmp_path):
    first = [
        "The patient was seen again today for her well-",
        "known arrhythmia, for which she still takes meto-",
        "prolol each morning, along with a tablet of apix-",
        "1",
    ]
    second = ["aban at night, and she says that she has been", "well.", "Page 2 of 2"]
    (path := tmp_path / "a.pdf").write_text(pdf(first, second))
    assert sentences(path) == [
        "The patient was seen again today for her well-known arrhythmia, for which she still takes "
        "metoprolol each morning, along with a tablet of apixaban at night, and she says that she "
        "has been well."
    ]


@pytest.mark.parametrize(
    "members",
    [
        {
            "word/document.xml": "<body><p><r><t>It </t></r><del><r><delText>was</delText></r>"
            "</del><ins><r><t>is</t></r></ins><t> barred.</t></p></body>",
            "word/footnotes.xml": "<footnote><p><t>See estoppel.</t></p></footnote>",
        },
        {
            "content.xml": "<text><tracked-changes><p>was</p></tracked-changes><p>It is barred."
            "<note><note-citation>1</note-citation><note-body><p>See estoppel.</p></note-body>"
            "</note></p></text>"
        },
    ],
)
def test_footnotes_are_read_and_tracked_deletions_are_not(tmp_path, members):
    with ZipFile(path := tmp_path / ("a.odt" if len(members) == 1 else "a.docx"), "w") as archive:
        for member in members.items():
            archive.writestr(*member)
    found = [each.strip(" \N{OBJECT REPLACEMENT CHARACTER}") for each in sentences(path)]
    assert [*filter(None, found)] == ["It is barred.", "See estoppel."]


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_a_message_is_read_without_its_attachments(tmp_path, subtype):
    message = EmailMessage()
    message.set_content("Sjögren is here.", subtype, charset="cp1252", cte="base64")
    message.add_attachment("Another's words.", filename="a.txt")
    (path := tmp_path / "a.eml").write_bytes(bytes(message))
    assert sentences(path) == ["Sjögren is here."]


def test_all_that_is_left_out_of_a_folder_is_reported(vocabulary, tmp_path, monkeypatch):
    junk = "Content-Type: text/plain; charset=x-none\n\nJunk.\n"
    (tmp_path / "a.eml").write_text(junk)
    (tmp_path / "b.mbox").write_text(f"From x\n{junk}\nFrom al\n{MAIL}")
    with ZipFile(tmp_path / "c.docx", "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<p>{'a ' * 1000}</p>")
    monkeypatch.setattr(markup, "_LARGEST_XML", 1000)
    (tmp_path / "d.txt").symlink_to("d.txt")
    (tmp_path / "again").symlink_to(tmp_path)
    (tmp_path / "old.doc").touch()

    learned = learn(vocabulary, [tmp_path])

    causes = ["1 file (.doc)", "character set", "left out 1 message", "split it", "d.txt"]
    assert all(cause in problem for cause, problem in zip(causes, learned.problems, strict=True))
    assert dict(vocabulary.pairs().items()) == PAIRS


def test_terms_are_proposed_as_they_would_be_written(vocabulary, tmp_path):
    text = "Her CHA2DS2-VASc and 5-HT3 are well-known, as is Sjögren's (MRN123456).\nRIVAROXABAN\n"
    (tmp_path / "a.txt").write_text(text, "utf-8")
    proposed = {each.written for each in learn(vocabulary, [tmp_path]).proposals}
    assert proposed == {"CHA2DS2-VASc", "5-HT3", "Sjögren", "rivaroxaban"}
