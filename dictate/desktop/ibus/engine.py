"""An IBus engine that lets every key through, so that the keyboard goes on working."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from jeepney import DBusAddress, HeaderFields, Message, MessageType, new_method_return, new_signal

from dictate.desktop.bus import Bus
from dictate.desktop.keys import Codes, is_modifier_keysym
from dictate.desktop.route import Focus, Surroundings

NAME = "dictate"
_OBJECT = DBusAddress("/org/freedesktop/IBus/Engine/1", interface="org.freedesktop.IBus.Engine")
_RELEASE = 1 << 30
_SECRET_PURPOSES, _TERMINAL_PURPOSE = (8, 9), 10

_DESCRIPTION = (
    "(sa{sv}ssssssssussssssss)",
    ("IBusEngineDesc", {}, NAME, "Dictate", "", "en", "MIT", "", "", "default", 0, *[""] * 8),
)
COMPONENT = (
    "(sa{sv}ssssssssavav)",
    ("IBusComponent", {}, "org.freedesktop.IBus.Dictate", *[""] * 7, [], [_DESCRIPTION]),
)


class Engine:
    """Its counts go on from those of `focus`. Of the user's keys, it keeps only the number."""

    def __init__(self, address: str, focus: Focus, on_activity: Callable[[], None]) -> None:
        self.focus = replace(focus, field=focus.field + 1, is_password=False, is_terminal=False)
        self.is_enabled = False
        self.surroundings: Surroundings | None = None
        self._on_activity = on_activity
        self.bus = Bus(address, self._on_message)

    def commit(self, text: str) -> None:
        attributes: object = ("(sa{sv}av)", ("IBusAttrList", {}, []))
        self._emit("CommitText", "v", ("(sa{sv}sv)", ("IBusText", {}, text, attributes)))

    def tap(self, key: Codes) -> None:
        for state in (0, _RELEASE):
            self._emit("ForwardKeyEvent", "uuu", key.keysym, key.evdev, state)

    def _emit(self, signal: str, signature: str | None = None, *body: Any) -> None:
        self.bus.send(new_signal(_OBJECT, signal, signature, body))

    def _on_message(self, message: Message) -> None:
        if message.header.message_type is MessageType.method_call:
            signature, *body = self._answer(
                message.header.fields[HeaderFields.member], message.body
            )
            self.bus.send(new_method_return(message, signature, tuple(body)))

    def _answer(self, method: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """The reply's signature, and then its values."""
        match method, arguments:
            case "CreateEngine", _:
                return "o", _OBJECT.object_path
            case "ProcessKeyEvent", (keysym, _, state):
                if not (state & _RELEASE or is_modifier_keysym(keysym)):
                    self._note_activity()
                return "b", False
            case "GetAll", _:
                return "a{sv}", {}
            case "Get", _:
                return "v", ("b", False)
            case "Enable" | "FocusIn", _:
                self.is_enabled = True
                self._emit("RequireSurroundingText")
            case "Disable" | "Destroy", _:
                self.is_enabled = False
            case "FocusOut", _:
                self.focus, self.surroundings = (
                    replace(self.focus, field=self.focus.field + 1),
                    None,
                )
                self._note_activity()
            case "SetSurroundingText", ((_, (_, _, text, _)), cursor, anchor):
                self.surroundings = Surroundings(text, cursor, anchor)
            case "Set", (_, "ContentType", (_, (purpose, _))):
                self.focus = replace(
                    self.focus,
                    is_password=purpose in _SECRET_PURPOSES,
                    is_terminal=purpose == _TERMINAL_PURPOSE,
                )
        return (None,)

    def _note_activity(self) -> None:
        self.focus = replace(self.focus, activity=self.focus.activity + 1)
        self._on_activity()
