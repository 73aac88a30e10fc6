import signal

import numpy as np
import pytest
import soundfile

from dictate.cli.main import main
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.phrases import PhraseStore


@pytest.fixture
def adapt(capsys, monkeypatch):
    def run(*arguments):
        return main(["adapt", "--model", "classic", *map(str, arguments)]), *capsys.readouterr()

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    handler = signal.getsignal(signal.SIGINT)
    yield run
    signal.signal(signal.SIGINT, handler)


def manifest(folder, *rows):
    lines = ["audio\tspeaker\ttext", *(f"{audio}\tme\t{text}" for audio, text in rows)]
    (folder / "list.tsv").write_text("\n".join(lines))
    return folder / "list.tsv"


def test_a_long_recording_is_cut_between_its_words(adapt, tmp_path, profile, readings, monkeypatch):
    attempt = Attempt("classic", 0.0, 5, 1, 60.0, 80, 40, 30, True)
    monkeypatch.setattr("dictate.cli.adapt.adapt", lambda *_, **__: attempt)
    text = " ".join(phrase.text for phrase in readings[:14])
    samples = np.concatenate([phrase.samples for phrase in readings[:14]])
    soundfile.write(tmp_path / "long.wav", samples, 16000)

    status, out, err = adapt(manifest(tmp_path, ("long.wav", text)))

    stored = PhraseStore(profile).listed()
    assert status == 0 and "40 unadapted, 30 adapted" in out and "with their audio" in err
    assert " ".join(phrase.text for phrase in stored) == text
    assert len(stored) > 2 and all(phrase.duration_s <= 16 for phrase in stored)
    assert sum(phrase.duration_s for phrase in stored) > 0.8 * len(samples) / 16000


def test_a_missing_recording_stores_nothing(adapt, tmp_path, profile, reader):
    status, _, err = adapt(manifest(tmp_path, (reader[0].audio, reader[0].text), ("no.wav", "hi")))

    assert status == 1 and "no.wav does not exist" in err
    assert PhraseStore(profile).listed() == []


def test_with_no_phrases_it_says_what_to_do(adapt):
    status, _, err = adapt()

    assert status == 1 and "MANIFEST" in err


def test_reset_keeps_the_recordings(adapt, adapted):
    assert adapt("--reset")[0] == 0

    assert Adaptations(adapted).adapted_models() == Adaptations(adapted).attempts() == []
    assert len(PhraseStore(adapted).listed()) == 24
