"""What each platform's way of typing provides."""

import os
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from dictate.errors import DictateError
from dictate.writing.field import Key

APPLICATION_ID = "dictate"  # The name of our .desktop file, and our windows' class.
_FULL_REPORT = 100  # One this long may have been cut short anywhere.
LONGEST_COMMIT = 900  # Characters from an input method; a Wayland message holds 4000 bytes.
PIECE = 32  # This many keys are sent between looks at the focus.


class NoHotkeys(DictateError):
    def __init__(self) -> None:
        super().__init__(
            "This desktop gives applications no global hotkey. In its keyboard settings, bind a "
            "key to `dictate toggle`; to hold and talk, bind its `--press` and `--release`."
        )


class NotTyped(DictateError):
    """Text did not reach the application. The caller should hold it, and offer it."""

    rest: str | None = None  # If typing broke off part way, what was still to come.


@dataclass(frozen=True)
class Focus:
    """Where typing would go at one moment. What a platform does not tell is empty or false."""

    window: Hashable = None  # None if nothing can be typed into.
    application: str = ""  # In lower case, such as "firefox".
    is_own: bool = False
    is_terminal: bool = False
    is_password: bool = False
    field: int = 0  # Tells the fields of a window apart.
    process: int = 0
    title_hash: int = 0
    activity: int = 0  # Grows with whatever the user does that could move the cursor.

    def holds(self, later: "Focus") -> bool:
        """A title that changes after the user did something is taken for another tab."""
        is_another_tab = self.activity != later.activity and self.title_hash != later.title_hash
        return (self.window, self.field) == (later.window, later.field) and not is_another_tab


class Surroundings(NamedTuple):
    """What an application reports of the text near its cursor.

    With no text, all that is known is that `cursor` changes whenever the cursor moves.
    """

    text: str | None
    cursor: int
    anchor: int = 0

    def agrees_with(self, ours: str) -> bool:
        """Whether `ours` could be what lies before the cursor, or the selection's end.

        A report may cover only the cursor's paragraph, or a few hundred characters. Positions
        count characters or bytes, depending on the desktop and its version.
        """
        if self.text is None:
            return True
        end = max(self.cursor, self.anchor)
        return any(
            theirs.endswith(ours)
            or ours.endswith("\n" + theirs)
            or (len(theirs) >= _FULL_REPORT and ours.endswith(theirs))
            for theirs in (self.text[:end], self.text.encode()[:end].decode(errors="ignore"))
        )


class Registration(Protocol):
    description: str

    def close(self) -> None: ...


class Route:
    """`focus` may be called by any thread, even during typing. Methods raise only DictateError."""

    name = ""
    problem: str | None = None
    sees_input = False  # `Focus.activity` counts every key press and click.
    has_modifiers = True

    def focus(self) -> Focus:
        return Focus()

    def type(self, text: str, before_piece: Callable[[int], None]) -> None:
        """`before_piece` is told how much has been typed, and may raise to stop the rest.

        The only control characters in `text` are line feeds and tabs.
        """
        raise NotImplementedError

    def press(self, key: Key, times: int = 1) -> None:
        raise NotImplementedError

    def surroundings(self) -> Surroundings | None:
        return None

    def may_be_terminal(self, focus: Focus) -> bool:
        from dictate.desktop.applications import may_hold_a_terminal

        return may_hold_a_terminal(focus)

    def bind(self, key: Key, on_change: Callable[[bool], None]) -> Registration:
        if sys.platform != "linux" or not os.environ.get("WAYLAND_DISPLAY"):
            raise NoHotkeys
        from dictate.desktop.portal import PortalHotkey

        return PortalHotkey(key, on_change)

    def engage(self) -> None:
        """Borrow whatever typing needs."""

    def disengage(self) -> None:
        """Give it back."""

    def close(self) -> None:
        """May be called twice."""


class NoRoute(Route):
    def __init__(self, problem: str) -> None:
        self.problem = f"{problem} Meanwhile, dictate into Dictate's own window."


@contextmanager
def connected_to(peer: str, route: Route, *faults: type[Exception]) -> Iterator[None]:
    """Turns a failed connection into the route's `problem`."""
    faults = (OSError, *faults)
    try:
        yield
    except faults as error:
        route.problem = f"Dictate lost its connection to {peer}. Start listening again."
        raise NotTyped(route.problem) from error


def taken(key: Key) -> DictateError:
    from dictate.desktop.keys import describe

    return DictateError(f"Another program has the hotkey {describe(key)}. Choose a different one.")
