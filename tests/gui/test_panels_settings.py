import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QMessageBox, QWidget

from dictate import paths
from dictate.desktop import autostart
from dictate.desktop.checks import Check, Verdict
from dictate.errors import DictateError
from dictate.gui.panels.preferences import HOLD, Preferences
from dictate.gui.panels.settings import SettingsDialog
from dictate.learning.enrolment import enrol
from dictate.learning.phrases import KnownPhrase, PhraseStore, is_private
from dictate.profile import Profile, managing
from dictate.writing.keys import read_keys
from dictate.writing.settings import OwnCommand, Punctuation, WritingSettings
from tests.gui.panel_fixtures import host_fixture, say, shown  # noqa: F401


@pytest.fixture
def profile():
    return Profile.named()


@pytest.fixture
def dialog(host, profile, store, monkeypatch):
    monkeypatch.setattr(autostart, "starts_at_login", lambda: False)
    desktop = object()  # Only the checks use it.
    return shown(SettingsDialog(*host, Preferences(host[0]), profile, desktop, lambda: ["USB"]))


def test_preferences_last_and_announce_only_real_changes(qapp):
    preferences, changes = Preferences(), []
    preferences.changed.connect(changes.append)
    preferences.microphone = "Headset, 2"
    preferences.show_overlay = preferences.hands_free = False

    assert changes == ["microphone", "show_overlay"]
    assert (Preferences().microphone, Preferences().show_overlay) == ("Headset, 2", False)
    with pytest.raises(ValueError, match="type_size"):
        preferences.type_size = 500


def test_stored_nonsense_gives_the_defaults(qapp):
    (paths.home() / "window.ini").write_text(
        "[General]\nappearance=Pink\ntype_size=-3\nhands_free=perhaps\nhotkey=a\nmodel=x, y\n"
        "show_overlay=false\n"
    )
    read = Preferences()
    assert (read.appearance, read.type_size, read.model) == ("System", 14, "")
    assert (read.hotkey, read.hands_free, read.show_overlay) == ("ctrl+alt+space", False, False)


def test_tab_reaches_every_control_and_each_has_a_name(dialog, qtbot):
    for title, page in dialog.pages.items():
        dialog.show_page(title)
        reached = set()
        for _ in range(30):
            qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Tab)
            reached.add(dialog.focusWidget())
        for control in page.findChildren(QWidget):
            is_stop = control.focusPolicy() & Qt.FocusPolicy.TabFocus and not control.focusProxy()
            if is_stop and control.isVisible() and control.isEnabled():
                assert control in reached or control.inherits("QRadioButton"), (title, control)
                name = QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
                assert name or control.accessibleName(), (title, control)


def test_preferences_are_set_by_voice(dialog, until):
    say(dialog, "dark", "larger", "underline doubtful words", "listening", "classic", "accurate")
    until(lambda: dialog.page.devices.count() == 2)
    say(dialog, "USB", "other applications", "hold to talk", "listen hands free")
    say(dialog, "hotkey", "control shift d", "press enter")

    read = Preferences()
    assert (read.appearance, read.type_size, read.underline_doubtful) == ("Dark", 15, False)
    assert (read.model, read.microphone) == ("classic", "USB")  # The accurate one is missing.
    assert (read.hotkey, read.hotkey_mode, read.hands_free) == ("ctrl+shift+d", HOLD, True)
    assert dialog.isVisible()


def test_a_refusal_is_explained_and_the_control_shows_the_truth(dialog):
    say(dialog, "other applications", "hotkey", "shift tab", "press enter")
    assert "needed for typing" in dialog.notice.label.text()
    assert dialog.page.hotkey.text() == "Ctrl+Alt+Space"


def test_start_at_login_goes_back_off_if_it_fails(host, profile, store, monkeypatch):
    def refuse(is_wanted, arguments):
        raise DictateError(f"Cannot set {is_wanted} {arguments}")

    monkeypatch.setattr(autostart, "starts_at_login", lambda: False)
    monkeypatch.setattr(autostart, "set_start_at_login", refuse)
    dialog = shown(SettingsDialog(*host, Preferences(host[0]), profile, None, list, ["-x"]))
    say(dialog, "other applications", "start at login")
    assert dialog.notice.label.text() == "Cannot set True ['-x']"
    assert not dialog.focusWidget().isChecked()


