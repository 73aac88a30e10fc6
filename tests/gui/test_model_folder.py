import shutil

from PySide6.QtWidgets import QFileDialog, QLabel

from dictate.acoustic import catalog
from dictate.desktop import autostart
from dictate.gui.panels.preferences import Preferences
from dictate.gui.panels.settings import SettingsDialog
from dictate.profile import Profile
from tests.fakes import FakeRecognizer
from tests.gui.panel_fixtures import host_fixture, say, shown  # noqa: F401


def model_folder(parent):
    (folder := parent / "Cardiology, <b>2").mkdir()
    (folder / "acoustic.npz").touch()
    return folder


def test_only_a_folder_with_a_model_is_chosen(host, store, tmp_path, monkeypatch):
    monkeypatch.setattr(autostart, "starts_at_login", lambda: False)
    dialog = shown(SettingsDialog(*host, Preferences(host[0]), Profile.named(), object(), list))
    dialog.show_page("Listening")
    folder = model_folder(tmp_path)
    for chosen, stored in ((tmp_path, ""), (folder, str(folder))):
        say(dialog, "choose folder")
        chooser = dialog.findChildren(QFileDialog)[-1]
        chooser.fileSelected.emit(str(chosen))
        chooser.reject()
        assert Preferences().model == stored

    shutil.rmtree(folder)
    dialog.refresh()
    assert any("is missing" in label.text() for label in dialog.page.findChildren(QLabel))


def test_the_window_opens_when_its_models_folder_is_gone(open_window, tmp_path):
    def load(model):
        return FakeRecognizer(catalog.resolve(model))

    Preferences().model = str(folder := model_folder(tmp_path))
    assert open_window(load=load).bar.about.text() == "“Cardiology, <b>2” model"
    shutil.rmtree(folder)
    window = open_window(load=load)
    assert window.dictation.model_name == catalog.EMBEDDED
    assert "is missing" in window.dictation.notice.label.text()
