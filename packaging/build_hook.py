"""Compiles native/ and converts CMU's models, for a wheel or an editable install."""

import subprocess
import sys
import sysconfig
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildHook(BuildHookInterface):
    def initialize(self, version, build_data):
        root = Path(self.root)
        for script in ("build_native.py", "convert_cmu.py"):
            subprocess.run([sys.executable, root / "packaging" / script], check=True)

        # The library links to no Python, so one wheel serves every version.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        if version != "editable":
            build_data["artifacts"] += ["dictate/native/_ffi.py", "dictate/native/libdictate.*"]
            build_data["force_include"][str(root / "resources")] = "dictate/resources"
