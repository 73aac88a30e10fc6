from PySide6.QtWidgets import QFileDialog

from dictate.errors import DictateError


def test_dictation_goes_on_while_the_model_installs(open_window, store, until, microphones):
    store.may_finish.clear()
    window = open_window()
    assert "2.5 GB" in window.offer.label.text()
    assert store.sources == []

    window.offer.buttons["Download"].click()
    until(lambda: "Downloading: 25%" in window.offer.label.text())
    window.bar.button.click()
    microphones[0][1].say("one.")
    until(lambda: window.editor.text() == "One")

    store.may_finish.set()
    until(lambda: window.bar.about.text() == "Accurate model")
    microphones[0][1].say("two.")
    until(lambda: window.editor.text() == "One two")


def test_cancelling_returns_to_the_offer(open_window, store, until):
    store.may_finish.clear()
    offer = open_window().offer
    offer.buttons["Download"].click()
    offer.buttons["Cancel"].click()
    until(lambda: "Download" in offer.buttons)

    assert not store.installed


def test_a_failure_gives_its_reason(open_window, store, until, monkeypatch, tmp_path):
    store.fault = DictateError("The disk is full.")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "m.zip"), ""))
    offer = open_window().offer
    offer.buttons["From a file…"].click()
    until(lambda: "The disk is full." in offer.label.text())

    assert store.sources == [tmp_path / "m.zip"]


def test_a_no_is_remembered_but_the_menu_still_offers(open_window):
    open_window().offer.buttons["No thanks"].click()
    window = open_window()
    assert window.offer.isHidden()

    window.commands["install"].trigger()
    assert window.offer.isVisible()


def test_no_offer_if_installed_or_if_another_model_was_asked_for(open_window, store):
    assert open_window("classic").offer.isHidden()
    store.installed = True
    assert open_window().offer.isHidden()
