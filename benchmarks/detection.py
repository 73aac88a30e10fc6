"""Our speech detector beside Silero VAD.

The reference is model-labelled, by neither detector: PocketSphinx aligns each transcript with its
unaltered recording. Silero's probabilities go through our phrase cutter with its makers'
thresholds, 0.5 to open and 0.35 to hold. Needs `pocketsphinx` and `silero-vad`.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from benchmarks.measuring import Setup, print_table
from dictate.arrays import Array, Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.cutter import PhraseCutter
from dictate.audio.detector import HINDSIGHT_STEPS, STEP_SAMPLES, SpeechDetector, Verdict
from dictate.audio.files import read_audio
from dictate.audio.phrase import Phrase
from dictate.features.filterbank import HOP_SAMPLES
from dictate.manifest import read_manifest
from dictate.training.signals import amplitude, convolved, excerpt, normalised, rms
from dictate.training.silero import Silero

SETS = ("read-clean", "read-other", "crowd", "accented", "spelled")
HALVES = ("tuning", "held-out")  # Of each set's speakers, alternately in sorted order.
_COLLAR = SAMPLE_RATE // 10  # The reference cannot be trusted this close to a word.
_LOST_SAMPLES = SAMPLE_RATE // 20  # A word is lost if more of it than this is in no phrase.
_LIVE_BLOCK = SAMPLE_RATE // 50

Row = dict[str, str | float]
Run = tuple[Array, list[Phrase]]  # Each step's score, of which above 0 is speech; the phrases.


@dataclass(frozen=True)
class Clip:
    samples: Floats
    words: Array  # [word][start, end], in samples. Empty if the alignment failed.


@dataclass
class Tally:
    speech_scores: list[Array] = field(default_factory=list)
    pause_scores: list[Array] = field(default_factory=list)
    words_lost: list[bool] = field(default_factory=list)
    recordings_lost: list[bool] = field(default_factory=list)

    def add(self, clip: Clip, scores: Array, phrases: list[Phrase]) -> None:
        self.recordings_lost.append(not phrases)
        if not len(clip.words):
            return
        middles = (np.arange(len(scores))[:, None] + 0.5) * STEP_SAMPLES
        outside_by = np.maximum(clip.words[:, 0] - middles, middles - clip.words[:, 1]).min(axis=1)
        self.speech_scores.append(scores[outside_by < 0])
        self.pause_scores.append(scores[outside_by > _COLLAR])
        dropped = np.ones(len(clip.samples), bool)
        for phrase in phrases:
            dropped[phrase.start_sample :][: len(phrase.samples)] = False
        self.words_lost += [dropped[start:end].sum() > _LOST_SAMPLES for start, end in clip.words]

    def figures(self) -> Row:
        speech, pauses = np.concatenate(self.speech_scores), np.concatenate(self.pause_scores)
        thresholds = np.percentile(speech, np.arange(0, 50, 0.1))
        equal_error = min(max(np.mean(speech <= t), np.mean(pauses > t)) for t in thresholds)
        return {
            "missed %": round(100 * float(np.mean(speech <= 0)), 1),
            "false alarms %": round(100 * float(np.mean(pauses > 0)), 1),
            "equal error %": round(100 * float(equal_error), 1),
            "words lost": f"{sum(self.words_lost)}/{len(self.words_lost)}",
            "recordings lost": f"{sum(self.recordings_lost)}/{len(self.recordings_lost)}",
        }


class _Replay:
    """A Detector that gives verdicts worked out beforehand."""

    def __init__(self, verdicts: list[Verdict]) -> None:
        self._verdicts = iter(verdicts)
        self._spare_samples = 0

    def push(self, samples: Floats) -> list[Verdict]:
        n_steps, self._spare_samples = divmod(self._spare_samples + len(samples), STEP_SAMPLES)
        return list(islice(self._verdicts, n_steps))


def _cut(cutter: PhraseCutter, samples: Floats) -> list[Phrase]:
    return [phrase for phrase in cutter.push(samples) + cutter.finish() if phrase.is_complete]


def run_ours(samples: Floats) -> Run:
    scores = np.array([verdict.prompt for verdict in SpeechDetector().push(samples)])
    return scores, _cut(PhraseCutter(), samples)


def run_silero(silero: Silero, samples: Floats) -> Run:
    probabilities = silero.probabilities(samples)
    holding = 8 * (np.pad(probabilities, (0, HINDSIGHT_STEPS)) - 0.35)  # Resumes at 0.5.
    opening = np.pad(probabilities, (HINDSIGHT_STEPS, 0)) - 0.5
    replay = _Replay([Verdict(*scores, level=0) for scores in zip(holding, opening, strict=True)])
    return probabilities - 0.35, _cut(PhraseCutter(new_detector=lambda: replay), samples)


def aligned_clips(speech: Path, half: str, per_set: int) -> list[Clip]:
    from pocketsphinx import Decoder

    decoder = Decoder(lm=None, bestpath=False, loglevel="FATAL")
    clips = []
    for name in SETS:
        recordings = read_manifest(speech / name / "manifest.tsv")
        speakers = sorted({recording.speaker for recording in recordings})[HALVES.index(half) :: 2]
        recordings = [recording for recording in recordings if recording.speaker in speakers]
        for index in np.random.default_rng(0).permutation(len(recordings))[:per_set]:
            samples = read_audio(recordings[index].audio)
            words = [word.strip('.,;:!?"') for word in recordings[index].text.lower().split()]
            spans = []
            if all(map(decoder.lookup_word, words)):
                decoder.set_align_text(" ".join(words))
                decoder.start_utt()
                decoder.process_raw((samples * 32767).astype(np.int16).tobytes(), full_utt=True)
                decoder.end_utt()
                segments = [seg for seg in decoder.seg() or () if seg.word[0].isalpha()]
                if len(segments) == len(words):
                    spans = [(seg.start_frame, seg.end_frame + 1) for seg in segments]
            clips.append(Clip(samples, np.array(spans, int).reshape(-1, 2) * HOP_SAMPLES))
    return clips


def conditions(speech: Path, clips: list[Clip]) -> Iterator[tuple[str, list[Clip]]]:
    noises = [read_audio(path) for path in sorted(speech.glob("noise/*.opus"))]
    rooms = [read_audio(path) for path in sorted(speech.glob("rooms/*.flac"))]
    yield "as recorded", clips
    yield "no lead-in or tail", [_trimmed(clip) for clip in clips if len(clip.words)]
    yield "peak at -50 dB", [_with_peak(clip, -50) for clip in clips]
    yield "clipped by 26 dB", [_with_peak(clip, 26) for clip in clips]
    for snr_db in (20, 10, 0):
        rng = np.random.default_rng(0)
        yield (
            f"room, noise at {snr_db} dB",
            [_mixed(clip, rooms, noises, snr_db, rng) for clip in clips],
        )


def _trimmed(clip: Clip) -> Clip:
    start, end = clip.words[0, 0], clip.words[-1, 1]
    return Clip(clip.samples[start:end], clip.words - start)


def _with_peak(clip: Clip, peak_db: float) -> Clip:
    scaled = clip.samples * (amplitude(peak_db) / np.abs(clip.samples).max())
    return Clip(np.round(scaled.clip(-1, 1) * 32768) / 32768, clip.words)


def _mixed(
    clip: Clip, rooms: list[Floats], noises: list[Floats], snr_db: float, rng: Generator
) -> Clip:
    """With a second of noise alone at each end."""
    room = rooms[rng.integers(len(rooms))]
    wet = convolved(np.pad(clip.samples, SAMPLE_RATE), room[np.abs(room).argmax() :])
    noise = normalised(excerpt(rng, noises[rng.integers(len(noises))], len(wet)))
    mixture = wet + noise * rms(wet[SAMPLE_RATE:-SAMPLE_RATE]) * amplitude(-snr_db)
    return _with_peak(Clip(mixture, clip.words + SAMPLE_RATE), -6)


def _cpu_ms_per_s(work: Callable[[Floats], object], samples: Floats) -> float:
    times_s = []
    for _ in range(3):
        began = time.thread_time()
        work(samples)
        times_s.append(time.thread_time() - began)
    return round(1000 * min(times_s) * SAMPLE_RATE / len(samples), 2)


def _cut_live(samples: Floats) -> None:
    cutter = PhraseCutter()
    for first in range(0, len(samples), _LIVE_BLOCK):
        cutter.push(samples[first : first + _LIVE_BLOCK])


def compare_detectors(speech: Path, per_set: int = 30) -> dict[str, list[Row]]:
    """Tables by title. `per_set` recordings are drawn from each half of each set."""
    silero = Silero()
    detectors = {"Dictate": run_ours, "Silero": lambda samples: run_silero(silero, samples)}
    tables: dict[str, list[Row]] = {}
    with threadpool_limits(1):
        for half in HALVES:
            rows = tables[f"Speech, {half} speakers"] = []
            for condition, clips in conditions(speech, aligned_clips(speech, half, per_set)):
                for name, run in detectors.items():
                    tally = Tally()
                    for clip in clips:
                        tally.add(clip, *run(clip.samples))
                    rows.append({"condition": condition, "detector": name, **tally.figures()})

        rows = tables["False phrases in noise alone"] = []
        for path in sorted(speech.glob("noise/*.opus")):
            noise = read_audio(path)
            counts = {name: len(run(noise)[1]) for name, run in detectors.items()}
            rows.append({"noise": path.stem, "seconds": len(noise) // SAMPLE_RATE, **counts})

        talk = read_audio(read_manifest(speech / "notes/manifest.tsv")[0].audio)
        tables["CPU ms for each second of audio"] = [
            {"work": title, "ms": _cpu_ms_per_s(work, samples)}
            for title, work, samples in (
                ("Silero, a whole file in one call", silero.probabilities, talk),
                ("Dictate, cutting a file", lambda samples: _cut(PhraseCutter(), samples), talk),
                ("Dictate, speech in 20 ms blocks", _cut_live, talk),
                ("Dictate, silence in 20 ms blocks", _cut_live, np.zeros_like(talk)),
            )
        ]
    return tables


def detection(setup: Setup) -> None:
    for title, rows in compare_detectors(setup.speech).items():
        print_table(title, rows)
