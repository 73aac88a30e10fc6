"""Fetch a file over HTTP, carrying on from whatever part of it is on disk."""

import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import Request

from dictate.acoustic.store.connecting import opener
from dictate.acoustic.store.source import Offline, SourceFile
from dictate.cancellation import Cancellation
from dictate.errors import DictateError

_TIMEOUT_S = 30
_CHUNK_BYTES = 1 << 20
_FRUITLESS_ATTEMPTS = 3
_KEPT = "what has been downloaded is kept"


def size_on_disk(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0


def download(
    source: SourceFile, file: Path, on_bytes: Callable[[int], None], cancellation: Cancellation
) -> None:
    """Bring `file` to its full size. A fault of the disk is left as OSError."""
    failures = 0
    furthest = size_on_disk(file)
    while (have := size_on_disk(file)) < source.size_bytes:
        on_bytes(have)
        if have > furthest:
            furthest, failures = have, 0
        if failures == _FRUITLESS_ATTEMPTS:
            host = urlsplit(source.url).netloc
            raise Offline(f"The connection to {host} keeps breaking: try again later; {_KEPT}.")
        with _request(source, have) as response:
            start = _first_byte(response, source, have)
            _receive(response, file, start, source.size_bytes, on_bytes, cancellation)
        failures += 1


def _request(source: SourceFile, first_byte: int) -> HTTPResponse:
    """Sends no token and nothing about the user. The range survives redirection."""
    headers = {"User-Agent": "dictate", "Range": f"bytes={first_byte}-"}
    try:
        address = urlsplit(source.url)
        if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
            raise ValueError(source.url)
    except ValueError as error:
        raise DictateError("HF_ENDPOINT is not an http(s) address: mend or unset it.") from error
    try:
        return opener().open(Request(source.url, headers=headers), timeout=_TIMEOUT_S)
    except HTTPError as error:
        error.close()
        raise DictateError(
            f"{address.netloc} answered {error.code} {error.reason} for {source.name}: "
            "try again later, or install the model from a model pack."
        ) from error
    except (OSError, HTTPException) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, ssl.SSLCertVerificationError):
            raise DictateError(
                f"The certificate of {address.netloc} is not trusted ({cause.verify_message}): "
                "check the clock and any proxy, or install the model from a model pack."
            ) from error
        reason = " ".join(str(getattr(cause, "strerror", None) or cause).split())
        raise Offline(
            f"Cannot reach {address.netloc} ({reason}): "
            "connect to the internet, or install the model from a model pack."
        ) from error


def _first_byte(response: HTTPResponse, source: SourceFile, asked_for: int) -> int:
    """Where the body starts in the file. A server may ignore the range and send everything."""
    if response.status == HTTPStatus.PARTIAL_CONTENT:
        span = response.headers.get("Content-Range", "")
        if span.startswith(f"bytes {asked_for}-") and span.endswith(f"/{source.size_bytes}"):
            return asked_for
    elif response.length == source.size_bytes or (
        response.length is None and response.headers.get_content_type() != "text/html"
    ):
        return 0
    raise DictateError(
        f"{urlsplit(source.url).netloc} sent something other than {source.name}: "
        "if this network has a sign-in page, sign in and try again."
    )


def _receive(
    response: HTTPResponse,
    file: Path,
    start: int,
    end: int,
    on_bytes: Callable[[int], None],
    cancellation: Cancellation,
) -> None:
    """Returns early if the connection breaks."""
    with (
        socket.fromfd(response.fileno(), socket.AF_INET, socket.SOCK_STREAM) as connection,
        file.open("ab" if start else "wb") as stream,
    ):

        def hang_up() -> None:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

        cancellation.on_request(hang_up)  # A stalled read would hold us until the timeout.
        while (missing := end - stream.tell()) > 0:
            try:
                chunk = response.read1(min(missing, _CHUNK_BYTES))
            except (OSError, HTTPException):
                return
            if not chunk:
                return
            stream.write(chunk)
            on_bytes(stream.tell())
