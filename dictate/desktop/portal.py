"""The hotkey on Wayland, from the GlobalShortcuts portal."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, Message, message_bus

from dictate.desktop.bus import Bus
from dictate.desktop.keys import KEYS, describe, ordered_modifiers
from dictate.desktop.route import APPLICATION_ID, NoHotkeys
from dictate.errors import DictateError
from dictate.writing.field import Key

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_SHORTCUTS = DBusAddress(_PATH, _NAME, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = DBusAddress(_PATH, _NAME, "org.freedesktop.host.portal.Registry")
_SHORTCUT = "dictate"
_CONSENT_S = 120.0  # The desktop may ask the user.
_REFUSED = "The desktop did not grant the hotkey. Try again, or bind a key to `dictate toggle`."


class PortalHotkey:
    """It is registered again whenever the portal restarts or ends the session."""

    def __init__(self, key: Key, on_change: Callable[[bool], None]) -> None:
        self.description = describe(key)
        self._key, self._on_change = key, on_change
        self._is_down = False
        self._session: str | None = None
        self._tokens = count()
        self._responses: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._registering = Lock()
        try:
            self._bus = Bus("SESSION", self._on_message)
        except OSError as error:
            raise NoHotkeys from error
        try:
            self._register(is_first=True)
        except DictateError:
            self._bus.close()
            raise

    def close(self) -> None:
        self._bus.close()  # The portal ends the session of a client that leaves.
        self._set_down(False)

    def _register(self, is_first: bool) -> None:
        try:
            with self._registering:
                if is_first:
                    self._subscribe()
                with suppress(DBusErrorResponse):  # Older portals neither have nor need it.
                    self._bus.call(_REGISTRY, "Register", "sa{sv}", APPLICATION_ID, {})
                options = {"session_handle_token": ("s", f"dictate{next(self._tokens)}")}
                session = self._request("CreateSession", "a{sv}", options)["session_handle"][1]
                self._session = session
                shortcut = {
                    "description": ("s", "Dictate"),
                    "preferred_trigger": ("s", _trigger(self._key)),
                }
                wanted = session, [(_SHORTCUT, shortcut)], ""
                granted = self._request("BindShortcuts", "oa(sa{sv})sa{sv}", *wanted, {})
                if not self._describe(granted.get("shortcuts", ("", []))[1]):
                    raise DictateError(_REFUSED)
        except (OSError, DBusErrorResponse) as error:
            raise NoHotkeys from error

    def _subscribe(self) -> None:
        restarts = MatchRule(sender=message_bus.bus_name, member="NameOwnerChanged")
        restarts.add_arg_condition(0, _NAME)
        for rule in (restarts, MatchRule(type="signal", sender=_NAME, path_namespace=_PATH)):
            self._bus.call(message_bus, "AddMatch", "s", rule.serialise())

    def _request(self, method: str, signature: str, *arguments: Any) -> dict[str, Any]:
        """The last argument holds the options."""
        arguments[-1]["handle_token"] = ("s", f"dictate{next(self._tokens)}")
        (request,) = self._bus.call(_SHORTCUTS, method, signature, *arguments)
        with suppress(Empty):
            while (response := self._responses.get(timeout=_CONSENT_S))[0] != request:
                pass
            status, results = response[1]
            if status == 0:
                return results
        raise DictateError(_REFUSED)

    def _describe(self, shortcuts: list[tuple[str, dict[str, Any]]]) -> bool:
        """Whether ours is among them."""
        ours = dict(shortcuts).get(_SHORTCUT)
        if ours and ours.get("trigger_description", ("", ""))[1]:
            self.description = ours["trigger_description"][1]
        return ours is not None

    def _on_message(self, message: Message) -> None:
        path, member = map(message.header.fields.get, (HeaderFields.path, HeaderFields.member))
        match member, message.body:
            case "Response", response:
                self._responses.put((path, response))
            case "Activated" | "Deactivated", (self._session, shortcut, *_) if (
                shortcut == _SHORTCUT
            ):
                self._set_down(member == "Activated")
            case "ShortcutsChanged", (self._session, shortcuts):
                self._describe(shortcuts)
            case "Closed", _ if path == self._session:
                self._start_afresh()
            case "NameOwnerChanged", (_, _, new_owner) if self._session:
                self._set_down(False)
                if new_owner:
                    self._start_afresh()

    def _start_afresh(self) -> None:
        def register() -> None:
            with suppress(DictateError):  # Until the portal's next restart.
                self._register(is_first=False)

        self._set_down(False)
        Thread(target=register, name="portal", daemon=True).start()

    def _set_down(self, is_down: bool) -> None:
        if is_down != self._is_down:  # Some desktops repeat Activated while the key is held.
            self._is_down = is_down
            self._on_change(is_down)


def _trigger(key: Key) -> str:
    """As the freedesktop.org shortcuts specification writes it."""
    modifiers = ["LOGO" if name == "super" else name.upper() for name in ordered_modifiers(key)]
    return "+".join([*modifiers, KEYS[key.name].keysym_name])
