"""The window and a pretended desktop, on which a phrase is heard as whatever the test says."""

from collections import deque
from dataclasses import replace
from types import SimpleNamespace

import pytest

from dictate import paths
from dictate.desktop import Focus
from dictate.desktop.instance import Request
from dictate.desktop.keys import describe
from dictate.desktop.route import NoRoute, Route, taken
from dictate.gui.elsewhere import Elsewhere
from dictate.gui.elsewhere import hotkey as hotkey_module
from dictate.gui.panels.preferences import HOLD
from dictate.learning.erasing import erase
from dictate.profile import Profile
from dictate.session.events import State
from dictate.transcript import Transcript
from dictate.writing.mimicry import mimicked
from tests.desktop.helpers import set_preferences
from tests.fakes import FakeRecognizer

NOTES, CHART = Focus(1, "notes"), Focus(2, "chart")
LOGIN = Focus(3, "bank", is_password=True)


class Applications(Route):
    """Each is a line of text with a cursor."""

    name, sees_input = "pretence", True

    def __init__(self):
        self.now, self.texts, self.keys, self.bound = NOTES, {1: "", 2: "", 3: ""}, [], []
        self.after_cursor = 0
        self.on_piece = lambda done: None

    def focus(self):
        return self.now

    def type(self, text, before_piece):
        for done, character in enumerate(text):
            self.on_piece(done)
            before_piece(done)
            self._edit(0, character)

    def press(self, key, times=1):
        if key.name in ("left", "right"):
            self.after_cursor += times if key.name == "left" else -times
        elif key.name == "backspace":
            self._edit(times, "")
        else:
            self.keys.append(str(key))

    def bind(self, key, on_change):
        if key.name == "f1":
            raise taken(key)
        self.bound.append(key)
        self.hotkey = on_change
        return SimpleNamespace(description=describe(key), close=lambda: None)

    def _edit(self, erased, added):
        text = self.texts[self.now.window]
        at = len(text) - self.after_cursor
        self.texts[self.now.window] = text[: at - erased] + added + text[at:]


class Scripted(FakeRecognizer):
    def __init__(self, model=None):
        super().__init__(model)
        self.script, self.application, self.applications = deque(), "", []

    def set_application(self, application):
        self.application = application

    def recognize(self, phrase, cancellation, expected):
        self.expected = expected
        self.applications.append(self.application)
        text = self.script.popleft() if phrase.is_complete else self.script[0]
        return Transcript(tuple(mimicked(text)))


class User:
    def __init__(self, window, route, microphones, until):
        self.window, self.route, self._microphones, self._until = window, route, microphones, until
        self.elsewhere = Elsewhere(window)
        self.held, self.overlay = self.elsewhere.held, self.elsewhere.overlay
        self._heard = []
        window.dictation.partial.connect(lambda _: self._heard.append("partial"))
        window.dictation.final.connect(lambda _: self._heard.append("final"))
        self.elsewhere.typist.desktop.focus()
        self.go_to(NOTES)

    def go_to(self, focus):
        """None is our own window. The offscreen platform cannot take the focus from it."""
        self.route.now = focus or Focus(9, "dictate")
        self.elsewhere.set_in_front(focus is None)

    def tap_hotkey(self):
        self._until(lambda: bool(self.elsewhere.hotkey.description))
        self.route.hotkey(True)
        self.route.hotkey(False)

    def begin(self, text):
        self._heard.clear()
        self.window.recognizer().script.append(text)
        self._microphones[-1][1].say("one")
        self._until(lambda: "partial" in self._heard)

    def finish(self):
        self._microphones[-1][1].say(".")
        self._until(lambda: "final" in self._heard and not self.window.dictation.is_delivering)

    def say(self, *phrases):
        for phrase in phrases:
            self.begin(phrase)
            self.finish()

    def say_and_leave(self, phrase, to=CHART):
        self.begin(phrase)
        self.go_to(to)
        self.finish()


