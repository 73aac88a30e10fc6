"""Remember a "no" to the accurate model's download, for the window and command line alike."""

from contextlib import suppress
from pathlib import Path

from dictate import paths


def _marker() -> Path:
    return paths.home() / "download-declined"


def download_was_declined() -> bool:
    return _marker().exists()


def decline_download() -> None:
    with suppress(OSError):  # The worst that follows is being asked again.
        paths.home().mkdir(parents=True, exist_ok=True)
        _marker().touch()


def forget_declined_download() -> None:
    with suppress(OSError):
        _marker().unlink()
