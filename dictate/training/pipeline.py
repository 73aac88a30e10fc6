"""From a corpus to a model folder. Each stage is kept, and a second run carries on from them."""

import hashlib
import random
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from threadpoolctl import threadpool_limits

from dictate.acoustic.gaussian import GaussianModel
from dictate.acoustic.trained import TrainedModel, is_model, load_model, save_model
from dictate.arrays import Floats
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.cancellation import Cancellation
from dictate.cores import worker_count
from dictate.decoder import Decoder, Window
from dictate.errors import DictateError
from dictate.evaluation import ErrorCounts, count_errors
from dictate.features.kinds import FILTERBANK, KINDS, MFCC
from dictate.language.lexicon import Lexicon
from dictate.language.model import LanguageModel
from dictate.learning.voice import Map
from dictate.training.augmentation import Augmenter
from dictate.training.corpora import Utterance, held_out
from dictate.training.gaussian_stages import MOST_SPEECH_S, GaussianStages
from dictate.training.neural_start import NeuralStart
from dictate.training.recordings import LONGEST_S, Recordings

if TYPE_CHECKING:
    from dictate.training.neural_stages import NeuralStages

DEFAULT_EPOCHS = 10
LEAST_UTTERANCES = 10
GAUSSIAN_STAGES = (
    "flat start",
    "monophones",
    "tied triphones",
    "LDA and MLLT",
    "split mixtures",
    "varied voices",
)
NEURAL_STAGES = ("TDNN-F on alignments", "lattice-free MMI")
_MOST_ALIGNER_S = 5 * 3600.0  # Enough, if the GMM is only to align.
_TESTED_S = 240.0
_MOST_LISTED = 10
_BABBLERS = 60

Model = TypeVar("Model", bound=TrainedModel)


@dataclass(frozen=True)
class Options:
    features: str | None = None  # By default MFCCs for the GMM, and filterbanks for the network.
    epochs: int = DEFAULT_EPOCHS  # 0 stops after the GMM.
    noises: Sequence[Path] = ()  # Recordings to mix in, beside the synthetic noises.


def stage_folder(out: Path, stage: str) -> Path:
    """Where that stage's model is kept."""
    return out / "work" / "acoustic" / stage.lower().replace(" ", "-")


def train(
    utterances: Sequence[Utterance],
    language: LanguageModel,
    out: Path,
    options: Options,
    report: Callable[[str], None],
) -> None:
    if len(utterances) < LEAST_UTTERANCES:
        raise DictateError(f"Training needs {LEAST_UTTERANCES} recordings with their text or more.")
    threadpool_limits(1, "blas")
    pool = ThreadPoolExecutor(worker_count(), "train")
    try:
        _Run(utterances, language, out, options, report, pool.map).train()
    finally:
        pool.shutdown(cancel_futures=True)


