"""`dictate train`."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from dictate.acoustic import store
from dictate.acoustic.catalog import DEFAULT
from dictate.cli.models import choose_model
from dictate.cli.terminal import say
from dictate.errors import DictateError
from dictate.lock import locked
from dictate.manifest import Recording, read_manifest
from dictate.training.corpora import Utterance, held_out
from dictate.training.language import Kind, is_english, prepare_language
from dictate.training.language_stamps import digest_of
from dictate.training.language_text import documents_in
from dictate.training.pipeline import DEFAULT_EPOCHS, LEAST_UTTERANCES, Options, train
from dictate.training.untranscribed import find_recordings, label_recordings

MARKER = "dictate-model.txt"
_ABOUT = """A speech model made by `dictate train`. Use it with `dictate --model FOLDER`.

The model is acoustic.npz and language/, which holds phrases of the text that it learned from.
work/ is needed only to resume training, and may hold audio.
"""
_NO_TORCH = (
    "PyTorch is not installed, so training will finish with the GMM. The network needs the train "
    'extra: in a copy of Dictate\'s source, run pip install ".[train]"'
)


def run(arguments: Namespace) -> int:
    out: Path = arguments.out
    kind = Kind.LETTERS if arguments.letters else Kind.UNSTATED
    kind = Kind.ENGLISH if arguments.english else kind
    if arguments.letters and arguments.lexicon:
        raise DictateError("--letters takes the place of --lexicon; give only one of them.")
    recordings = read_manifest(arguments.manifest)
    if not any(recording.audio.is_file() for recording in recordings):
        raise DictateError(
            f"{arguments.manifest}: none of its recordings is there, such as "
            f"{recordings[0].audio}; their paths count from the manifest's folder"
        )
    digest_of([], [*documents_in(arguments.text), *filter(None, [arguments.lexicon])])  # Readable?
    given = [Utterance(each.audio, each.speaker, each.text) for each in recordings if each.text]
    given = list(dict.fromkeys(given))
    unlabelled = _untranscribed(arguments, recordings, kind)
    if not unlabelled:
        _require_enough(given)
    epochs = DEFAULT_EPOCHS if arguments.epochs is None else arguments.epochs
    if epochs and not find_spec("torch"):
        say(_NO_TORCH)
        epochs = 0

    with _claimed(out):
        utterances = _require_enough(given + label_recordings(unlabelled, out, say))
        tested = held_out(utterances)
        taught = [each.text for each in utterances if each not in tested]
        language = prepare_language(taught, arguments.lexicon, arguments.text, out, say, kind)
        train(utterances, language, out, Options(arguments.features, epochs), say)
    say(f"The model is ready. Use it with: dictate --model {shlex.quote(str(out.absolute()))}")
    return 0


def _untranscribed(arguments: Namespace, listed: list[Recording], kind: Kind) -> list[Recording]:
    """An empty cell may be a slip, so it alone sets off no download and stops nothing."""
    named = find_recordings(arguments.untranscribed, arguments.out)
    known = {each.audio.resolve() for each in listed}
    named = [each for each in named if each.audio.resolve() not in known]
    empty = [each for each in listed if not each.text]
    if not (named or empty):
        return []
    if not is_english([each.text for each in listed if each.text], kind):
        problem = f"the {DEFAULT} model transcribes only English"
        if named:
            raise DictateError(f"--untranscribed cannot be used here, since {problem}.")
    elif named or store.is_installed():
        choose_model(DEFAULT)
        return empty + named
    else:
        problem = f"the {DEFAULT} model, which would transcribe them, is not installed"
    say(f"The manifest's rows without text ({len(empty):,}) are left out, since {problem}.")
    return []


def _require_enough(utterances: list[Utterance]) -> list[Utterance]:
    if len(utterances) < LEAST_UTTERANCES:
        raise DictateError(
            f"Training needs at least {LEAST_UTTERANCES} recordings with their text, and has "
            f"{len(utterances)}; add more."
        )
    return utterances


@contextmanager
def _claimed(out: Path) -> Iterator[None]:
    """Training deletes and replaces what is in the folder, so it must be empty or ours."""

    def refuse() -> None:
        raise DictateError(f"{out}: another `dictate train` is using it; wait for that to end")

    if not (out / MARKER).is_file():
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise DictateError(f"{out} is in use for something else; give a new or empty folder.")
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        (out / MARKER).write_text(_ABOUT, "utf-8")
    if links := [path for path in (*out.iterdir(), *out.glob("work/*")) if path.is_symlink()]:
        raise DictateError(f"{links[0]} is a link, which training would write through; remove it.")
    (out / "work").mkdir(exist_ok=True)
    with locked(out / "work" / ".lock", refuse):
        try:
            yield
        except KeyboardInterrupt:
            say("\nStopped. The same command carries on from the last finished stage.")
            raise
