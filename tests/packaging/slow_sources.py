"""The README's commands and pipx, in fresh systems."""

import os
import shlex

import pytest

from tests.packaging.systems import System, built, run
from tests.system.helpers import CHECKOUT, SAMPLE, is_the_sample

TRUST = {"PIP_CERT": "/etc/ssl/certs/ca-certificates.crt"}


@pytest.fixture(scope="module")
def system():
    """Has a clone of what is committed, and a user who may use sudo."""
    system = System("sources")
    system.install("sudo")
    (system.path / "etc" / "sudoers.d" / "user").write_text("user ALL=(ALL) NOPASSWD: ALL\n")
    run("git", "clone", "--no-hardlinks", CHECKOUT, system.home / "clone")
    run("chown", "-R", "1000:1000", system.home)
    system.receive(SAMPLE)
    return system


def transcribes(system, program):
    command = (program, "transcribe", "--model=compact", "/tmp/sample.opus")
    return is_the_sample(system.as_user(*command, **TRUST))


def test_the_readmes_commands(system):
    assert transcribes(system, "clone/run")
    arguments = shlex.split(os.environ.get("README_TESTS", ""))
    assert " passed" in system.as_user("clone/test", *arguments, **TRUST)


@pytest.mark.parametrize("source", ["./clone", "git+file://localhost/home/user/clone", "*.whl"])
def test_pipx_installs_it(system, source):
    system.install("gcc", "git", "libc6-dev", "pipx")
    if source == "*.whl":
        source = system.receive(built(source))
    # Compiling the dependencies would take most of the time.
    system.as_user("pipx", "install", "--pip-args=--no-compile", source, **TRUST)

    assert transcribes(system, "dictate")
    system.as_user("dictate", "words", "add", "Przybylski")
    system.as_user("pipx", "uninstall", "dictate")
    assert not (system.home / ".local" / "bin" / "dictate").is_symlink()
    assert "Przybylski" in system.as_user("clone/run", "words", "list", **TRUST)
