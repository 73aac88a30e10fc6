"""Windows' Python under Wine. slow.sh prepares the folder that WINDOWS_PYTHON names."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.system.conftest import need
from tests.system.helpers import CHECKOUT, SAMPLE, is_the_sample

FOLDER = Path(os.environ.get("WINDOWS_PYTHON", "/none"))


@pytest.fixture
def python(screen, environment, output_of):
    need("wine", "wineserver")
    if not (FOLDER / "site").is_dir():
        pytest.skip("needs Windows' Python, which slow.sh gets with micromamba")
    environment.update(
        WINEPREFIX=str(FOLDER / "prefix"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
        PYTHONPATH=f"Z:{CHECKOUT};Z:{FOLDER / 'site'}",
    )
    if not (FOLDER / "prefix").exists():
        output_of("wine", "winecfg", "-v", "win10")

    def python(*arguments):
        command = ["wine", FOLDER / "python" / "python.exe", *arguments]
        done = subprocess.run(command, env=environment, input=b"", capture_output=True, timeout=300)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode()

    yield python
    output_of("wineserver", "--kill")  # That of our own prefix.


@pytest.mark.parametrize("check", ["typing", "hotkey", "instance"])
def test_the_desktop(python, check, tmp_path):
    python("-m", "tests.desktop.on_windows", check, f"Z:{tmp_path}")


def test_the_decoder_transcribes(python, environment, tmp_path):
    need("x86_64-w64-mingw32-gcc")
    library = tmp_path / "libdictate.dll"
    build = [sys.executable, CHECKOUT / "packaging" / "build_native.py", library]
    subprocess.run(
        build, env=environment | {"CC": "x86_64-w64-mingw32-gcc", "PYTHONPATH": ""}, check=True
    )
    environment["DICTATE_NATIVE_LIBRARY"] = f"Z:{library}"

    assert is_the_sample(python("-m", "dictate", "transcribe", "--model=classic", f"Z:{SAMPLE}"))
