import pytest

from tests.fakes import FakeRecognizer, transcript


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("DICTATE_HOME", str(tmp_path / "home"))


def test_mimic_prints_the_document_and_any_notice(dictate):
    result = dictate("mimic", "scratch that", "hello comma world period", "oops", "scratch that")

    assert (result.status, result.out) == (0, "Hello, world.\n")
    assert result.err.count("\n") == 1


def test_mimic_knows_the_users_words(dictate):
    dictate("words", "add", "HbA1c", "--spoken", "a one c")

    assert dictate("mimic", "check a one c").out == "Check HbA1c\n"


def test_own_commands_are_added_listed_and_removed(dictate):
    dictate("commands", "add", "Sign off", "--text", "Yours,\n[name]")
    dictate("commands", "add", "save it", "--keys", "Ctrl + S")

    assert dictate("mimic", "sign off", "cap ana").out == "Yours,\nAna\n"
    assert "Presses ctrl+s" in dictate("commands").out
    dictate("commands", "remove", "sign off")
    assert dictate("mimic", "sign off").out == "Sign off\n"


def test_settings_are_kept(dictate):
    dictate("commands", "settings", "--punctuation", "automatic", "--off", "units")

    assert dictate("mimic", "twelve milligrams period").out == "12 milligrams period\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ("add", "wake up", "--text", "x"),
        ("add", "!", "--text", "x"),
        ("add", "go", "--keys", "ctrl+banana"),
        ("add", "go", "--text", " "),
        ("remove", "nothing"),
        ("settings", "--off", "colours"),
    ],
)
def test_a_bad_change_gets_one_line(dictate, arguments):
    result = dictate("commands", *arguments)

    assert (result.status, result.err.count("\n")) == (1, 1)


def test_transcribe_formats_unless_verbatim(dictate, monkeypatch):
    said = "give five milligrams period"
    monkeypatch.setattr(FakeRecognizer, "_phrases", lambda *_: iter([transcript(said)]))

    assert dictate("transcribe", "b.wav").out == "Give 5 mg.\n"
    assert dictate("transcribe", "--verbatim", "b.wav").out == said + "\n"
