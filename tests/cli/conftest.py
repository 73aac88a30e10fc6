import signal
from types import SimpleNamespace

import pytest

from dictate.cli.main import main
from tests.fakes import FakeRecognizer, FakeStore, write_recording


@pytest.fixture
def store(monkeypatch):
    store = FakeStore(monkeypatch)
    store.installed = True
    return store


@pytest.fixture
def dictate(capsys, monkeypatch, tmp_path, store):
    """Runs a command in this process, on a fake recognizer, in a folder with a.wav and b.wav."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Which `main` would set for later tests.
    write_recording(tmp_path / "a.wav", "one two. three")
    write_recording(tmp_path / "b.wav", "four")

    def run(*arguments):
        models = []

        def load(model, profile=None):
            models.append(model)
            return FakeRecognizer(model)

        monkeypatch.setattr("dictate.cli.batch.Recognizer", load)
        status = main(arguments)
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, models=models)

    interrupt_handler = signal.getsignal(signal.SIGINT)
    yield run
    signal.signal(signal.SIGINT, interrupt_handler)
