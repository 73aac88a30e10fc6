import pytest

from dictate.errors import DictateError
from dictate.manifest import Recording, read_manifest

PLAIN = "audio\tspeaker\ttext\na.wav\tZoë\tHello, café\nsub/b.wav\t007\tyes\n"


def read(tmp_path, content):
    path = tmp_path / "manifest.tsv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_manifest(path)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\t", ";"),
        PLAIN.replace("\n", "\t\t\n"),
        PLAIN.replace("sub/", "sub\\"),
        "My recordings\t\t\n\n" + PLAIN.replace("café\n", "café\n\t\t\n\n"),
        'Audio, Speaker, TEXT\na.wav, Zoë, "Hello, café"\nsub/b.wav, 007, yes',
        '"audio","speaker","text"\n"a.wav","Zoë","Hello,\ncafé"\n"sub/b.wav","007","yes"\n',
        "text\tnote\taudio\tspeaker\nHello, café\t\ta.wav\tZoë\nyes\tloud\tsub/b.wav\t007\n",
    ],
)
def test_every_way_of_saving_gives_the_same_recordings(tmp_path, content):
    assert read(tmp_path, content) == [
        Recording(tmp_path / "a.wav", "Zoë", "Hello, café"),
        Recording(tmp_path / "sub" / "b.wav", "007", "yes"),
    ]


@pytest.mark.parametrize(
    "texts", [['"Stop," he said', "no"], ['"Stop', "he said", 'and left"'], ["", '"Never closed']]
)
def test_typed_quotes_are_text_and_swallow_no_row(tmp_path, texts):
    rows = "".join(f"a.wav\tann\t{text}\n" for text in texts)

    assert [each.text for each in read(tmp_path, "audio\tspeaker\ttext\n" + rows)] == texts


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "no header"),
        ("a.wav\tann\thello\n", "no header"),
        ("audio\tspeaker\ttext\n", "lists no recordings"),
        (PLAIN + "c.wav\thello\n", "line 4: no text cell"),
        (PLAIN + "\tann\thello\n", "line 4: the audio cell is empty"),
        ("audio,speaker,text\na.wav,ann,well, hello\n", "line 2: more cells"),
        (bytes(range(129, 256)), "not a text file"),
    ],
)
def test_a_faulty_manifest_is_refused_with_the_cause(tmp_path, content, complaint):
    with pytest.raises(DictateError, match=complaint):
        read(tmp_path, content)


def test_a_missing_manifest_is_named(tmp_path):
    with pytest.raises(DictateError, match=r"gone\.tsv: No such file"):
        read_manifest(tmp_path / "gone.tsv")
