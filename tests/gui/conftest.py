import os
from contextlib import nullcontext
from functools import partial

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from dictate.gui.dictation import Backend
from dictate.gui.window import MainWindow
from dictate.session import capture
from tests.fakes import PATIENCE_S, FakeRecognizer, FakeSource, FakeStore, fake_session


@pytest.fixture(scope="session")
def qapp_args():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    return ["dictate"]


@pytest.fixture
def until(qtbot):
    return partial(qtbot.waitUntil, timeout=PATIENCE_S * 1000)


@pytest.fixture
def store(monkeypatch):
    return FakeStore(monkeypatch)


@pytest.fixture
def microphones():
    """The name and the stand-in of each microphone that the window has asked for."""
    return []


@pytest.fixture
def played():
    """The blocks of sound that have reached the loudspeaker."""
    return []


@pytest.fixture
def answer(monkeypatch):
    """Sets what the user will say to a question, and to a dialog that asks for a file."""

    def answer(button=None, path="", kind=""):
        monkeypatch.setattr(QMessageBox, "exec", lambda _: button)
        for dialog in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), kind))

    return answer


@pytest.fixture
def open_window(qtbot, until, store, microphones, played, monkeypatch):
    monkeypatch.setattr(capture, "WAIT_S", PATIENCE_S)
    windows = []

    def microphone(name):
        microphones.append((name, FakeSource()))
        return microphones[-1][1]

    def open_window(
        model=None, load=FakeRecognizer, list_microphones=lambda: ["USB", "Headset"], profile=None
    ):
        def session(listener, model, profile):
            return fake_session(listener, model, load, profile)

        backend = Backend(session, microphone, list_microphones, lambda: nullcontext(played.append))
        window = MainWindow(model, backend, profile)
        windows.append(window)
        with qtbot.waitActive(window, timeout=PATIENCE_S * 1000):
            window.show()
            window.activateWindow()
        until(lambda: bool(window.dictation.model_name or window.dictation.is_broken))
        return window

    yield open_window
    for window in windows:
        window.hide()
        window.shut_down()
        window.deleteLater()


@pytest.fixture
def window(open_window):
    return open_window("classic")
