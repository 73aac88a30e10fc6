"""Headless sway and GNOME Shell, with Qt, GTK and terminal applications."""

import getpass
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from jeepney import DBusAddress

from dictate.desktop import NotTyped
from dictate.desktop.bus import Bus
from dictate.errors import DictateError
from dictate.writing.field import Ability, Key
from tests.desktop.helpers import (
    HARD_TEXT,
    MANY_SYMBOLS,
    QT_TARGET,
    dictate_the_sample,
    eventually,
    revise_a_sentence,
    set_preferences,
    write,
)
from tests.system.conftest import need
from tests.system.helpers import is_the_sample, wait_until

GTK_TARGET = ["/usr/bin/python3", str(Path(__file__).with_name("gtk_target.py"))]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
TOOLKITS = pytest.mark.parametrize("program", [QT_TARGET, GTK_TARGET], ids=["qt", "gtk"])


class Sway:
    def __init__(self, environment, start, output_of, start_bus):
        need("sway", "wtype", "foot")
        folder, self._output_of = Path(environment["XDG_RUNTIME_DIR"], "sway"), output_of
        folder.mkdir(mode=0o700)
        has_xwayland = all(map(shutil.which, ("Xwayland", "xhost")))
        display = folder / "display"
        admit_us = f"xhost +si:localuser:{getpass.getuser()}"  # sway may run as another user.
        (folder / "config").write_text(f"exec {admit_us} && echo $DISPLAY >{display}\n")
        user = []
        if os.geteuid() == 0:  # sway will not run as root.
            user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
            folder.parent.chmod(0o711)
            shutil.chown(folder, "nobody")
        settings = ["WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1"]
        settings.append(f"XDG_RUNTIME_DIR={folder}")
        start("env", *settings, *user, "sway", "-c", folder / "config", **QUIET)
        environment["WAYLAND_DISPLAY"] = str(wait_until(lambda: [*folder.glob("wayland-?")])[0])
        if has_xwayland:  # Only our overlay uses it.
            environment["DISPLAY"] = wait_until(
                lambda: display.exists() and display.read_text().strip()
            )

    def tap(self, name):
        self._output_of("wtype", "-k", name)


class Gnome:
    def __init__(self, environment, start, output_of, start_bus):
        need("gnome-shell", "ibus", "foot")
        start_bus("DBUS_SESSION_BUS_ADDRESS")
        start_bus("DBUS_SYSTEM_BUS_ADDRESS")
        options = ["--headless", "--wayland", "--no-x11", "--virtual-monitor", "640x480"]
        start("gnome-shell", *options, "--wayland-display", "wl", start_new_session=True, **QUIET)
        environment["WAYLAND_DISPLAY"] = "wl"
        self.engine = lambda: output_of("ibus", "engine").strip()
        wait_until(self.engine)
        self._bus = Bus(environment["DBUS_SESSION_BUS_ADDRESS"], lambda _: None)
        name = "org.gnome.Mutter.RemoteDesktop"
        remote = DBusAddress("/org/gnome/Mutter/RemoteDesktop", name, name)
        self._session = DBusAddress(
            *self._bus.call(remote, "CreateSession"), name, f"{name}.Session"
        )
        self._bus.call(self._session, "Start")
        time.sleep(2)  # The overview is still opening.
        self.tap("Escape")

    def tap(self, name):
        for is_down in (True, False):
            keycode = {"Escape": 1, "Left": 105, "x": 45}[name]
            self._bus.call(self._session, "NotifyKeyboardKeycode", "ub", keycode, is_down)

    def close(self):
        self._bus.close()


@pytest.fixture(params=[Sway, Gnome], ids=["sway", "gnome"])
def compositor(request, environment, start, output_of, start_bus):
    environment.update(QT_QPA_PLATFORM="wayland", GDK_BACKEND="wayland", NO_AT_BRIDGE="1")
    compositor = request.param(environment, start, output_of, start_bus)
    yield compositor
    if isinstance(compositor, Gnome):
        compositor.close()
        output_of("ibus", "exit")


@pytest.fixture
def desktop(compositor, open_desktop):
    with open_desktop() as desktop:
        assert desktop.problem is None
        desktop.begin()
        yield desktop


@pytest.fixture
def open_target(desktop, launch):
    def open_target(*options, program=QT_TARGET):
        before = desktop.focus()
        target = launch(*options, program=program)
        wait_until(lambda: target["is_focused"] and not before.holds(desktop.focus()))
        time.sleep(0.5)  # For the field to announce itself.
        return target

    return open_target


