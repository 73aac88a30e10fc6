"""`dictate doctor`, and what the user is told where something cannot work."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.cli.main import main
from dictate.desktop import Focus, NotTyped
from dictate.desktop.keys import KEYS, MODIFIERS, describe, parse_hotkey
from dictate.errors import DictateError
from dictate.profile import path_of
from dictate.writing.field import Key
from tests.desktop.helpers import set_preferences


@pytest.fixture
def doctor(move_in, capsys):
    def doctor(*options):
        move_in()
        status = main(["doctor", *options])
        lines = capsys.readouterr().out.splitlines()
        return status, {line.split()[0]: " ".join(line.split()[1:]) for line in lines}

    return doctor


def test_a_working_desktop_passes(screen, microphone, start, doctor):
    start("pacat", "-d", "feed", "--volume=20000", "/dev/urandom")
    status, found = doctor()

    assert (status, list(found)) == (0, ["Microphone", "Model", "Hotkey", "Typing", "Profile"])
    assert found["Hotkey"] == "ok Ctrl+Alt+Space is free."
    assert "XTEST" in found["Typing"]
    assert "dictate models install" in found["Model"]


def test_the_microphone_and_hotkey_are_those_chosen_in_the_window(screen, microphone, doctor):
    set_preferences(microphone="Studio", hotkey="ctrl+f8")
    _, found = doctor()

    assert "“Studio”" in found["Microphone"]
    assert found["Hotkey"] == "ok Ctrl+F8 is free."


def test_each_fault_comes_with_its_remedy(microphone, doctor):
    path_of("default").parent.mkdir()
    path_of("default").write_text("not a profile" * 100)
    status, found = doctor("--model", "accurate", "--hotkey", "d")

    assert status == 1
    assert all(message.startswith("FAILED") for message in found.values())
    remedies = ["Unmute it", "models install", "Add Ctrl", "graphical session", "Restore a copy"]
    assert all(remedy in message for remedy, message in zip(remedies, found.values(), strict=True))


@pytest.mark.parametrize(
    ("platform", "variables", "reason"),
    [("darwin", {}, "cannot yet type"), ("linux", {"DISPLAY": "nonsense"}, "Check DISPLAY")],
)
def test_with_no_route_the_reason_is_given(
    environment, open_desktop, monkeypatch, platform, variables, reason
):
    environment.update(variables)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        desktop = open_desktop()
        desktop.begin()

    assert (desktop.route, desktop.focus()) == ("", Focus())
    with pytest.raises(NotTyped, match=reason), desktop.aimed_at(desktop.focus()):
        pass


@given(st.sampled_from(list(KEYS)), st.frozensets(st.sampled_from(list(MODIFIERS))))
def test_a_hotkey_is_read_as_it_is_shown(name, modifiers):
    key = Key(name, modifiers | {"ctrl"})

    assert parse_hotkey(describe(key)) == key


@pytest.mark.parametrize("text", ["", "ctrl", "ctrl+", "hyper+a", "shift+a", "space", "a+b"])
def test_what_cannot_be_a_hotkey_is_refused(text):
    with pytest.raises(DictateError):
        parse_hotkey(text)
