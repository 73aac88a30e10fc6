"""Word files, documents, manifests and journals: any bytes give a result or one line of refusal."""

import gzip
import zipfile

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from dictate import paths
from dictate.errors import DictateError
from dictate.journal import Journal
from dictate.manifest import read_manifest
from dictate.textfile import read_text
from dictate.vocabulary.arpa import read_arpa
from dictate.vocabulary.documents.files import read_document
from dictate.vocabulary.documents.sentences import count_pairs, sentences_of
from dictate.vocabulary.importing import preview_import
from tests.fuzz.mutation import mutated, mutated_zip, rounds, zipped

WORD_FILES = {
    "plain.txt": "café\nHbA1c\n$5\nFactor VIII\n",
    "bullets.txt": "- one\n- two\n3. three\n",
    "dragon.txt": "@Version=Plato-UTF8\nnginx\\\\engine x\n.\\period\\full stop\n",
    "dragon.xml": '<?xml version="1.0"?><WordExport><Word name="a&amp;e\\\\a and e"/></WordExport>',
    "words.talon-list": 'list: user.words\n-\nword\nengine x: "ng\\tinx"\n',
    "words.dict": ";;; note\nread R IY1 D\nread(2) R EH D # past\n",
    "hunspell.dic": "2\nhouse/SM\ncat\\/dog po:noun\n",
    "office.dic": "OOoUserDict1\ntype: positive\n---\nhy=phen\n",
    "table.csv": 'Title\n\nWritten;Spoken;Phones;Suppressed;Dictionary\n"a\nb";sign;;;Law\nc;;S IY',
    "bare.tsv": "colour\tcolor\nnite\tnight\n",
    "people.csv": "First Name,Last Name,Nickname,Company\nAnn,Lee,Al ::: Jo,Acme (old)\n",
    "people.vcf": "BEGIN:VCARD\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Ren=C3=A9e;Ann=\n;\n"
    "item1.NICKNAME:Al,Jo\nORG;ENCODING=b:QWNtZQ==\nFN:Ann\n  Lee\nEND:VCARD\n",
}
ARPA = (
    b"\\data\\\nngram 1=3\n\n\\1-grams:\n-1 </s>\n-99 <s> -1\n-0.5 cat -1\n\n"
    b"\\2-grams:\n-0.1 <s> cat\n-0.2 cat </s>\n\n\\end\\\n"
)
MAIL = (
    b"From: =?utf-8?q?A?= <a@example.org>\nContent-Type: multipart/mixed; boundary=b\n\n--b\n"
    b"Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    b"<p>Caf=C3=A9 is open.</p>\n--b--\n"
)
PDF = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R/Resources<</Font"
    b"<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<</Length 35>>"
    b"stream\nBT /F 9 Tf 9 9 Td (It is so.) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>"
)
XML = '<d xmlns="urn:x"><p>One <s/>word.</p><delText>gone</delText></d>'
DOCUMENTS = {
    "a.txt": b"Dr. Lee's 5-HT3 test\nwas well-known.\n> quoted\n",
    "a.md": b"---\na: b\n---\n# Title\n\n*One* [link](x) `code`\n\n|a|b|\n|-|-|\n|c|d|\n",
    "a.html": b"<!DOCTYPE html><![CDATA[x]]><p>One&nbsp;&#233; <b>two</b><script>x</script>",
    "a.eml": MAIL,
    "a.mbox": b"From a Mon\n" + MAIL + b"\nFrom b Tue\n" + MAIL,
    "a.pdf": PDF,
    "a.docx": zipped({"word/document.xml": XML}, zipfile.ZIP_DEFLATED),
    "a.odt": zipped({"content.xml": XML}),
}


def survives(read, file, sound, count, mutate=mutated):
    file.write_bytes(sound)
    assert read(file)
    for rng in rounds(count):
        file.write_bytes(mutate(rng, sound))
        try:
            read(file)
        except DictateError as error:
            assert str(error).startswith(str(file)) and "\n" not in str(error)


@pytest.mark.native
@pytest.mark.parametrize("name", WORD_FILES)
def test_word_files(tmp_path, name):
    def read(file):
        preview = preview_import(file)
        assert all(str(skipped).isprintable() for skipped in preview.skipped)
        return preview.new and not preview.skipped

    survives(read, tmp_path / name, WORD_FILES[name].encode(), 40)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_documents(tmp_path, name):
    def read(file):
        sentences = sentences_of("\n".join(read_document(file)))
        return count_pairs(dict.fromkeys(sentences, 1), lambda share: None)

    mutate = mutated_zip if name in ("a.docx", "a.odt") else mutated
    survives(read, tmp_path / name, DOCUMENTS[name], 40, mutate)


