"""Adapt an acoustic model to a profile's phrases, and keep the result only if it does better."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import accumulate
from statistics import median
from typing import Any

import numpy as np

from dictate.acoustic.gaussian import GaussianModel
from dictate.acoustic.model import AcousticModel, Evidence
from dictate.acoustic.neural import NeuralModel
from dictate.cancellation import Cancellation
from dictate.cores import worker_count
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.evaluation import count_errors, normalize
from dictate.language.model import LanguageModel
from dictate.language.spoken_forms import letters_of
from dictate.learning.adaptations import Adaptations, Attempt
from dictate.learning.gaussian_voice import GaussianVoice
from dictate.learning.live import BOLDLY, REREADS
from dictate.learning.neural_voice import NeuralVoice
from dictate.learning.phrases import LEAST_PHRASES, PhraseStore, StoredPhrase, require_learning
from dictate.learning.rereading import Rereader
from dictate.learning.voice import Example, Item, Map, Result, Voice
from dictate.paths import EN_US
from dictate.profile import Profile
from dictate.vocabulary.live import LiveLanguage

MOST_SPEECH_S = 20 * 60.0  # Bounds the time and memory that adapting takes.
_FOLDS = 5
_OFTEN_WRONG, _VERY_OFTEN_WRONG = 0.02, 0.1  # Shares of the words.
_HEARING_SHARE, _TESTING_SHARE = 0.6, 0.3  # Of the progress.


class TooLittleSpeech(DictateError):
    pass


@dataclass(frozen=True)
class _Score:
    errors: int = 0
    loss: float = 0.0
    errors_if_reread: int = 0

    def __add__(self, other: "_Score") -> "_Score":
        return _Score(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )


def adapt(
    model: AcousticModel,
    profile: Profile,
    progress: Callable[[float], None] = lambda share: None,
    cancellation: Cancellation | None = None,
    workers: int | None = None,
    shipped: LanguageModel | None = None,
) -> Attempt:
    """`model` is unadapted, and `shipped` is its language if not the built-in English. `progress`
    is often given the share of the work that is done, on any thread, and may block to hold the
    work up. The profile changes once, at the end."""
    require_learning(profile)
    cancellation, store, done = cancellation or Cancellation(), PhraseStore(profile), 0.0
    phrases = _within_bounds(store.listed())
    _require(len(phrases), 0)
    shipped = shipped or LanguageModel.load(EN_US)
    language = LiveLanguage(shipped, profile)()
    voice = _voice_of(model, Decoder(model, lambda: language), cancellation)
    # The user's words and word pairs came from these very phrases, so they cannot help to judge.
    judge = _Judge(voice, model, shipped, cancellation)

    def example_of(phrase: StoredPhrase) -> Example[Any] | None:
        samples = store.samples(phrase)
        return None if samples is None else voice.example(samples, phrase.text)

    with ThreadPoolExecutor(workers or worker_count(), "adapt") as pool:

        def each(function: Callable[[Item], Result], items: Sequence[Item], /) -> Iterator[Result]:
            def run(item: Item) -> Result:
                progress(done)
                cancellation.check()
                return function(item)

            return pool.map(run, items)

        found = []
        for example in each(example_of, phrases):
            found.append(example)
            done += _HEARING_SHARE / len(phrases)
        examples = _fitting([example for example in found if example], voice)
        n_left_out = len(phrases) - len(examples)
        folds = _folds(examples, voice.tested_s)
        _require(len({letters_of(example.text) for example in examples}), n_left_out)

        tested = [example for _, held_out in folds for example in held_out]
        n_words = sum(len(normalize(example.text).split()) for example in tested)
        before, after = judge.score(model, None, tested, each), _Score()
        is_bold = before.errors > _VERY_OFTEN_WRONG * n_words
        for rest, held_out in folds:
            fitted = model.adapted(voice.fit(rest, each))
            after += judge.score(fitted, Rereader(model, is_bold), held_out, each)
            done += _TESTING_SHARE / len(folds)
        rereads = _is_worth_rereading(after, n_words)
        after = replace(after, errors=after.errors_if_reread) if rereads else after
        is_kept = (after.errors, after.loss) < (before.errors, before.loss)
        arrays = voice.fit(examples, each) if is_kept else {}

    if is_kept:
        model.adapted(arrays)  # What cannot be loaded must not be stored.
        if rereads and not isinstance(model, GaussianModel | NeuralModel):
            arrays |= dict.fromkeys((REREADS, BOLDLY) if is_bold else (REREADS,), np.ones(()))
    speech_s = sum(example.duration_s for example in examples)
    counts = (len(examples), n_left_out, speech_s, n_words, before.errors, after.errors)
    attempt = Attempt(model.name, time.time(), *counts, is_kept)
    progress(1.0)
    cancellation.check()
    if not Adaptations(profile).record(attempt, phrases, arrays):
        raise DictateError("Some phrases were erased while adapting, so nothing was kept.")
    return attempt


class _Judge:
    def __init__(
        self, voice: Voice[Any], model: AcousticModel, language: LanguageModel, stop: Cancellation
    ) -> None:
        self._voice, self._language, self._cancellation = voice, language, stop
        self._decoder = Decoder(model, lambda: language)

    def score(
        self,
        model: AcousticModel,
        rereader: Rereader | None,
        examples: Sequence[Example[Any]],
        each: Map,
    ) -> _Score:
        return sum(each(lambda example: self._score(model, rereader, example), examples), _Score())

    def _score(
        self, model: AcousticModel, rereader: Rereader | None, example: Example[Any]
    ) -> _Score:
        evidence = revised = self._voice.evidence(model, example)
        if rereader:
            revised = rereader.revised(evidence, self._language, self._cancellation)
        errors = self._errors(evidence, example.text)
        return _Score(
            errors,
            self._voice.loss(model, example),
            errors if revised.draft == evidence.draft else self._errors(revised, example.text),
        )

    def _errors(self, evidence: Evidence, text: str) -> int:
        words = self._decoder.words_from(evidence, 0.0, self._cancellation)
        return count_errors(text, " ".join(word.text for word in words)).errors


def _voice_of(model: AcousticModel, decoder: Decoder, cancellation: Cancellation) -> Voice[Any]:
    if isinstance(model, GaussianModel):
        return GaussianVoice(model, decoder, cancellation)
    if isinstance(model, NeuralModel):
        return NeuralVoice(model, decoder, cancellation)
    from dictate.acoustic.accurate import AccurateModel
    from dictate.learning.accurate_voice import AccurateVoice

    assert isinstance(model, AccurateModel)
    return AccurateVoice(model, decoder, cancellation)


def _is_worth_rereading(score: _Score, n_words: int) -> bool:
    """It takes time, and cannot help someone who is hardly ever misheard."""
    is_often_wrong = score.errors > _OFTEN_WRONG * n_words
    return score.errors_if_reread < score.errors + is_often_wrong


def _require(n_phrases: int, n_left_out: int) -> None:
    if n_phrases < LEAST_PHRASES:
        misfits = f" (the text of {n_left_out} more does not fit their audio)" * bool(n_left_out)
        raise TooLittleSpeech(
            f"Adapting needs {LEAST_PHRASES} different phrases, and the profile has {n_phrases}"
            f"{misfits}; correct some more, or give recordings with their text."
        )


def _within_bounds(phrases: list[StoredPhrase]) -> list[StoredPhrase]:
    """If there are too many: the newest for half of the time, and a spread of the others."""
    ages_s = [*accumulate(phrase.duration_s for phrase in phrases[::-1])][::-1]
    if not phrases or ages_s[0] <= MOST_SPEECH_S:
        return phrases
    half_s = MOST_SPEECH_S / 2
    share, allowed_s, chosen = half_s / (ages_s[0] - half_s), 0.0, []
    for phrase, age_s in zip(phrases, ages_s, strict=True):
        allowed_s += phrase.duration_s * (1 if age_s <= half_s else share)
        if phrase.duration_s <= allowed_s + 1e-6:
            chosen.append(phrase)
            allowed_s -= phrase.duration_s
    return chosen


def _fitting(examples: list[Example[Any]], voice: Voice[Any]) -> list[Example[Any]]:
    """Without those that fit badly as a whole, or in one place far worse than is usual."""
    examples = [example for example in examples if example.alignment.misfit <= voice.most_misfit]
    usual = median([example.alignment.worst_misfit for example in examples] or [0.0])
    most = usual + voice.most_excess_misfit
    return [example for example in examples if example.alignment.worst_misfit <= most]


def _folds(
    examples: Sequence[Example[Any]], tested_s: float
) -> list[tuple[list[Example[Any]], list[Example[Any]]]]:
    """Phrases to fit and phrases to test, for as many folds as make up `tested_s`. A text that
    was said twice is never on both sides."""
    speech_s = sum(example.duration_s for example in examples)
    n_folds = max(_FOLDS, round(speech_s / tested_s))
    places: dict[str, int] = {}
    own = [places.setdefault(letters_of(e.text), len(places)) % n_folds for e in examples]
    n_tested = min(n_folds, len(places), max(1, round(n_folds * tested_s / max(speech_s, 1))))
    return [
        (
            [example for example, its in zip(examples, own, strict=True) if its != fold],
            [example for example, its in zip(examples, own, strict=True) if its == fold],
        )
        for fold in range(n_tested)
    ]
