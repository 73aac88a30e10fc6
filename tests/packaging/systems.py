"""Fresh Debian systems, copied from the one that slow.sh makes."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.system.helpers import CHECKOUT

WORK = Path(os.environ.get("PACKAGE_TESTS", "/none"))
# The mounts are private to the command, and end with it.
_ENTER = """
    mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" &&
    mount --bind "$0/../debs" "$0/var/cache/apt/archives" &&
    { [ -z "$PULSE_SERVER" ] || mount --bind "$XDG_RUNTIME_DIR" "$0/mnt"; } && exec chroot "$@"
"""


def built(pattern):
    packages = sorted((CHECKOUT / "dist").glob(pattern), key=os.path.getmtime)
    if not packages:
        pytest.skip(f"needs dist/{pattern}, which packaging/build makes")
    return packages[-1]


def run(*command, **options):
    done = subprocess.run(command, input=b"", capture_output=True, **options)
    output, errors = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    assert done.returncode == 0, output[-4000:] + errors[-4000:]
    return output


class System:
    def __init__(self, name):
        self.path = WORK / name
        self.home = self.path / "home" / "user"
        shutil.rmtree(self.path, ignore_errors=True)
        run("cp", "-a", WORK / "base", self.path)
        self.as_root("apt-get", "update")

    def command(self, *words, user="user", **variables):
        """If it is started with a private sound server's environment, that folder is /mnt."""
        home, identity = ("/root", "0:0") if user == "root" else ("/home/user", "1000:1000")
        variables = {
            "HOME": home,
            "LANG": "C.UTF-8",
            "PATH": f"{home}/.local/bin:/usr/sbin:/usr/bin",
            "DEBIAN_FRONTEND": "noninteractive",
            **variables,
        }
        return [
            *("unshare", "--mount", "sh", "-c", _ENTER, self.path),
            *(f"--userspec={identity}", self.path, "env", "-i", "-C", home),
            *(f"{name}={value}" for name, value in variables.items()),
            *words,
        ]

    def as_user(self, *words, **variables):
        return run(*self.command(*words, **variables), env={"PATH": os.environ["PATH"]})

    def as_root(self, *words):
        return self.as_user(*words, user="root")

    def install(self, *packages):
        self.as_root("apt-get", "install", "--yes", "--no-install-recommends", *packages)

    def receive(self, file):
        """Returns its path within the system."""
        shutil.copy(file, self.path / "tmp")
        return f"/tmp/{file.name}"
