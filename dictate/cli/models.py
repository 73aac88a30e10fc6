"""`dictate models`, and the choice of a model for the other commands."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from dictate import consent
from dictate.acoustic import store
from dictate.acoustic.catalog import DEFAULT, EMBEDDED, MODELS, require_default
from dictate.cli.terminal import ProgressBar, agrees, can_ask, say
from dictate.errors import DictateError
from dictate.units import size_text

PACK_NAME = f"dictate-{DEFAULT}-model.zip"
_CARRYING_ON = (
    f"Using the {EMBEDDED} model, which makes many more errors. "
    f"`dictate models install` gets the {DEFAULT} one."
)


def run(arguments: Namespace) -> int:
    if arguments.action == "install":
        _install_on_request(arguments.source or arguments.pack)
    elif arguments.action == "pack":
        _pack(arguments.file, arguments.source)
    elif arguments.action == "remove":
        _remove()
    else:
        _list()
    return 0


def choose_model(requested: str | None) -> str:
    """The name of a model that is ready. On first use, offers to fetch the default one."""
    if requested not in (None, DEFAULT) or store.is_installed():
        return requested or DEFAULT
    if requested:
        if not _fetch_if_agreed():
            require_default()
        return DEFAULT
    try:
        if not consent.download_was_declined() and _fetch_if_agreed():
            return DEFAULT
    except DictateError as error:
        say(str(error))
    say(_CARRYING_ON)
    return EMBEDDED


def _fetch_if_agreed() -> bool:
    say(_cost())
    if not can_ask():
        say(f"Fetching it now; --model {EMBEDDED} does without.")
    elif not agrees("Download it now?"):
        consent.decline_download()
        return False
    _install(None)
    return True


def _cost() -> str:
    return (
        f"The {DEFAULT} model is a download of {size_text(store.DOWNLOAD_BYTES)}, once, "
        f"and takes {size_text(store.INSTALLED_BYTES)} when installed."
    )


def _install_on_request(source: Path | None) -> None:
    if store.is_installed():
        say("Checking the installed copy. It is replaced only if it is damaged.")
    elif source is None:
        say(_cost())
    _install(source)


def _install(source: Path | None) -> None:
    with closing(_Stages()) as progress:
        store.install(source, progress.report)
    consent.forget_declined_download()
    say(f"The {DEFAULT} model is installed in {store.installed_folder()}")


def _pack(file: Path, source: Path | None) -> None:
    if file.is_dir():
        file /= PACK_NAME
    if source is None and not store.is_installed():
        say(_cost())
    with closing(_Stages()) as progress:
        store.make_pack(file, source, progress.report)
    say(f"Wrote {file}. On the other computer, run: dictate models install {file.name}")


def _remove() -> None:
    was_installed = store.is_installed()
    store.remove()
    consent.decline_download()  # Or the next command would fetch it again.
    say(f"Removed the {DEFAULT} model." if was_installed else f"{DEFAULT} is not installed.")


def _list() -> None:
    for name, description in MODELS.items():
        if name != DEFAULT:
            status = "built in"
        elif store.is_installed():
            status = "installed"
        else:
            status = f"not installed ({size_text(store.DOWNLOAD_BYTES)})"
        print(f"{name:<10}{status:<24}{description}")


class _Stages:
    """A line for each stage of an installation, and a bar below it."""

    def __init__(self) -> None:
        self._stage: str | None = None
        self._bar = ProgressBar(0)
        self._done = 0

    def report(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage:
            self._bar.close()
            say(f"{stage}…")
            self._stage, self._done = stage, done
            self._bar = ProgressBar(total, initial=done, unit="B", unit_scale=True)
        self._bar.advance(done - self._done)
        self._done = done

    def close(self) -> None:
        self._bar.close()
