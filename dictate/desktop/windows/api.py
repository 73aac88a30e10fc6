"""The parts of user32 and kernel32 that the route calls."""

import ctypes
import sys
from ctypes import POINTER, c_int, c_size_t, c_ssize_t
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPWSTR, RECT, UINT, WORD

assert sys.platform == "win32"

user32, kernel32 = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
OURS = 0x44696374  # Marks the input that we send.


class Input(ctypes.Structure):
    """INPUT, as its KEYBDINPUT. The padding makes up the size of a MOUSEINPUT."""

    class _Keyboard(ctypes.Structure):
        _fields_ = (
            *(("key", WORD), ("scan", WORD), ("flags", DWORD), ("time", DWORD)),
            *(("mark", c_size_t), ("padding", DWORD * 2)),
        )

    _fields_ = (("kind", DWORD), ("keyboard", _Keyboard))


class HookedKey(ctypes.Structure):
    _fields_ = (
        ("key", DWORD),
        ("scan", DWORD),
        ("flags", DWORD),
        ("time", DWORD),
        ("mark", c_size_t),
    )


class ThreadInfo(ctypes.Structure):
    _fields_ = (
        *(("size", DWORD), ("flags", DWORD), ("active", HANDLE), ("focus", HANDLE)),
        *(("others", HANDLE * 4), ("caret", RECT)),
    )


Hook = ctypes.WINFUNCTYPE(c_ssize_t, c_int, c_size_t, c_ssize_t)

for _function, _result, *_arguments in (
    (user32.GetForegroundWindow, HANDLE),
    (user32.GetWindowThreadProcessId, DWORD, HANDLE, POINTER(DWORD)),
    (user32.GetClassNameW, c_int, HANDLE, LPWSTR, c_int),
    (user32.InternalGetWindowText, c_int, HANDLE, LPWSTR, c_int),
    (user32.GetWindowLongW, LONG, HANDLE, c_int),
    (user32.SetWindowsHookExW, HANDLE, c_int, Hook, HANDLE, DWORD),
    (user32.UnhookWindowsHookEx, BOOL, HANDLE),
    (user32.CallNextHookEx, c_ssize_t, HANDLE, c_int, c_size_t, c_ssize_t),
    (user32.PostThreadMessageW, BOOL, DWORD, UINT, c_size_t, c_ssize_t),
    (kernel32.GetModuleHandleW, HANDLE, LPWSTR),
    (kernel32.OpenProcess, HANDLE, DWORD, BOOL, DWORD),
    (kernel32.QueryFullProcessImageNameW, BOOL, HANDLE, DWORD, LPWSTR, POINTER(DWORD)),
    (kernel32.CloseHandle, BOOL, HANDLE),
):
    _function.restype, _function.argtypes = _result, _arguments

MODIFIER_KEYS = (0x5B, 0x5C, *range(0xA0, 0xA6))  # The left and right of each.


def is_down(key: int) -> bool:
    return bool(user32.GetAsyncKeyState(key) & 0x8000)
