"""The user's side of a private X server."""

import struct

from Xlib import X
from Xlib.display import Display
from Xlib.protocol import rq

from dictate.desktop.keys import KEYS, MODIFIERS

_KEYCODES = {name: codes.evdev + 8 for name, codes in (KEYS | MODIFIERS).items()} | {"caps": 66}


class _DeviceInput(rq.Request):
    _request = rq.Struct(rq.Card8("opcode"), rq.Opcode(2), rq.RequestLength(), rq.Binary("event"))


class User:
    """Presses keys on Xvfb's own keyboard, which is another device than the one we type with."""

    def __init__(self, name):
        self.display = Display(name)
        devices = self.display.xinput_query_device(0).devices
        self.keyboard = next(each.deviceid for each in devices if each.name == "Xvfb keyboard")
        self._first_event = self.display.query_extension("XInputExtension").first_event

    def hold(self, *keys):
        self._send(1, keys)

    def release(self, *keys):
        self._send(2, keys)

    def tap(self, *keys):
        self.hold(*keys)
        self.release(*reversed(keys))

    def click(self, x, y):
        self.display.xtest_fake_input(X.MotionNotify, x=x, y=y)
        for kind in (X.ButtonPress, X.ButtonRelease):
            self.display.xtest_fake_input(kind, 1)
        self.display.sync()

    def keymap(self):
        return [[s for s in row if s] for row in self.display.get_keyboard_mapping(8, 248)]

    def modifiers(self):
        return self.display.screen().root.query_pointer().mask

    def _send(self, kind, keys):
        opcode = self.display.query_extension("XTEST").major_opcode
        for key in keys:
            event = struct.pack("BB29xB", self._first_event + kind, _KEYCODES[key], self.keyboard)
            _DeviceInput(display=self.display.display, opcode=opcode, event=event)
        self.display.sync()
