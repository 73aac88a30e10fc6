import os
from functools import partial

import pytest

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
def open_window(qtbot, until, store, microphones, monkeypatch):
    monkeypatch.setattr(capture, "WAIT_S", PATIENCE_S)
    windows = []

    def microphone(name):
        microphones.append((name, FakeSource()))
        return microphones[-1][1]

    def open_window(model=None, load=FakeRecognizer, list_microphones=lambda: ["USB", "Headset"]):
        backend = Backend(partial(fake_session, load_recognizer=load), microphone, list_microphones)
        window = MainWindow(model, backend)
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
