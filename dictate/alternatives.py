"""What else some recognised words may have been."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from dictate import seams
from dictate.acoustic.model import Evidence
from dictate.audio import SAMPLE_RATE
from dictate.audio.files import read_audio
from dictate.audio.phrase import Excerpt
from dictate.cancellation import Cancellation
from dictate.decoder import Decoder
from dictate.errors import DictateError
from dictate.language.lexicon import PHRASE_START
from dictate.language.spoken_forms import fold, split_marks
from dictate.transcript import Word

LONGEST_S = 20
_CONTEXT_S = 2.0
_BEAM_WIDENING = 1.6  # The span is short, and what the first pass pruned is what is wanted now.


def find_alternatives(
    decoder: Decoder, audio: Path | Excerpt, words: Sequence[Word], count: int
) -> list[str]:
    """The draft would prune every rival, so the span is searched again without it. Its best paths
    take turns with the draft's runners-up and with homophones."""
    if not words or words[-1].end_s - words[0].start_s > LONGEST_S:
        raise DictateError(f"Alternatives are for one word or more, within {LONGEST_S} seconds.")
    heard = _excerpt(audio, words[0].start_s - _CONTEXT_S, words[-1].end_s + _CONTEXT_S)
    evidence = decoder.model.hear(heard.samples, heard.samples[:0], Cancellation())
    start_s, end_s = max(0, words[0].start_s - heard.start_s), words[-1].end_s - heard.start_s

    written = [word.written for word in words]
    homophones = [decoder.language.homophones(word.spoken) for word in words]
    sources = (
        _searched_again(decoder, evidence, start_s, end_s, 2 * count),
        _runners_up(evidence, start_s, end_s),
        _one_changed(written, homophones),
    )
    distinct: dict[str, str] = {fold(" ".join(written)): ""}
    for text in chain.from_iterable(zip_longest(*sources)):
        if text:
            distinct.setdefault(fold(text), text)
    return [text for text in distinct.values() if text][:count]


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
    before = seams.between(decoder.words_from(evidence, 0.0, Cancellation()), 0.0, start_s)
    grammar = decoder.language.grammar(after=before[-1].spoken if before else PHRASE_START)
    beam = _BEAM_WIDENING * model.settings.beam_nats
    wide = replace(model.settings, beam_nats=beam, word_beam_nats=beam, lattice_beam_nats=beam)
    scores = evidence.scores(round(start_s / model.frame_s), round(end_s / model.frame_s))
    paths = decoder.run(grammar, wide, scores, Cancellation()).lattice().best_paths(count)
    return [" ".join(span.label.written for span in path.words) for path in paths]


def _runners_up(evidence: Evidence, start_s: float, end_s: float) -> list[str]:
    drafted = seams.between(evidence.draft or (), start_s, end_s)
    written = [split_marks(word.text)[1] for word in drafted]
    rivals = [[split_marks(text)[1] for text in word.runners_up] for word in drafted]
    return [" ".join(written), *_one_changed(written, rivals)]


def _one_changed(words: list[str], rivals: Sequence[Sequence[str]]) -> list[str]:
    """Every word's first rival, then every word's second, and so on."""
    return [
        " ".join([*words[:index], rival, *words[index + 1 :]])
        for ranked in zip_longest(*rivals)
        for index, rival in enumerate(ranked)
        if rival
    ]
