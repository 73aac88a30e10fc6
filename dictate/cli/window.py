"""`dictate` with no command."""

import os
import sys
from argparse import Namespace
from contextlib import closing

from dictate.cli.terminal import complain, say
from dictate.desktop.instance import AlreadyRunning, Instance, Request, send
from dictate.errors import DictateError
from dictate.profile import Profile

_WITHOUT_A_WINDOW = "`dictate transcribe FILE` and `dictate listen` work without a window."
_INSTALL_LIBRARIES = (
    "on Debian or Ubuntu: sudo apt install libegl1 libgl1 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)


def run(arguments: Namespace) -> int:
    profile = Profile.named(arguments.profile)
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise DictateError(f"There is no display. Start it from a desktop. {_WITHOUT_A_WINDOW}")
    try:
        instance = Instance(profile=profile.name)
    except AlreadyRunning:
        if not arguments.background:
            send(Request.SHOW, arguments.profile)
        say("Dictate is running already." + " It keeps its model." * bool(arguments.model))
        return 0
    with closing(instance):
        return _open_window(arguments, profile, instance)


def _open_window(arguments: Namespace, profile: Profile, instance: Instance) -> int:
    try:
        from dictate.gui.application import run_application
    except ImportError as error:
        raise DictateError(
            f"Qt cannot be loaded ({error}); {_INSTALL_LIBRARIES}. {_WITHOUT_A_WINDOW}"
        ) from error
    return run_application(
        arguments.model, profile, instance, arguments.background, _explain_no_display
    )


def _explain_no_display() -> None:
    complain(
        "The display cannot be opened. Check DISPLAY or WAYLAND_DISPLAY, and that Qt has its "
        f"libraries ({_INSTALL_LIBRARIES}). {_WITHOUT_A_WINDOW}"
    )
