"""Another application's text field, of which only what was just dictated is known."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep
from unicodedata import bidirectional

from dictate.desktop.route import PIECE, Focus, NotTyped, Route, Surroundings
from dictate.errors import DictateError
from dictate.writing.field import Ability, Key, Span

_REMEMBERED = 4000  # Code points. Reaching the first of them takes as many key presses.
_ECHO_S = 0.4  # For an application to report the text around its cursor.
_QUIET_S = 0.1  # After this long, a run of reports that hold no text is taken to be over.
_SHIFT = frozenset({"shift"})
# Controls would act as keys. Each is replaced, not dropped, so that positions stay true.
_HARMLESS = {
    **dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " "),
    **dict.fromkeys(range(0xD800, 0xE000), "\N{REPLACEMENT CHARACTER}"),
}
_ON_ONE_LINE = str.maketrans("\n\t", "  ")


class ApplicationField:
    """A TextField that is edited with the arrow keys, Backspace and Delete.

    It forgets its text when the cursor may have moved. Where it could not tell, it keeps the text
    for the sake of spacing and capitals, but will not select or delete.
    """

    def __init__(self, route: Route) -> None:
        self.route = route
        self._target: Focus | None = None
        self._failure: NotTyped | None = None
        self._last_seen = Focus()
        self._report: Surroundings | None = None  # The latest.
        self._echo: Surroundings | None = None  # The same, if it bore out `_text`.
        self._forget()

    @contextmanager
    def aimed_at(self, focus: Focus) -> Iterator[None]:
        self._target, self._failure = focus, None
        try:
            self._check_focus()
            self._forget_if_moved()
            self._drop_the_oldest()
            yield
            if self._failure:
                raise self._failure
        finally:
            self._target = None

    @property
    def abilities(self) -> Ability:
        is_sure = self.route.sees_input or self._echo is not None or not self._text
        # In right-to-left text, applications disagree about which way the arrows go.
        if is_sure and not any(bidirectional(c) in ("R", "AL") for c in set(self._text)):
            return Ability.KEYS | Ability.SELECT | Ability.DELETE
        return Ability.KEYS

    def text(self) -> str:
        return self._text

    def selection(self) -> Span:
        return self._selection

    def select(self, span: Span) -> None:
        with self._editing(span) as focus:
            # Where Shift would not select, the span is still what the next words replace.
            if self.route.has_modifiers and not self.route.may_be_terminal(focus):
                self._move_to(span.start)
                self._repeat(Key("right", _SHIFT), len(self._graphemes(span)))
                self._highlighted = span
                self._cursor = span.end
            else:
                self._move_to(span.end)
            self._selection = span
            self._await_echo()

    def replace(self, span: Span, text: str) -> None:
        with self._editing(span):
            self._delete(span)
            self._insert(text)
            self._selection = Span(self._cursor, self._cursor)
        may_have_left_the_field = "\t" in text and self._echo is None
        if may_have_left_the_field or self._last_seen.is_password:
            self._forget()

    def press(self, key: Key) -> None:
        with self._editing(self._selection):
            self._repeat(key, 1)
        self._forget()

    def undo(self) -> bool:
        return False

    def redo(self) -> bool:
        return False

    @contextmanager
    def _editing(self, span: Span) -> Iterator[Focus]:
        try:
            focus = self._check_focus()
            needs_the_cursor = span != Span(self._cursor, self._cursor)
            if needs_the_cursor and (self._has_moved() or Ability.DELETE not in self.abilities):
                raise DictateError("The cursor may have moved, so the text was left as it is.")
            self._report = self.route.surroundings()
            yield focus
        except DictateError as error:
            self._forget()
            if isinstance(error, NotTyped):
                self._failure = self._failure or error
            raise

    def _check_focus(self) -> Focus:
        now = self.route.focus()
        if self._target is None or not self._target.holds(now):
            raise NotTyped("The focus has moved since you spoke, so the text was not typed.")
        if now.window is None:
            raise NotTyped("No text field has the focus, so the text was not typed.")
        return now

    def _has_moved(self) -> bool:
        now, then = self.route.focus(), self._last_seen
        if (now.window, now.activity) != (then.window, then.activity):
            return True
        return self._echo is not None and self.route.surroundings() != self._echo

    def _forget_if_moved(self) -> None:
        if self.route.surroundings() is None:  # As when IBus has been given back meanwhile.
            self._echo = None
        if self._has_moved():
            self._forget()
        self._last_seen = self.route.focus()

    def _forget(self) -> None:
        self._text = ""
        self._cursor = 0
        self._selection = self._highlighted = Span(0, 0)
        self._echo = None
        self._has_acted = False  # Since the last report was awaited.
        self._is_mute = False  # It has failed to report, so we do not wait for it again.

    def _drop_the_oldest(self) -> None:
        excess = len(self._text) - _REMEMBERED
        cut = self._text.find(" ", max(excess, 0), self._selection.start)
        if excess > 0 and cut > 0 and self._selection.start == self._selection.end:
            self._text, self._cursor = self._text[cut:], self._cursor - cut
            self._selection = Span(self._cursor, self._cursor)

    def _graphemes(self, span: Span) -> list[str]:
        import regex

        return regex.findall(r"\X", self._text[span.start : span.end])

    def _move_to(self, position: int) -> None:
        if self._highlighted.start != self._highlighted.end:
            # Applications disagree about where a plain arrow leaves a selection.
            self._repeat(Key("left", _SHIFT), len(self._graphemes(self._highlighted)))
            self._cursor, self._highlighted = self._highlighted.start, Span(0, 0)
        between = self._graphemes(Span(*sorted((position, self._cursor))))
        self._repeat(Key("left" if position < self._cursor else "right"), len(between))
        self._cursor = position

    def _delete(self, span: Span) -> None:
        if span == Span(self._cursor, self._cursor) == self._selection:
            return
        graphemes = self._graphemes(span)
        if graphemes and span == self._highlighted:
            self._repeat(Key("backspace"), 1)
        elif len(graphemes) == span.end - span.start:
            self._move_to(span.end)
            self._repeat(Key("backspace"), len(graphemes))
        else:  # Backspace may take an accent and leave its letter; Delete takes both.
            self._move_to(span.start)
            self._repeat(Key("delete"), len(graphemes))
        self._text = self._text[: span.start] + self._text[span.end :]
        self._cursor, self._highlighted = span.start, Span(0, 0)
        self._await_echo()  # Or the text that follows could overtake these keys.

    def _insert(self, text: str) -> None:
        text = text.translate(_HARMLESS)
        first_line = text.replace("\t", "\n").partition("\n")[0]
        # How an application answers the first line may show that it is no terminal.
        self._type(first_line, text)
        if rest := text[len(first_line) :]:
            is_risky = self.route.may_be_terminal(self.route.focus())
            self._type(rest.translate(_ON_ONE_LINE) if is_risky else rest, rest)

    def _type(self, text: str, still_to_come: str) -> None:
        if not text:
            return
        done = 0

        def before_piece(count: int) -> None:
            nonlocal done
            done = count
            self._check_focus()

        try:
            self.route.type(text, before_piece)
        except NotTyped as error:
            error.rest = still_to_come[done:]
            raise
        self._has_acted = True
        known = still_to_come[: len(text)]  # With the line breaks that the writer asked for.
        self._text = self._text[: self._cursor] + known + self._text[self._cursor :]
        self._cursor += len(text)
        self._await_echo()

    def _repeat(self, key: Key, times: int) -> None:
        for done in range(0, times, PIECE):
            self._check_focus()
            self._has_acted = True
            self.route.press(key, min(PIECE, times - done))

    def _await_echo(self) -> None:
        """Takes the application's report of what we did as the mark to compare later ones with."""
        if self.route.sees_input or not self._has_acted:
            return
        self._has_acted = False
        deadline = monotonic() + (0 if self._is_mute else _ECHO_S)
        stale, changed_at = self._report, monotonic()
        while True:
            if (report := self.route.surroundings()) != self._report:
                self._report, changed_at = report, monotonic()
            agrees = report is not None and report.agrees_with(self._text[: self._cursor])
            has_text = report is not None and report.text is not None
            is_echo = (
                agrees and report != stale and (has_text or monotonic() > changed_at + _QUIET_S)
            )
            if is_echo or monotonic() >= deadline:
                self._echo = report if is_echo or (agrees and has_text) else None
                self._is_mute = report is None
                return
            sleep(0.005)
