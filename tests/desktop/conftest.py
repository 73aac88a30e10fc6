"""Desktop runs in the test's process, against the private servers of tests/system."""

import os
import subprocess
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from dictate.desktop import Desktop
from tests.desktop.helpers import QT_TARGET, Target
from tests.desktop.x_server import User
from tests.system import conftest as system
from tests.system.conftest import need
from tests.system.helpers import wait_until

environment, start, output_of = system.environment, system.start, system.output_of
dictate, microphone, screen = system.dictate, system.microphone, system.screen


@pytest.fixture
def move_in(environment):
    """Gives this process the environment that its children have by then."""
    with patch.dict(os.environ, environment, clear=True):
        yield lambda: os.environ.update(environment)


@pytest.fixture
def open_desktop(move_in):
    desktops = []

    def open_desktop():
        move_in()
        desktops.append(Desktop())
        return desktops[-1]

    yield open_desktop
    for desktop in desktops:
        desktop.close()


@pytest.fixture
def launch(start, tmp_path):
    """Starts an application that takes the name of a file to report in."""
    numbers = count()

    def launch(*options, program=QT_TARGET):
        file = tmp_path / f"target{next(numbers)}.json"
        return Target(file, start(*program, file, *options, stderr=subprocess.DEVNULL))

    return launch


@pytest.fixture
def start_bus(start, environment):
    """A private bus, which starts no services."""
    need("dbus-daemon")

    def start_bus(variable="DBUS_SESSION_BUS_ADDRESS"):
        settings = Path(environment["HOME"], f"{variable}.conf")
        settings.write_text(
            f"<busconfig><listen>unix:dir={environment['HOME']}</listen>"
            '<policy context="default"><allow own="*"/><allow send_destination="*"/>'
            '<allow receive_sender="*"/></policy></busconfig>'
        )
        bus = start("dbus-daemon", f"--config-file={settings}", "--print-address", "--nofork")
        environment[variable] = bus.stdout.readline().strip()

    return start_bus


@pytest.fixture
def user(screen, environment, move_in):
    need("setxkbmap")
    user = User(environment["DISPLAY"])
    yield user
    user.display.close()


@pytest.fixture
def desktop(user, open_desktop):
    """On X11."""
    desktop = open_desktop()
    yield desktop
    desktop.close()  # While the server still runs.


@pytest.fixture
def focus_on(output_of):
    def focus_on(title):
        window = wait_until(
            lambda: output_of("xdotool", "search", "--onlyvisible", "--name", title)
        )
        output_of("xdotool", "windowfocus", "--sync", window.split()[0])

    return focus_on
