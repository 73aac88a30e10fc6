"""Build the packages that are named, each from the same wheel."""

import argparse
import shutil
import subprocess
import sys

from installers import linux, windows
from installers.project import DIST, Refusal, wheel

MOST_MEGABYTES = 150
_BUNDLING = ("micromamba", "strip")
# What makes each package, and the programs that it runs.
_PACKAGES = {
    "wheel": (wheel, ()),
    "deb": (linux.deb, (*_BUNDLING, "dpkg-deb")),
    "rpm": (linux.rpm, (*_BUNDLING, "rpmbuild")),
    "portable": (linux.portable, (*_BUNDLING, "zstd")),
    "windows": (windows.installer, (*_BUNDLING, windows.COMPILER, "makensis")),
}


def build(names: list[str]) -> None:
    programs = {program for name in names for program in _PACKAGES[name][1]}
    if missing := sorted(program for program in programs if not shutil.which(program)):
        raise Refusal(f"Install {', '.join(missing)} first; see CONTRIBUTING.md.")
    DIST.mkdir(exist_ok=True)
    for name in names:
        file = _PACKAGES[name][0]()
        megabytes = file.stat().st_size / 1e6
        print(f"dist/{file.name}\t{megabytes:.0f} MB", flush=True)
        if megabytes > MOST_MEGABYTES:
            raise Refusal(f"{file.name} is over {MOST_MEGABYTES} MB; prune more in unused.txt.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="packaging/build")
    parser.add_argument("names", nargs="*", metavar="|".join(_PACKAGES), help="default: all")
    names = parser.parse_args().names or list(_PACKAGES)
    if unknown := set(names) - set(_PACKAGES):
        parser.error(f"there is no package called {', '.join(sorted(unknown))}")
    try:
        build(names)
    except Refusal as refusal:
        sys.exit(f"packaging/build: {refusal}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"packaging/build: {error.cmd[0]} failed; the reason is above.")


main()
