"""`dictate adapt`."""

import signal
from argparse import Namespace
from pathlib import Path
from threading import Lock

from dictate.acoustic import catalog
from dictate.acoustic.model import AcousticModel
from dictate.audio import SAMPLE_RATE
from dictate.cli.models import choose_model
from dictate.cli.terminal import ProgressBar, say
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.language.model import LanguageModel
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.adapting import adapt
from dictate.learning.enrolment import enrol, phrases_in, prompts
from dictate.learning.phrases import MOST_BYTES, KnownPhrase, PhraseStore, require_learning
from dictate.manifest import Recording, read_manifest
from dictate.paths import EN_US
from dictate.profile import Profile
from dictate.units import size_text
from dictate.vocabulary.live import LiveLanguage

_MOST_ENROLLED_S = 2 * 3600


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
    model = catalog.load(choose_model(arguments.model))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The profile is whole at every moment.
    if recordings:
        _enrol(model, profile, arguments.manifest, recordings)
    _print(_adapt(model, profile), Adaptations(profile))
    return 0


def _enrol(model: AcousticModel, profile: Profile, path: Path, recordings: list[Recording]) -> None:
    """All of them, or none if one cannot be read."""
    decoder = Decoder(model, LiveLanguage(LanguageModel.load(EN_US), profile))
    phrases: list[KnownPhrase] = []
    bar, total_s = ProgressBar(len(recordings), desc="Reading", unit=" recordings"), 0.0
    try:
        for recording in recordings:
            found = phrases_in(decoder, recording.audio, recording.text) if recording.text else []
            phrases += found
            total_s += sum(len(phrase.samples) for phrase in found) / SAMPLE_RATE
            if total_s > _MOST_ENROLLED_S:
                hours = _MOST_ENROLLED_S // 3600
                raise DictateError(f"{path} lists over {hours} hours; twenty minutes is enough.")
            bar.advance(1)
    finally:
        bar.close()
    if not phrases:
        raise DictateError(f"{path}: no recording has any text; fill in what is said.")
    lesson = enrol(profile, phrases, path.name)
    n_stored = sum(phrase.lesson == lesson for phrase in PhraseStore(profile).listed())
    say(f"Stored {n_stored} phrases, with their audio; `dictate forget` erases them.")
    if n_stored < len(phrases):
        say(
            f"The other {len(phrases) - n_stored} were repeats, or beyond the "
            f"{size_text(MOST_BYTES)} of audio that a profile keeps."
        )


def _adapt(model: AcousticModel, profile: Profile) -> Attempt:
    bar, lock, shown = ProgressBar(1.0), Lock(), 0.0

    def progress(share: float) -> None:
        nonlocal shown
        with lock:
            bar.advance(max(0.0, share - shown))
            shown = max(shown, share)

    try:
        return adapt(model, profile, progress)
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
    if attempt.n_left_out:
        print(f"Phrases left out because their text does not fit the audio: {attempt.n_left_out}.")
