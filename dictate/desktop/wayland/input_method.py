"""input-method-v2: whole strings go to the focused text field, which describes itself in return."""

from dataclasses import dataclass, replace

from dictate.desktop.route import Surroundings
from dictate.desktop.wayland.wire import Arguments, Wire

MANAGER = "zwp_input_method_manager_v2"
_COMMIT_STRING, _COMMIT = 0, 3
_ACTIVATE, _DEACTIVATE, _SURROUNDING_TEXT, _, _CONTENT_TYPE, _DONE, _UNAVAILABLE = range(7)
_HIDDEN_HINT, _SECRET_PURPOSES, _TERMINAL_PURPOSE = 0x40, (8, 9), 13


@dataclass(frozen=True)
class FieldState:
    number: int = 0  # Grows whenever a field is entered or left.
    is_active: bool = False
    is_password: bool = False
    is_terminal: bool = False
    surroundings: Surroundings | None = None


class InputMethod:
    """If the seat has an input method already, no field ever becomes active."""

    def __init__(self) -> None:
        self.field = self._pending = FieldState()
        self._serial = 0

    def attach(self, wire: Wire, seat: int) -> None:
        self._wire = wire
        self._id = wire.create(wire.bind(MANAGER), 0, seat, handler=self._on_event)

    def surroundings(self) -> Surroundings | None:
        """sway passes on no text for a field that sent none at first, as an empty one of Qt's."""
        field = self.field
        if field.surroundings or not field.is_active or field.is_terminal:
            return field.surroundings
        return Surroundings(None, self._serial)

    def commit(self, text: str) -> None:
        self._wire.send(self._id, _COMMIT_STRING, text)
        self._wire.send(self._id, _COMMIT, self._serial)
        self._wire.sync()

    def _on_event(self, opcode: int, arguments: Arguments) -> None:
        if opcode in (_ACTIVATE, _DEACTIVATE):
            self._pending = FieldState(self._pending.number + 1, opcode == _ACTIVATE)
        elif opcode == _SURROUNDING_TEXT:
            report = Surroundings(arguments.string(), arguments.number(), arguments.number())
            self._pending = replace(self._pending, surroundings=report)
        elif opcode == _CONTENT_TYPE:
            hints, purpose = arguments.number(), arguments.number()
            self._pending = replace(
                self._pending,
                is_password=bool(hints & _HIDDEN_HINT) or purpose in _SECRET_PURPOSES,
                is_terminal=purpose == _TERMINAL_PURPOSE,
            )
        elif opcode == _DONE:
            self.field, self._serial = self._pending, self._serial + 1
        elif opcode == _UNAVAILABLE:
            self.field = FieldState()
