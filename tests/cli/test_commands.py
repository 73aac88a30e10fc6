import json
import sys
from pathlib import Path

import pytest

from dictate.errors import DictateError
from tests.fakes import FakeSource, fake_session, write_recording


def test_one_file_gives_just_its_text(dictate):
    result = dictate("transcribe", "a.wav")

    assert (result.status, result.out, result.err) == (0, "one two\nthree\n", "")


def test_several_files_get_headings(dictate):
    result = dictate("transcribe", "a.wav", "b.wav")

    assert result.out == "==> a.wav <==\none two\nthree\n==> b.wav <==\nfour\n"


def test_each_bad_file_gets_one_line_and_the_others_are_done(dictate):
    Path("empty.wav").touch()
    Path("words.mp3").write_text("not audio")
    bad = ["gone.wav", "empty.wav", "words.mp3"]

    result = dictate("transcribe", "--format", "json", "./a.wav", *bad, "b.wav")

    assert result.status == 1
    assert [json.loads(line)["file"] for line in result.out.splitlines()] == ["./a.wav", "b.wav"]
    assert [line.split()[1] for line in result.err.splitlines()] == bad


def test_text_before_the_damage_is_kept(dictate):
    write_recording(Path("cut.wav"), "one. seven. two")

    result = dictate("transcribe", "--format", "json", "cut.wav")

    assert json.loads(result.out)["text"] == "one"
    assert (result.status, result.err) == (1, "dictate: cut.wav is cut short\n")


def test_output_dir_gets_a_file_for_each_good_recording(dictate):
    result = dictate("transcribe", "--format=srt", "--output-dir=out", "a.wav", "gone.wav", "b.wav")

    assert result.out == ""
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.srt", "b.srt"]
    assert Path("out/b.srt").read_text() == "1\n00:00:00,000 --> 00:00:01,000\nfour\n\n"


def test_an_edited_transcript_is_replaced_only_on_request(dictate):
    Path("b.txt").write_text("mine")

    refused = dictate("transcribe", "--output-dir=.", "a.wav", "b.wav")

    assert (refused.status, Path("b.txt").read_text()) == (1, "mine")
    assert "--overwrite" in refused.err
    assert dictate("transcribe", "--output-dir=.", "--overwrite", "b.wav").status == 0
    assert Path("b.txt").read_text() == "four\n"


def test_outputs_that_would_collide_are_refused(dictate):
    result = dictate("transcribe", "--output-dir=out", "a.wav", "other/a.mp3")

    assert result.status == 1
    assert "would both be written" in result.err


def test_an_output_dir_that_cannot_be_made_is_named(dictate):
    result = dictate("transcribe", "--output-dir=b.wav", "a.wav")

    assert (result.status, result.err) == (1, "dictate: b.wav: File exists\n")


def test_a_terminal_gets_a_progress_bar(dictate, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)

    result = dictate("transcribe", "a.wav")

    assert "0% |" in result.err
    assert result.out == "one two\nthree\n"


def test_evaluate_counts_by_speaker_and_leaves_out_bad_files(dictate):
    rows = ["audio\tspeaker\ttext", "a.wav\tann\tOne two three.", "b.wav\tbo\tfor now", "x\tcy\thi"]
    Path("m.tsv").write_text("\n".join(rows))

    result = dictate("evaluate", "m.tsv")

    assert [line.split() for line in result.out.splitlines()[1:4]] == [
        ["ann", "1", "0", "0", "0", "0.00%"],  # The normaliser makes "123" of both.
        ["bo", "2", "1", "1", "0", "100.00%"],
        ["all", "3", "1", "1", "0", "66.67%"],
    ]
    assert "0.5 s of audio" in result.out
    assert result.status == 1
    assert "1 of 3 recordings" in result.err


def test_align_gives_words_and_phones(dictate):
    text = dictate("align", "a.wav", "hi").out
    (word,) = json.loads(dictate("align", "a.wav", "hi", "--format", "json").out)["words"]

    assert text == "0.10\t0.50\thi\n0.10\t0.20\t\tHH\n0.20\t0.50\t\tAY\n"
    assert word["phones"][1] == {"phone": "AY", "start": 0.2, "end": 0.5}


@pytest.mark.parametrize(
    ("device", "complaint"), [("USB", "it is busy"), ("Other", "--list-devices")]
)
def test_listen_fails_with_the_microphone(dictate, monkeypatch, device, complaint):
    source = FakeSource(DictateError("it is busy"))
    monkeypatch.setattr("dictate.cli.listen.list_microphones", lambda: ["USB"])
    monkeypatch.setattr("dictate.cli.listen.Microphone", lambda _, recovers: source)
    monkeypatch.setattr("dictate.cli.listen.Session", lambda *given: fake_session(*given[:2]))

    result = dictate("listen", "--device", device)

    assert result.status == 1
    assert complaint in result.err
    assert "Listening" not in result.err
