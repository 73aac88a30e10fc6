"""Read and align the recordings of a corpus, leaving out those that do not match their text."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
from tqdm import tqdm

from dictate.acoustic.gaussian import GaussianModel
from dictate.arrays import Floats
from dictate.audio.files import read_audio
from dictate.errors import DictateError
from dictate.features.filterbank import FRAME_S
from dictate.features.kinds import FeatureKind
from dictate.language.model import LanguageModel
from dictate.language.text_graph import Token
from dictate.learning.alignment import align_tokens, tokens_of
from dictate.learning.forward_backward import Occupancy
from dictate.learning.voice import Map
from dictate.search.search import Search
from dictate.training.augmentation import Augmenter
from dictate.training.corpora import Utterance
from dictate.training.phone_times import PhoneTimes

LONGEST_S = 300
_WARPS = (0.88, 0.91, 0.94, 0.97, 1.03, 1.06, 1.09, 1.12)
_LEAST_PEERS = 5
# A true text's worst misfit is about 0.3, and that of one that lacks four words about 0.9.
_MISFIT_RATIO, _HARMLESS_MISFIT = 1.8, 0.5


@dataclass(frozen=True)
class Recording:
    utterance: Utterance
    tokens: list[Token]
    frames: Floats


@dataclass(frozen=True)
class Aligned:
    recording: Recording
    times: PhoneTimes
    occupancy: Occupancy | None = None  # Only for Baum-Welch.
    misfit: float = 0.0  # An Alignment's worst.


class Recordings:
    def __init__(self, language: LanguageModel, kind: FeatureKind, each: Map) -> None:
        self.language, self.kind, self.each = language, kind, each
        self.left_out: dict[Utterance, str] = {}  # With the reason.
        self.has_aligned = False

    def read(self, utterances: Sequence[Utterance], most_s: float = np.inf) -> list[Recording]:
        """Stops soon after it has enough."""
        found: list[Recording] = []
        with tqdm(desc="reading", total=len(utterances), leave=False, disable=None) as progress:
            for first in range(0, len(utterances), 64):
                if duration_s(found) >= most_s:
                    break
                found += filter(None, self.each(self._read, utterances[first : first + 64]))
                progress.update(64)
        return found

    def align(
        self, recordings: Sequence[Recording], model: GaussianModel, reach: int = 0
    ) -> list[Aligned]:
        """Those that can be aligned at all. `reach` is as in `forward_backward`."""
        own, self.has_aligned = threading.local(), True

        def aligned(recording: Recording) -> Aligned | None:
            own.search = getattr(own, "search", None) or Search(model.topology)
            scores = model.mixtures.score(model.front_end.from_frames(recording.frames))
            found = align_tokens(
                own.search, self.language, model.settings, recording.tokens, scores, FRAME_S, reach
            )
            if not found:
                self.left_out[recording.utterance] = "its text is too long for its audio"
                return None
            self.left_out.pop(recording.utterance, None)
            times = PhoneTimes.of_path(found.path)
            return Aligned(recording, times, found.occupancy if reach else None, found.worst_misfit)

        results = self.each(aligned, recordings)
        return [a for a in tqdm(results, "aligning", len(recordings), False, disable=None) if a]

    def align_all(self, utterances: Sequence[Utterance], model: GaussianModel) -> list[Aligned]:
        """Those that match their text, without their frames, which might not fit in memory."""
        found: list[Aligned] = []
        for first in tqdm(range(0, len(utterances), 256), "corpus", leave=False, disable=None):
            for each in self.align(self.read(utterances[first : first + 256]), model):
                frames = each.recording.frames[:0].copy()
                found.append(replace(each, recording=replace(each.recording, frames=frames)))
        return self.matching(found)

    def varied(self, aligned: Sequence[Aligned]) -> list[Aligned]:
        """With another vocal tract, and half of them in another place. No times change."""
        augmenter = Augmenter(snr_db=(20, 45), farthest=0.4, variety=40)

        def one(number: int) -> Aligned:
            rng, recording = np.random.default_rng(number), aligned[number].recording
            samples = read_audio(recording.utterance.audio)
            samples = augmenter.apply(samples, rng) if rng.random() < 0.5 else samples
            frames = self.kind.frames(samples, float(rng.choice(_WARPS)))
            return replace(aligned[number], recording=replace(recording, frames=frames))

        results = self.each(one, range(len(aligned)))
        return list(tqdm(results, "varying", len(aligned), leave=False, disable=None))

    def matching(self, aligned: Sequence[Aligned]) -> list[Aligned]:
        """A hard voice fits badly throughout, so each recording is judged beside its speaker's."""
        by_speaker = defaultdict(list)
        for each in aligned:
            by_speaker[each.recording.utterance.speaker].append(each.misfit)
        overall, kept = median([each.misfit for each in aligned] or [0.0]), []
        usual = {
            speaker: median(misfits) if len(misfits) >= _LEAST_PEERS else overall
            for speaker, misfits in by_speaker.items()
        }
        for each in aligned:
            utterance = each.recording.utterance
            own = min(usual[utterance.speaker], _MISFIT_RATIO * overall)
            if each.misfit > max(_MISFIT_RATIO * own, _HARMLESS_MISFIT):
                self.left_out[utterance] = "its text does not match its audio"
            else:
                kept.append(each)
        return kept

    def _read(self, utterance: Utterance) -> Recording | None:
        try:
            frames = self.kind.frames(read_audio(utterance.audio))
        except DictateError as error:
            self.left_out[utterance] = str(error)
            return None
        every = tokens_of(utterance.text, self.language)
        if len(frames) * FRAME_S > LONGEST_S:
            self.left_out[utterance] = f"it is longer than {LONGEST_S // 60} minutes"
        elif not self.kind.are_audible(frames).any():
            self.left_out[utterance] = "it is silent"
        elif unsayable := [t for t in every if not t.forms and any(map(str.isalnum, t.written))]:
            self.left_out[utterance] = f"there is no telling how {unsayable[0].written!r} is said"
        elif not (tokens := [token for token in every if token.forms]):
            self.left_out[utterance] = "its text has no word that can be pronounced"
        else:
            return Recording(utterance, tokens, frames)
        return None


def duration_s(recordings: Sequence[Recording]) -> float:
    return FRAME_S * sum(len(recording.frames) for recording in recordings)
