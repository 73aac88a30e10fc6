"""What an application's name and process say about the harm that typing into it could do."""

import re
from contextlib import suppress
from pathlib import Path

from dictate.desktop.route import Focus

_TERMINAL = re.compile(
    r"term|console|konsole|rxvt|tty|tilix|tilda|guake|yakuake|ptyxis|blackbox|sakura|powershell"
    r"|\b(foot|footclient|st|kgx|rio|warp|hyper|tabby|contour|cmd|conhost|pwsh|conemu(64)?|wsl)\b"
)
# One window of these may be showing a terminal, here or on another machine.
_HOST_OF_TERMINALS = re.compile(
    r"jetbrains|emacs|vim|vnc|remmina|rdp|virtualbox|vmware|qemu|virt-|android.?studio|eclipse"
    r"|\b(code|vscode|(vs)?codium|cursor|windsurf|zed|kate|dolphin|geany|devenv|mstsc)\b"
    r"|\b(idea|pycharm|clion|rider|webstorm|goland|studio)64\b"
)
_PASSWORD_PROMPT = re.compile(r"pinentry|askpass|gcr-prompter|polkit|policykit|credentialuibroker")
# These tell an input method of the text around the cursor, as an editor does.
_EDITOR_LIKE_TERMINALS = {"konsole", "yakuake", "qterminal", "code", "codium"}


def is_terminal(application: str) -> bool:
    return bool(_TERMINAL.search(application.replace("mattermost", "")))


def asks_for_passwords(application: str) -> bool:
    return bool(_PASSWORD_PROMPT.search(application))


def may_hold_a_terminal(focus: Focus) -> bool:
    return (
        focus.is_terminal
        or not focus.application
        or bool(_HOST_OF_TERMINALS.search(focus.application))
        or _drives_a_pseudo_terminal(focus.process)
    )


def an_editor_like_terminal_is_running() -> bool:
    for file in Path("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):
            if file.read_text(errors="replace").strip() in _EDITOR_LIKE_TERMINALS:
                return True
    return False


def _drives_a_pseudo_terminal(process: int) -> bool:
    """Every terminal on Linux does, whatever it is called."""
    with suppress(OSError):
        for descriptor in Path(f"/proc/{process}/fd").iterdir():
            with suppress(OSError):
                if descriptor.readlink().name == "ptmx":
                    return True
    return False
