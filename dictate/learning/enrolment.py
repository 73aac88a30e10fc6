"""Enrolment: speech that is given to learn the voice from, read from prompts or with its text."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from dictate.aligner import align_file
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import AudioFile
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.learning.phrases import KnownPhrase, PhraseStore, require_learning
from dictate.manifest import read_manifest
from dictate.paths import RESOURCES
from dictate.profile import Profile
from dictate.transcript import AlignedWord
from dictate.vocabulary.store import LessonKind, Vocabulary

_MOST_HOURS = 2
_LONGEST_WHOLE_S = 30.0
_SHORTEST_PIECE_S, _LONGEST_PIECE_S = 5.0, 15.0
_MARGIN_S = 0.5  # The most silence that is kept at each end of a piece.


def prompts() -> list[str]:
    """Sentences to read aloud, one at a time. Any five or more will do, and more do better."""
    return (RESOURCES / "enrolment.txt").read_text("utf-8").splitlines()


def unread_prompts(profile: Profile) -> list[str]:
    read = {phrase.text for phrase in PhraseStore(profile).listed()}
    return [prompt for prompt in prompts() if prompt not in read]


def enrol(profile: Profile, phrases: Sequence[KnownPhrase], name: str = "") -> int:
    """Store them for the next adaptation, and return their lesson. They teach no words."""
    require_learning(profile)
    adding = PhraseStore(profile).adding(phrases)
    return Vocabulary(profile).add([], kind=LessonKind.ENROLMENT, name=name, also=adding)


def enrol_manifest(
    decoder: Decoder, profile: Profile, path: Path, progress: Callable[[float], None]
) -> tuple[int, int]:
    """All of its recordings, or none if one cannot be read. Returns how many phrases were stored,
    and how many were not, as repeats or for want of room. `progress` is given the share read."""
    recordings = [recording for recording in read_manifest(path) if recording.text]
    if not recordings:
        raise DictateError(f"{path}: no recording has any text; fill in what is said.")
    phrases: list[KnownPhrase] = []
    n_samples = 0
    for done, recording in enumerate(recordings, start=1):
        phrases += (found := phrases_in(decoder, recording.audio, recording.text))
        n_samples += sum(len(phrase.samples) for phrase in found)
        if n_samples > _MOST_HOURS * 3600 * SAMPLE_RATE:
            raise DictateError(f"{path} lists over {_MOST_HOURS} hours; twenty minutes is enough.")
        progress(done / len(recordings))
    lesson = enrol(profile, phrases, path.name)
    n_stored = sum(phrase.lesson == lesson for phrase in PhraseStore(profile).listed())
    return n_stored, len(phrases) - n_stored


def phrases_in(decoder: Decoder, path: Path, text: str) -> list[KnownPhrase]:
    """A long recording is aligned with its text, and cut at pauses."""
    with AudioFile(path) as file:
        is_long = file.duration_s > _LONGEST_WHOLE_S
        # Adapting judges each phrase's fit by itself.
        words = align_file(decoder, path, text, strict=False) if is_long else None
        samples = np.concatenate([np.zeros(0, np.float32), *file.blocks()])
    if words is None:
        return [KnownPhrase(samples, text)]
    pieces = list(_pieces(words))
    middles_s = [(a[-1].end_s + b[0].start_s) / 2 for a, b in pairwise(pieces)]
    phrases = []
    for piece, (start_s, end_s) in zip(pieces, pairwise([0, *middles_s, np.inf]), strict=True):
        start = round(max(start_s, piece[0].start_s - _MARGIN_S) * SAMPLE_RATE)
        end = round(min(end_s, piece[-1].end_s + _MARGIN_S) * SAMPLE_RATE)
        phrases.append(KnownPhrase(samples[start:end], " ".join(word.written for word in piece)))
    return phrases


def _pieces(words: Sequence[AlignedWord]) -> Iterator[Sequence[AlignedWord]]:
    first = 0
    while words[-1].end_s - words[first].start_s > _LONGEST_PIECE_S and first + 1 < len(words):
        cuts = []
        for cut in range(first + 1, len(words)):
            length_s, pause_s = (
                words[cut].start_s - words[first].start_s,
                words[cut].start_s - words[cut - 1].end_s,
            )
            cuts.append((length_s >= _SHORTEST_PIECE_S, pause_s, cut))
            if words[cut].end_s - words[first].start_s > _LONGEST_PIECE_S:
                break
        yield words[first : (first := max(cuts)[-1])]
    yield words[first:]
