"""What else some recognised words may have been.

Rivals come from every source that might know one. They are ranked by how they fit the audio and
their neighbours, and the best of them also by the opinion of the draft's model. The weights were
fitted on the tuning speakers of the benchmark.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from dictate.acoustic.draft import DraftWord
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.audio.phrase import Excerpt
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.hearing import Hearing
from dictate.language.lexicon import PHRASE_END, PHRASE_START
from dictate.language.neighbours import least_unlike_added, sounding_like
from dictate.language.spoken_forms import fold, letters_of, split_marks, with_capital
from dictate.paths import RESOURCES
from dictate.search.alignment import text_graph
from dictate.transcript import Origin, Word, between

LONGEST_S = 20
_CONTEXT_S = 8.0  # The draft's model hears a word differently with less.
_MOST_WHOLE = 3  # In a longer run of words, the least sure ones are changed one at a time.
_LEAST_OWN_PHONES, _MOST_OWN_UNLIKE = 6, 0.34
_SEARCH_SCALE, _SEARCH_BEAM_NATS, _SEARCH_PATHS = 0.65, 18.0, 25
_WORD_BONUS = -5.0  # Or the list fills with one word and a different scrap after it.
_MOST_DRAFT_RIVALS = 30
_MOST_OPINIONS = 18

_PER_MARGIN_NAT, _LEAST_MARGIN_NATS = 0.11, -25.0
_PER_LANGUAGE_NAT, _LEAST_PROBABILITY = 0.25, 1e-8
_PER_OTHER_PHONE, _PER_WORD = -0.5, -0.6
_MOST_INVENTED = 2  # Or the list fills with spellings of one name.
_IS_THE_USERS = 6.0
_FROM_THE_DRAFT, _PER_DRAFT_RANK = 3.0, -1.0  # For the logarithm of the rank.
_FIRST_SHARE, _PER_OPINION_NAT, _LEAST_OPINION_NATS = 0.35, 0.5, -20.0


def find_alternatives(
    decoder: Decoder, audio: Path | Excerpt, words: Sequence[Word], count: int
) -> list[str]:
    """Best first, with the capital and the inner marks of the words, but not those around them."""
    if not words or not 0 < words[-1].end_s - words[0].start_s <= LONGEST_S or count < 1:
        raise DictateError(f"Ask for one alternative or more, to at most {LONGEST_S} s of words.")
    heard = _excerpt(audio, words[0].start_s - _CONTEXT_S, words[-1].end_s + _CONTEXT_S)
    hearing = Hearing(decoder, heard.samples)
    words = [
        replace(w, start_s=w.start_s - heard.start_s, end_s=w.end_s - heard.start_s) for w in words
    ]
    around = hearing.words()
    parts = [range(len(words))] if len(words) <= _MOST_WHOLE else []
    if len(words) > 1:
        doubted = sorted(range(len(words)), key=lambda index: words[index].confidence)
        parts += [range(index, index + 1) for index in doubted[: _MOST_WHOLE - len(parts)]]

    each = min(count, count // len(parts) + 2)
    ranked: list[tuple[float, str]] = []
    for part in parts:
        own = words[part.start : part.stop]
        doubt = math.log(1.001 - math.prod(word.confidence for word in own))
        rivals = _Rivals(hearing, own, around, len(parts)).ranked(each)
        ranked += [
            (doubt + score - rivals[0][0], _in_place(words, part, text)) for score, text in rivals
        ]
    texts = [text for _, text in sorted(ranked, key=lambda rival: -rival[0])]
    if len(words) > 1:
        texts[1:1] = _with_own_word(hearing, words, [part[0] for part in parts if len(part) == 1])
    return list({fold(text): text for text in texts}.values())[:count]


def _with_own_word(hearing: Hearing, words: Sequence[Word], doubted: Sequence[int]) -> list[str]:
    """The phrase with the one of the user's words that sounds most like a run around a doubted
    word, if any does. It may have been heard in pieces, as "a pixabun" is "apixaban"."""
    runs = (
        range(start, start + size)
        for size in range(_MOST_WHOLE, 0, -1)  # The longest wins a tie.
        for start in range(len(words) - size + 1)
    )
    sounds = {
        run: hearing.sounds_of(part for index in run for part in words[index].spoken.split())[0]
        for run in runs
        if any(index in run for index in doubted)
        and all(words[index].origin is not Origin.USER for index in run)
    }
    sounds = {run: sound for run, sound in sounds.items() if len(sound) >= _LEAST_OWN_PHONES}
    if not (sounds and hearing.language.added):
        return []
    unlike = least_unlike_added(sounds.values(), hearing.language)
    run = list(sounds)[unlike.argmin()]
    own = (
        sounding_like([sounds[run]], hearing.language)[0] if unlike.min() < _MOST_OWN_UNLIKE else []
    )
    heard = fold(" ".join(words[index].written for index in run))
    return [_in_place(words, run, text) for text in own[:1] if fold(text) != heard]


class _Rivals:
    def __init__(
        self, hearing: Hearing, words: Sequence[Word], around: Sequence[Word], n_parts: int
    ) -> None:
        """The parts of a phrase share the work that one word gets."""
        self._n_parts = n_parts
        self._hearing, self._language, self._words = hearing, hearing.language, words
        self._start_s, self._end_s = words[0].start_s, words[-1].end_s
        self._text = " ".join(word.written for word in words)
        before, after = between(around, 0, self._start_s), between(around, self._end_s, math.inf)
        self._previous = before[-1].spoken.split()[-1] if before else PHRASE_START
        self._next = after[0].spoken.split()[0] if after else PHRASE_END
        self._search = hearing.searcher(self._start_s, self._end_s)
        self._sound = hearing.sounds_of(word.spoken for word in words)[0]
        self._drafted, self._following = self._place_in(hearing.evidence.draft or ())

    def ranked(self, count: int) -> list[tuple[float, str]]:
        own_score = self._search(text_graph(self._hearing.tokens(self._text.split()))).score
        found: dict[str, tuple[float, str]] = {}
        for text, bonus in self._gathered():
            if fold(text) not in found and self._is_different(text):
                found[fold(text)] = bonus + self._first_score(text, own_score), text
        ranked = sorted(found.values(), reverse=True)
        invented = [each for each in ranked if not self._is_known(each[1])]
        most = _MOST_INVENTED - self._language.is_ordinary(fold(self._text))
        ranked = [each for each in ranked if each not in invented[most:]]
        opinion = self._hearing.evidence.opinion
        if not (opinion and self._drafted):
            return ranked[:count]
        best: list[tuple[float, str]] = []
        for score, text in ranked[: max(_MOST_OPINIONS // self._n_parts, count)]:
            score *= _FIRST_SHARE
            needed = (best[-1][0] - score) / _PER_OPINION_NAT if len(best) == count else -math.inf
            floor = max(needed - 1, _LEAST_OPINION_NATS)
            score += _PER_OPINION_NAT * opinion.odds(self._drafted, self._following, text, floor)
            best = sorted([*best, (score, text)], reverse=True)[:count]
        return best

    def _gathered(self) -> Iterator[tuple[str, float]]:
        """Each with a bonus for its source; a text's first is its best."""
        hearing, language = self._hearing, self._language
        heard = hearing.sound_between(self._start_s, self._end_s, [], self._words)
        added, shipped = sounding_like({self._sound, heard or self._sound}, language)
        yield from ((text, _IS_THE_USERS) for text in added)
        if hearing.evidence.opinion and self._drafted:
            rivals = hearing.evidence.opinion.rivals(
                self._drafted, self._following, _MOST_DRAFT_RIVALS // self._n_parts
            )
            for rank, text in enumerate(rivals, 1):
                yield text, _FROM_THE_DRAFT + _PER_DRAFT_RANK * math.log(rank)
        yield from ((text, 0.0) for text in (*self._searched_again(), *shipped))

    def _searched_again(self) -> list[str]:
        """Without the draft, which would prune every rival."""
        hearing, settings = self._hearing, self._hearing.model.settings
        wide = replace(
            settings,
            acoustic_scale=_SEARCH_SCALE * settings.acoustic_scale,
            word_bonus=_WORD_BONUS,
            beam_nats=_SEARCH_BEAM_NATS,
            word_beam_nats=_SEARCH_BEAM_NATS,
            lattice_beam_nats=_SEARCH_BEAM_NATS - 4,
        )
        grammar = self._language.grammar(after=self._previous)
        search = hearing.decoder.search.run(
            grammar, wide, hearing.scores(self._start_s, self._end_s)
        )
        paths = search.lattice().best_paths(_SEARCH_PATHS // self._n_parts)
        return [" ".join(span.label.written for span in path.words) for path in paths]

    def _first_score(self, text: str, own_score: float) -> float:
        tokens = self._hearing.tokens(text.split())
        path = self._search(text_graph(tokens))
        margin = max(path.score - own_score if path.complete else -math.inf, _LEAST_MARGIN_NATS)
        said = [word.spelling for token in tokens for word in token.forms[0]]
        chances = (
            self._language.probability(*pair)
            for pair in pairwise([self._previous, *said, self._next])
        )
        other_phones = min(
            Levenshtein.distance(self._sound, s) for s in self._hearing.sounds_of(said)
        )
        has_draft = self._hearing.evidence.draft is not None
        score = (_PER_MARGIN_NAT if has_draft else _PER_LANGUAGE_NAT) * margin
        score += _PER_LANGUAGE_NAT * sum(math.log(max(p, _LEAST_PROBABILITY)) for p in chances)
        score += _PER_OTHER_PHONE * min(other_phones, 4) * has_draft + _PER_WORD * len(tokens)
        return score

    def _is_known(self, text: str) -> bool:
        return all(token.in_lexicon for token in self._hearing.tokens(text.split()))

    def _is_different(self, text: str) -> bool:
        """Not as when the search takes the edge of the span for an "a" or an "uh"."""
        only_adds = f" {fold(self._text)} " in f" {fold(text)} "
        words = set(fold(text).split())
        is_barred = words & self._language.suppressed or words & _unoffered()
        misspells = (
            self._language.is_ordinary(fold(self._text))
            and not self._is_known(text)
            and self._sound in self._hearing.sounds_of(text.split())
        )
        return bool(letters_of(text)) and not (only_adds or is_barred or misspells)

    def _place_in(self, draft: Sequence[DraftWord]) -> tuple[Sequence[DraftWord], DraftWord | None]:
        """The draft's words for ours, and the one after them. Its times are only rough."""

        def nearest(word: Word) -> int:
            def distance_s(index: int) -> float:
                own = draft[index]
                is_other = fold(split_marks(own.text)[1]) != fold(word.written)
                return abs(own.start_s + own.end_s - word.start_s - word.end_s) / 2 + 0.3 * is_other

            return min(range(len(draft)), key=distance_s)

        if not draft:
            return (), None
        stop = nearest(self._words[-1]) + 1
        return draft[nearest(self._words[0]) : stop], next(iter(draft[stop:]), None)


@cache
def _unoffered() -> frozenset[str]:
    """Obscenities and slurs can be dictated, but are not suggested."""
    return frozenset((RESOURCES / "unoffered-words.txt").read_text("utf-8").split())


def _excerpt(audio: Path | Excerpt, start_s: float, end_s: float) -> Excerpt:
    offset = audio.start_sample if isinstance(audio, Excerpt) else 0
    first, last = (max(0, round(time_s * SAMPLE_RATE) - offset) for time_s in (start_s, end_s))
    if isinstance(audio, Excerpt):
        return Excerpt(offset + first, audio.samples[first:last])
    return Excerpt(first, read_audio(audio, first, last))


def _in_place(words: Sequence[Word], part: range, text: str) -> str:
    first, last = words[part.start], words[part.stop - 1]
    if first.written.istitle() and first.spoken.partition("'")[0] != "i":
        text = with_capital(text)
    if first.origin is not Origin.FOREIGN:
        text = " ".join("I" + w[1:] if w.partition("'")[0] == "i" else w for w in text.split(" "))
    changed = replace(first, written=text, trailing_marks=last.trailing_marks)
    whole = [*words[: part.start], changed, *words[part.stop :]]
    joined = " ".join(word.text for word in whole)
    return joined.removeprefix(whole[0].leading_marks).removesuffix(whole[-1].trailing_marks)