class _Run:
    def __init__(
        self,
        utterances: Sequence[Utterance],
        language: LanguageModel,
        out: Path,
        options: Options,
        report: Callable[[str], None],
        each: Map,
    ) -> None:
        self._out, self._options, self._report = out, options, report
        self._source = Recordings(language, KINDS[options.features or MFCC.name], each)
        shuffled, tested = (
            random.Random(0).sample(utterances, len(utterances)),
            held_out(utterances),
        )
        self._taught = [utterance for utterance in shuffled if utterance not in tested]
        self._tested = [utterance for utterance in shuffled if utterance in tested]
        self._work = stage_folder(out, GAUSSIAN_STAGES[0]).parent

    def train(self) -> None:
        self._forget_other_inputs()
        most_s = _MOST_ALIGNER_S if self._options.epochs else MOST_SPEECH_S
        stages = GaussianStages(self._source, self._taught, most_s, self._report)
        model = self._stage(GAUSSIAN_STAGES[0], stages.flat_start)
        steps = (stages.monophones, stages.triphones, stages.projected, stages.mixtures)
        for name, step in zip(GAUSSIAN_STAGES[1:-1], steps, strict=True):
            model = self._stage(name, partial(step, model))
        save_model(self._stage(GAUSSIAN_STAGES[-1], partial(stages.more_voices, model)), self._out)
        del stages, steps, step  # With their features.
        if self._options.epochs:
            self._train_network(model)
        self._report_left_out()

    def _train_network(self, aligner: GaussianModel) -> None:
        """With another number of epochs, it goes on from the last checkpoint."""
        stamp, epochs = self._work / "epochs", str(self._options.epochs)
        if not stamp.is_file() or stamp.read_text() != epochs:
            shutil.rmtree(stage_folder(self._out, NEURAL_STAGES[1]), ignore_errors=True)
            stamp.write_text(epochs)
        stages = cache(partial(self._neural_stages, aligner))
        self._stage(NEURAL_STAGES[0], lambda: stages().on_alignments())
        network = self._stage(NEURAL_STAGES[1], lambda: stages().lattice_free())
        if self._error_rate(NEURAL_STAGES[1]) <= self._error_rate(GAUSSIAN_STAGES[-1]):
            save_model(network, self._out)
        else:
            self._report("The GMM is kept, since it did better. The network needs more speech.")

    def _neural_stages(self, aligner: GaussianModel) -> "NeuralStages":
        from dictate.training.neural_stages import NeuralStages

        options, work = self._options, self._work
        augmenter = Augmenter(
            babble=[samples for samples, _ in islice(self._readable(self._taught), _BABBLERS)],
            recorded_noise=[read_audio(noise) for noise in options.noises],
        )
        kind = KINDS[options.features or FILTERBANK.name]
        start = NeuralStart.of(self._source, self._taught, aligner, kind, augmenter, work)
        self._list_left_out()
        return NeuralStages(start, augmenter, options.epochs, work / "network.pt", self._report)

    def _stage(self, name: str, make: Callable[[], Model]) -> Model:
        folder = stage_folder(self._out, name)
        if not is_model(folder):
            self._report(f"{name}...")
            model = make()
            folder.mkdir(parents=True, exist_ok=True)
            self._list_left_out()
            (folder / "error-rate").write_text(str(self._errors(model).rate))
            save_model(model, folder)
        self._report(f"{name}: {self._error_rate(name):.1%} of held-out words wrong")
        return cast(Model, load_model(folder))

    def _error_rate(self, stage: str) -> float:
        return float((stage_folder(self._out, stage) / "error-rate").read_text())

    def _errors(self, model: TrainedModel) -> ErrorCounts:
        decoder = Decoder(model, lambda: self._source.language)

        def errors(test: tuple[Floats, str]) -> ErrorCounts:
            words = decoder.words(Window(0, test[0]), Cancellation())
            return count_errors(test[1], " ".join(word.text for word in words))

        return sum(self._source.each(errors, self._tests), ErrorCounts())

    @cached_property
    def _tests(self) -> list[tuple[Floats, str]]:
        tests, total_s = [], 0.0
        for samples, text in self._readable(self._tested):
            tests.append((samples, text))
            if (total_s := total_s + len(samples) / SAMPLE_RATE) >= _TESTED_S:
                break
        return tests

    def _readable(self, utterances: Sequence[Utterance]) -> Iterator[tuple[Floats, str]]:
        for utterance in utterances:
            try:
                samples = read_audio(utterance.audio)
            except DictateError as error:
                self._source.left_out[utterance] = str(error)
                continue
            if 0 < len(samples) <= LONGEST_S * SAMPLE_RATE:
                yield samples, utterance.text

    def _forget_other_inputs(self) -> None:
        lexicon = self._source.language.lexicon
        digest = hashlib.sha256(repr(self._options.features).encode())
        for field in fields(Lexicon):
            digest.update(getattr(lexicon, field.name).tobytes())
        for each in self._taught:
            size = each.audio.stat().st_size if each.audio.is_file() else 0
            digest.update(repr((each.audio.name, size, each.speaker, each.text)).encode())
        stamp = self._work / "inputs"
        if stamp.is_file() and stamp.read_text() != digest.hexdigest():
            self._report("The recordings, words or options have changed, so training starts anew.")
            shutil.rmtree(self._work)
        self._work.mkdir(parents=True, exist_ok=True)
        stamp.write_text(digest.hexdigest())

    def _list_left_out(self) -> None:
        """A stage that only resumed has read nothing, and leaves the list as it is."""
        if self._source.has_aligned:
            lines = (f"{each.audio}: {why}\n" for each, why in self._source.left_out.items())
            (self._out / "left-out.txt").write_text("".join(sorted(lines)), encoding="utf-8")

    def _report_left_out(self) -> None:
        file = self._out / "left-out.txt"
        if file.is_file() and (lines := file.read_text(encoding="utf-8").splitlines()):
            self._report(f"Left out, and listed in {file}: {len(lines)} of the recordings")
            for line in lines[:_MOST_LISTED]:
                self._report(f"  {line}")
