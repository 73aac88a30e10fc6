"""The hotkey, and whether the user has pressed a key or clicked. Nothing else of that is kept."""

import ctypes
import sys
from collections.abc import Callable
from concurrent.futures import Future
from ctypes.wintypes import MSG
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread
from typing import Any

# ruff: noqa: E402
assert sys.platform == "win32"  # Elsewhere, the type checker stops here.

from dictate.desktop.keys import KEYS, describe
from dictate.desktop.route import taken
from dictate.desktop.windows import api
from dictate.desktop.windows.api import kernel32, user32
from dictate.writing.field import Key

_WM_QUIT, _WM_HOTKEY, _WM_APP = 0x12, 0x312, 0x8000
_KEYBOARD_HOOK, _MOUSE_HOOK = 13, 14
_BUTTON_PRESSES = (0x201, 0x204, 0x207, 0x20B)
_IS_RELEASE, _NO_REPEAT = 0x80, 0x4000
_HOTKEY_FLAGS = {"alt": 1, "ctrl": 2, "shift": 4, "super": 8}
_SIDES = {"alt": (0xA4, 0xA5), "ctrl": (0xA2, 0xA3), "shift": (0xA0, 0xA1), "super": (0x5B, 0x5C)}


@dataclass
class _Hotkey:
    key: Key
    on_change: Callable[[bool], None]
    description: str
    close: Callable[[], None]
    is_down: bool = False


class Watcher:
    """Hooks delay all input a little, so they are taken out at the user's first key or click."""

    def __init__(self) -> None:
        self.activity = 0
        self._hotkey: _Hotkey | None = None
        self._hooks: list[int] = []
        self._callbacks = {
            _KEYBOARD_HOOK: api.Hook(self._on_key),
            _MOUSE_HOOK: api.Hook(self._on_mouse),
        }
        self._tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._thread_id: Future[int] = Future()
        self._thread = Thread(target=self._pump, name="windows", daemon=True)
        self._thread.start()

    def arm(self) -> None:
        """The next key or click will count."""
        if not self._hooks:
            self._run(self._hook)

    def bind(self, key: Key, on_change: Callable[[bool], None]) -> _Hotkey:
        flags = sum(_HOTKEY_FLAGS[name] for name in key.modifiers) | _NO_REPEAT
        if not self._run(lambda: user32.RegisterHotKey(None, 1, flags, KEYS[key.name].virtual_key)):
            raise taken(key)
        self._hotkey = _Hotkey(key, on_change, describe(key), lambda: self._run(self._unbind))
        return self._hotkey

    def close(self) -> None:
        user32.PostThreadMessageW(self._thread_id.result(), _WM_QUIT, 0, 0)
        self._thread.join()

    def _run(self, task: Callable[[], Any]) -> Any:
        """Hooks and hotkeys belong to the thread that sets them."""
        result: Future[Any] = Future()
        self._tasks.put((task, result))
        is_posted = user32.PostThreadMessageW(self._thread_id.result(), _WM_APP, 0, 0)
        return result.result() if is_posted else None

    def _pump(self) -> None:
        message = MSG()
        user32.PeekMessageW(ctypes.byref(message), None, 0, 0, 0)  # Makes the thread's queue.
        self._thread_id.set_result(kernel32.GetCurrentThreadId())
        while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            if message.message == _WM_APP:
                task, result = self._tasks.get()
                result.set_result(task())
            elif message.message == _WM_HOTKEY and self._hotkey:
                self._hook()
                self._set_down(True)
                self._set_down(api.is_down(KEYS[self._hotkey.key.name].virtual_key))
        self._unhook()

    def _unbind(self) -> None:
        self._set_down(False)
        self._hotkey = None
        user32.UnregisterHotKey(None, 1)

    def _hook(self) -> None:
        module = kernel32.GetModuleHandleW(None)
        self._hooks = self._hooks or [
            user32.SetWindowsHookExW(kind, callback, module, 0)
            for kind, callback in self._callbacks.items()
        ]

    def _unhook(self) -> None:
        while self._hooks:
            user32.UnhookWindowsHookEx(self._hooks.pop())

    def _on_key(self, code: int, kind: int, address: int) -> int:
        event, hotkey = api.HookedKey.from_address(address), self._hotkey
        if code >= 0 and event.mark != api.OURS and event.key not in api.MODIFIER_KEYS:
            is_its_key = hotkey is not None and event.key == KEYS[hotkey.key.name].virtual_key
            if event.flags & _IS_RELEASE:
                if is_its_key:
                    self._set_down(False)
            elif hotkey and is_its_key and hotkey.is_down:
                return 1  # Once we have let go of its modifiers, its repeats would be typed.
            elif not (hotkey and is_its_key and hotkey.key.modifiers == _held_modifiers()):
                self._note_activity()
        return user32.CallNextHookEx(None, code, kind, address)

    def _on_mouse(self, code: int, kind: int, address: int) -> int:
        if code >= 0 and kind in _BUTTON_PRESSES:
            self._note_activity()
        return user32.CallNextHookEx(None, code, kind, address)

    def _note_activity(self) -> None:
        self.activity += 1
        if not (self._hotkey and self._hotkey.is_down):
            self._unhook()

    def _set_down(self, is_down: bool) -> None:
        if self._hotkey and self._hotkey.is_down != is_down:
            self._hotkey.is_down = is_down
            self._hotkey.on_change(is_down)


def _held_modifiers() -> set[str]:
    return {name for name, keys in _SIDES.items() if any(map(api.is_down, keys))}
