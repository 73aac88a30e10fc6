"""The Windows installer, under Wine. Qt does not start there, so the window is not tried."""

import shutil
import subprocess

import pytest

from tests.packaging.systems import WORK, built, run
from tests.system.conftest import environment, screen, start  # noqa: F401
from tests.system.helpers import SAMPLE, is_the_sample, wait_until

# ruff: noqa: F811
UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Dictate"
AT_LOGIN = "from dictate.desktop.autostart import *; set_start_at_login(True)"
WITHOUT_A_CONSOLE = """
import sys
sys.stdin = sys.stdout = sys.stderr = None
from dictate.cli.main import main
sys.exit(main(["words", "list"]))
"""


@pytest.fixture
def wine(screen, environment):
    shutil.rmtree(WORK / "wine", ignore_errors=True)
    del environment["DICTATE_HOME"]
    environment.update(
        WINEPREFIX=str(WORK / "wine"),
        WINEDEBUG="-all",
        ORT_DISABLE_TELEMETRY="1",
        WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
    )
    # Otherwise Wine's services would hold the first command's pipes open, and then start afresh.
    quiet = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (WORK / "wine").mkdir()
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quiet)
    yield lambda *command: run("wine", *command, env=environment, timeout=900)
    subprocess.run(["wineserver", "--kill"], **quiet)  # That of our own prefix.


def test_it_installs_transcribes_upgrades_and_uninstalls(wine, start):
    installer, users = built("*.exe"), WORK / "wine" / "drive_c" / "users"
    wine(installer, "/S")
    (folder,) = users.glob("*/AppData/Local/Programs/Dictate")
    dictate, python = folder / "bin" / "dictate.exe", folder / "python.exe"
    links = [*users.glob("*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Dictate*.lnk")]
    assert len(links) == 2
    assert "uninstall.exe" in wine("reg", "query", UNINSTALL_KEY)
    assert is_the_sample(wine(dictate, "transcribe", "--model=compact", f"Z:{SAMPLE}"))
    wine(dictate, "words", "add", "Müller & Söhne")
    wine(folder / "pythonw.exe", "-c", WITHOUT_A_CONSOLE)
    wine(python, "-c", "import docx, onnx, onnxruntime, pypdfium2, sounddevice, ssl, truststore")
    wine(python, "-c", AT_LOGIN)

    running = start("wine", python, "-c", "import time; print(flush=True); time.sleep(600)")
    running.stdout.readline()
    assert start("wine", installer, "/S").wait() != 0
    assert dictate.exists()
    running.kill()
    running.wait()

    (stale := folder / "Lib" / "of_the_old_version.py").touch()
    wine(installer, "/S")
    assert not stale.exists()
    assert "Müller & Söhne" in wine(dictate, "words", "list")

    data = folder.parents[1] / "dictate"
    profiles = {path: path.read_bytes() for path in data.rglob("*") if path.is_file()}
    wine(folder / "uninstall.exe", "/S")
    wait_until(lambda: not folder.exists() and not any(link.exists() for link in links))
    wait_until(lambda: "Dictate" not in wine("reg", "query", r"HKCU\Software\Microsoft", "/s"))
    assert profiles
    assert all(path.read_bytes() == content for path, content in profiles.items())
