"""`dictate transcribe`."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

from dictate.cli.batch import Batch, load_recognizer
from dictate.errors import DictateError
from dictate.profile import Profile
from dictate.writing.formats import FORMATS
from dictate.writing.recordings import written
from dictate.writing.settings import WritingSettings


def run(arguments: Namespace) -> int:
    names: list[str] = arguments.files
    paths = [Path(name) for name in names]
    form = FORMATS[arguments.format]
    folder: Path | None = arguments.output_dir
    outputs = _plan_outputs(paths, folder, form.suffix, arguments.overwrite) if folder else {}
    needs_headings = len(paths) > 1 and not form.names_the_file
    settings = WritingSettings.load(Profile.named(arguments.profile))

    with Batch(load_recognizer(arguments, paths), paths) as batch:
        for name, path, phrases in zip(names, paths, batch, strict=True):
            failures_before = batch.failures
            first = list(islice((phrase for phrase in phrases if phrase.words), 1))
            if batch.failures > failures_before:
                continue  # Unlike a silent recording, a file that gave nothing gets no output.
            if not first:
                batch.bar.complain(f"{name}: no speech was recognised.")
            heard = chain(first, phrases)
            pieces = form.render(name, heard if arguments.verbatim else written(heard, settings))
            if folder:
                _save(outputs[path], pieces)
                continue
            if needs_headings:
                batch.bar.write(f"==> {name} <==\n", sys.stdout)
            for piece in pieces:
                batch.bar.write(piece, sys.stdout)
    return 1 if batch.failures else 0


def _plan_outputs(
    paths: list[Path], folder: Path, suffix: str, overwrite: bool
) -> dict[Path, Path]:
    sources: dict[Path, Path] = {}
    for path in paths:
        output = folder / (path.stem + suffix)
        if sources.setdefault(output, path) != path:
            raise DictateError(
                f"{sources[output]} and {path} would both be written to {output}; rename one"
            )
        if not overwrite and output.is_file() and output.stat().st_size:  # It may have been edited.
            raise DictateError(f"{output} already exists; move it, or add --overwrite")
    folder.mkdir(parents=True, exist_ok=True)
    return {path: output for output, path in sources.items()}


def _save(output: Path, pieces: Iterable[str]) -> None:
    try:
        with output.open("w", encoding="utf-8", buffering=1) as file:
            file.writelines(pieces)
    except OSError as error:  # That of a write names no file.
        raise DictateError(f"{output}: {error.strerror}") from error
