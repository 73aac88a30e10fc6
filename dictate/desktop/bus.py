"""A D-Bus connection that hands what arrives to one thread."""

from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, Message, new_method_call
from jeepney.io.common import RouterClosed
from jeepney.io.threading import DBusRouter, open_dbus_connection
from jeepney.wrappers import unwrap_msg

PATIENCE_S = 5.0


class _Router(DBusRouter):  # type: ignore[misc]
    def _receiver(self) -> None:
        with suppress(OSError):  # The bus has gone, which the next call reports.
            super()._receiver()


class Bus:
    """Raises OSError if the bus fails, and DBusErrorResponse if a peer refuses a call.

    `on_message` gets signals and method calls, in order. It may send, but should not wait.
    """

    def __init__(self, address: str, on_message: Callable[[Message], None]) -> None:
        try:
            self._connection = open_dbus_connection(address)
        except (KeyError, ValueError, RuntimeError, RouterClosed) as error:  # No usable address.
            raise ConnectionError from error
        self.name: str = self._connection.unique_name
        self._router = _Router(self._connection)
        self._inbox: SimpleQueue[Message | Callable[[], None] | None] = SimpleQueue()
        self._router.filter(MatchRule(), queue=self._inbox)
        self._thread = Thread(target=self._serve, args=[on_message], name="d-bus", daemon=True)
        self._thread.start()

    def call(self, peer: DBusAddress, method: str, signature: str = "", *arguments: Any) -> Any:
        message = new_method_call(peer, method, signature or None, arguments)
        try:
            return unwrap_msg(self._router.send_and_get_reply(message, timeout=PATIENCE_S))
        except (DBusErrorResponse, OSError):
            raise
        except Exception as error:  # The router's closing, or its kind of time-out.
            raise ConnectionError from error

    def property(self, peer: DBusAddress, name: str) -> Any:
        properties = peer.with_interface("org.freedesktop.DBus.Properties")
        return self.call(properties, "Get", "ss", peer.interface, name)[0][1]

    def send(self, message: Message) -> None:
        self._router.send(message)

    def catch_up(self) -> None:
        """Wait until all that has arrived has been handled."""
        done: SimpleQueue[None] = SimpleQueue()
        self._inbox.put(lambda: done.put(None))
        if self._thread.is_alive():
            done.get()

    def close(self) -> None:
        if self._thread.is_alive():
            self._router.close()
            self._inbox.put(None)
            self._thread.join()
            self._connection.close()

    def _serve(self, on_message: Callable[[Message], None]) -> None:
        while item := self._inbox.get():
            with suppress(OSError):
                item() if callable(item) else on_message(item)
