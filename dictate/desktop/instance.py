"""One running Dictate for each user, and the requests that other commands send to it."""

import os
import secrets
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from enum import Enum
from multiprocessing.connection import Client, Listener
from pathlib import Path
from threading import Lock, Thread
from time import monotonic, sleep
from zlib import crc32

from dictate import paths
from dictate.errors import DictateError
from dictate.lock import locked

_PATIENCE_S = 3.0
_LONGEST_MESSAGE = 1024
_WHO = b"who"  # Every message is answered with the process id and the profile.


class Request(Enum):
    TOGGLE = b"toggle"
    PRESS = b"press"  # As of the hotkey.
    RELEASE = b"release"
    SHOW = b"show"


class AlreadyRunning(DictateError):
    def __init__(self) -> None:
        super().__init__("Dictate is running already.")


class Instance:
    """Raises AlreadyRunning if there is another; `send(Request.SHOW)` brings that one forward.

    `on_request` is called on another thread, and must not block. Without one, requests wait
    for `serve`.
    """

    def __init__(
        self, on_request: Callable[[Request], None] | None = None, profile: str = ""
    ) -> None:
        self._early: list[Request] = []
        self._on_request, self._profile = on_request or self._early.append, profile
        self._turn = Lock()
        folder = _private_folder()
        self._is_open = True
        with ExitStack() as held:
            held.enter_context(locked(folder / "lock", _refuse))
            if sys.platform == "win32":
                # Only a pipe's owner may write to it, and no one else can learn this name.
                address = rf"\\.\pipe\dictate-{secrets.token_hex(16)}"
                (folder / "pipe").write_text(address)
            else:
                (folder / "socket").unlink(missing_ok=True)  # Left by one that was killed.
            try:
                self._listener = held.enter_context(Listener(_address(folder), backlog=16))
            except OSError as error:
                raise _unusable(folder, error.strerror or str(error)) from error
            self._held = held.pop_all()
        self._thread = Thread(target=self._answer, name="control", daemon=True)
        self._thread.start()

    def serve(self, on_request: Callable[[Request], None]) -> None:
        with self._turn:
            self._on_request = on_request
            while self._early:
                on_request(self._early.pop(0))

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            with suppress(OSError):
                Client(self._listener.address).close()  # Wakes the thread.
            self._thread.join(_PATIENCE_S)
            self._held.close()

    def _answer(self) -> None:
        while self._is_open:
            with suppress(OSError, EOFError, ValueError), self._listener.accept() as caller:
                if self._is_open and caller.poll(_PATIENCE_S / 3):
                    if (message := caller.recv_bytes(_LONGEST_MESSAGE)) != _WHO:
                        with self._turn:
                            self._on_request(Request(message))
                    caller.send_bytes(f"{os.getpid()} {self._profile}".encode())


def runs_elsewhere() -> bool:
    """Whether another process is the instance."""
    try:
        return _exchange(_WHO, patience_s=0).split()[0] != str(os.getpid()).encode()
    except DictateError:
        return False


def send(request: Request, profile: str | None = None) -> None:
    """If a profile is named, the instance must be using it: its words and its privacy apply."""
    # One that wants to be shown has found the lock taken, perhaps by one that is still starting.
    patience_s = _PATIENCE_S if request is Request.SHOW else 0
    if profile is not None:
        in_use = _exchange(_WHO, patience_s).decode().partition(" ")[2]
        if in_use != profile:
            raise DictateError(
                f"Dictate is running with the profile “{in_use}”. Quit it to use “{profile}”."
            )
    _exchange(request.value, patience_s)


def _exchange(message: bytes, patience_s: float) -> bytes:
    folder, deadline = _private_folder(), monotonic() + patience_s
    while True:
        try:
            instance = Client(_address(folder))
            break
        except OSError as error:
            if monotonic() >= deadline:
                raise DictateError("Dictate is not running. Start it with: dictate") from error
            sleep(0.05)
    with instance, suppress(OSError, EOFError):
        instance.send_bytes(message)
        if instance.poll(_PATIENCE_S):
            return instance.recv_bytes(_LONGEST_MESSAGE)
    raise DictateError("Dictate is running but does not answer. End it, and start it again.")


def _refuse() -> None:
    raise AlreadyRunning


def _address(folder: Path) -> str:
    return (folder / "pipe").read_text() if sys.platform == "win32" else str(folder / "socket")


def _private_folder() -> Path:
    """Each DICTATE_HOME has its own. On Windows, the temporary folder is the user's alone."""
    base = os.environ.get("XDG_RUNTIME_DIR", "")
    owner = 0 if sys.platform == "win32" else os.getuid()
    name = f"dictate-{owner}-{crc32(os.fsencode(paths.home().absolute())):08x}"
    folder = Path(base if Path(base or "/none").is_dir() else tempfile.gettempdir(), name)
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    found = folder.lstat()
    is_private = stat.S_ISDIR(found.st_mode) and found.st_uid == owner and not found.st_mode & 0o77
    if sys.platform != "win32" and not is_private:
        raise _unusable(folder, "it is not a folder that only you can open")
    return folder


def _unusable(folder: Path, reason: str) -> DictateError:
    return DictateError(
        f"{folder} cannot hold the control socket: {reason}. Remove it, or set XDG_RUNTIME_DIR."
    )
