"""Typing and the hotkey under Xvfb, into other processes."""

import signal
import sys
import time

import pytest
from Xlib import X

from dictate.desktop import NotTyped
from dictate.desktop.x11 import keyboard
from dictate.errors import DictateError
from dictate.writing.field import Key
from dictate.writing.writer import Writer
from tests.desktop.helpers import (
    HARD_TEXT,
    MANY_SYMBOLS,
    dictate_the_sample,
    eventually,
    revise_a_sentence,
    say,
    span_of,
    write,
)
from tests.system.conftest import need
from tests.system.helpers import is_the_sample, wait_until

LAYOUTS = ["us", "de", "fr", "ru"]


@pytest.fixture
def open_notes(user, launch, focus_on):
    def open_notes():
        notes = launch()
        focus_on(notes.file.stem)
        notes.shows(True, "is_focused")
        return notes

    return open_notes


@pytest.fixture
def notes(open_notes):
    return open_notes()


@pytest.fixture
def open_xterm(user, start, focus_on, tmp_path):
    """Returns a way to read the lines that have been entered."""
    need("xterm")

    def open_xterm(*options):
        lines = tmp_path / "lines"
        start("xterm", "-T", "shell", *options, "-e", "sh", "-c", 'exec cat >"$0"', lines)
        wait_until(lines.exists)
        focus_on("shell")
        return lambda: lines.read_text(errors="replace")

    return open_xterm


def press(desktop, name, *modifiers):
    with desktop.aimed_at(desktop.focus()) as field:
        field.press(Key(name, frozenset(modifiers)))


def test_text_and_shortcuts_are_exact_under_each_layout(desktop, notes, user, output_of):
    for count, layout in enumerate(LAYOUTS, start=1):
        output_of("setxkbmap", layout)
        keymap = user.keymap()
        write(desktop, HARD_TEXT)
        press(desktop, "s", "ctrl")
        notes.shows(HARD_TEXT * count)
        notes.shows(count, "saves")

    desktop.close()
    assert user.keymap() == keymap
    assert user.display.get_selection_owner(user.display.get_atom("CLIPBOARD")) == X.NONE


def test_a_terminal_gets_exact_text_and_no_enter_until_it_is_asked_for(
    desktop, open_xterm, output_of
):
    entered = open_xterm()
    assert (desktop.focus().application, desktop.focus().is_terminal) == ("xterm", True)
    for count, layout in enumerate(LAYOUTS, start=1):
        output_of("setxkbmap", layout)
        write(desktop, HARD_TEXT + "\r\x04")
        press(desktop, "enter")
        eventually(entered, (HARD_TEXT.replace("\n", " ") + "  \n") * count)


def test_a_terminal_is_known_under_any_name(desktop, open_xterm):
    entered = open_xterm("-class", "Letters", "-name", "letters")
    write(desktop, "one\ntwo")
    press(desktop, "enter")

    eventually(entered, "one two\n")


def test_the_users_group_and_caps_lock_change_nothing_and_are_kept(desktop, notes, user, output_of):
    output_of("setxkbmap", "us,ru", "-option", "grp:sclk_toggle")
    user.tap("caps")
    user.tap("scrolllock")
    user.tap("q")
    write(desktop, HARD_TEXT)
    user.tap("q")

    notes.shows(f"Й{HARD_TEXT}Й")


def test_a_layout_that_only_the_real_keyboard_has(desktop, notes, user, output_of):
    output_of("setxkbmap", "-device", str(user.keyboard), "de")
    user.tap("y")
    write(desktop, "yz@")

    notes.shows("zyz@")


def test_a_slow_application_gets_more_symbols_than_there_are_spare_keys(desktop, notes, start):
    notes.process.send_signal(signal.SIGSTOP)
    start("sh", "-c", f"sleep 1; kill -CONT {notes.process.pid}")
    write(desktop, MANY_SYMBOLS)

    notes.shows(MANY_SYMBOLS)


