"""Download, check and convert the model, then put it in place with one rename."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dictate.acoustic.parakeet import pack
from dictate.acoustic.parakeet.dimensions import LAYERS
from dictate.acoustic.store.source import FILES, REPOSITORY, Progress, SourceFile
from dictate.cancellation import Cancellation
from dictate.errors import DictateError
from dictate.lock import locked
from dictate.paths import models_home
from dictate.units import size_text

INSTALLED_BYTES = 667_000_000
_NAME = "parakeet-tdt-0.6b-v3"
_LOCK_POLL_S = 0.2
_REPORT_INTERVAL_S = 0.05


def installed_folder() -> Path:
    """Where the model is, or would be."""
    return models_home() / _NAME


def is_installed() -> bool:
    """Damage shows only on loading, with an error that says to install again."""
    return os.path.isfile(installed_folder() / pack.CONTENTS_FILE)  # noqa: PTH113 (never raises)


def install(
    source: Path | None = None,
    progress: Progress | None = None,
    cancellation: Cancellation | None = None,
) -> None:
    """Do nothing if the model is installed and sound; replace it if it is damaged.

    `source` is a model pack, or a folder with the original files or with a model installed
    elsewhere. It is only read. Without it the original is downloaded, converted and deleted.
    """
    job = _Installation(progress, cancellation)
    with _disk_faults_explained("install"):
        if source and source.name in (pack.CONTENTS_FILE, *(file.name for file in FILES)):
            source = source.parent  # A file dialog cannot offer both files and folders.
        models_home().mkdir(parents=True, exist_ok=True)
        with locked(_beside("lock"), job.wait_for_other_installation):
            _delete(_beside("new"), _beside("old"))
            if not _is_sound():
                try:
                    job.build(source, _beside("new"))
                    _retire_installed()
                    _beside("new").rename(installed_folder())
                finally:
                    shutil.rmtree(_beside("new"), ignore_errors=True)
            if source is None or source.resolve() != _beside("download").resolve():
                _delete(_beside("download"))


def make_pack(file: Path, source: Path | None = None, progress: Progress | None = None) -> None:
    """Write the one file that another computer can install. Installs the model first if need be."""
    from dictate.acoustic.store.carrying import write_pack
    from dictate.profile.saving import replacing

    with replacing(file) as new:
        if shutil.disk_usage(new).free < INSTALLED_BYTES:
            raise DictateError(f"{file}: there is no room for {size_text(INSTALLED_BYTES)} there")
        install(source, progress)
        write_pack(installed_folder(), new, _Installation(progress).copying("Packing"))
        new.chmod(0o644)  # It is meant for others.


def remove() -> None:
    """Delete the model, and any part of a download."""

    def refuse() -> None:
        raise DictateError("The accurate model is being installed: stop that, then remove it.")

    with _disk_faults_explained("remove"):
        if models_home().is_dir():
            with locked(_beside("lock"), refuse):
                _delete(_beside("new"), _beside("old"), _beside("download"))
                _retire_installed()


class _Installation:
    def __init__(self, progress: Progress | None, cancellation: Cancellation | None = None) -> None:
        self._progress = progress
        self._cancellation = cancellation or Cancellation()
        self._stage = ""
        self._reported_at = 0.0

    def wait_for_other_installation(self) -> None:
        self._report("Waiting for another installation", 0, INSTALLED_BYTES)
        time.sleep(_LOCK_POLL_S)

    def build(self, source: Path | None, new: Path) -> None:
        new.mkdir()
        if source is None:
            self._download(_beside("download"))
            self._convert(_beside("download"), new)
        elif source.is_file() or (source / pack.CONTENTS_FILE).exists():
            self._copy(source, new)
        else:
            self._check_users_folder(source)
            self._convert(source, new)
        for file in new.iterdir():
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())  # Or a power cut could keep the rename and lose the data.
        self._cancellation.check()

    def copying(self, stage: str) -> Callable[[int], None]:
        return lambda done: self._report(stage, min(done, INSTALLED_BYTES), INSTALLED_BYTES)

    def _report(self, stage: str, done: int, total: int) -> None:
        self._cancellation.check()
        now = time.monotonic()
        due = stage != self._stage or done == total or now > self._reported_at + _REPORT_INTERVAL_S
        if self._progress and due:
            self._stage, self._reported_at = stage, now
            self._progress(stage, done, total)

    def _reporter(self, stage: str, file: SourceFile) -> Callable[[int], None]:
        sizes = [each.size_bytes for each in FILES]
        before = sum(sizes[: FILES.index(file)])
        return lambda done: self._report(stage, before + done, sum(sizes))

    def _download(self, folder: Path) -> None:
        from dictate.acoustic.store.download import download, size_on_disk

        missing = sum(max(0, file.size_bytes - size_on_disk(folder / file.name)) for file in FILES)
        _require_space(missing + INSTALLED_BYTES)
        folder.mkdir(exist_ok=True)
        for file in FILES:
            on_bytes = self._reporter("Downloading", file)
            download(file, folder / file.name, on_bytes, self._cancellation)
        for file in FILES:
            if not file.matches(folder / file.name, self._reporter("Checking", file)):
                (folder / file.name).unlink()
                raise DictateError(
                    f"The download of {file.name} is damaged (wrong SHA-256) and has been deleted: "
                    "run `dictate models install` again."
                )

    def _check_users_folder(self, folder: Path) -> None:
        names = " and ".join(file.name for file in FILES)
        wanted = f"give a model pack, or a folder with {names} from {REPOSITORY}"
        if not folder.is_dir():
            raise DictateError(f"There is no {folder}: {wanted}.")
        for file in FILES:
            if not (folder / file.name).is_file():
                raise DictateError(f"There is no {folder / file.name}: {wanted}.")
        _require_space(INSTALLED_BYTES)
        for file in FILES:
            if not file.matches(folder / file.name, self._reporter("Checking", file)):
                raise DictateError(
                    f"{folder / file.name} is damaged or from another model (wrong SHA-256): "
                    f"{wanted}."
                )

    def _convert(self, original: Path, new: Path) -> None:
        from dictate.acoustic.parakeet import conversion

        def on_layers(done: int) -> None:
            self._report("Converting", INSTALLED_BYTES * done // LAYERS, INSTALLED_BYTES)

        on_layers(0)
        conversion.convert(original, new, on_layers)
        pack.seal(new)

    def _copy(self, source: Path, new: Path) -> None:
        from dictate.acoustic.store.carrying import copy_in

        _require_space(INSTALLED_BYTES)
        copy_in(source, new, self.copying("Copying"))
        self._report("Copying", INSTALLED_BYTES, INSTALLED_BYTES)


def _beside(suffix: str) -> Path:
    return models_home() / f"{_NAME}.{suffix}"


def _is_sound() -> bool:
    try:
        pack.verify(installed_folder())
    except pack.DamagedPack:
        return False
    return True


def _retire_installed() -> None:
    """Renamed first, so that a kill cannot leave half of it looking installed."""
    if os.path.lexists(installed_folder()):
        installed_folder().rename(_beside("old"))
        _delete(_beside("old"))


def _delete(*paths: Path) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _require_space(needed_bytes: int) -> None:
    free_bytes = shutil.disk_usage(models_home()).free
    if free_bytes < needed_bytes:
        raise DictateError(
            f"Installing the accurate model needs {needed_bytes / 1e9:.2f} GB in {models_home()}, "
            f"which has {free_bytes / 1e9:.2f} GB free: make room, or set DICTATE_MODELS to a "
            "folder on another disk."
        )


@contextmanager
def _disk_faults_explained(verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DictateError(
            f"Cannot {verb} the accurate model ({error.filename or models_home()}: "
            f"{error.strerror or error}): put that right and try again."
        ) from error
