"""HTTP that finds out within seconds that the network drops its packets.

The standard library waits without limit for a name, and then its whole timeout for each address.
"""

import socket
import ssl
import time
from collections.abc import Callable
from http.client import HTTPConnection
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any
from urllib.request import (
    AbstractHTTPHandler,
    HTTPHandler,
    HTTPSHandler,
    OpenerDirector,
    build_opener,
)

import truststore

PATIENCE_S = 6.0  # Enough to ask a second name server, or to send a lost packet twice more.
_STAGGER_S = 0.25  # Between the tries of a host's addresses (RFC 8305).


def opener() -> OpenerDirector:
    # The OpenSSL that a package bundles does not know where the system keeps its certificates.
    return build_opener(_Http, _Https(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)))


class _Impatient(AbstractHTTPHandler):
    def do_open(self, http_class: Callable[..., HTTPConnection], req: Any, **options: Any) -> Any:
        def connection(*arguments: Any, **keywords: Any) -> HTTPConnection:
            made = http_class(*arguments, **keywords)
            made._create_connection = _connect  # type: ignore[attr-defined]
            return made

        return super().do_open(connection, req, **options)


class _Http(_Impatient, HTTPHandler):
    pass


class _Https(_Impatient, HTTPSHandler):
    pass


def _connect(address: tuple[str, int], timeout_s: float, _source: object = None) -> socket.socket:
    """To the address that answers first. `timeout_s` is for later reads."""
    deadline = time.monotonic() + PATIENCE_S
    outcomes: SimpleQueue[Any] = SimpleQueue()

    def start(attempt: Callable[..., object], *arguments: object) -> None:
        def run() -> None:
            try:
                outcomes.put(attempt(*arguments))
            except (OSError, UnicodeError) as error:
                outcomes.put(error if isinstance(error, OSError) else OSError(str(error)))

        Thread(target=run, daemon=True).start()

    start(socket.getaddrinfo, *address, 0, socket.SOCK_STREAM)
    untried: list[Any] = []
    n_awaited = 1
    while (left_s := deadline - time.monotonic()) > 0:
        if untried:
            start(socket.create_connection, untried.pop(0)[-1][:2], left_s)
            n_awaited += 1
        try:
            outcome = outcomes.get(timeout=min(left_s, _STAGGER_S))
        except Empty:
            continue
        n_awaited -= 1
        if isinstance(outcome, socket.socket):
            outcome.settimeout(timeout_s)
            Thread(target=_close_late, args=(outcomes, n_awaited), daemon=True).start()
            return outcome
        if isinstance(outcome, list):
            untried = outcome
        elif not (untried or n_awaited):
            raise outcome
    raise TimeoutError(f"no answer in {PATIENCE_S:g} seconds")


def _close_late(outcomes: SimpleQueue[Any], count: int) -> None:
    for _ in range(count):
        if isinstance(outcome := outcomes.get(), socket.socket):
            outcome.close()
