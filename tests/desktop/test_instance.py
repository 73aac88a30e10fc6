"""One instance, `dictate toggle`, and starting at login."""

import shlex
import socket
import sys
from contextlib import closing
from pathlib import Path

import pytest

from dictate.cli.main import main
from dictate.desktop import autostart
from dictate.desktop.instance import AlreadyRunning, Instance, Request, runs_elsewhere, send
from dictate.errors import DictateError

pytestmark = pytest.mark.usefixtures("move_in")
OTHER = "from dictate.desktop.instance import *; Instance(print); print(flush=True); sleep(60)"


def control_socket(environment):
    return next(Path(environment["XDG_RUNTIME_DIR"]).glob("dictate-*/socket"))


def test_requests_reach_the_one_instance(environment):
    requests = []
    with closing(Instance(requests.append)):
        statuses = [main(["toggle", *option]) for option in ([], ["--press"], ["--release"])]
        with pytest.raises(AlreadyRunning):
            Instance(print)
        send(Request.SHOW)

        assert control_socket(environment).parent.stat().st_mode & 0o777 == 0o700
        assert not runs_elsewhere()
    assert (statuses, requests) == ([0, 0, 0], list(Request))


def test_one_that_was_killed_is_not_in_the_way(start, environment, capsys):
    other = start(sys.executable, "-c", OTHER)
    other.stdout.readline()
    assert runs_elsewhere()
    other.kill()
    other.wait()

    assert control_socket(environment).exists()
    assert main(["toggle"]) == 1
    assert "not running" in capsys.readouterr().err
    Instance(print).close()


@pytest.mark.parametrize("junk", [b"", b"\0\0\0\2no", b"\x7f\xff\xff\xff"])
def test_a_confused_caller_does_not_stop_the_next(environment, junk):
    requests = []
    with closing(Instance(requests.append)):
        with socket.socket(socket.AF_UNIX) as caller:
            caller.connect(str(control_socket(environment)))
            caller.sendall(junk)
        send(Request.TOGGLE)

    assert requests == [Request.TOGGLE]


def test_a_folder_that_others_can_open_is_refused(environment):
    with closing(Instance(print)):
        control_socket(environment).parent.chmod(0o755)

    with pytest.raises(DictateError, match="only you can open"):
        Instance(print)


def test_toggle_starts_without_numpy(dictate, environment):
    environment["PYTHONVERBOSE"] = "1"
    _, err = dictate("toggle").communicate()

    assert "not running" in err
    assert "import 'numpy'" not in err


def test_starting_at_login_can_be_turned_on_and_off(environment, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    (program := tmp_path / "dictate").touch()
    entry = Path(environment["HOME"], ".config", "autostart", "dictate.desktop")
    autostart.set_start_at_login(True, ["--profile", "Dr 100%"])
    fields = dict(line.split("=", 1) for line in entry.read_text().splitlines()[1:])
    assert shlex.split(fields["Exec"])[-3:] == [str(program), "--profile", "Dr 100%%"]
    assert fields["TryExec"] == str(program)
    assert autostart.starts_at_login()

    entry.write_text(entry.read_text() + "Hidden=true\n")
    assert not autostart.starts_at_login()
    for _ in range(2):
        autostart.set_start_at_login(False)
    assert not entry.exists()


def test_requests_wait_for_the_window_and_never_reach_another_profile():
    requests = []
    with closing(Instance(profile="Smith v Jones")) as instance:
        send(Request.PRESS, "Smith v Jones")
        with pytest.raises(DictateError, match="running with the profile “Smith v Jones”"):
            send(Request.SHOW, "default")
        instance.serve(requests.append)
        send(Request.RELEASE)

    assert requests == [Request.PRESS, Request.RELEASE]
