"""What else some recognised words may have been."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from dictate.acoustic.model import Evidence
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.audio.phrase import Excerpt
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.language.lexicon import PHRASE_START
from dictate.language.spoken_forms import fold, split_marks
from dictate.transcript import Word, between

LONGEST_S = 20
_CONTEXT_S = 2.0
_WORD_BONUS = -5.0  # Or the list fills with one word and a different scrap after it.
_DRAFT_SLACK_S = 0.4
_BEAM_WIDENING = 1.6  # The span is short, and what the first pass pruned is what is wanted now.


def find_alternatives(
    decoder: Decoder, audio: Path | Excerpt, words: Sequence[Word], count: int
) -> list[str]:
    """The draft would prune every rival, so the span is searched again without it. Its best paths
    take turns with the draft's runners-up and with homophones."""
    if not words or not 0 < words[-1].end_s - words[0].start_s <= LONGEST_S or count < 1:
        raise DictateError(f"Ask for one alternative or more, to at most {LONGEST_S} s of words.")
    heard = _excerpt(audio, words[0].start_s - _CONTEXT_S, words[-1].end_s + _CONTEXT_S)
    evidence = decoder.model.hear(heard.samples, heard.samples[:0], Cancellation())
    start_s, end_s = max(0, words[0].start_s - heard.start_s), words[-1].end_s - heard.start_s

    written = [word.written for word in words]
    homophones = [decoder.language.homophones(word.spoken) for word in words]
    sources = (
        _searched_again(decoder, evidence, start_s, end_s, 4 * count),
        _one_changed(written, [_runners_up(decoder, evidence, w, heard.start_s) for w in words]),
        _one_changed(written, homophones),
    )
    distinct: dict[str, str] = {}
    for text in chain.from_iterable(zip_longest(*sources)):
        if text and not _only_adds_to(text, written):
            distinct.setdefault(fold(text), text)
    return list(distinct.values())[:count]


def _excerpt(audio: Path | Excerpt, start_s: float, end_s: float) -> Excerpt:
    offset = audio.start_sample if isinstance(audio, Excerpt) else 0
    first, last = (max(0, round(time_s * SAMPLE_RATE) - offset) for time_s in (start_s, end_s))
    if isinstance(audio, Excerpt):
        return Excerpt(offset + first, audio.samples[first:last])
    return Excerpt(first, read_audio(audio, first, last))


def _searched_again(
    decoder: Decoder, evidence: Evidence, start_s: float, end_s: float, count: int
) -> list[str]:
    model = decoder.model
    before = between(decoder.words_from(evidence, 0.0, Cancellation()), 0.0, start_s)
    grammar = decoder.language.grammar(after=before[-1].spoken if before else PHRASE_START)
    beam = _BEAM_WIDENING * model.settings.beam_nats
    wide = replace(model.settings, beam_nats=beam, word_beam_nats=beam, lattice_beam_nats=beam)
    wide = replace(wide, word_bonus=_WORD_BONUS)
    scores = evidence.scores(round(start_s / model.frame_s), round(end_s / model.frame_s))
    paths = decoder.search.run(grammar, wide, scores, Cancellation()).lattice().best_paths(count)
    return [" ".join(span.label.written for span in path.words) for path in paths]


def _runners_up(decoder: Decoder, evidence: Evidence, word: Word, offset_s: float) -> list[str]:
    """Pieces of words are swapped to make them, so a real word gets only real words."""
    start_s, end_s = word.start_s - offset_s, word.end_s - offset_s
    near = between(evidence.draft or (), start_s - _DRAFT_SLACK_S, end_s + _DRAFT_SLACK_S)
    same = [each for each in near if fold(split_marks(each.text)[1]) == fold(word.written)]
    rivals = [split_marks(text)[1] for each in same for text in each.runners_up]
    is_known = decoder.language.pronunciations
    return [rival for rival in rivals if is_known(fold(rival)) or not is_known(fold(word.written))]


def _only_adds_to(text: str, words: list[str]) -> bool:
    """As when the search takes the edge of the span for an "a" or an "uh"."""
    return f" {fold(' '.join(words))} " in f" {fold(text)} "


def _one_changed(words: list[str], rivals: Sequence[Sequence[str]]) -> list[str]:
    """Every word's first rival, then every word's second, and so on."""
    return [
        " ".join([*words[:index], rival, *words[index + 1 :]])
        for ranked in zip_longest(*rivals)
        for index, rival in enumerate(ranked)
        if rival
    ]
