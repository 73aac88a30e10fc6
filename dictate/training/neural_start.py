"""What the network's training needs of the GMM and the corpus. It is made once, and kept."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from dictate.acoustic.gaussian import GaussianModel
from dictate.acoustic.network_input import STACKED, NetworkInput, stacked
from dictate.acoustic.speaker_vector import SpeakerVectors
from dictate.acoustic.topology import Topology
from dictate.acoustic.trained import NEVER_NATS
from dictate.arrays import Array, Floats, pack_arrays, unpack_arrays
from dictate.features.filterbank import FRAME_S
from dictate.features.kinds import FeatureKind
from dictate.features.normalisation import RunningMean, typical_frame
from dictate.training.augmentation import Augmenter
from dictate.training.corpora import Utterance
from dictate.training.examples import Transcribed, varied
from dictate.training.phone_times import PhoneTimes
from dictate.training.recordings import Recordings
from dictate.training.speaker_vectors import train_speaker_vectors
from dictate.training.tying import ContextMoments, tie

_SENONES_FOR_AN_HOUR = 260  # They grow with the square root of the hours.
_TREE_S, _SPEAKER_S = 3 * 3600, 3600  # How much speech each needs.
# A phone's first frame has one senone and any others have another, so the third state is idle.
_TRANSITIONS = np.array([[NEVER_NATS, 0], [0, 0], [NEVER_NATS, NEVER_NATS]], np.float32)


@dataclass(frozen=True)
class NeuralStart:
    recordings: list[Transcribed]
    topology: Topology
    source: NetworkInput
    spreads: Floats  # Of a stacked frame's features.

    @classmethod
    def of(
        cls,
        corpus: Recordings,
        utterances: Sequence[Utterance],
        aligner: GaussianModel,
        kind: FeatureKind,
        augmenter: Augmenter,
        folder: Path,
    ) -> "NeuralStart":
        if not (file := folder / "neural-start.npz").exists():
            aligned = corpus.align_all(utterances, aligner)
            recordings = [(each.recording.utterance, each.times) for each in aligned]
            numbers = {utterance: number for number, utterance in enumerate(utterances)}
            arrays = {
                "numbers": np.array([numbers[utterance] for utterance, _ in recordings]),
                "n_phones": np.array([len(times.phones) for _, times in recordings]),
                **vars(PhoneTimes.joined([times for _, times in recordings])),
                "senones": _tied(corpus, recordings, aligner),
                **_input_arrays(recordings, kind, augmenter, aligner.topology.silence),
            }
            (unfinished := file.with_suffix(".partial")).write_bytes(pack_arrays(arrays))
            unfinished.replace(file)

        arrays, old = unpack_arrays(file.read_bytes()), aligner.topology
        cuts = np.cumsum(arrays["n_phones"])[:-1]
        times = map(PhoneTimes, *(np.split(arrays[f.name], cuts) for f in fields(PhoneTimes)))
        transitions = np.tile(_TRANSITIONS, (old.n_phones, 1, 1))
        speakers = SpeakerVectors(*(arrays[field.name] for field in fields(SpeakerVectors)))
        return cls(
            [(utterances[n], own) for n, own in zip(arrays["numbers"], times, strict=True)],
            Topology(old.phones, old.contexts, arrays["senones"], transitions, first_exit=0),
            NetworkInput(kind, arrays["typical"], speakers),
            arrays["spreads"],
        )


def duration_s(recordings: Sequence[Transcribed]) -> float:
    return FRAME_S * sum(int(times.lengths.sum()) for _, times in recordings)


def _first(recordings: Sequence[Transcribed], wanted_s: float) -> Sequence[Transcribed]:
    return recordings[: 1 + int(len(recordings) * wanted_s / duration_s(recordings))]


def _tied(corpus: Recordings, recordings: Sequence[Transcribed], aligner: GaussianModel) -> Array:
    """By the left context alone: the network hears the right, and the search is far smaller."""
    times, topology = dict(recordings), aligner.topology
    read = corpus.read([utterance for utterance, _ in _first(recordings, _TREE_S)])
    aligned = (
        (aligner.front_end.from_frames(each.frames), own.with_onsets(own.ends, STACKED))
        for each in read
        for own in [times[each.utterance]]
    )
    moments = ContextMoments.of(aligned, topology.n_phones, topology.silence)
    n_senones = round(_SENONES_FOR_AN_HOUR * (duration_s(recordings) / 3600) ** 0.5)
    return tie(moments, n_senones, n_states=2, by_right=False)[0]


def _input_arrays(
    recordings: Sequence[Transcribed], kind: FeatureKind, augmenter: Augmenter, silence: int
) -> dict[str, Array]:
    rng = np.random.default_rng(0)
    heard = [varied(r, kind, augmenter, silence, rng)[0] for r in _first(recordings, _SPEAKER_S)]
    typical = typical_frame(kind, np.concatenate(heard))
    assert typical is not None
    centred = [stacked(RunningMean(kind, typical).subtract_overall(frames)) for frames in heard]
    speakers = train_speaker_vectors(centred)
    arrays = {field.name: getattr(speakers, field.name) for field in fields(speakers)}
    return arrays | {"typical": typical, "spreads": np.concatenate(centred).std(axis=0) + 1e-3}
