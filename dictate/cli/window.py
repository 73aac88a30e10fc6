"""`dictate` with no command."""

import os
import sys
from argparse import Namespace

from dictate.cli.terminal import complain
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
        from dictate.gui.application import run_application
    except ImportError as error:
        raise DictateError(
            f"Qt cannot be loaded ({error}); {_INSTALL_LIBRARIES}. {_WITHOUT_A_WINDOW}"
        ) from error
    return run_application(arguments.model, profile, on_no_display=_explain_no_display)


def _explain_no_display() -> None:
    complain(
        "The display cannot be opened. Check DISPLAY or WAYLAND_DISPLAY, and that Qt has its "
        f"libraries ({_INSTALL_LIBRARIES}). {_WITHOUT_A_WINDOW}"
    )
