from threading import Event

import numpy as np
import pytest

from dictate.errors import DictateError
from dictate.gui.panels.help import HelpDialog
from dictate.gui.panels.preferences import Preferences
from dictate.gui.panels.welcome import WelcomeDialog
from dictate.session import capture
from dictate.writing.help import help_rows
from dictate.writing.settings import WritingSettings
from tests.fakes import PATIENCE_S, WORD, FakeSource
from tests.gui.panel_fixtures import host_fixture, say, shown  # noqa: F401


@pytest.fixture
def welcome(host, monkeypatch):
    monkeypatch.setattr(capture, "WAIT_S", PATIENCE_S)
    return lambda microphone: shown(
        WelcomeDialog(*host, Preferences(host[0]), microphone, lambda: ["USB"])
    )


class SteadySource(FakeSource):
    def __init__(self, level):
        super().__init__()
        self._block = np.full((WORD, 1), level, np.float32)

    def open(self, deliver):
        for _ in range(70):
            deliver(self._block)
        return super().open(deliver)


@pytest.mark.parametrize(
    ("level", "verdict"),
    [(0.2, "level is good"), (0, "Unmute"), (0.002, "Move closer"), (1, "distorts")],
)
def test_the_verdict_on_the_microphone(welcome, until, level, verdict):
    source = SteadySource(level)
    dialog = welcome(lambda name: source)
    until(lambda: verdict in dialog.notice.label.text())
    say(dialog, "get started")
    assert source.closed.wait(PATIENCE_S)
    assert Preferences().first_start_done


def test_another_microphone_is_tried_and_remembered(welcome, until):
    sources = {None: FakeSource(DictateError("Plug one in.")), "USB": SteadySource(0.2)}
    dialog = welcome(sources.get)
    until(lambda: dialog.notice.label.text() == "Plug one in." and dialog.devices.count() == 2)
    say(dialog, "USB")
    until(lambda: "level is good" in dialog.notice.label.text())
    assert Preferences().microphone == "USB"


def test_it_can_be_skipped_while_the_microphone_hangs(welcome):
    freed = Event()

    class HangingSource(FakeSource):
        def open(self, deliver):
            assert freed.wait(PATIENCE_S)
            return super().open(deliver)

    source = HangingSource()
    dialog = welcome(lambda name: source)
    say(dialog, "skip")
    assert not dialog.isVisible()
    assert Preferences().first_start_done
    freed.set()
    assert source.closed.wait(PATIENCE_S)


def test_help_is_searched_by_voice(host):
    rows = help_rows(WritingSettings())
    dialog = shown(HelpDialog(*host, rows))

    def listed():
        return [dialog.table.item(at, 0).text() for at in range(dialog.table.rowCount())]

    everything = listed()
    assert all(f"“{each.spoken[0]}”" in " ".join(everything) for each in rows)
    say(dialog, "Scratch")
    assert "“scratch that”" in listed()[1]
    assert "“comma”" not in listed()
    say(dialog, "zebra")
    assert not listed()
    assert "Nothing matches" in dialog.hint.text()
    say(dialog, "clear")
    assert listed() == everything
