"""./run in a toy checkout, where apt, sudo and Python only note that they were called."""

import os
import shutil
import subprocess

import pytest

from tests.system.helpers import CHECKOUT

STAND_INS = {
    "dpkg-query": 'cat "$TOY/packages"',
    "sudo": 'exec "$@"',
    "apt-get": """
        case "$*" in *install*) echo "apt $*" >>"$TOY/calls" ;; *) exit ;; esac
        [ -z "$APT_FAILS" ] && printf 'installed %s\\n' "$@" >>"$TOY/packages"
    """,
    "python3": """
        case "$*" in
        *"pip install"*) echo pip >>"$TOY/calls"; echo noise; cat; [ -z "$PIP_FAILS" ] ;;
        *"-m venv"*)
            mkdir -p .venv/bin dictate/native resources/en-us
            touch dictate/native/_ffi.py
            cp "$TOY/bin/python3" .venv/bin/python
            cp "$TOY/bin/dictate" .venv/bin ;;
        esac
    """,
    "dictate": 'echo "$PWD $# $2 $(cat)"',
}
SOURCES = ["pyproject.toml", "native/search.c", "packaging/convert.py", "dictate/used.py"]


@pytest.fixture
def checkout(tmp_path):
    checkout = tmp_path / "my checkout"
    for name in SOURCES:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text("from dictate.used import something\n")
    for name in ("run", "packaging/set-up"):
        shutil.copy(CHECKOUT / name, checkout / name)
    return checkout


@pytest.fixture
def run(checkout, tmp_path):
    """Returns the finished process, and the installations that it made."""
    (tmp_path / "packages").write_text(
        "installed gcc\ninstalled libglib2.0-0t64 libglib2.0-0 (= 2)\n"
    )
    (tmp_path / "bin").mkdir()
    for name, script in STAND_INS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    def run(**variables):
        (tmp_path / "calls").write_text("")
        variables |= {"TOY": str(tmp_path), "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
        command = [checkout / "run", "transcribe", "a b.wav"]
        process = subprocess.run(
            command, cwd=tmp_path, env=variables, input="sound", capture_output=True, text=True
        )
        return process, (tmp_path / "calls").read_text().splitlines()

    return run


def test_only_the_first_run_installs_and_only_what_is_missing(run, tmp_path):
    first, (apt, pip) = run()
    second, later_calls = run()

    assert {"libportaudio2", "gcc", "libglib2.0-0", "xvfb"} & set(apt.split()) == {"libportaudio2"}
    assert pip == "pip"
    assert first.stdout == second.stdout == f"{tmp_path} 2 a b.wav sound\n"
    assert (second.stderr, later_calls) == ("", [])


@pytest.mark.parametrize("changed", [*SOURCES, "dictate/other.py"])
def test_it_rebuilds_when_a_source_of_the_build_changes(run, checkout, changed):
    run()
    with (checkout / changed).open("a") as file:
        file.write("\n")

    assert run()[1] == (["pip"] if changed in SOURCES else [])


def test_a_failed_build_stops_and_is_tried_again(run):
    failed, _ = run(PIP_FAILS="yes")

    assert (failed.returncode, failed.stdout) == (1, "")
    assert run()[1] == ["pip"]


def test_without_apt_it_says_what_to_install_once_and_goes_on(run):
    first, _ = run(APT_FAILS="yes")

    assert first.returncode == 0
    assert "as root: apt-get install" in first.stderr
    assert run(APT_FAILS="yes")[1] == []
