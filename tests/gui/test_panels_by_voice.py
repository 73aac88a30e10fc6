import pytest
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from dictate.gui.panels import by_voice
from tests.gui.panel_fixtures import host_fixture, say, shown  # noqa: F401

Button = QMessageBox.StandardButton


@pytest.fixture
def question(host):
    buttons = Button.Save | Button.Discard | Button.Cancel | Button.Ok
    return shown(QMessageBox(QMessageBox.Icon.NoIcon, "", "Save?", buttons, host[0]))


def form(host, *widgets):
    dialog = QDialog(host[0])
    column = QVBoxLayout(dialog)
    for widget in widgets:
        column.addWidget(widget)
    shown(dialog)
    widgets[0].setFocus()
    return dialog


def counting(label, presses):
    button = QPushButton(label)
    button.clicked.connect(lambda: presses.append(label))
    return button


@pytest.mark.parametrize(
    ("phrase", "button"),
    [
        ("Save.", Button.Save),
        ("click save", Button.Save),
        ("okay", Button.Ok),
        ("O.K.", Button.Ok),
        ("discard", Button.Discard),
        ("don't save", Button.Discard),
        ("cancel", Button.Cancel),
        ("close", Button.Cancel),
        ("press escape", Button.Cancel),
    ],
)
def test_a_message_box_is_answered(question, phrase, button):
    assert by_voice.active_dialog() is question
    assert say(question, phrase)
    assert question.standardButton(question.clickedButton()) == button


@pytest.mark.parametrize(
    "phrase", ["discard the wrapper", "please discard", "discarded", "click", "press", "", "."]
)
def test_dictation_presses_nothing(question, phrase):
    assert not say(question, phrase)
    assert question.isVisible()


def test_hidden_disabled_and_ambiguous_buttons_are_not_pressed(host):
    presses = []
    buttons = [counting(label, presses) for label in ("Hidden", "Off", "Twin", "Twin", "&Take 2…")]
    dialog = form(host, *buttons)
    buttons[0].hide()
    buttons[1].setEnabled(False)

    say(dialog, "hidden", "off", "twin", "twin", "take two")

    assert presses == ["&Take 2…"]
    commands = by_voice.expected_in(dialog).commands
    assert {"take two", "click take two", "press tab", "microphone off"} <= set(commands)
    assert not {"hidden", "off"} & set(commands)


def test_tabs_boxes_lists_and_keys(host):
    box, tabs, colours = QCheckBox("Loud"), QTabWidget(), QComboBox()
    for name in ("First", "Second"):
        tabs.addTab(QWidget(), name)
    colours.addItems(["Red", "Green", "Blue"])
    dialog = form(host, box, colours, tabs)

    say(dialog, "second", "green", "loud")
    assert (tabs.currentIndex(), colours.currentText(), box.isChecked()) == (1, "Green", True)
    say(dialog, "press space", "press tab", "press down")
    assert (colours.currentText(), box.isChecked()) == ("Blue", False)


def test_other_phrases_are_typed_and_can_be_taken_back(host):
    presses, line = [], QLineEdit()
    dialog = form(host, line, counting("Delete", presses))

    say(dialog, "delete the report.", "for twelve cats")
    assert line.text() == "delete the report for 12 cats"
    say(dialog, "scratch that")
    assert line.text() == "delete the report"
    say(dialog, "select all", "type delete")
    assert (line.text(), presses) == ("delete", [])
    assert not say(dialog, "microphone off")
    assert line.text() == "delete"


def test_a_longer_field_takes_sentences(host):
    text = QPlainTextEdit()
    say(form(host, text), "best wishes comma new line Ana")
    assert text.toPlainText() == "Best wishes,\nAna"


def test_a_file_is_named_and_saved(host, tmp_path):
    chooser = QFileDialog(host[0], "", str(tmp_path))
    chooser.setOption(QFileDialog.Option.DontUseNativeDialog)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chosen = []
    chooser.fileSelected.connect(chosen.append)

    say(shown(chooser), "letter to Ana.", "save")

    assert chosen == [(tmp_path / "letter to Ana").as_posix()]
