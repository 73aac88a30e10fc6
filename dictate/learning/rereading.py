"""Give the triphone head more say, for a speaker whom the transducer often mishears.

Where the draft is in doubt, the head and the n-gram read the audio on their own. Their words take
the place of the draft's if the n-gram likes them more than the transducer dislikes them.
"""

import math
import threading
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from dictate.acoustic.draft import DraftWord
from dictate.acoustic.model import AcousticModel, Evidence
from dictate.acoustic.parakeet.opinion import SecondOpinion
from dictate.arrays import Ints
from dictate.cancellation import Cancellation
from dictate.confidence import logistic
from dictate.language.lexicon import PHRASE_END, PHRASE_START
from dictate.language.model import LanguageModel
from dictate.language.ngram import Ngram
from dictate.language.spoken_forms import ends_sentence, fold, split_marks
from dictate.learning.wording import in_style_of
from dictate.search.search import Search
from dictate.transcript import Origin

_DOUBTFUL = 0.9
_CONTEXT_WORDS = 2  # Read on each side of a doubted word.
_MARGIN_S = 0.1
_SETTINGS = {"acoustic_scale": 0.09, "beam_nats": 12.0, "word_beam_nats": 10.0, "max_active": 1500}
_N_READINGS = 8
_MOST_REPLACED = 8
_UNKNOWN_WORD_NATS = -14.0

_MOST_OPINION_NATS = 4.0
_PER_WORD = 2.5


class _Trust(NamedTuple):
    """A change is made if these sum to more than zero with what the n-gram gains by it."""

    change_nats: float
    per_opinion_nat: float


# Trusting the transducer less helps speech that it often mishears, but harms other speech.
_USUAL, _BOLD = _Trust(-2.0, 2.0), _Trust(0.0, 1.5)


class _Change(NamedTuple):
    replaced: range  # Of the draft. Neither this nor the words is empty.
    words: tuple[str, ...]


class Rereader:
    """Any number of threads may use it at once."""

    def __init__(self, model: AcousticModel, is_bold: bool = False) -> None:
        self._model, self._trust = model, _BOLD if is_bold else _USUAL
        self._own = threading.local()

    def revised(
        self, evidence: Evidence, language: LanguageModel, cancellation: Cancellation
    ) -> Evidence:
        opinion, draft = evidence.opinion, list(evidence.draft or ())
        if not isinstance(opinion, SecondOpinion):
            return evidence
        said = [fold(split_marks(word.text)[1]) for word in draft]
        hopes: dict[_Change, float] = {}
        for stretch in _doubted_stretches(draft):
            for reading in self._readings(evidence, stretch, language, cancellation):
                for change in _changes(said, stretch, reading):
                    if change not in hopes and _is_open(draft, change.replaced, language):
                        hopes[change] = self._trust.change_nats + _gain(draft, change, language)

        for change, gain in _best(hopes, draft, opinion, self._trust, cancellation):
            first, stop = change.replaced.start, change.replaced.stop
            old = draft[first:stop]
            uncased = " ".join(change.words).upper()
            styled = in_style_of([word.text for word in old], uncased, _opens(draft, first))
            # The transducer's own probability is no longer all that is known of them.
            sureness = min(logistic(gain / 2), _DOUBTFUL)
            new = opinion.rewritten(old, " ".join(styled))
            draft[first:stop] = [
                replace(w, confidence=max(w.confidence, sureness)) for w in new
            ] or old
        if tuple(draft) == evidence.draft:
            return evidence
        return replace(evidence, draft=tuple(draft), first_draft=evidence.draft)

    def _readings(
        self,
        evidence: Evidence,
        stretch: range,
        language: LanguageModel,
        cancellation: Cancellation,
    ) -> Iterator[list[str]]:
        """The likeliest few. The user's words are found elsewhere, and are given as ""."""
        model, draft = self._model, evidence.draft or ()
        if not hasattr(self._own, "search"):
            self._own.search = Search(
                model.topology.with_phones_first(language.lexicon.phone_names)
            )
        start_s = max(0, draft[stretch[0]].start_s - _MARGIN_S) if stretch.start else 0
        end_s = draft[stretch[-1]].end_s + _MARGIN_S
        end = round(end_s / model.frame_s) if stretch.stop < len(draft) else None
        scores = evidence.scores(round(start_s / model.frame_s), end)
        settings = replace(model.settings, **_SETTINGS)  # type: ignore[arg-type]
        search = self._own.search.run(language.grammar(), settings, scores, cancellation)
        for path in search.lattice().best_paths(_N_READINGS):
            labels = [span.label for span in path.words]
            yield [label.written * (label.origin is Origin.LEXICON) for label in labels]


def _doubted_stretches(draft: Sequence[DraftWord]) -> list[range]:
    stretches: list[range] = []
    for index, word in enumerate(draft):
        if word.confidence < _DOUBTFUL:
            start = max(0, index - _CONTEXT_WORDS)
            if stretches and start <= stretches[-1].stop:
                start = stretches.pop().start
            stretches.append(range(start, min(len(draft), index + 1 + _CONTEXT_WORDS)))
    return stretches


