"""Find where the user's words, or spoken marks, may have been said in place of a draft's.

The graph is the draft, from any node of which an added word leads to one shared detour, and from
there back to anywhere. So the user's tree is built once, however long the draft. Words are let in
cheaply: what is found here is only a proposal, for `verdicts` to judge.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from dictate.language.grammar import GRAPH_LAYER, USER_LAYER, Grammar
from dictate.language.lexicon import PHRASE_START, Pronunciation
from dictate.language.model import LanguageModel
from dictate.language.spoken_forms import fold
from dictate.language.text_graph import Token, add_token
from dictate.language.user_lexicon import MARKS
from dictate.language.word_graph import WordGraph
from dictate.search.lattice import Lattice
from dictate.search.path import Span, count_before
from dictate.search.settings import SearchSettings
from dictate.search.verdicts import Proposal
from dictate.transcript import Origin

_ENTRY_NATS = 8.0  # On top of the word's share of the language model.
_ACOUSTIC_SHARE = 0.55  # The head is too sure of itself to decide alone what is proposed.
_BEAM_NATS = 15.0
_LATTICE_BEAM_NATS = 13.0
_MAX_ACTIVE = 500
_LEAST_POSTERIOR = 1e-7
_MOST_OVERHANG_S = 0.12  # Of a neighbouring or replaced word, across the proposal's ends.

_MOST_COUNTED = 5e-5  # What the user's word pairs may add to a word's share.
_INFLECTION_ODDS = -2.6
_TAUGHT_OPINION_NATS = -10.0
_LEAST_OTHER_PHONES = 3
_MARK_ODDS, _SHORT_MARK_ODDS = -2.4, -4.7
_LEAST_MARK_PHONES = 4  # "Dot" and "cap" are one slip away from many common words.
_LEAST_INSERTED_NATS = 3.0  # The margin over noise of a mark that the draft left out.


def spotting_grammar(tokens: Sequence[Token], language: LanguageModel) -> Grammar:
    graph = WordGraph(len(tokens) + 1)
    detour = graph.add_node()
    for index, token in enumerate(tokens):
        add_token(graph, index, index + 1, token, Origin.DRAFT)
        graph.add_shortcut(detour, index, 0.0)
    for node in (*range(len(tokens) + 1), detour):
        graph.add_any_word(node, detour, language.any_added_word, _ENTRY_NATS)
        graph.allow_end(node)
    return language.grammar(graph, with_ngram=False)


def spotting_settings(settings: SearchSettings) -> SearchSettings:
    return replace(
        settings,
        acoustic_scale=_ACOUSTIC_SHARE * settings.acoustic_scale,
        word_bonus=0.0,
        beam_nats=_BEAM_NATS,
        word_beam_nats=_BEAM_NATS,
        lattice_beam_nats=_LATTICE_BEAM_NATS,
        max_active=_MAX_ACTIVE,
    )


def spotted(
    lattice: Lattice, spans: Sequence[Span], language: LanguageModel, frame_s: float
) -> Iterator[Proposal]:
    """`spans` are the words as recognised without the user's."""
    found: dict[tuple[int, int, int], list[tuple[float, int, int]]] = {}
    for form, start, end, posterior in lattice.words_of_layer(USER_LAYER, _LEAST_POSTERIOR):
        if (replaced := _covered(spans, start, end, round(_MOST_OVERHANG_S / frame_s))) is not None:
            found.setdefault((form, replaced.start, replaced.stop), []).append(
                (posterior, start, end)
            )

    for (form, first, stop), places in found.items():
        own = spans[first:stop]
        text = " ".join(span.label.written for span in own)
        label = language.added.label(form, is_possessive=True if "'" in text else None)
        is_mark = language.added.groups[form // 2] == MARKS
        if f" {fold(label.written)} " in f" {fold(text)} " or not (own or is_mark):
            continue
        span = Span(label, USER_LAYER, form, *max(places)[1:], visits=())
        posterior = sum(place[0] for place in places)
        rival = min(
            (lattice.layer_posterior(GRAPH_LAYER, each) for each in own), default=1 - posterior
        )
        share = float(language.shares[form // 2])
        margin = math.log(posterior / max(rival, _LEAST_POSTERIOR) / share) - _ENTRY_NATS
        if own or margin > _LEAST_INSERTED_NATS:
            previous = spans[first - 1].label.spoken.split()[-1] if first else PHRASE_START
            share += min(language.counted_probability(previous, fold(label.written)), _MOST_COUNTED)
            is_possessive = text.endswith("'s") and label.written.endswith("'s")
            odds = _INFLECTION_ODDS * (
                form % 2 and not is_possessive
            )  # The draft may vouch for it.
            yield _proposal(span, range(first, stop), margin, share, odds, language)


def _proposal(
    span: Span,
    replaced: range,
    margin_nats: float,
    share: float,
    odds: float,
    language: LanguageModel,
) -> Proposal:
    added, word, label = language.added, span.word // 2, span.label
    # Nguyen may be said "win", but the draft's "win" is then no evidence for it.
    is_sound_alike = label.written.isalpha() and language.is_ordinary(label.spoken)
    is_as_written = label.spoken == fold(label.written) or is_sound_alike
    proposal = Proposal(
        (span,),
        replaced,
        added.pronunciations(span.word, language.lexicon),
        margin_nats,
        label.written if is_as_written else label.spoken,
        share,
        odds,
    )
    if added.groups[word] == MARKS:
        is_short = len(proposal.sounds[0]) < _LEAST_MARK_PHONES
        return replace(proposal, odds=_SHORT_MARK_ODDS if is_short else _MARK_ODDS)
    if added.is_taught[word] and _is_said_otherwise(
        fold(label.written), proposal.sounds[0], language
    ):
        return replace(proposal, least_opinion_nats=_TAUGHT_OPINION_NATS)
    return proposal


def _is_said_otherwise(word: str, sound: Pronunciation, language: LanguageModel) -> bool:
    """Than the lexicon has it, if at all: CMUdict's "Przybylski" begins with "perz"."""
    listed = language.lexicon.pronunciations(word)
    is_far = all(Levenshtein.distance(sound, each) >= _LEAST_OTHER_PHONES for each in listed)
    return not listed or (is_far and not language.is_ordinary(word))


def _covered(spans: Sequence[Span], start: int, end: int, most_overhang: int) -> range | None:
    """The words that some frames take the place of; None if they would cut one in two."""
    first, stop = count_before(spans, start), count_before(spans, end)
    if first < stop:
        overhangs = [start - spans[first].start_frame, spans[stop - 1].end_frame - end]
    else:
        overhangs = [span.end_frame - start for span in spans[:first][-1:]]
        overhangs += [end - span.start_frame for span in spans[stop:][:1]]
    return range(first, stop) if max(overhangs, default=0) <= most_overhang else None
