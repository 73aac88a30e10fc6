"""Recognise many files, with a progress bar, where a bad one does not stop the others."""

import signal
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from dictate.acoustic import catalog
from dictate.audio.files import AudioFile
from dictate.cancellation import Cancellation
from dictate.cli.models import choose_model
from dictate.cli.terminal import ProgressBar, complain, shows_progress
from dictate.errors import DictateError
from dictate.profile import Profile
from dictate.recognizer import Recognizer
from dictate.transcript import Transcript
from dictate.vocabulary.entry import Entry


def load_recognizer(arguments: Namespace, paths: Sequence[Path]) -> Recognizer:
    """As --model, --profile and any --words ask. A mistyped name does not set off a download."""
    profile = Profile.named(arguments.profile)
    words = [
        entry
        for path in getattr(arguments, "words", ())
        for entry in _words_in(path, arguments.model)
    ]
    has_work = any(path.exists() for path in paths)
    model = choose_model(arguments.model) if has_work else arguments.model
    # From here Ctrl+C has nothing to clean up, so it need not wait for native code to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    recognizer = Recognizer(model, profile)
    if words:
        recognizer.set_vocabulary(words)
    return recognizer


def _words_in(path: Path, model: str | None) -> list[Entry]:
    from dictate.vocabulary.importing import preview_import

    preview = preview_import(path, lexicon=catalog.load_language(model).lexicon)
    for skipped in preview.skipped:
        complain(f"{path}, {skipped}")
    return [each.entry for each in preview.new]


class Batch:
    """Use in a `with` statement, which stops the work on other cores if the caller leaves early."""

    def __init__(self, recognizer: Recognizer, paths: Sequence[Path]) -> None:
        self.failures = 0
        self.audio_s = 0.0
        self.bar = ProgressBar(sum(map(_duration_s, paths)) if shows_progress() else 0)
        self._cancellation = Cancellation()
        self._results = recognizer.transcribe_files(paths, self._advance, self._cancellation)

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, *_: object) -> None:
        self._cancellation.request()
        self.bar.close()

    def __iter__(self) -> Iterator[Iterator[Transcript]]:
        """The phrases of each file, to be used up in turn. At a fault they are reported and end."""
        return (self._until_fault(result.phrases) for result in self._results)

    def _until_fault(self, phrases: Iterable[Transcript]) -> Iterator[Transcript]:
        try:
            yield from phrases
        except DictateError as error:
            self.failures += 1
            self.bar.complain(str(error))

    def _advance(self, seconds: float) -> None:
        self.audio_s += seconds
        self.bar.advance(seconds)


def _duration_s(path: Path) -> float:
    with suppress(DictateError, OSError):  # A fault is reported in the file's turn.
        if path.is_file():  # A pipe can be read only once.
            with AudioFile(path) as audio:
                return audio.duration_s
    return 0.0
