"""A real disk that is full or read-only, and a cap on memory."""

import os
import shutil
import subprocess
import sys

import pytest

from dictate.errors import OUT_OF_MEMORY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and mounts")

IN_A_NAMESPACE = ["unshare", "--map-root-user", "--mount"]
ON_A_SMALL_DISK = """
import os, subprocess, sys
from dictate.cli.main import main
from dictate.paths import RESOURCES

disk = os.environ["DICTATE_HOME"]
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "small", disk], check=True)
assert main(["words", "add", "kept", "--phones", "K EH P T"]) == 0
assert main(["words", "export", f"{disk}/words.csv"]) == 0
exported = open(f"{disk}/words.csv", "rb").read()
subprocess.run(sys.argv[1], shell=True, cwd=disk, capture_output=True)

assert main(["words", "add", "lost", "--phones", "L AO S T"]) == 1
assert main(["words", "export", f"{disk}/words.csv"]) == 1
assert main(["profiles", "export", f"{disk}/words.csv"]) == 1
assert open(f"{disk}/words.csv", "rb").read() == exported
assert main(["words", "list"]) == 0
assert main(["transcribe", str(RESOURCES / "sample.opus"), "--model", "classic"]) == 0
"""
WITH_LITTLE_MEMORY = """
import resource, sys
import dictate.cli.word_files, dictate.vocabulary.importing
from dictate.cli.main import main

used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + int(sys.argv[2]) * 10**6,) * 2)
sys.exit(main(["words", "import", sys.argv[1]]))
"""


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        ("cat /dev/zero >fill", "disk is full"),
        ("mount -o remount,ro,bind $PWD", "may not be written"),
    ],
)
def test_a_disk_that_takes_no_more_loses_nothing(spoil, reason):
    if not shutil.which("unshare") or subprocess.run([*IN_A_NAMESPACE, "true"]).returncode:
        pytest.skip("a disk cannot be mounted without user namespaces")
    command = [*IN_A_NAMESPACE, sys.executable, "-c", ON_A_SMALL_DISK, spoil]

    done = subprocess.run(command, capture_output=True, text=True)

    assert done.returncode == 0 and reason in done.stderr, done.stderr
    listed, transcript = done.stdout.splitlines()
    assert listed.startswith("kept") and len(transcript.split()) > 5


@pytest.mark.parametrize(("room_mb", "reason"), [(400, "larger than 200 MB"), (100, OUT_OF_MEMORY)])
def test_a_vast_file_ends_in_one_line_under_a_memory_cap(tmp_path, room_mb, reason):
    (file := tmp_path / "a.txt").touch()
    os.truncate(file, 300 * 10**6)
    command = [sys.executable, "-c", WITH_LITTLE_MEMORY, file, str(room_mb)]

    done = subprocess.run(command, capture_output=True, text=True)

    assert done.returncode == 1 and reason in done.stderr and done.stderr.count("\n") == 1
