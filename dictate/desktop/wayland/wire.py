"""Wayland's wire format. The libraries for it need the protocols' XML and a compiler."""

import os
import socket
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Event, Lock, Thread

_DISPLAY = 1
_PATIENCE_S = 3.0


class Arguments:
    """Those of one event, to be read in order."""

    def __init__(self, body: bytes) -> None:
        self._body = body

    def number(self) -> int:
        (value,), self._body = struct.unpack_from("=I", self._body), self._body[4:]
        return value

    def array(self) -> bytes:
        size = self.number()
        value, self._body = self._body[:size], self._body[size + -size % 4 :]
        return value

    def string(self) -> str:
        return self.array()[:-1].decode(errors="replace")


Handler = Callable[[int, Arguments], None]  # Takes the event's opcode.


class Wire:
    """Handlers run on its own thread. Once the compositor has gone, methods raise OSError."""

    def __init__(self) -> None:
        path = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ["WAYLAND_DISPLAY"])
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            self._socket.connect(str(path))
        except OSError:
            self._socket.close()
            raise
        self.handlers: dict[int, Handler] = {_DISPLAY: self._on_display}
        self.offers: dict[str, int] = {}  # The registry's name for each interface.
        self._lock = Lock()  # New ids must reach the compositor in order.
        self._unused_ids, self._freed_ids = count(2), list[int]()
        self._thread = Thread(target=self._read, name="wayland", daemon=True)
        self._thread.start()

    def discover(self) -> None:
        self._registry = self.create(_DISPLAY, 1, handler=self._on_registry)
        self.sync()

    def bind(self, interface: str, handler: Handler | None = None) -> int:
        return self.create(self._registry, 0, self.offers[interface], interface, 1, handler=handler)

    def create(
        self, target: int, opcode: int, *arguments: int | str, handler: Handler | None = None
    ) -> int:
        """For a request whose last argument is a new object."""
        with self._lock:
            new = self._freed_ids.pop() if self._freed_ids else next(self._unused_ids)
            if handler:
                self.handlers[new] = handler
            self.send(target, opcode, *arguments, new)
        return new

    def send(
        self, target: int, opcode: int, *arguments: int | str, files: Sequence[int] = ()
    ) -> None:
        body = b"".join(map(_packed, arguments))
        message = struct.pack("=II", target, (8 + len(body)) << 16 | opcode) + body
        if files:
            socket.send_fds(self._socket, [message], files)
        else:
            self._socket.sendall(message)

    def sync(self) -> None:
        """Wait until all that the compositor has sent so far has been handled."""
        done = Event()
        self.create(_DISPLAY, 0, handler=lambda *_: done.set())
        if not done.wait(_PATIENCE_S):
            raise TimeoutError

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._socket.close()

    def _read(self) -> None:
        with suppress(OSError), self._socket.makefile("rb") as stream:
            while len(head := stream.read(8)) == 8:
                target, size_and_opcode = struct.unpack("=II", head)
                body = stream.read((size_and_opcode >> 16) - 8)
                if handler := self.handlers.get(target):
                    handler(size_and_opcode & 0xFFFF, Arguments(body))

    def _on_display(self, opcode: int, arguments: Arguments) -> None:
        if opcode == 1:  # The other is an error, after which the compositor hangs up.
            freed = arguments.number()
            self.handlers.pop(freed, None)
            self._freed_ids.append(freed)

    def _on_registry(self, opcode: int, arguments: Arguments) -> None:
        if opcode == 0:
            name = arguments.number()
            self.offers.setdefault(arguments.string(), name)


def _packed(argument: int | str) -> bytes:
    if isinstance(argument, int):
        return struct.pack("=I", argument)
    text = argument.encode() + b"\0"
    return struct.pack("=I", len(text)) + text + bytes(-len(text) % 4)
