"""What the window shows of its state: its title, its model, and which commands can be used."""

from typing import TYPE_CHECKING

from dictate.acoustic.catalog import DEFAULT, title
from dictate.profile import DEFAULT_NAME

if TYPE_CHECKING:
    from dictate.gui.window import MainWindow


def show_status(window: "MainWindow") -> None:
    dictation, profile = window.dictation, window.profile
    name = window.document.name.replace("[*]", "[*][*]")  # Qt's mark for "modified".
    window.setWindowTitle(f"{name}[*] \N{EN DASH} Dictate")
    loading = "" if dictation.is_broken else "Loading…"
    model = f"{title(dictation.model_name)} model" if dictation.model_name else loading
    about = (
        profile.name * (profile.name != DEFAULT_NAME),
        "Private" * profile.is_private,
        model,
    )
    window.bar.about.setText(" \N{MIDDLE DOT} ".join(filter(None, about)))
    for names, is_enabled in {
        ("listen",): dictation.can_listen,
        ("stop",): not dictation.is_idle or window.correcting.is_open or window.playing.is_on,
        ("install",): dictation.model_name not in (None, DEFAULT),
        ("new", "open", "recover"): not dictation.is_transcribing,
        ("recording", "sample"): dictation.can_listen,
        ("vocabulary", "learning"): bool(profile.usable),
    }.items():
        for each in names:
            window.commands[each].setEnabled(is_enabled)
