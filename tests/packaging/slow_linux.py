"""The Linux packages, as an ordinary user with no Python and no compiler."""

import re
import shutil
import sys
from itertools import combinations
from pathlib import Path

import pytest
import soundfile

from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from recipes.sample import SENTENCES
from tests.fakes import PATIENCE_S
from tests.packaging.systems import WORK, System, built, run
from tests.system.conftest import environment, microphone, output_of, screen, start  # noqa: F401
from tests.system.helpers import SAMPLE, is_the_sample, wait_until

# ruff: noqa: F811
PYTHON = "/opt/dictate/bin/python"
SCREENSHOT = """
import sys
from PySide6.QtGui import QGuiApplication
QGuiApplication([]).primaryScreen().grabWindow(0).save(sys.argv[1])
"""
ADAPT = """
from queue import SimpleQueue
from dictate.learning.background import BackgroundAdapter
from dictate.profile import Profile
results = SimpleQueue()
BackgroundAdapter(Profile.named("voice"), "compact", results.put).adapt_now()
print(repr(results.get()))
"""
AT_LOGIN = "from dictate.desktop.autostart import *; set_start_at_login(True, ['--version'])"


@pytest.fixture(scope="module")
def system():
    """Has the .deb, and only what that depends on."""
    system = System("deb")
    system.install(system.receive(built("*.deb")))
    system.receive(SAMPLE)
    return system


@pytest.fixture
def bare(system):
    """Has the libraries, but no Dictate."""
    system.as_root("dpkg", "--purge", "dictate")
    yield system
    system.install(system.receive(built("*.deb")))


def transcribes(system, program="dictate", **variables):
    command = (program, "transcribe", "--model=compact", "/tmp/sample.opus")
    return is_the_sample(system.as_user(*command, **variables))


def test_speech_appears_in_the_window(system, screen, microphone, environment, start, output_of):
    def press_in(title, key):
        search = ("xdotool", "search", "--onlyvisible", "--name", title)
        window = wait_until(lambda: output_of(*search)).strip()
        output_of("xdotool", "windowfocus", "--sync", window, "key", key)

    def copied_text():
        output_of("xdotool", "key", "ctrl+shift+c")
        return output_of("xclip", "-out", "-selection", "clipboard")

    assert not [p for name in ("python*", "*cc") for p in system.path.glob(f"bin/{name}")]
    Path(environment["XDG_RUNTIME_DIR"]).chmod(0o711)
    desktop = {"DISPLAY": environment["DISPLAY"], "PULSE_SERVER": "unix:/mnt/pulse-socket"}
    program = start(*system.command("dictate", **desktop))
    wait_until(microphone.is_recorded)  # By the first start's check.
    press_in("Welcome", "Escape")
    wait_until(lambda: not microphone.is_recorded())
    press_in("Untitled", "F9")
    wait_until(microphone.is_recorded)
    microphone.play_sample()
    wait_until(lambda: is_the_sample(copied_text()))
    run(sys.executable, "-c", SCREENSHOT, WORK / "window.png", env=environment)

    output_of("xdotool", "key", "F9", "ctrl+a", "Delete", "ctrl+q")
    assert program.wait(PATIENCE_S) == 0
    assert "Traceback" not in program.stderr.read()


def test_every_library_is_found(system):
    search = "find /opt/dictate -name '*.so' ! -name libqgtk3.so -exec ldd {} +"
    found = system.as_user("sh", "-c", search)

    assert "libwayland-client" in found
    assert not re.findall(r"\S+ => not found", found)


def test_the_users_own_python_files_are_ignored_also_by_children(system):
    for folder in (".", "mine", ".local/lib/python3.11/site-packages"):
        (system.home / folder).mkdir(parents=True, exist_ok=True)
        for name in ("dictate", "json", "numpy", "sitecustomize", "usercustomize"):
            (system.home / folder / f"{name}.py").write_text("raise SystemExit('shadowed')")
    run("chown", "-R", "1000:1000", system.home)
    theirs = {"PYTHONPATH": "/home/user/mine", "PYTHONHOME": "/home/user/mine"}
    system.as_user("dictate", "profiles", "create", "voice")
    pauses = [seconds * SAMPLE_RATE for seconds in (0, 3, 7, 10)]
    for first, last in combinations(range(len(pauses)), 2):  # Six different phrases.
        take = read_audio(SAMPLE)[pauses[first] : pauses[last]]
        soundfile.write(system.path / "tmp" / "take.wav", take, SAMPLE_RATE)
        correct = ("correct", "/tmp/take.wav", " ".join([*SENTENCES][first:last]))
        system.as_user("dictate", "--profile=voice", "--model=compact", *correct)

    assert transcribes(system, **theirs)
    assert system.as_user(PYTHON, "-c", ADAPT, **theirs).startswith("Attempt(")