@pytest.mark.parametrize(
    ("name", "sound"), [("a.arpa", ARPA), ("a.gz", gzip.compress(ARPA, mtime=0))]
)
def test_language_models(tmp_path, name, sound):
    survives(read_arpa, tmp_path / name, sound, 100)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_language_model_in_any_encoding_and_case(tmp_path, encoding, case):
    text = ARPA.decode().replace("cat", "café")
    (tmp_path / "a.lm").write_bytes(text.encode())
    (tmp_path / "b.lm").write_bytes(case(text).encode(encoding))
    assert [*read_arpa(tmp_path / "b.lm").items()] == [*read_arpa(tmp_path / "a.lm").items()]


@pytest.mark.parametrize("mark", ["@version=plato-utf8", "#lid 1033"])
def test_a_mark_in_lower_case_is_no_word(tmp_path, mark):
    (tmp_path / "a.txt").write_text(f"{mark}\nword\n\x1a")
    preview = preview_import(tmp_path / "a.txt")
    assert ([each.entry.written for each in preview.new], preview.skipped) == (["word"], [])


def test_a_file_in_two_encodings_is_refused(tmp_path):
    (tmp_path / "a").write_bytes("Renée\n".encode("cp1252") + "café\n".encode())
    with pytest.raises(DictateError, match="line 2 is in UTF-8"):
        read_text(tmp_path / "a")


@pytest.mark.parametrize(
    ("piece", "times", "reason"),
    [("\n", 3_000_001, "3,000,000 lines"), ("ab ", 400_000, "line 1 has over 1,000,000")],
)
def test_a_word_file_past_a_limit_is_refused(tmp_path, piece, times, reason):
    (tmp_path / "a.txt").write_text(piece * times)
    with pytest.raises(DictateError, match=reason):
        preview_import(tmp_path / "a.txt")


def test_manifests(tmp_path):
    sound = b'Title\naudio\tspeaker\ttext\na.wav\tann\t"One\ntwo"\n\nb\\c.wav\tbo\t"Go," I said\n'
    survives(read_manifest, tmp_path / "a.tsv", sound, 200)


def test_journals():
    (folder := paths.home() / "journals" / "default").mkdir(parents=True)
    sound = b'{"text": "one", "path": "", "form": ""}\n[3, 0, " two"]\n'
    for rng in rounds(100):
        (folder / "a.journal").write_bytes(sound + mutated(rng, b'[7, 0, " three"]\n'))
        journal = Journal("default")
        assert "one" in journal.recover().text
        journal.clear()


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(["café", "Müller", "ñ", "£5", "a", "it\u2019s", "Ærø", "§", "x"]),
        min_size=1,
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
@example(["café"], "cp1252", "\n")
def test_a_short_file_comes_back_in_any_encoding(tmp_path, words, encoding, line_end):
    words = ["With no mark, it takes a few words."] * encoding.endswith("e") + words
    (tmp_path / "a").write_bytes(line_end.join(words).encode(encoding))
    assert read_text(tmp_path / "a") == "\n".join(words)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\ufeff")))
def test_any_utf8_comes_back(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode())
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize("content", [b"caf\xe9\0\nbar\n", b"caf\xc3\xa9\nbar\n" + bytes(500)])
def test_stray_nuls_cost_no_words(tmp_path, content):
    (tmp_path / "a").write_bytes(content)
    assert read_text(tmp_path / "a") == "café\nbar\n"


def test_a_binary_or_overlong_file_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(DOCUMENTS["a.odt"])
    with pytest.raises(DictateError, match="not a text file"):
        read_text(tmp_path / "a")
    with pytest.raises(DictateError, match="larger than"):
        read_text(tmp_path / "a", largest_bytes=10)


def test_quotes_that_would_be_read_again_and_again_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("Written,Spoken\n" + 'a","b\n' * 100)
    with pytest.raises(DictateError, match=r"a\.csv: line \d+ opens a quote"):
        preview_import(tmp_path / "a.csv")


def test_a_document_packed_in_a_way_that_has_no_bound_is_refused(tmp_path):
    (tmp_path / "a.odt").write_bytes(zipped({"content.xml": XML}, zipfile.ZIP_BZIP2))
    with pytest.raises(DictateError, match="damaged"):
        list(read_document(tmp_path / "a.odt"))
