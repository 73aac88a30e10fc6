"""Built from a copy of the sources and installed elsewhere, the program needs no checkout.

Both routes build with this environment's packages, so that neither needs the network.
"""

import shutil
import subprocess
import sys

import pytest

from tests.system.helpers import CHECKOUT, is_the_sample

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def repository(tmp_path):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("needs a git checkout")
    copy = tmp_path / "repository"
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in names.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    return copy


def as_wheel(repository):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", repository / "dist", repository)
    return next((repository / "dist").glob("*.whl"))


def as_git_url(repository):
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Copy"]):
        run(*git, *step)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_an_installed_copy_transcribes(package, repository, environment, tmp_path):
    site = tmp_path / "site"
    run(*PIP, "install", *OFFLINE, "--target", site, package(repository))
    shutil.rmtree(repository)
    elsewhere = {"cwd": tmp_path, "env": environment | {"PYTHONPATH": str(site)}}
    resources, program = site / "dictate" / "resources", site / "bin" / "dictate"

    where = run(sys.executable, "-c", "import dictate.paths as p; print(p.RESOURCES)", **elsewhere)
    text = run(program, "transcribe", "--model=compact", resources / "sample.opus", **elsewhere)

    assert where.strip() == str(resources)
    assert (resources / "icons" / "microphone.svg").is_file()
    assert is_the_sample(text)
    assert run(program, "--version", **elsewhere).startswith("dictate 0.")