def test_spare_keys_come_back_when_idle_and_after_a_crash(
    notes, user, open_desktop, output_of, monkeypatch
):
    keymap = user.keymap()
    crash = "d = Desktop(); write(d, '世'); os._exit(0)"
    imports = "import os; from dictate.desktop import *; from tests.desktop.helpers import write"
    output_of(sys.executable, "-c", f"{imports}; {crash}")
    notes.shows("世")
    assert user.keymap() != keymap

    monkeypatch.setattr(keyboard, "KEEP_S", 0.1)
    with open_desktop() as desktop:
        assert user.keymap() == keymap
        write(desktop, "界")
        notes.shows("世界")
        eventually(user.keymap, keymap)


def test_text_arrives_while_the_hotkey_is_held(desktop, notes, user):
    changes = []
    desktop.bind_hotkey("Ctrl+Alt+Space", changes.append)
    write(desktop, "before ")
    user.hold("ctrl", "alt", "space")
    time.sleep(0.9)  # Auto-repeat begins.
    write(desktop, HARD_TEXT)
    time.sleep(0.2)
    desktop.focus()
    assert changes == [True]

    user.release("space", "alt", "ctrl")
    eventually(lambda: changes, [True, False])
    write(desktop, ".")
    notes.shows(f"before {HARD_TEXT}.")
    assert desktop.field.text() == f"before {HARD_TEXT}."
    assert user.modifiers() == 0


def test_the_hotkey_follows_the_layout_and_ignores_locks(desktop, user, output_of):
    changes = []
    desktop.bind_hotkey("ctrl+z", changes.append)
    user.tap("caps")
    for count, (layout, place) in enumerate([("us", "z"), ("de", "y"), ("ru", "z")], start=1):
        output_of("setxkbmap", layout)
        desktop.focus()
        user.tap("ctrl", place)
        eventually(lambda: changes, [True, False] * count)


def test_a_taken_hotkey_is_named_and_can_be_had_once_free(desktop, open_desktop):
    with open_desktop() as other:
        other.bind_hotkey("F9", print)
        with pytest.raises(DictateError, match="Another program has the hotkey F9"):
            desktop.bind_hotkey("f9", print)
    desktop.bind_hotkey("f9", print)

    assert desktop.hotkey == "F9"


def test_dictated_text_can_be_revised_until_the_user_acts(desktop, notes, user):
    revise_a_sentence(desktop, notes)
    with desktop.aimed_at(desktop.focus()) as field:
        field.select(span_of(field, "two"))
    notes.shows("two", "selected")

    for act in (lambda: user.tap("end"), lambda: user.click(200, 200)):
        write(desktop, "x")
        assert desktop.field.text()
        act()
        with desktop.aimed_at(desktop.focus()) as field:
            assert field.text() == ""


def test_spoken_commands_work_until_the_cursor_moves(desktop, notes, user):
    writer = Writer(desktop.field)
    say(desktop, writer, "dear Anna comma new line", "the red door", "is shut", "scratch that")
    say(desktop, writer, "select red", "green", "press control s")
    notes.shows("Dear Anna,\nthe green door")
    notes.shows(1, "saves")

    user.tap("end")
    say(desktop, writer, "period")
    user.tap("home")
    assert say(desktop, writer, "scratch that")
    user.tap("x")
    notes.shows("Dear Anna,\nxthe green door.")


def test_text_is_held_if_the_focus_has_moved(desktop, open_notes, focus_on):
    first = open_notes()
    spoken_at = desktop.focus()
    second = open_notes()
    with pytest.raises(NotTyped, match="focus has moved"):
        write(desktop, "private", spoken_at)
    write(desktop, "second")
    focus_on(first.file.stem)
    write(desktop, "first", spoken_at)

    first.shows("first")
    second.shows("second")
    assert (spoken_at.application, spoken_at.is_own) == ("notes", False)


def test_text_is_held_while_a_lock_screen_has_the_keyboard(desktop, notes, user):
    root = user.display.screen().root
    root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)

    with pytest.raises(NotTyped, match="lock screen") as refusal:
        write(desktop, "private")
    assert refusal.value.rest == "private"


def test_speech_arrives_in_another_application(desktop, notes, microphone):
    notes.shows(dictate_the_sample(desktop, microphone))

    assert is_the_sample(notes["text"])
