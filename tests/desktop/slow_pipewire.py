"""The tests of microphone faults again, on PipeWire."""

import subprocess
from pathlib import Path

import pytest

from tests.system.conftest import need
from tests.system.helpers import wait_until
from tests.system.test_microphone_faults import *  # noqa: F403
from tests.system.test_microphone_faults import PulseAudio

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
POLICY_ONLY = """
load_module("metadata")
default_access.enable()
device_defaults.enable()
stream_defaults.enable()
"""


class PipeWire(PulseAudio):
    """`process` is the part that speaks PulseAudio's protocol."""

    process = None

    def start(self):
        need("pipewire", "pipewire-pulse", "wireplumber", "pactl", "paplay")
        home = Path(self._environment["HOME"])
        if not self.process:
            # These replace the parts of its configuration that would seize real devices.
            for name in ("main.lua.d/90-enable-all.lua", "bluetooth.lua.d/90-enable-all.lua"):
                file = home / ".config" / "wireplumber" / name
                file.parent.mkdir(parents=True)
                file.write_text(POLICY_ONLY if name.startswith("main") else "")
            self._start("pipewire", **QUIET)
            wait_until((home / "pipewire-0").exists)
            self._start("wireplumber", **QUIET)
        self.process = self._start("pipewire-pulse", **QUIET)
        self._add_devices()

    def _load(self, *module):
        return super()._load(*(part for part in module if part != "norewinds=1"))


@pytest.fixture
def kind_of_server(environment, start_bus):
    start_bus()
    environment["PULSE_SERVER"] = f"unix:{environment['XDG_RUNTIME_DIR']}/pulse/native"
    return PipeWire