def _changes(said: list[str], stretch: range, reading: list[str]) -> Iterator[_Change]:
    matcher = SequenceMatcher(None, said[stretch.start : stretch.stop], reading, autojunk=False)
    for kind, first, stop, new_first, new_stop in matcher.get_opcodes():
        first, stop, words = (
            first + stretch.start,
            stop + stretch.start,
            reading[new_first:new_stop],
        )
        is_at_a_cut = 0 < first == stretch.start or stretch.stop == stop < len(said)
        if kind == "equal" or is_at_a_cut or "" in words or stop - first > _MOST_REPLACED:
            continue
        if kind == "replace":
            yield _Change(range(first, stop), tuple(words))
        elif first:
            yield _Change(range(first - 1, stop), (said[first - 1], *words))
        elif stop < len(said):
            yield _Change(range(stop + 1), (*words, said[stop]))


def _is_open(draft: Sequence[DraftWord], replaced: range, language: LanguageModel) -> bool:
    """Numbers, symbols and the user's own words stay."""
    words = draft[replaced.start : replaced.stop]
    spellings = [fold(split_marks(word.text)[1]) for word in words]
    # A draft whose gaps were filled has words from two decodings, which cannot be judged together.
    n_decodings = len({id(word.tokens[0].before.heard) for word in words})
    return (
        n_decodings == 1
        and math.prod(word.confidence for word in words) < _DOUBTFUL
        and all(s.replace("'", "").isalpha() and not language.added_spelled(s) for s in spellings)
    )


def _opens(draft: Sequence[DraftWord], index: int) -> bool:
    return not index or ends_sentence(split_marks(draft[index - 1].text)[2])


def _gain(draft: Sequence[DraftWord], change: _Change, language: LanguageModel) -> float:
    """From all but the transducer's opinion, which is slow to get."""

    def said(first: int, stop: int) -> list[str]:
        return [fold(split_marks(word.text)[1]) for word in draft[max(first, 0) : stop]]

    first, stop = change.replaced.start, change.replaced.stop
    before = [PHRASE_START, PHRASE_START, *said(first - 2, first)][-2:]
    after = [*said(stop, stop + 2), PHRASE_END][:2]
    new, old = (
        _sentence_nats([*before, *words, *after], language)
        for words in (change.words, said(first, stop))
    )
    return new - old + _PER_WORD * (len(change.words) - len(change.replaced))


def _best(
    hopes: dict[_Change, float],
    draft: Sequence[DraftWord],
    opinion: SecondOpinion,
    trust: _Trust,
    cancellation: Cancellation,
) -> list[tuple[_Change, float]]:
    """The changes to make, with their gains, from the end of the draft backwards."""
    chosen: dict[_Change, float] = {}
    for change in sorted(hopes, key=lambda each: -hopes[each]):
        cancellation.check()
        first, stop = change.replaced.start, change.replaced.stop
        rivals = [c for c in chosen if c.replaced.start <= stop and first <= c.replaced.stop]
        needed = (sum(chosen[rival] for rival in rivals) - hopes[change]) / trust.per_opinion_nat
        if needed < _MOST_OPINION_NATS:
            following = draft[stop] if stop < len(draft) else None
            nats = opinion.odds(draft[first:stop], following, " ".join(change.words), needed - 1)
            if nats > needed:
                chosen = {other: gain for other, gain in chosen.items() if other not in rivals}
                chosen[change] = hopes[change] + trust.per_opinion_nat * nats
    return sorted(chosen.items(), key=lambda each: -each[0].replaced.start)


def _sentence_nats(words: Sequence[str], language: LanguageModel) -> float:
    """Of the words after the first two, by the trigram and the user's word pairs."""
    ngram, numbers = language.grammar().ngram, [language.lexicon.find(word) for word in words]
    total = 0.0
    for index in range(2, len(words)):
        chance = language.probability(words[index - 1], words[index])
        total += math.log(chance) if chance else _UNKNOWN_WORD_NATS
        total += _trigram_gain(ngram, *numbers[index - 2 : index + 1]) if chance else 0.0
    return total


def _trigram_gain(
    ngram: Ngram, earlier: int | None, previous: int | None, word: int | None
) -> float:
    """As dt_trigram in native/dictate.h defines it."""
    if previous is None or word is None:
        return 0.0
    alone, end = ngram.context_starts[previous : previous + 2].tolist()
    longer = None if earlier is None else _find(ngram.context_words, alone + 1, end, earlier)
    gain = 0.0
    for context in (alone, longer):
        if context is not None:
            first, stop = ngram.word_starts[context : context + 2].tolist()
            listed = _find(ngram.words, first, stop, word)
            backed_off = gain + ngram.context_backoffs[context]
            gain = float(backed_off if listed is None else ngram.word_gains[listed])
    return gain


def _find(values: Ints, first: int, end: int, value: int) -> int | None:
    place = bisect_left(values, value, first, end)
    return place if place < end and values[place] == value else None
