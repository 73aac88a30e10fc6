"""Starting at login."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dictate.desktop.route import APPLICATION_ID
from dictate.errors import DictateError


def starts_at_login() -> bool:
    return _is_registered()


def set_start_at_login(is_wanted: bool, arguments: Sequence[str] = ()) -> None:
    """`arguments` are those for the `dictate` command."""
    if sys.platform not in ("linux", "win32"):
        raise DictateError("Dictate cannot set this here. Add it to the system's login items.")
    try:
        if is_wanted:
            _register([*_program(), *arguments])
        else:
            with suppress(FileNotFoundError):
                _unregister()
    except OSError as error:
        raise DictateError(f"Starting at login cannot be changed: {error}.") from error


def _program() -> list[str]:
    """The `dictate` command where there is one, since `-m` also finds modules in the working
    directory. That of Windows would open a console."""
    command, windowless = map(Path(sys.executable).with_name, ("dictate", "pythonw.exe"))
    if command.is_file():
        return [str(command)]
    return [str(windowless) if windowless.exists() else sys.executable, "-m", "dictate"]


if sys.platform == "win32":
    import winreg

    _RUN = winreg.HKEY_CURRENT_USER, r"Software\Microsoft\Windows\CurrentVersion\Run"

    def _is_registered() -> bool:
        with suppress(OSError), winreg.OpenKey(*_RUN) as key:
            return bool(winreg.QueryValueEx(key, "Dictate"))
        return False

    def _register(command: list[str]) -> None:
        with winreg.CreateKey(*_RUN) as key:
            winreg.SetValueEx(key, "Dictate", 0, winreg.REG_SZ, subprocess.list2cmdline(command))

    def _unregister() -> None:
        with winreg.CreateKey(*_RUN) as key:
            winreg.DeleteValue(key, "Dictate")
else:

    def _entry() -> Path:
        from platformdirs import user_config_path

        return user_config_path() / "autostart" / f"{APPLICATION_ID}.desktop"

    def _is_registered() -> bool:
        """A desktop's own settings turn an entry off by adding a line to it."""
        with suppress(OSError):
            lines = _entry().read_bytes().replace(b" ", b"").splitlines()
            return not {b"Hidden=true", b"X-GNOME-Autostart-enabled=false"} & set(lines)
        return False

    def _register(command: list[str]) -> None:
        settings = [f"{n}={v}" for n in ("DICTATE_HOME", "DICTATE_MODELS") if (v := os.getenv(n))]
        line = " ".join(map(_quoted, ["env", *settings, *command] if settings else command))
        text = f"[Desktop Entry]\nType=Application\nName=Dictate\nIcon=dictate\nExec={line}\n"
        text += f"TryExec={_escaped(command[0])}\n"  # Once Dictate is removed, the entry is idle.
        _entry().parent.mkdir(parents=True, exist_ok=True)
        _entry().write_bytes(os.fsencode(text))

    def _unregister() -> None:
        _entry().unlink()

    def _quoted(argument: str) -> str:
        """The specification escapes twice: as an argument, and then as a string."""
        quoted = '"' + re.sub(r'(["`$\\])', r"\\\1", argument) + '"'
        return _escaped(quoted).replace("%", "%%")

    def _escaped(text: str) -> str:
        return text.replace("\\", "\\\\").replace("\n", "\\n")
