import pytest

from dictate.errors import DictateError
from dictate.training.corpora import (
    BENCHMARK_SPEAKERS,
    LIBRISPEECH_TRAINING_PARTS,
    Utterance,
    an4,
    librispeech,
    noise_recordings,
    speechocean,
    training_utterances,
)


@pytest.fixture
def corpora(tmp_path):
    for speaker, part in enumerate([*LIBRISPEECH_TRAINING_PARTS, "test-clean"]):
        chapter = tmp_path / "LibriSpeech" / part / str(speaker) / "7"
        chapter.mkdir(parents=True)
        (chapter / f"{speaker}-7.trans.txt").write_text(f"{speaker}-7-0000 IT'S HERE\n\n")
    ages = {"0001": 6, "0002": 30, "0003": 18, "0036": 25}
    tables = {
        "text": [f"u{speaker}\tWE CALL IT BEAR" for speaker in ages],
        "wav.scp": [f"u{speaker}\tWAVE/{speaker}.WAV" for speaker in ages],
        "utt2spk": [f"u{speaker} {speaker}" for speaker in ages],
        "spk2age": [f"{speaker}\t{age}" for speaker, age in ages.items()],
    }
    (tmp_path / "speechocean762/train").mkdir(parents=True)
    for name, lines in tables.items():
        (tmp_path / "speechocean762/train" / name).write_text("\n".join(lines))
    return tmp_path


def numbers(utterances):
    return [utterance.speaker.partition("-")[2] for utterance in utterances]


def test_librispeech_layout(corpora):
    part = corpora / "LibriSpeech/dev-clean"

    assert librispeech(part) == [
        Utterance(part / "0/7/0-7-0000.flac", "librispeech-0", "IT'S HERE")
    ]


def test_an4_layout(tmp_path):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/an4_train.fileids").write_text("an4_clstk/fash/an251-fash-b\n")
    (tmp_path / "etc/an4_train.transcription").write_text("<s> YES </s> (an251-fash-b)\n")

    assert an4(tmp_path) == [
        Utterance(tmp_path / "wav/an4_clstk/fash/an251-fash-b.wav", "an4-fash", "YES")
    ]


def test_speechocean_speakers_can_be_selected(corpora):
    root = corpora / "speechocean762"

    assert numbers(speechocean(root)) == ["0001", "0002", "0003"]
    assert speechocean(root, adults_only=True, leave_out={"0002"}) == [
        Utterance(root / "WAVE/0003.WAV", "speechocean-0003", "WE CALL IT BEAR")
    ]


def test_training_leaves_out_test_splits_and_benchmark_speakers(corpora):
    assert numbers(training_utterances(corpora)) == ["0", "1", "2", "0002", "0003"]


def test_the_benchmark_speakers_are_those_of_the_accented_set(speech):
    rows = (speech / "accented/manifest.tsv").read_text().splitlines()[1:]

    assert {row.split("\t")[1] for row in rows} == BENCHMARK_SPEAKERS


def test_noise_under_a_narrower_licence_is_left_out(tmp_path):
    folder = tmp_path / "noise/ESC-10/002 - Rain"
    folder.mkdir(parents=True)
    (folder / "1-17367-A.ogg").touch()
    (folder / "1-40730-A.ogg").touch()

    assert noise_recordings(tmp_path) == [folder / "1-17367-A.ogg"]


@pytest.mark.parametrize("corpus", [an4, librispeech, speechocean, noise_recordings])
def test_a_missing_corpus_is_named(tmp_path, corpus):
    with pytest.raises(DictateError, match="absent"):
        corpus(tmp_path / "absent")
