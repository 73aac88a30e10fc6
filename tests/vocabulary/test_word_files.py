import csv

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dictate.errors import DictateError
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.exporting import export_words
from dictate.vocabulary.importing import preview_import
from dictate.vocabulary.store import Listed, Pronounced

NGINX = [Entry("nginx", ("engine x",))]


@pytest.fixture
def read(tmp_path):
    def read(text, name="words.txt", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return [each.entry for each in preview_import(tmp_path / name).new]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "@Version=Plato-UTF8\r\nnginx\\\\engine x\r\n",
        "nginx\\engine x\n",
        '<?xml version="1.0" encoding="utf-16"?><!DOCTYPE WordExport SYSTEM "absent.dtd">'
        '<WordExport><Word name="nginx\\\\engine x"/></WordExport>',
        "list: user.vocabulary\n-\n# tools\nengine x: nginx\n",
        "Tools;;\n;;\nNote;SOUNDS LIKE;Word\nweb;engine x;nginx\n;;\n",
        "nginx\tengine x\n",
    ],
)
def test_formats_are_told_by_content(read, text, encoding):
    assert read(text, encoding=encoding) == NGINX


@pytest.mark.parametrize(
    "text",
    [
        "2\nTCP/IP\njoinder",
        "vitamin B\nvitamin D\nhepatitis B",
        "Smith, Jones & Co\nWord, Microsoft",
        "Name\nword\nCompany",
        "N,N-dimethyl\n1,3-butadiene",
        "C:\\temp\n#hashtag\nRe: appeal",
    ],
)
def test_a_plain_list_is_read_as_it_is(read, text):
    assert [entry.written for entry in read(text)] == text.split("\n")


def test_a_spreadsheet_of_one_column_loses_its_title(read):
    assert read('Clinic words\n""\nWritten\n"Smith, Jones"', "a.csv") == [Entry("Smith, Jones")]


def test_dictionaries_and_contacts(read):
    assert read("2\ntortious/Y\njoinder") == [Entry("tortious"), Entry("joinder")]
    assert read(";;; x\nab AE1 B\nab(2) EY B IY # y") == [Entry("ab", (), ("AE B", "EY B IY"))]
    card = (
        "BEGIN:VCARD\nN;ENCODING=QUOTED-PRINTABLE:M=C3=BC=\nller;Sian\nPHOTO;ENCODING=b:!\n !\n"
        "X-PHONETIC-FIRST-NAME:shahn\nNICKNAME:Si\nORG:Acme;Sales\nEND:VCARD"
    )
    table = "Given Name,Family Name,Given Name Yomi,Nickname,Company\nSian,Müller,shahn,Si,Acme"
    names = [Entry("Sian", "shahn"), Entry("Müller"), Entry("Sian Müller", "shahn Müller")]
    assert read(card) == read(table) == [*names, Entry("Si"), Entry("Acme")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a><Word name="&b;"/></a>', "entities"),
        ("She takes a tablet of apixaban with her breakfast every day.", "prose"),
        ("OOoUserDict1\ntype: negative\n---\nteh==the", "avoid"),
        ("Drug\tClass\napixaban\tblood thinner", "columns"),
    ],
)
def test_what_cannot_be_trusted_is_refused(read, text, cause):
    with pytest.raises(DictateError, match=cause):
        read(text)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab =+-@'\",;\\\n\t[é", min_size=1, max_size=12).filter(str.strip))
def test_csv_holds_everything_and_no_formula(tmp_path, written):
    entries = [Entry(written, ("my text", "-ish"), ("AH",)), Entry("duck", suppressed=True)]
    listed = [Listed("", each.written, Pronounced.of(each).sayings) for each in entries]
    export_words(listed, path := tmp_path / "words.csv")

    assert [each.entry for each in preview_import(path).new] == entries
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not any(c.startswith(tuple("=+-@")) for row in csv.reader(file) for c in row)


@pytest.mark.parametrize(
    "text",
    [
        "- tortious\n- appellee\n",
        "1. tortious\n2. appellee\n",
        "•\ttortious\n•\tappellee\n",
        "tortious, appellee, tortious",
        "tortious\\\nappellee\\\n",
        "@Version=Plato-UTF8\ntortious\\\\\nappellee\\noun\\\n",
        "# Law\n4 # words\ntortious/Y\n\tA note\nappellee/MS po:noun\n*tortuous\n",
        "OOoUserDict1\nlang: <none>\ntype: positive\n---\ntor=tious\nappellee\n",
        "personal_ws-1.1 en 2\ntortious\nappellee\n",
    ],
)
def test_a_lists_own_marks_are_no_part_of_its_words(read, text):
    assert read(text) == [Entry("tortious"), Entry("appellee")]


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nFirstName;MiddleName;LastName;Nickname\nANA;Xiomara;díaz (tax);Nita ::: Ani ❤️\n",
        'FIRST\tMIDDLE NAME\tLAST\tNICKNAME\tNotes\nAna\tXiomara\tDíaz\tNita, Ani\t"a\nb"\n李\tИ',
        "BEGIN:VCARD\nN;broken\nbegin:vcard\nn;quoted-printable:D=C3=ADaz;Ana;Xio\n mara\n"
        "item1.NICKNAME:Nita,Ani\nNICKNAME:Nita\nend:vcard\nBEGIN:VCARD\nN:李;明\n",
    ],
)
def test_an_untidy_address_book_gives_tidy_names(read, text):
    assert read(text) == [*map(Entry, ["Ana", "Díaz", "Ana Díaz", "Xiomara", "Nita", "Ani"])]


def test_a_spreadsheet_is_told_how_to_be_saved(read):
    with pytest.raises(DictateError, match="save it as CSV"):
        read("PK\0", "words.xlsx")


def test_csv_keeps_each_entry_in_its_dictionary(vocabulary, tmp_path):
    vocabulary.add([Entry("duck", suppressed=True), *NGINX], "=Work")
    lesson = vocabulary.add([Entry("duck"), Entry("tort")], "Law")
    before = vocabulary.entries()
    export_words(before, path := tmp_path / "words.csv")
    vocabulary.undo([lesson])

    preview = preview_import(path, vocabulary)
    preview.apply(vocabulary)

    assert (len(preview.new), len(preview.present), preview.dictionaries) == (2, 2, ["Law"])
    assert vocabulary.entries() == before
    assert preview_import(path, vocabulary, "One").dictionaries == ["One"]


def test_a_sphinx_dictionary_is_read_by_pocketsphinx_and_by_us(vocabulary, tmp_path):
    from pocketsphinx import Decoder

    entries = [Entry("ab", (), ("AE B", "EY B IY")), Entry("res ipsa", (), ("R EY Z IH P S AH",))]
    vocabulary.add([*entries, Entry("duck", suppressed=True), Entry("a\nb", "note")])

    news = export_words(vocabulary.entries(), path := tmp_path / "words.dict")

    assert "suppressed words (1)" in news and "snippets" in news
    assert [each.entry for each in preview_import(path).new] == entries
    assert Decoder(dict=str(path), lm=None).lookup_word("ab(2)") == "EY B IY"