@TOOLKITS
def test_text_is_exact_and_can_be_revised_until_the_cursor_moves(
    desktop, compositor, open_target, program
):
    notes = open_target(program=program)
    revise_a_sentence(desktop, notes)
    desktop.end()
    desktop.begin()
    with desktop.aimed_at(desktop.focus()) as field:
        assert (field.text(), Ability.DELETE in field.abilities) == ("1 and two", True)

    write(desktop, HARD_TEXT * 3)
    notes.shows(f"1 and{HARD_TEXT * 3} two")
    compositor.tap("Left")
    eventually(lambda: known_text(desktop), "")


def known_text(desktop):
    with desktop.aimed_at(desktop.focus()) as field:
        return field.text()


def test_a_password_field_is_known_and_text_for_another_field_is_held(desktop, open_target):
    notes = open_target(program=GTK_TARGET)
    spoken_at = desktop.focus()
    login = open_target("password", program=GTK_TARGET)
    with pytest.raises(NotTyped):
        write(desktop, "private", spoken_at)
    write(desktop, "secret")

    login.shows("secret")
    assert (spoken_at.is_password, desktop.focus().is_password) == (False, True)
    assert notes["text"] == known_text(desktop) == ""


def test_a_line_break_enters_nothing_in_a_terminal(desktop, start, tmp_path):
    lines = tmp_path / "lines"
    start("foot", "sh", "-c", 'exec cat >"$0"', lines, **QUIET)
    wait_until(lambda: lines.exists() and desktop.focus().window is not None)
    time.sleep(0.5)
    write(desktop, "one\ntwo é")
    with desktop.aimed_at(desktop.focus()) as field:
        assert Ability.DELETE not in field.abilities
        field.press(Key("enter"))

    eventually(lines.read_text, "one two é\n")


def test_speech_arrives_and_the_keyboard_goes_on_working(
    desktop, compositor, open_target, microphone
):
    notes = open_target()
    compositor.tap("x")
    notes.shows("x")
    text = dictate_the_sample(desktop, microphone)
    compositor.tap("x")

    notes.shows(f"x{text}x")
    assert is_the_sample(text)


def test_the_program_types_speech_between_two_toggles(
    compositor, dictate, launch, microphone, output_of, environment
):
    set_preferences()
    program = dictate()
    wait_until(lambda: dictate("toggle", "--release").wait() == 0)
    time.sleep(6)  # For its window to appear, and take the focus.
    notes = launch()
    wait_until(lambda: notes["is_focused"])
    assert dictate("toggle").wait() == 0
    wait_until(microphone.is_recorded)
    microphone.play_sample()
    if "DISPLAY" in environment:
        assert output_of("xdotool", "search", "--onlyvisible", "--name", "Dictate overlay")
    assert dictate("toggle").wait() == 0

    wait_until(lambda: is_the_sample(notes["text"]) and not microphone.is_recorded())
    assert notes["is_focused"]
    program.kill()
    assert "Traceback" not in program.stderr.read()


@pytest.mark.parametrize("compositor", [Gnome], indirect=True)
def test_gnome_gets_its_engine_back_and_refuses_what_it_cannot_do(desktop, compositor, open_target):
    open_target()
    with desktop.aimed_at(desktop.focus()) as field, pytest.raises(DictateError, match=r"Ctrl\+S"):
        field.press(Key("s", frozenset({"ctrl"})))
    with pytest.raises(DictateError, match="dictate toggle"):
        desktop.bind_hotkey("F9", print)
    write(desktop, "text")
    assert compositor.engine() == "dictate"
    desktop.end()
    compositor.tap("x")
    eventually(lambda: compositor.engine().startswith("xkb:"))

    desktop.begin()
    assert compositor.engine() == "dictate"
    desktop.close()
    assert compositor.engine().startswith("xkb:")


@pytest.mark.parametrize("compositor", [Sway], indirect=True)
def test_sway_types_with_keys_where_there_is_no_input_method(desktop, environment, open_target):
    environment["QT_IM_MODULE"] = "compose"
    notes = open_target()
    write(desktop, HARD_TEXT + MANY_SYMBOLS)
    with desktop.aimed_at(desktop.focus()) as field:
        assert Ability.DELETE not in field.abilities
        field.press(Key("s", frozenset({"ctrl"})))

    notes.shows(HARD_TEXT + MANY_SYMBOLS)
    notes.shows(1, "saves")
    assert desktop.focus().application == "notes"


@pytest.mark.parametrize("compositor", [Gnome], indirect=True)
def test_gnome_goes_on_after_ibus_restarts(desktop, compositor, open_target, output_of):
    notes, address = open_target(), output_of("ibus", "address")
    output_of("ibus", "restart")
    wait_until(lambda: output_of("ibus", "address") != address and compositor.engine())
    desktop.end()
    desktop.begin()
    compositor.tap("x")
    notes.shows("x")
    write(desktop, "again")

    notes.shows("xagain")
