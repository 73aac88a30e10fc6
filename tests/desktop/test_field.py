"""ApplicationField against an editor in a string, which obeys keys as real ones do."""

from dataclasses import replace

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from dictate.desktop import field as field_module
from dictate.desktop.applications import may_hold_a_terminal
from dictate.desktop.field import ApplicationField
from dictate.desktop.route import PIECE, Focus, NotTyped, Route, Surroundings
from dictate.errors import DictateError
from dictate.writing.field import Ability, Key, MemoryField, Span

BEFORE, AFTER = "The user's own. ", " And more of theirs."


class Editor(Route):
    sees_input = True

    def __init__(self, **focus):
        self.now = Focus(**{"window": 1, "application": "notes"} | focus)
        self.text, self.cursor, self.anchor = BEFORE + AFTER, len(BEFORE), len(BEFORE)
        self.after_piece = lambda: None

    def focus(self):
        return self.now

    def type(self, text, before_piece):
        for done in range(0, len(text), PIECE):
            before_piece(done)
            self._put(text[done : done + PIECE])
            self.after_piece()

    def press(self, key, times=1):
        for _ in range(times):
            stops = [0, *(found.end() for found in regex.finditer(r"\X", self.text))]
            following = min((s for s in stops if s > self.cursor), default=self.cursor)
            if key.name in ("left", "right"):
                previous = max((s for s in stops if s < self.cursor), default=0)
                self.cursor = previous if key.name == "left" else following
                self.anchor = self.anchor if key.modifiers else self.cursor
            elif key.name in ("backspace", "delete"):
                if self.anchor == self.cursor:
                    self.anchor = self.cursor - 1 if key.name == "backspace" else following
                self._put("")

    def _put(self, text):
        start, end = sorted((self.cursor, self.anchor))
        self.text = self.text[:start] + text + self.text[end:]
        self.cursor = self.anchor = start + len(text)


class ReportingEditor(Editor):
    sees_input = False

    def surroundings(self):
        return Surroundings(self.text, self.cursor, self.anchor)


def dictated(editor, text):
    field = ApplicationField(editor)
    with field.aimed_at(editor.now):
        field.replace(field.selection(), text)
    return field


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(field_module, "_ECHO_S", 0)


texts = st.lists(st.sampled_from(["a", " ", "\n", "é", "e\u0301", "👍🏽", "世"]), max_size=6)
edits = st.tuples(st.integers(0, 99), st.integers(0, 99), st.none() | texts.map("".join))


@pytest.mark.parametrize("kind", [Editor, ReportingEditor])
@given(st.lists(edits, max_size=8), st.booleans())
def test_edits_match_those_of_a_document_and_touch_nothing_else(kind, edits, has_modifiers):
    editor, oracle = kind(), MemoryField()
    editor.has_modifiers = has_modifiers
    field = ApplicationField(editor)
    for first, second, text in edits:
        stops = [0, *(found.end() for found in regex.finditer(r"\X", oracle.text()))]
        span = Span(*sorted(stops[each % len(stops)] for each in (first, second)))
        with field.aimed_at(editor.now):
            for each in (field, oracle):
                each.select(span) if text is None else each.replace(span, text)

        assert (field.text(), field.selection()) == (oracle.text(), oracle.selection())
        assert editor.text == BEFORE + oracle.text() + AFTER


def test_typing_stops_when_the_focus_moves_and_the_rest_is_handed_back():
    editor, text = Editor(), "0123456789" * 9 + "\nend"
    editor.after_piece = lambda: setattr(editor, "now", Focus(2))
    field = ApplicationField(editor)
    with (
        pytest.raises(NotTyped) as outside,
        field.aimed_at(editor.now),
        pytest.raises(DictateError),  # As the writer catches it.
    ):
        field.replace(field.selection(), text)

    assert editor.text == BEFORE + text[:PIECE] + AFTER
    assert outside.value.rest == text[PIECE:]


@pytest.mark.parametrize(
    ("change", "holds"),
    [({"title_hash": 1}, True), ({"activity": 1}, True), ({"title_hash": 1, "activity": 1}, False)],
)
def test_another_tab_is_another_focus(change, holds):
    assert Focus(1).holds(Focus(1, **change)) == holds


def test_a_click_between_looking_and_deleting_deletes_nothing():
    editor = Editor()
    field = dictated(editor, "words")
    with field.aimed_at(editor.now), pytest.raises(DictateError, match="cursor may have moved"):
        editor.now = replace(editor.now, activity=1)
        field.replace(Span(0, 5), "")

    assert "words" in editor.text


def test_a_cursor_that_the_application_reports_elsewhere_is_forgotten():
    editor = ReportingEditor()
    field = dictated(editor, "words")
    editor.cursor = editor.anchor = 3

    with field.aimed_at(editor.now):
        assert field.text() == ""


@pytest.mark.parametrize(("sees_input", "text"), [(False, "words"), (True, "שלום")])
def test_where_it_cannot_be_sure_it_keeps_the_context_but_will_not_delete(sees_input, text):
    editor = Editor()
    editor.sees_input = sees_input
    field = dictated(editor, text)

    with field.aimed_at(editor.now), pytest.raises(DictateError):
        assert (field.text(), field.abilities) == (text, Ability.KEYS)
        field.replace(Span(0, 2), "")
    assert text in editor.text


def test_a_key_a_tab_and_a_password_leave_nothing_known():
    pressed, tabbed = dictated(Editor(), "one"), dictated(Editor(), "one\ttwo")
    secret = dictated(Editor(is_password=True), "one")
    with pressed.aimed_at(Editor().now):
        pressed.press(Key("home"))

    assert pressed.text() == tabbed.text() == secret.text() == ""


def test_only_recent_text_is_remembered():
    editor = Editor()
    field = dictated(editor, "word " * 2000 + "last")
    with field.aimed_at(editor.now):
        assert 3900 < len(field.text()) <= 4000
        field.replace(Span(len(field.text()) - 4, len(field.text())), "end")

    assert editor.text == BEFORE + "word " * 2000 + "end" + AFTER


@pytest.mark.parametrize("application", ["", "code", "jetbrains-pycharm", "emacs"])
def test_line_breaks_and_controls_are_spaces_where_there_may_be_a_terminal(application):
    editor = Editor(application=application)
    dictated(editor, "rm x\nls\r\x1b\t.")

    assert editor.text == f"{BEFORE}rm x ls   .{AFTER}"


@pytest.mark.parametrize("application", ["firefox", "libreoffice-writer", "winword", "gedit"])
def test_editors_get_their_line_breaks(application):
    assert not may_hold_a_terminal(Focus(1, application))
