"""Checks that Windows' Python runs. Usage: python -m tests.desktop.on_windows CHECK FOLDER"""

import ctypes
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

from dictate.desktop import Desktop, NotTyped, autostart
from dictate.desktop.instance import AlreadyRunning, Instance, Request
from dictate.errors import DictateError
from dictate.writing.field import Key
from tests.desktop.helpers import HARD_TEXT, Target, eventually, span_of, write

CTRL, ALT, SPACE, END, RELEASE = 0xA2, 0xA4, 0x20, 0x23, 2
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@contextmanager
def application(name, *options):
    file = Path(sys.argv[2], f"{name}.json")
    command = [sys.executable, Path(__file__).with_name("windows_target.py"), file, *options]
    with subprocess.Popen(command, **PIPES) as process:
        try:
            Target(file).shows(True, "is_focused")
            yield Target(file)
        finally:
            process.kill()


def user_keys(*keys, flags=0):
    for key in keys:
        ctypes.windll.user32.keybd_event(key, 0, flags, 0)


def refuses(kind, action, *arguments):
    try:
        action(*arguments)
    except kind:
        return True
    return False


def typing():
    with Desktop() as desktop, application("notes") as notes:
        write(desktop, "one two three")
        with desktop.aimed_at(spoken_at := desktop.focus()) as field:
            field.replace(span_of(field, " three"), "")
            field.select(span_of(field, "one"))
        write(desktop, HARD_TEXT)
        notes.shows(HARD_TEXT + " two")
        assert (spoken_at.application, spoken_at.is_own) == ("python", False)

        user_keys(END)
        user_keys(END, flags=RELEASE)
        with desktop.aimed_at(desktop.focus()) as field:
            assert field.text() == ""
            field.press(Key("backspace"))
        notes.shows(HARD_TEXT + " tw")

        with application("login", "password"):
            assert (spoken_at.is_password, desktop.focus().is_password) == (False, True)
            assert refuses(NotTyped, write, desktop, "private", spoken_at)


def hotkey():
    changes = []
    with Desktop() as desktop, Desktop() as other, application("notes") as notes:
        desktop.bind_hotkey("ctrl+alt+space", changes.append)
        assert refuses(DictateError, other.bind_hotkey, "ctrl+alt+space", print)
        write(desktop, "One")
        user_keys(CTRL, ALT, SPACE)
        eventually(lambda: changes, [True])
        write(desktop, " two")
        user_keys(SPACE, SPACE)  # As auto-repeat does.
        user_keys(SPACE, ALT, CTRL, flags=RELEASE)
        eventually(lambda: changes, [True, False])
        write(desktop, ".")
        notes.shows("One two.")
        assert desktop.field.text() == "One two."


def instance():
    requests = []
    with closing(Instance(requests.append)):
        assert refuses(AlreadyRunning, Instance, print)
        subprocess.run([sys.executable, "-m", "dictate", "toggle", "--press"], check=True, **PIPES)
    assert requests == [Request.PRESS]

    for is_wanted in (True, False):
        autostart.set_start_at_login(is_wanted)
        assert autostart.starts_at_login() == is_wanted


globals()[sys.argv[1]]()
