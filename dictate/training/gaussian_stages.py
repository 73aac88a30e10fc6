"""The stages from recordings and their text to a triphone GMM. Each takes the last one's model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np

from dictate.acoustic.gaussian import GaussianModel
from dictate.acoustic.topology import N_STATES, SILENCE, Position, Topology
from dictate.arrays import Floats, Ints
from dictate.errors import DictateError
from dictate.features.filterbank import FRAME_S
from dictate.features.front_end import FrontEnd
from dictate.features.normalisation import typical_frame
from dictate.features.splicing import with_deltas
from dictate.learning.alignment import joined
from dictate.learning.forward_backward import Occupancy
from dictate.learning.gaussians import Gaussians
from dictate.native import lib
from dictate.training.corpora import Utterance
from dictate.training.estimation import Batch, Estimator, retied
from dictate.training.phone_times import PhoneTimes
from dictate.training.projection import discriminant_projection
from dictate.training.recordings import Aligned, Recording, Recordings, duration_s
from dictate.training.tying import ContextMoments, tie

MOST_SPEECH_S = 30 * 3600.0  # Its features are all in memory.
_MONOPHONE_S = 1800  # Of the shortest recordings, which a poor model aligns best.
_MONOPHONE_DENSITIES = (1, 1, 1, 1, 2, 2, 4, 4, 8, 8)  # After each pass.
_BAUM_WELCH_REACH = 10
_SENONES_FOR_AN_HOUR = 900  # They grow with the square root of the hours.
_CODEBOOK_SHARE, _VARIED_CODEBOOK_SHARE = 0.25, 0.5  # Of the number of senones.
_S_FOR_A_GAUSSIAN, _MOST_GAUSSIANS = 1.0, 40_000
_SPLICED, _PROJECTED = 9, 40
_PROJECTION_FRAMES = 500_000
_BATCH_FRAMES = 200_000


class GaussianStages:
    def __init__(
        self,
        source: Recordings,
        utterances: Sequence[Utterance],
        most_s: float,
        report: Callable[[str], None],
    ) -> None:
        """It learns from the first `most_s` of the utterances."""
        self._source, self._utterances, self._most_s = source, utterances, most_s
        self._report = report
        self._phones = np.array([*source.language.lexicon.phone_names.tolist(), SILENCE])

    def flat_start(self) -> GaussianModel:
        """Shares out each recording's frames equally among the states of its text."""
        kind, n = self._source.kind, len(self._phones)
        typical = typical_frame(kind, np.concatenate([each.frames for each in self._shortest]))
        assert typical is not None
        front_end = FrontEnd(kind, typical, with_deltas(kind.to_cepstra))
        numbers = np.arange(n * N_STATES, dtype=np.uint16).reshape(n, 1, 1, N_STATES)
        senones = np.ascontiguousarray(np.broadcast_to(numbers, (len(Position), n, n, n, N_STATES)))
        evenly = np.full((n, N_STATES, 2), np.log(0.5), np.float32)
        topology = Topology(self._phones, np.arange(n, dtype=np.uint8), senones, evenly)
        aligned = [Aligned(each, self._equal_times(each)) for each in self._shortest]
        starts = np.arange(n * N_STATES + 1, dtype=np.int32)
        gaussians = self._estimator(aligned, front_end, topology).single(starts)
        model = _model(topology, gaussians, front_end, aligned)
        # It can hardly tell words apart, so testing it with the usual search would take long.
        model.settings = replace(model.settings, max_active=200)
        return model

    def monophones(self, model: GaussianModel) -> GaussianModel:
        gaussians = Gaussians.of(model.mixtures)
        for number, n_densities in enumerate(_MONOPHONE_DENSITIES, 1):
            aligned = self._aligned(self._shortest, model, _BAUM_WELCH_REACH)
            estimator = self._estimator(aligned, model.front_end, model.topology)
            gaussians, likelihood = estimator.improved(gaussians)
            self._report(f"  pass {number}: log-likelihood {likelihood:.3f} for each frame")
            gaussians = estimator.grown(gaussians, n_densities, rounds=3)
            model = _model(model.topology, gaussians, model.front_end, aligned)
        return model

    def triphones(self, model: GaussianModel) -> GaussianModel:
        aligned = self._aligned(self._recordings, model)
        topology, starts = self._tied(aligned, model.front_end, model.topology)
        estimator = self._estimator(aligned, model.front_end, topology)
        gaussians, _ = estimator.improved(retied(Gaussians.of(model.mixtures), starts))
        gaussians = estimator.grown(gaussians, _n_densities(aligned, starts, 16), rounds=2)
        return _model(topology, estimator.improved(gaussians)[0], model.front_end, aligned)

    def projected(self, model: GaussianModel) -> GaussianModel:
        aligned = self._matching(model)
        return self._anew(aligned, model.topology, _projecting(aligned, model), share=0, most=16)

    def mixtures(self, model: GaussianModel) -> GaussianModel:
        return self._anew(self._matching(model), model.topology, model.front_end, _CODEBOOK_SHARE)

    def more_voices(self, model: GaussianModel) -> GaussianModel:
        """A small corpus has few voices and microphones, so it is heard again with others."""
        aligned, speech_s = self._matching(model), duration_s(self._recordings)
        n_varied = int(len(aligned) * max(0, MOST_SPEECH_S / speech_s - 1))
        aligned += self._source.varied(aligned[:n_varied])
        front_end = _projecting(aligned, model)
        return self._anew(aligned, model.topology, front_end, _VARIED_CODEBOOK_SHARE)

    def _matching(self, model: GaussianModel) -> list[Aligned]:
        return self._source.matching(self._aligned(self._recordings, model))

    def _anew(
        self,
        aligned: Sequence[Aligned],
        topology: Topology,
        front_end: FrontEnd,
        share: float,
        most: int = lib.DT_MAX_DENSITIES,
    ) -> GaussianModel:
        """With new trees and new Gaussians, at most so many in a codebook."""
        topology, starts = self._tied(aligned, front_end, topology, share)
        estimator = self._estimator(aligned, front_end, topology)
        gaussians = estimator.grown(
            estimator.single(starts), _n_densities(aligned, starts, most), 3
        )
        return _model(topology, estimator.improved(gaussians)[0], front_end, aligned)

    def _context_moments(self, aligned: Sequence[Aligned], front_end: FrontEnd) -> ContextMoments:
        batches = (
            (_features(batch, front_end), PhoneTimes.joined([each.times for each in batch]))
            for batch in _in_batches(aligned)
        )
        return ContextMoments.of(batches, len(self._phones), len(self._phones) - 1)

    @cached_property
    def _recordings(self) -> list[Recording]:
        return self._some(self._source.read(self._utterances, self._most_s))

    @cached_property
    def _shortest(self) -> list[Recording]:
        ordered = sorted(self._recordings, key=lambda each: len(each.frames))
        before_s = accumulate((FRAME_S * len(each.frames) for each in ordered), initial=0.0)
        return [
            each for each, start in zip(ordered, before_s, strict=False) if start < _MONOPHONE_S
        ]

    def _aligned(
        self, recordings: Sequence[Recording], model: GaussianModel, reach: int = 0
    ) -> list[Aligned]:
        aligned = self._source.align(recordings, model, reach)
        self._some([each.recording for each in aligned])
        return aligned

    def _some(self, recordings: list[Recording]) -> list[Recording]:
        if not recordings:
            utterance, reason = next(iter(self._source.left_out.items()))
            raise DictateError(f"No recording can be used. The first, {utterance.audio}: {reason}")
        return recordings

    def _equal_times(self, recording: Recording) -> PhoneTimes:
        """Silence gets the quiet frames at each end."""
        number, silence = self._phones.tolist().index, [len(self._phones) - 1]
        spoken = (word for token in recording.tokens for word in token.forms[0])
        words = [[number(phone) for phone in word.pronunciations[0]] for word in spoken]
        levels = recording.frames @ self._source.kind.to_cepstra[:, 0]
        audible = levels[levels >= 0]
        loud = np.flatnonzero(levels >= np.percentile(audible, [5, 95]) @ [0.65, 0.35] - 1e-3)
        knots = (0, loud[0], loud[-1], len(levels))
        n_states = N_STATES * sum(map(len, words))
        places = (0, N_STATES, N_STATES + n_states, 2 * N_STATES + n_states)
        bounds = np.interp(np.arange(places[-1] + 1), places, knots).round()
        return PhoneTimes.of_words([silence, *words, silence], np.diff(bounds))

    def _tied(
        self,
        aligned: Sequence[Aligned],
        front_end: FrontEnd,
        topology: Topology,
        share: float = 0,
    ) -> tuple[Topology, Ints]:
        """With codebooks for that share of the senones, or one for each phone's state."""
        n_senones = round(_SENONES_FOR_AN_HOUR * (duration_s(self._recordings) / 3600) ** 0.5)
        moments = self._context_moments(aligned, front_end)
        senones, starts = tie(moments, n_senones, round(share * n_senones))
        return replace(topology, senones=senones), starts

    def _estimator(
        self, aligned: Sequence[Aligned], front_end: FrontEnd, topology: Topology
    ) -> Estimator:
        def batch_of(batch: list[Aligned]) -> Batch:
            occupancies = [
                each.occupancy or Occupancy.certain(each.times.frame_senones(topology))
                for each in batch
            ]
            lengths = [len(each.recording.frames) for each in batch]
            return _features(batch, front_end), joined(occupancies, lengths)

        each = self._source.each
        return Estimator(list(each(batch_of, list(_in_batches(aligned)))), each)


