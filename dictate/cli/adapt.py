"""`dictate adapt`."""

import signal
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from dictate.acoustic import catalog
from dictate.acoustic.model import AcousticModel
from dictate.cli.models import choose_model
from dictate.cli.terminal import ProgressBar, say
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.language.model import LanguageModel
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.adapting import adapt
from dictate.learning.enrolment import enrol_manifest, prompts
from dictate.learning.phrases import MOST_BYTES, PhraseStore, require_learning
from dictate.manifest import read_manifest
from dictate.profile import Profile
from dictate.units import size_text
from dictate.vocabulary.live import LiveLanguage


def run(arguments: Namespace) -> int:
    if arguments.prompts:
        print(*prompts(), sep="\n")
        return 0
    profile = Profile.named(arguments.profile)
    if arguments.reset:
        was_adapted = Adaptations(profile).reset(arguments.model)
        say("The adaptation was removed." if was_adapted else "There was no adaptation.")
        if PhraseStore(profile).listed():
            say("Your recordings stay; `dictate forget --voice` erases them.")
        return 0

    require_learning(profile)
    recordings = read_manifest(arguments.manifest) if arguments.manifest else []
    if not recordings and not PhraseStore(profile).listed():
        raise DictateError("There is nothing to adapt on; correct some phrases or give a MANIFEST.")
    name = choose_model(arguments.model)
    model, language = catalog.load(name), catalog.load_language(name)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The profile is whole at every moment.
    if recordings:
        _enrol(model, language, profile, arguments.manifest)
    with _progress() as progress:
        attempt = adapt(model, profile, progress, shipped=language)
    _print(attempt, Adaptations(profile))
    return 0


def _enrol(model: AcousticModel, language: LanguageModel, profile: Profile, path: Path) -> None:
    decoder = Decoder(model, LiveLanguage(language, profile))
    with _progress() as progress:
        n_stored, n_others = enrol_manifest(decoder, profile, path, progress)
    say(f"Stored {n_stored} phrases, with their audio; `dictate forget` erases them.")
    if n_others:
        say(
            f"The other {n_others} were repeats, or beyond the "
            f"{size_text(MOST_BYTES)} of audio that a profile keeps."
        )


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A bar that any thread may give the share of the work that is done."""
    bar, lock, shown = ProgressBar(1.0), Lock(), 0.0

    def progress(share: float) -> None:
        nonlocal shown
        with lock:
            bar.advance(max(0.0, share - shown))
            shown = max(shown, share)

    try:
        yield progress
    finally:
        bar.close()


def _print(attempt: Attempt, adaptations: Adaptations) -> None:
    if attempt.is_kept:
        minutes = attempt.speech_s / 60
        print(f"Adapted {attempt.model} on {attempt.n_phrases} phrases ({minutes:.1f} minutes).")
    else:
        rest = "; the earlier one stays" * (attempt.model in adaptations.adapted_models())
        print(f"Adapting {attempt.model} did no better, so it was not kept{rest}.")
    print(
        f"Errors in {attempt.n_words} held-out words: {attempt.errors_before} unadapted, "
        f"{attempt.errors_after} adapted."
    )
    if attempt.is_kept and attempt.errors_before == attempt.errors_after:
        print("It was kept because it fits the sound of your voice better.")
    if attempt.n_left_out:
        print(f"Phrases left out because their text does not fit the audio: {attempt.n_left_out}.")