def test_the_login_entry_starts_it(system):
    system.as_user(PYTHON, "-c", AT_LOGIN)
    entry = (system.home / ".config" / "autostart" / "dictate.desktop").read_text()

    assert system.as_user("sh", "-c", re.search("^Exec=(.*)", entry, re.M)[1]).startswith(
        "dictate "
    )


def test_the_desktop_files_are_valid(system):
    share = system.path / "usr" / "share"

    assert run("desktop-file-validate", share / "applications" / "dictate.desktop") == ""
    run("appstreamcli", "validate", "--no-net", *share.glob("metainfo/*Dictate*"))
    run("zsh", "-n", share / "zsh" / "vendor-completions" / "_dictate")
    fish = share / "fish" / "vendor_completions.d" / "dictate.fish"
    assert "import" in run("fish", "-N", "-c", f"source {fish}; complete -C 'dictate words im'")
    page = share / "man" / "man1" / "dictate.1.gz"
    assert run("sh", "-c", 'man --warnings --local-file "$0" 2>&1 >/dev/null', page) == ""


def test_upgrading_and_purging_the_deb_keep_profiles(system):
    system.as_user("dictate", "words", "add", "Przybylski")
    newer = system.path / "tmp" / "newer"
    run("dpkg-deb", "--raw-extract", built("*.deb"), newer)
    run("sed", "-i", "s/^Version: /&1:/", newer / "DEBIAN" / "control")
    run("dpkg-deb", "-Znone", "--build", newer)
    system.install("/tmp/newer.deb")
    assert system.as_user("dpkg-query", "-Wf${Version}", "dictate").startswith("1:")
    assert "Przybylski" in system.as_root("su", "user", "-c", "dictate words list")

    system.as_root("dictate", "--version")  # Root could leave caches behind.
    system.as_root("apt-get", "purge", "--yes", "dictate")
    assert not (system.path / "opt" / "dictate").exists()
    system.install(system.receive(built("*.deb")))
    assert "Przybylski" in system.as_user("dictate", "words", "list")


def test_the_rpm_installs_runs_and_leaves_profiles(bare):
    """On Debian, whose libraries rpm does not know, so its requirements are looked up by hand."""
    package, rpm = built("*.rpm"), ("rpm", "--root", bare.path, "--dbpath", "/var/lib/rpm")
    sonames = set(re.findall(r"^lib[^(]+", run("rpm", "-qp", "--requires", package), re.M))
    assert {"libc.so.6", "libpulse.so.0"} <= sonames <= {*bare.as_root("ldconfig", "-p").split()}
    assert ".so" not in run("rpm", "-qp", "--provides", package)

    run(*rpm, "--install", "--nodeps", package)
    assert transcribes(bare)
    bare.as_user("dictate", "words", "add", "Okonkwo")
    run(*rpm, "--upgrade", "--replacepkgs", "--nodeps", package)
    assert "Okonkwo" in bare.as_user("dictate", "words", "list")
    profiles = sorted(bare.home.glob(".local/share/dictate/**/*"))
    run(*rpm, "--erase", "dictate")
    assert not (bare.path / "opt" / "dictate").exists()
    assert sorted(bare.home.glob(".local/share/dictate/**/*")) == profiles


def test_the_portable_archive_needs_no_root(bare):
    def unpack():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        run("tar", "-xf", built("*.tar.zst"), "-C", folder)
        run("chown", "-R", "1000:1000", folder)

    folder, add_to_menu = bare.home / "Mes programmes é", "Mes programmes é/dictate/add-to-menu"
    entry = bare.home / ".local" / "share" / "applications" / "dictate.desktop"
    unpack()
    assert "lacks" not in bare.as_user("sh", "-c", '"$0" 2>&1', add_to_menu)
    assert run("desktop-file-validate", entry) == ""
    assert transcribes(bare, re.search('^Exec="(.*)"', entry.read_text(), re.M)[1])
    bare.as_user("dictate", "words", "add", "Siobhan")

    unpack()
    assert "Siobhan" in bare.as_user("dictate", "words", "list")
    bare.as_user(add_to_menu, "--remove")
    assert not entry.exists()
    assert not [path for path in (bare.home / ".local").rglob("*") if path.is_symlink()]
    assert "Siobhan" in bare.as_user(f"{folder.name}/dictate/bin/dictate", "words", "list")


def test_it_transcribes_on_a_processor_without_avx(system, tmp_path):
    soundfile.write(tmp_path / "short.wav", read_audio(SAMPLE)[: 3 * SAMPLE_RATE], SAMPLE_RATE)
    python = ("qemu-x86_64", "-cpu", "Nehalem", f"{system.path}{PYTHON}")
    text = run(*python, "-m", "dictate", "transcribe", "--model=compact", tmp_path / "short.wav")

    assert text.lower().startswith("good morning")