@pytest.fixture
def sit_down(open_window, microphones, until, monkeypatch):
    def sit_down(route=None):
        route = route or Applications()
        monkeypatch.setattr("dictate.desktop._open_route", lambda: route)
        return User(open_window("classic", Scripted), route, microphones, until)

    return sit_down


@pytest.fixture
def user(sit_down):
    user = sit_down()
    user.tap_hotkey()
    return user


def stored():
    return b"".join(file.read_bytes() for file in paths.home().rglob("*") if file.is_file())


def test_phrases_and_commands_go_where_the_focus_is(user, until):
    user.say("dear sir comma", "oops", "scratch that", "press control b")
    user.go_to(None)
    user.say("for myself")
    user.go_to(CHART)
    user.begin("all is well")

    assert user.overlay.live.text() == "All is well"
    until(user.overlay.isVisible)
    user.finish()
    assert user.route.texts == {1: "Dear sir,", 2: "All is well", 3: ""}
    assert (user.route.keys, user.window.editor.text()) == (["ctrl+b"], "For myself")
    assert list(dict.fromkeys(user.window.recognizer().applications)) == ["notes", "", "chart"]
    user.say("select well")
    assert user.window.recognizer().expected.text == "All is well"
    user.tap_hotkey()
    until(user.overlay.isHidden)


def test_dictation_begun_in_the_window_stays_there(sit_down):
    user = sit_down()
    user.window.bar.button.click()
    user.say("a private note")

    assert (user.route.texts[1], user.window.editor.text()) == ("", "A private note")
    assert "own window" in user.overlay.status.text()


def test_the_key_opens_the_microphone_without_the_window(sit_down, microphones):
    user = sit_down()
    user.window.preferences.hotkey_mode = HOLD
    user.elsewhere.on_request(Request.PRESS)
    assert microphones[-1][1].opened.wait(10)  # No event of Qt's has been handled.
    user.elsewhere.switch.on_key(False)
    assert microphones[-1][1].closed.wait(10)


@pytest.mark.parametrize(
    ("command", "typed", "in_editor"),
    [
        ("insert held text", True, False),
        ("edit held text", False, True),
        ("discard held text", False, False),
    ],
)
def test_text_for_a_window_that_was_left_is_held(user, command, typed, in_editor):
    user.say_and_leave("take warfarin")
    user.say_and_leave("twice daily", to=NOTES)
    user.say_and_leave("scratch that")
    text = "Take warfarin twice daily"

    assert (user.held.text, set(user.route.texts.values())) == (text, {""})
    assert text in user.elsewhere.banner.label.text()
    assert b"warfarin" in stored()
    user.say(command)
    assert (user.route.texts[2], user.window.editor.text()) == (text * typed, text * in_editor)
    assert (user.held.text, b"warfarin" in stored()) == ("", in_editor)


def test_held_text_gets_its_space_and_scratching_it_spares_the_phrase_before(user):
    user.say_and_leave("take warfarin")
    user.say("plan colon", "insert held text", "scratch that")

    assert user.route.texts[2] == "Plan: Take warfarin"


def test_what_was_left_of_a_phrase_is_held_and_offered_at_the_next_start(user, sit_down):
    user.route.on_piece = lambda done: done == 5 and setattr(user.route, "now", CHART)
    user.say("take warfarin")
    assert (user.route.texts, user.held.text) == ({1: "Take ", 2: "", 3: ""}, "warfarin")

    user.held.close()
    later = sit_down()
    assert (later.held.text, later.window.editor.text()) == ("warfarin", "")


def test_private_held_text_is_not_stored_nor_lost_on_closing(user):
    user.window.profile.reread = lambda: None
    user.window.profile.is_private = True
    user.say_and_leave("take warfarin")
    assert b"warfarin" not in stored()
    user.elsewhere.before_closing()
    assert user.window.document.is_unsaved
    assert user.window.editor.text() == "Take warfarin"


