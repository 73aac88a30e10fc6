"""As qt_target.py, with Windows' own edit control."""

import ctypes
import json
import sys
from contextlib import suppress
from ctypes.wintypes import HWND, MSG
from pathlib import Path

VISIBLE_POPUP, MANY_LINES, PASSWORD, WM_TIMER = 0x90000000, 0xC4, 0x20, 0x113

user32, file = ctypes.windll.user32, Path(sys.argv[1])
style = VISIBLE_POPUP | (PASSWORD if "password" in sys.argv else MANY_LINES)
field = HWND(user32.CreateWindowExW(0, "EDIT", "", style, 0, 0, 400, 300, None, None, None, None))
user32.SetForegroundWindow(field)
user32.SetTimer(None, 0, 50, None)
message, text = MSG(), ctypes.create_unicode_buffer(9999)
while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
    user32.TranslateMessage(ctypes.byref(message))
    user32.DispatchMessageW(ctypes.byref(message))
    if message.message == WM_TIMER:
        user32.GetWindowTextW(field, text, len(text))
        is_focused = user32.GetForegroundWindow() == field.value
        state = {"text": text.value.replace("\r\n", "\n"), "is_focused": is_focused}
        file.with_suffix(".new").write_text(json.dumps(state))
        with suppress(PermissionError):  # It is being read.
            file.with_suffix(".new").replace(file)
