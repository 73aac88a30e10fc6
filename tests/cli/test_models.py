import io
import sys
from pathlib import Path

import pytest

from dictate.acoustic.store import Offline


@pytest.fixture(autouse=True)
def first_use(store):
    store.installed = False


@pytest.fixture
def type_at_terminal(monkeypatch):
    def type_at_terminal(keys):
        monkeypatch.setattr(sys, "stdin", io.StringIO(keys))
        monkeypatch.setattr("dictate.cli.models.can_ask", lambda: True)

    return type_at_terminal


def test_a_script_is_told_the_size_and_gets_the_model(dictate):
    result = dictate("transcribe", "b.wav")

    assert result.err.index("2.5 GB") < result.err.index("Downloading")
    assert (result.models, result.out) == (["accurate"], "four\n")
    assert dictate("transcribe", "b.wav").err == ""


@pytest.mark.parametrize(
    ("keys", "model"), [("\n", "accurate"), ("what\nYes\n", "accurate"), ("", "compact")]
)
def test_a_person_is_asked(dictate, type_at_terminal, keys, model):
    type_at_terminal(keys)

    assert dictate("transcribe", "b.wav").models == [model]


def test_a_no_is_remembered(dictate, type_at_terminal, store):
    type_at_terminal("n\ny\n")
    first, second = dictate("transcribe", "b.wav"), dictate("transcribe", "b.wav")

    assert "[Y/n]" in first.err
    assert "[Y/n]" not in second.err
    assert "dictate models install" in second.err
    assert (second.models, store.sources) == (["compact"], [])


def test_offline_the_embedded_model_serves_unless_the_other_was_demanded(dictate, store):
    store.fault = Offline("Cannot reach the server.")
    default = dictate("transcribe", "b.wav")
    demanded = dictate("transcribe", "--model", "accurate", "b.wav")

    assert (default.status, default.out) == (0, "four\n")
    assert "Cannot reach the server.\nUsing the compact model" in default.err
    assert (demanded.status, demanded.out) == (1, "")


@pytest.mark.parametrize(
    "command",
    [
        "transcribe --model classic b.wav",
        "--model classic transcribe b.wav",
        "transcribe mistyped.wav",
        "models list",
    ],
)
def test_these_fetch_nothing(dictate, store, command):
    dictate(*command.split())

    assert store.sources == []


def test_install_list_and_remove(dictate, store):
    assert "not installed (2.5 GB)" in dictate("models").out
    assert dictate("models", "install", "--from", "usb").status == 0
    assert dictate("models", "list").out.split()[:2] == ["accurate", "installed"]
    assert dictate("models", "remove").status == 0

    assert dictate("transcribe", "b.wav").models == ["compact"]
    assert store.sources == [Path("usb")]