def test_erased_held_text_returns_to_no_journal(user):
    user.say_and_leave("take warfarin")
    assert b"warfarin" in stored()
    erase(Profile.named())

    user.held.add("and rest", "")
    assert b"and rest" in stored()
    user.elsewhere.before_closing()
    assert user.window.editor.text() == "Take warfarin and rest"
    assert b"warfarin" not in stored()


def test_a_password_is_typed_and_otherwise_unknown(user):
    user.go_to(LOGIN)
    user.begin("swordfish")
    assert user.overlay.live.text() == user.window.editor.live.text == ""
    user.finish()
    user.say("correct that")
    assert not user.elsewhere.delivery.correcting.is_open
    user.say_and_leave("swordfish")

    assert user.route.texts == {1: "", 2: "", 3: "Swordfish"}
    assert (user.held.text, user.elsewhere.delivery.expected().text) == ("", "")
    assert "not been kept" in user.overlay.notice.text()
    assert b"wordfish" not in stored()


def test_a_correction_is_chosen_by_voice_and_taught(user, until, monkeypatch):
    taught = []
    monkeypatch.setattr(user.window.lessons, "teach", taught.extend)
    user.say("buy flower today", "correct flower")
    until(lambda: user.overlay.list.alternatives == ["flour", "flow her"])
    user.say("choose two", "please")

    assert user.route.texts[1] == "Buy flow her today please"
    assert [text for text in taught[-1].texts.values() if text] == ["flow her"]


def test_a_click_ends_the_list_and_the_scratching(user):
    user.say("buy flower", "correct that", "buy flour")
    user.go_to(replace(NOTES, activity=1))
    user.say("scratch that")

    assert (user.route.texts[1], user.route.after_cursor) == ("Buy flower", 0)
    assert not user.elsewhere.delivery.correcting.is_open
    assert user.held.text == "Buy flour"
    assert "no phrase" in user.overlay.notice.text()


def test_hands_free_starts_asleep_and_a_key_wakes_it_only_for_what_follows(sit_down, until):
    set_preferences(hands_free="true", hotkey_mode=HOLD)
    user = sit_down()
    user.say("not this", "wake up", "this")
    user.say_and_leave("go to sleep")
    user.begin("nor this")
    user.elsewhere.on_request(Request.PRESS)
    user.say("but that")
    until(lambda: user.route.texts[2] != "")
    user.elsewhere.on_request(Request.RELEASE)
    user.say("and no more")

    assert (user.route.texts, user.held.text) == ({1: "This", 2: "But that", 3: ""}, "")
    user.window.preferences.hands_free = False
    until(lambda: user.window.dictation.state is State.OFF)


def test_with_no_route_the_words_go_to_the_editor(sit_down):
    user = sit_down(NoRoute("Install IBus."))
    user.elsewhere.on_request(Request.TOGGLE)
    user.say("still here")

    assert user.window.editor.text() == "Still here"
    assert "Install IBus." in user.overlay.notice.text()


def test_a_taken_hotkey_is_shown_and_a_good_one_is_bound_again_after_sleep(
    user, until, monkeypatch
):
    hotkey = user.elsewhere.hotkey
    hotkey.clock.timeout.emit()
    later = hotkey_module.time() + 3600
    monkeypatch.setattr(hotkey_module, "time", lambda: later)
    hotkey.clock.timeout.emit()
    until(lambda: len(user.route.bound) == 2)

    user.window.preferences.hotkey = "f1"
    until(hotkey.banner.isVisible)
    assert "Another program has the hotkey F1" in hotkey.banner.label.text()


def test_the_window_is_hidden_only_while_there_is_a_tray(user, monkeypatch):
    has_tray, tray = [True], user.elsewhere.tray
    monkeypatch.setattr(
        "dictate.gui.elsewhere.tray.QSystemTrayIcon.isSystemTrayAvailable", lambda: has_tray[0]
    )
    tray.put_away()
    assert user.window.isHidden()
    has_tray[0] = False
    user.elsewhere.hotkey.clock.timeout.emit()
    assert user.window.isVisible()
