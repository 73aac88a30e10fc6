"""`dictate doctor`."""

from argparse import Namespace

from dictate.desktop import DEFAULT_HOTKEY, Desktop
from dictate.desktop.checks import Verdict, run_checks


def run(arguments: Namespace) -> int:
    status = 0
    model, microphone, hotkey = _stored_choices()
    with Desktop() as desktop:
        for check in run_checks(
            desktop,
            profile=arguments.profile,
            model=arguments.model or model or None,
            microphone=arguments.device or microphone or None,
            hotkey=arguments.hotkey or hotkey,
        ):
            print(f"{check.name:<12}{check.verdict.value:<8}{check.message}", flush=True)
            status |= check.verdict is Verdict.BROKEN
    return status


def _stored_choices() -> tuple[str, str, str]:
    """The window's model, microphone and hotkey."""
    try:
        from dictate.gui.panels.preferences import Preferences
    except ImportError:  # Qt cannot be loaded, so no window uses them.
        return "", "", DEFAULT_HOTKEY
    chosen = Preferences()
    return chosen.model, chosen.microphone, chosen.hotkey
