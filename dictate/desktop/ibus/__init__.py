"""GNOME and KDE on Wayland: while the user dictates, we are the IBus engine.

When a program that has offered an engine leaves, IBus drops whichever engine is in use. So ours
has a connection that lasts only as long as it is needed, and the user's is restored after that.
"""

import os
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from threading import RLock, Timer
from time import sleep

from jeepney import DBusAddress, DBusErrorResponse, message_bus

from dictate.desktop import applications
from dictate.desktop.bus import PATIENCE_S, Bus
from dictate.desktop.ibus import engine
from dictate.desktop.keys import KEYS, describe
from dictate.desktop.route import LONGEST_COMMIT, Focus, NotTyped, Route, Surroundings, connected_to
from dictate.errors import DictateError
from dictate.writing.field import Key

_IBUS = DBusAddress("/org/freedesktop/IBus", "org.freedesktop.IBus", "org.freedesktop.IBus")
_IDLE_CONTEXT = "/org/freedesktop/IBus/InputContext_1"  # IBus's own, focused when no field is.
_SETTLE_S = 0.1
_LINGER_S = 30.0


class IBusRoute(Route):
    name = "Wayland (IBus)"
    has_modifiers = False  # GNOME 43 drops them, be they sent as a state or as keys.

    def __init__(self) -> None:
        self._lock = RLock()
        self._is_wanted = False
        self._engine: engine.Engine | None = None
        self._last_focus = Focus()
        self._users_engine: str | None = None
        self._lingering: Timer | None = None
        try:
            self._address = _address()
            self._bus = Bus(self._address, lambda _: None)
        except (OSError, subprocess.SubprocessError) as error:
            raise DictateError(
                "Typing into other applications needs IBus on this desktop. Install ibus, make it "
                "the input method (on KDE: System Settings, Virtual Keyboard), and log in again."
            ) from error

    def engage(self) -> None:
        with self._lock, self._connected():
            self._is_wanted = True
            self._stop_lingering()
            if self._note_users_engine() == engine.NAME and self._engine:
                return
            if not self._engine:
                self._engine = engine.Engine(self._address, self._last_focus, self._on_activity)
                self._engine.bus.call(_IBUS, "RegisterComponent", "v", engine.COMPONENT)
            self._bus.call(_IBUS, "SetGlobalEngine", "s", engine.NAME)
            sleep(_SETTLE_S)  # For the field to describe itself.

    def disengage(self) -> None:
        """A plain layout can wait for the user's next key, so that a second press of the hotkey
        finds the text still known. A real input method is given back at once."""
        with self._lock:
            was_wanted, self._is_wanted = self._is_wanted, False
            if was_wanted and self.surroundings() and (self._users_engine or "").startswith("xkb:"):
                self._linger(_LINGER_S)
            elif was_wanted:
                self._give_back()

    def focus(self) -> Focus:
        with self._lock, self._connected():
            if not self._engine:
                return Focus()
            if self._is_wanted and not self._engine.is_enabled:  # The user has switched layouts.
                self.engage()
            context = _IDLE_CONTEXT
            with suppress(DBusErrorResponse):
                context = self._engine.bus.property(_IBUS, "CurrentInputContext")
            self._engine.bus.catch_up()
            is_ready = self._engine.is_enabled and context != _IDLE_CONTEXT
            return replace(self._engine.focus, window=context if is_ready else None)

    def type(self, text: str, before_piece: Callable[[int], None]) -> None:
        for done in range(0, len(text), LONGEST_COMMIT):
            sleep(_SETTLE_S if done else 0)  # GNOME keeps only the last of two quick commits.
            before_piece(done)
            with self._lock, self._connected():
                self._engaged().commit(text[done : done + LONGEST_COMMIT])

    def press(self, key: Key, times: int = 1) -> None:
        if key.modifiers:
            raise DictateError(f"This desktop does not let Dictate press {describe(key)}.")
        with self._lock, self._connected():
            if len(key.name) == 1:  # Where a letter lies depends on the layout.
                self._engaged().commit(key.name * times)
                return
            for _ in range(times):
                self._engaged().tap(KEYS[key.name])

    def surroundings(self) -> Surroundings | None:
        ours = self._engine
        return ours.surroundings if ours else None

    def may_be_terminal(self, focus: Focus) -> bool:
        """The application is not named, so only a field that reports its text is trusted."""
        is_like_an_editor = self.surroundings() is not None and not focus.is_terminal
        return not is_like_an_editor or applications.an_editor_like_terminal_is_running()

    def close(self) -> None:
        self._is_wanted = False
        self._give_back()
        self._bus.close()

    def _engaged(self) -> engine.Engine:
        if not self._engine:
            raise NotTyped("Dictation had stopped, so the text was not typed.")
        return self._engine

    def _linger(self, seconds: float) -> None:
        self._stop_lingering()
        self._lingering = timer = Timer(seconds, self._give_back)
        timer.daemon = True
        timer.start()

    def _stop_lingering(self) -> None:
        timer, self._lingering = self._lingering, None
        if timer:
            timer.cancel()

    def _on_activity(self) -> None:
        if self._lingering:
            self._linger(0)

    def _give_back(self) -> None:
        with self._lock, suppress(DictateError), self._connected():
            self._stop_lingering()
            if self._is_wanted or not (ours := self._engine):
                return
            sleep(_SETTLE_S)  # For the last text to pass.
            self._engine, self._last_focus = None, ours.focus
            try:
                self._note_users_engine()
            finally:
                ours.bus.close()
            for _ in range(100):
                if not self._bus.call(message_bus, "NameHasOwner", "s", ours.bus.name)[0]:
                    break
                sleep(0.01)
            if self._users_engine:
                self._bus.call(_IBUS, "SetGlobalEngine", "s", self._users_engine)

    def _note_users_engine(self) -> str | None:
        """Returns the engine in use, whoever's it is."""
        try:
            name = self._bus.property(_IBUS, "GlobalEngine")[1][2]
        except DBusErrorResponse:  # There is none.
            return None
        if name != engine.NAME:
            self._users_engine = name
        return name

    def _connected(self) -> AbstractContextManager[None]:
        return connected_to("IBus", self, DBusErrorResponse)


def _address() -> str:
    if address := os.environ.get("IBUS_ADDRESS"):
        return address
    found = subprocess.run(["ibus", "address"], capture_output=True, text=True, timeout=PATIENCE_S)
    return found.stdout.strip()