def _projecting(aligned: Sequence[Aligned], model: GaussianModel) -> FrontEnd:
    unprojected = np.eye(_SPLICED * model.front_end.kind.width, dtype=np.float32)
    splicing = replace(model.front_end, projection=unprojected)
    few = aligned[:: 1 + sum(len(each.recording.frames) for each in aligned) // _PROJECTION_FRAMES]
    senones = np.concatenate([each.times.frame_senones(model.topology) for each in few])
    projection = discriminant_projection(_features(few, splicing), senones, _PROJECTED)
    return replace(splicing, projection=projection)


def _n_densities(aligned: Sequence[Aligned], senone_starts: Ints, most: int) -> int:
    speech_s = duration_s([each.recording for each in aligned])
    n_gaussians = min(speech_s / _S_FOR_A_GAUSSIAN, _MOST_GAUSSIANS)
    return int(np.clip(2 ** round(np.log2(n_gaussians / (len(senone_starts) - 1))), 8, most))


def _in_batches(aligned: Sequence[Aligned]) -> Iterator[list[Aligned]]:
    ends = accumulate(len(each.recording.frames) for each in aligned)
    for _, group in groupby(zip(ends, aligned, strict=True), lambda p: p[0] // _BATCH_FRAMES):
        yield [each for _, each in group]


def _features(aligned: Sequence[Aligned], front_end: FrontEnd) -> Floats:
    return np.concatenate([front_end.from_frames(each.recording.frames) for each in aligned])


def _model(
    topology: Topology, gaussians: Gaussians, front_end: FrontEnd, aligned: Sequence[Aligned]
) -> GaussianModel:
    """With the transitions that the alignments' durations imply."""
    times = PhoneTimes.joined([each.times for each in aligned])
    visits = np.bincount(times.phones, minlength=topology.n_phones)[:, None] + 1
    frames = np.full((topology.n_phones, N_STATES), 3)
    np.add.at(frames, times.phones, times.lengths)
    leave = (visits / frames).clip(0.05, 0.95)
    transitions = np.log(np.stack((1 - leave, leave), axis=-1), dtype=np.float32)
    timed = replace(topology, transitions=transitions)
    return GaussianModel("training", timed, gaussians.mixtures(), front_end)