def test_writing_settings_and_own_phrases(dialog, profile, qtbot):
    with qtbot.waitSignal(dialog.profile_changed):
        say(dialog, "writing", "spoken", "money", "dates", "dates")
    say(dialog, "your phrases", "phrase", "sign off", "click text", "best wishes", "add phrase")
    say(dialog, "file it", "click or keys", "control s", "press enter")
    say(dialog, "click sign off", "remove")
    assert [own.phrase for own in WritingSettings.load(profile).commands] == ["file it"]
    say(dialog, "undo")

    stored = WritingSettings.load(profile)
    assert (stored.punctuation, stored.rules_off) == (Punctuation.SPOKEN, {"money"})
    made = [(own.text, [*map(str, own.keys)]) for own in stored.commands]
    assert made == [("", ["ctrl+s"]), ("best wishes", [])]


def test_a_refused_phrase_keeps_what_was_typed(dialog):
    say(dialog, "your phrases", "phrase", "sign off", "add phrase")
    assert "either a text or keys" in dialog.notice.label.text()
    assert dialog.page.phrase.text() == "sign off"


def test_a_damaged_profile_is_reported_and_left_alone(dialog, profile):
    profile.path.parent.mkdir()
    profile.path.write_bytes(b"not a database" * 100)
    say(dialog, "writing", "money")
    assert "is damaged" in dialog.notice.label.text()
    assert profile.path.read_bytes() == b"not a database" * 100


def test_private_mode(dialog, profile, qtbot):
    with qtbot.waitSignal(dialog.profile_changed):
        say(dialog, "privacy", "private mode")
    assert is_private(profile)


@pytest.mark.parametrize(
    ("phrase", "left"),
    [("erase today", ["30", "3"]), ("erase these days", ["30"]), ("erase everything", [])],
)
def test_erasing_asks_first_and_keeps_to_its_span(dialog, profile, qtbot, phrase, left):
    for days_ago in (30, 3, 0):
        lesson = enrol(profile, [KnownPhrase(np.zeros(900 + days_ago, "f"), str(days_ago))])
        with profile.writing() as database:
            made_at = time.time() - days_ago * 86400
            database.execute("UPDATE lessons SET made_at = ? WHERE id = ?", (made_at, lesson))

    say(dialog, "privacy", phrase, "erase the board", "press enter")
    assert dialog.notice.isHidden()
    with qtbot.waitSignal(dialog.erased, timeout=60_000):
        say(dialog, phrase, "erase")
    assert [each.text for each in PhraseStore(profile).listed()] == left


def test_a_profile_is_exported_and_imported_beside_the_others(dialog, profile, tmp_path, until):
    profile.set_setting("mark", 7)
    say(dialog, "profile", "export")
    dialog.findChild(QWidget, "fileNameEdit").setText(str(tmp_path / "default"))
    say(dialog, "save")
    until(lambda: "Copied" in dialog.notice.label.text())
    dialog.page.import_from(tmp_path / "default.sqlite")
    until(lambda: "Imported" in dialog.notice.label.text())
    assert Profile.named("default 2").setting("mark") == 7
    say(dialog, "use it")
    assert Profile.named().name == dialog.page.names.currentText() == "default 2"
    assert "start it again" in dialog.notice.label.text()

    (tmp_path / "letter.txt").write_text("Dear Ana" * 100)
    dialog.page.import_from(tmp_path / "letter.txt")
    until(lambda: bool(dialog.notice.property("problem")))
    assert managing.profile_names() == ["default", "default 2"]


def test_an_imported_profile_presses_keys_only_once_that_is_agreed(
    dialog, profile, tmp_path, until
):
    commands = (OwnCommand("okay", keys=read_keys("alt+f2")),)
    WritingSettings(commands=commands).save(profile)
    managing.export_profile(profile, tmp_path / "other")

    say(dialog, "profile")
    dialog.page.import_from(tmp_path / "other")
    until(lambda: dialog.findChild(QMessageBox) is not None)
    assert "“okay” presses alt+f2" in dialog.findChild(QMessageBox).text()
    assert WritingSettings.load(Profile.named("other")).commands == ()

    next(each for each in dialog.findChild(QMessageBox).buttons() if each.text() == "Add").click()
    until(lambda: WritingSettings.load(Profile.named("other")).commands == commands)


def test_checks_run_off_the_window_thread(dialog, until, monkeypatch):
    threads = []

    def checks(desktop, **chosen):
        threads.append(threading.current_thread())
        yield Check("Microphone", Verdict.BROKEN, "Unmute <b>it</b>.")

    monkeypatch.setattr("dictate.gui.panels.settings.run_checks", checks)
    for _ in range(2):
        say(dialog, "checks", "check now")
        until(lambda: dialog.page.status.text() == "Found 1 fault.")
    texts = [label.text() for label in dialog.page.results]
    assert texts == ["Microphone: needs help", "Unmute <b>it</b>."]
    assert threading.main_thread() not in threads
