"""A tiny model in another alphabet, trained and used through the command line.

Its corpus is the words of the synthetic sample, shuffled, and spelled in Cyrillic.
"""

# ruff: noqa: RUF001
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.cli import train
from dictate.cli.main import main
from dictate.cli.train_arguments import FEATURES
from dictate.decoder import Window
from dictate.features.kinds import KINDS
from dictate.lock import locked
from dictate.paths import RESOURCES
from dictate.profile import Profile, managing
from dictate.recognizer import Recognizer
from dictate.transcript import Origin, Word
from dictate.vocabulary.store import Vocabulary
from dictate.writing.field import MemoryField
from dictate.writing.writer import Writer

SAMPLE = (
    "good morning and thank you for listening this is a sample of synthetic speech "
    "please try it with your own voice"
)
SPELLINGS = {"morning": "морнин", "thank": "сэнк", "listening": "лиснин", "sample": "сампл"}
SPELLINGS |= {"speech": "спич", "please": "плиз", "try": "трай", "voice": "войс"}


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("corpus"), np.random.default_rng(0)
    samples = read_audio(sample := RESOURCES / "sample.opus")
    clips = {
        SPELLINGS[word.written]: samples[round(word.start_s * 16000) : round(word.end_s * 16000)]
        for word in Recognizer("classic").align(sample, SAMPLE)
        if word.written in SPELLINGS
    }

    def record(text):
        pauses = (np.zeros(random.integers(800)) for _ in text)
        parts = [part for word in text.split() for part in (clips[word], next(pauses))]
        speech = random.uniform(0.5, 1) * np.pad(np.concatenate(parts), 4000)
        file = folder / f"{text}.wav"
        soundfile.write(file, speech + random.normal(0, 0.002, len(speech)), 16000)
        return file

    return record


@pytest.fixture(scope="module")
def manifest(record):
    random = np.random.default_rng(1)
    texts = [" ".join(random.choice([*SPELLINGS.values()], 4, replace=False)) for _ in range(40)]
    rows = [f"{record(text).name}\tona\t«{text.capitalize()}!»\n" for text in texts]
    file = record("плиз").with_name("corpus.tsv")
    file.write_text("audio\tspeaker\ttext\n" + "".join(rows) + "плиз.wav\tona\t\n", "utf-8")
    return file


@pytest.fixture(scope="module")
def model(manifest, tmp_path_factory):
    """Its first run is interrupted."""
    out = tmp_path_factory.mktemp("trained") / "моя модель"
    command = [sys.executable, "-m", "dictate", "train", manifest, "--out", out, "--letters"]
    command += ["--epochs", "0"]
    home = {"DICTATE_HOME": str(out.parent / "home"), "PYTHONIOENCODING": "utf-8"}
    options = {"stderr": subprocess.PIPE, "encoding": "utf-8", "env": os.environ | home}
    with subprocess.Popen(command, **options) as first:
        next(line for line in first.stderr if line.startswith("monophones..."))
        first.send_signal(signal.SIGINT)
        stopped = first.stderr.read()
    assert first.returncode == 130 and "carries on" in stopped and "Traceback" not in stopped

    second = subprocess.run(command, **options)
    assert second.returncode == 0, second.stderr
    assert "already made" in second.stderr and "flat start..." not in second.stderr
    assert "rows without text (1) are left out" in second.stderr
    return out


