"""Windows: typing by SendInput, which takes characters, and RegisterHotKey."""

import ctypes
import os
import sys
from collections.abc import Callable
from ctypes.wintypes import DWORD
from pathlib import Path
from typing import Any

# ruff: noqa: E402
assert sys.platform == "win32"  # Elsewhere, the type checker stops here.

from dictate.desktop import applications
from dictate.desktop.keys import KEYS, KEYS_OF_CONTROLS, MODIFIERS, ordered_modifiers
from dictate.desktop.route import PIECE, Focus, NotTyped, Registration, Route
from dictate.desktop.windows import api
from dictate.desktop.windows.api import kernel32, user32
from dictate.desktop.windows.watcher import Watcher
from dictate.writing.field import Key

_EXTENDED, _RELEASE, _UNICODE = 1, 2, 4
_EXTENDED_KEYS = {*range(0x21, 0x2F), 0x5B, 0x5C, 0x5D, 0xA3, 0xA5}
_UNASSIGNED_KEY = 0xE8
_STYLE, _PASSWORD_STYLE = -16, 0x20
_QUERY_NAME, _QUERY_ALL = 0x1000, 0x400
_LONGEST_NAME = 1024


class WindowsRoute(Route):
    name = "Windows (SendInput)"
    sees_input = True

    def __init__(self) -> None:
        self._watcher = Watcher()

    def focus(self) -> Focus:
        self._watcher.arm()
        if not (window := user32.GetForegroundWindow()):
            return Focus()
        process, info = DWORD(), api.ThreadInfo(ctypes.sizeof(api.ThreadInfo))
        user32.GetGUIThreadInfo(
            user32.GetWindowThreadProcessId(window, process), ctypes.byref(info)
        )
        application = _program_name(process.value)
        is_secret = "edit" in _read(user32.GetClassNameW, info.focus).lower() and bool(
            user32.GetWindowLongW(info.focus, _STYLE) & _PASSWORD_STYLE
        )
        is_console = _read(user32.GetClassNameW, window) == "ConsoleWindowClass"
        return Focus(
            (window, info.focus),
            application,
            is_own=process.value == os.getpid(),
            is_terminal=is_console or applications.is_terminal(application),
            is_password=is_secret or applications.asks_for_passwords(application),
            process=process.value,
            title_hash=hash(_read(user32.InternalGetWindowText, window)),
            activity=self._watcher.activity,
        )

    def type(self, text: str, before_piece: Callable[[int], None]) -> None:
        for done in range(0, len(text), PIECE):
            before_piece(done)
            self._send([event for c in text[done : done + PIECE] for event in _character(c)])

    def press(self, key: Key, times: int = 1) -> None:
        held = [MODIFIERS[name].virtual_key for name in ordered_modifiers(key)]
        taps = _tap(KEYS[key.name].virtual_key) * times
        self._send([*map(_key, held), *taps, *(_key(each, _RELEASE) for each in reversed(held))])

    def bind(self, key: Key, on_change: Callable[[bool], None]) -> Registration:
        return self._watcher.bind(key, on_change)

    def close(self) -> None:
        self._watcher.close()

    def _send(self, events: list[api.Input]) -> None:
        if held := list(filter(api.is_down, api.MODIFIER_KEYS)):
            # Let go with no key in between, Alt or the Windows key would open a menu.
            events = [*_tap(_UNASSIGNED_KEY), *(_key(each, _RELEASE) for each in held), *events]
        batch = (api.Input * len(events))(*events)
        is_sent = _takes_our_input(self.focus().process) and (
            user32.SendInput(len(batch), batch, ctypes.sizeof(api.Input)) == len(batch)
        )
        if not is_sent:
            raise NotTyped("Windows does not let Dictate type there. Does it run as administrator?")


def _event(key: int, scan: int, flags: int) -> api.Input:
    return api.Input(1, (key, scan, flags, 0, api.OURS))


def _key(key: int, flags: int = 0) -> api.Input:
    return _event(key, user32.MapVirtualKeyW(key, 0), flags | _EXTENDED * (key in _EXTENDED_KEYS))


def _tap(key: int) -> list[api.Input]:
    return [_key(key), _key(key, _RELEASE)]


def _character(character: str) -> list[api.Input]:
    if character in KEYS_OF_CONTROLS:
        return _tap(KEYS[KEYS_OF_CONTROLS[character]].virtual_key)
    units = memoryview(character.encode("utf-16-le")).cast("H")
    return [_event(0, unit, _UNICODE | flags) for unit in units for flags in (0, _RELEASE)]


def _read(function: Any, window: int | None) -> str:
    text = ctypes.create_unicode_buffer(_LONGEST_NAME)
    function(window, text, _LONGEST_NAME)
    return text.value


def _program_name(process: int) -> str:
    path = ctypes.create_unicode_buffer(_LONGEST_NAME)
    if handle := kernel32.OpenProcess(_QUERY_NAME, False, process):
        kernel32.QueryFullProcessImageNameW(handle, 0, path, DWORD(_LONGEST_NAME))
        kernel32.CloseHandle(handle)
    return Path(path.value).stem.lower()


def _takes_our_input(process: int) -> bool:
    """Input to a process with higher rights is dropped silently; opening it is refused aloud."""
    handle = kernel32.OpenProcess(_QUERY_ALL, False, process)
    return bool(handle and kernel32.CloseHandle(handle))