@pytest.fixture
def dictate(capsys, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Which `main` would set for later tests.

    def run(*arguments, status=0):
        found = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert found == status, err
        return (err if status else out).strip()

    interrupt_handler = signal.getsignal(signal.SIGINT)
    yield run
    signal.signal(signal.SIGINT, interrupt_handler)


def test_it_recognises_a_new_sentence_without_its_work_folder(dictate, model, record, tmp_path):
    copy = shutil.copytree(model, tmp_path / "copy", ignore=shutil.ignore_patterns("work"))
    text = "войс трай спич морнин плиз сэнк"
    assert dictate("transcribe", "--model", copy, record(text)) == text
    assert "войс" in dictate("align", "--model", copy, record(text), text.upper()).lower()


def test_a_word_in_its_alphabet_is_added_and_harms_no_other_model(dictate, model, record, tmp_path):
    assert "spoken form in English" in dictate("words", "add", "Плизтрай", status=1)
    dictate("words", "add", "--model", model, "ООО «Ромашка»", "--spoken", "сампл спич")
    dictate("words", "add", "apixaban", "--phones", "AH P IH K S")
    dictate("words", "suppress", "сампл")
    assert (
        dictate("transcribe", "--model", model, record("плиз сампл спич")) == "плиз ООО «Ромашка»"
    )

    managing.export_profile(Profile.named(), tmp_path / "copy")
    moved = managing.import_profile(tmp_path / "copy", "moved")
    assert len(Vocabulary(moved).entries()) == 3
    assert Recognizer("classic", moved).decoder.language.added.written(0) == "apixaban"
    refusal = dictate("words", "add", "--model", model, "Трай", "--audio", record("трай"), status=1)
    assert "spoken form" in refusal


def test_a_list_in_its_alphabet_is_read(dictate, model, record, tmp_path):
    (words := tmp_path / "words.csv").write_text("written,spoken\n!,трай\nВойсов,войс\n", "utf-8")
    dictate("words", "suppress", "войс")
    assert dictate("transcribe", "--model", model, "--words", words, record("войс")) == "Войсов"
    dictate("words", "import", "--model", model, words)
    assert dictate("transcribe", "--model", model, record("войс трай")) == "Войсов!"


def test_a_correction_teaches_a_word_and_its_pairs(dictate, model, record):
    audio = record("плиз трай спич")
    assert dictate("correct", "--model", model, audio, "плиз трай спичч") == "спичч"
    recognizer = Recognizer(model, "default")
    language = recognizer.decoder.language
    assert language.pronunciations("спичч") and language.counted_probability("трай", "спичч") > 0
    words = recognizer.transcribe(audio).words
    assert {"спич", "спичч"} <= {words[2].written, *recognizer.alternatives(audio, words[2:])}


def test_english_commands_and_rules_stand_aside(model, record):
    writer, samples = Writer(field := MemoryField()), read_audio(record("трай войс"))
    window = Window(0, samples, expected=writer.expected())
    words = Recognizer(model).decoder.words(window, Cancellation())
    words += [Word(w, w, 0, 0, 1, Origin.FOREIGN) for w in ("um", "colon", "i", "cap", "ten")]
    assert {word.origin for word in words} == {Origin.FOREIGN}
    writer.write(words)
    assert field.text() == "Трай войс um colon i cap ten"


def test_without_pytorch_it_says_so_and_keeps_the_gmm(model, manifest, monkeypatch, capsys):
    monkeypatch.setattr(train, "find_spec", lambda name: None)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    assert main(["train", str(manifest), "--out", str(model), "--letters"]) == 0
    assert "finish with the GMM" in capsys.readouterr().err


def test_a_folder_that_is_not_ours_or_is_busy_is_left_alone(dictate, model, manifest, tmp_path):
    (thesis := tmp_path / "language" / "thesis.txt").parent.mkdir()
    thesis.touch()
    for out in (tmp_path, thesis):
        assert "in use" in dictate("train", manifest, "--out", out, "--letters", status=1)
    assert [*tmp_path.rglob("*")] == [thesis.parent, thesis]
    with locked(model / "work" / ".lock", pytest.fail):
        assert "another" in dictate("train", manifest, "--out", model, "--letters", status=1)


def test_a_model_that_is_not_there_is_named(dictate, tmp_path):
    sample = RESOURCES / "sample.opus"
    for name, message in (("acurate", "no model called"), (tmp_path / "a", "is missing")):
        assert message in dictate("transcribe", "--model", name, sample, status=1)
    assert "holds no model" in dictate("transcribe", "--model", tmp_path, sample, status=1)


def test_every_kind_of_feature_is_offered():
    assert set(FEATURES) == set(KINDS)
