"""Decide whether other words should take the place of some that a draft has.

The log-odds are a logistic regression on the evidence of the head, the draft's own model and the
language model. It was fitted on the tuning speakers of the benchmark.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from dictate import confidence
from dictate.acoustic.draft import Opinion
from dictate.language.lexicon import PHRASE_START, Pronunciation
from dictate.language.model import SHARE_OF_A_WORD, LanguageModel
from dictate.language.spoken_forms import fold
from dictate.search.draft_graph import Choice, DraftGraph
from dictate.search.path import Span

_ODDS = 2.1
_PER_SHARE_NAT = 0.8  # Against SHARE_OF_A_WORD.
_PER_MARGIN_NAT, _MOST_MARGIN_NATS = 0.11, 8.0
_PER_OPINION_NAT, _MOST_OPINION_NATS, _LEAST_OPINION_NATS = 0.21, 3.0, -24.0
_PER_RIVAL_NAT, _USUAL_RIVAL_NATS, _LEAST_RIVAL_NATS = -0.07, -10.0, -20.0
_PER_LOG_PHONES = 1.05
_PER_OTHER_PHONE, _MOST_OTHER_PHONES = -0.14, 4
_PER_LOG_DOUBT = 0.48
_IS_SHIPPED = -0.5
_RIVAL_IS_ADDED = -1.2
_RESPELLS_A_NAME = 2.2
_NAME_NATS, _RARE_NATS = -9.8, -13.0  # Unigram weights below which a word may be respelled.
_HOPELESS = -3.0  # A proposal this far behind one for the same words is not worth an opinion.


@dataclass(frozen=True)
class Proposal:
    spans: tuple[Span, ...]  # The words, as they would be written.
    replaced: range  # Of the choices.
    sounds: Sequence[Pronunciation]  # Of all the words together, likeliest first.
    margin_nats: float  # How much better than the replaced words they fit the audio.
    spelling: str  # How the draft's model would write them.
    share: float  # Their probability beforehand.
    odds: float = 0.0  # Anything else that counts for or against them.
    least_opinion_nats: float = _LEAST_OPINION_NATS  # Higher if the spelling may mislead.


class Judge:
    def __init__(
        self,
        draft: DraftGraph,
        choices: Sequence[Choice],
        language: LanguageModel,
        opinion: Opinion | None,
    ) -> None:
        self._draft, self._choices = draft, choices
        self._language, self._opinion = language, opinion

    def revised(self, proposals: Sequence[Proposal]) -> list[Choice]:
        """The choices, with the best proposals that do not overlap in their place."""
        accepted: list[tuple[float, Proposal]] = []
        hopes = sorted(((self._first_odds(p), p) for p in proposals), key=lambda each: -each[0])
        for odds, proposal in hopes:
            rivals = [each for each in accepted if _overlap(each[1], proposal)]
            to_beat = max((each[0] for each in rivals), default=0.0)
            if (
                odds > to_beat + _HOPELESS
                and (odds := self._final_odds(proposal, odds, to_beat)) > to_beat
            ):
                accepted = [*(each for each in accepted if each not in rivals), (odds, proposal)]

        choices = list(self._choices)
        for odds, proposal in sorted(accepted, key=lambda each: -each[1].spans[0].start_frame):
            start, stop = proposal.replaced.start, proposal.replaced.stop
            choices[start:stop] = self._in_place(proposal, confidence.logistic(odds))
        return _without_overlaps(choices)

    def sound_of(self, replaced: range) -> Pronunciation:
        words = (w for i in self._drafted(replaced) for w in self._draft.tokens[i].forms[0])
        return tuple(phone for word in words for phone in word.pronunciations[0])

    def _first_odds(self, proposal: Proposal) -> float:
        """From all but the opinion, which is slow to get."""
        language, replaced = self._language, proposal.replaced
        odds = _ODDS + proposal.odds + _PER_SHARE_NAT * math.log(proposal.share / SHARE_OF_A_WORD)
        odds += _PER_MARGIN_NAT * min(proposal.margin_nats, _MOST_MARGIN_NATS)
        odds += _PER_LOG_PHONES * math.log(len(proposal.sounds[0]))
        odds += _IS_SHIPPED * (language.unigram_nats(fold(proposal.spelling)) > -math.inf)
        own_sound = self.sound_of(replaced)
        other_phones = min(Levenshtein.distance(sound, own_sound) for sound in proposal.sounds)
        odds += _PER_OTHER_PHONE * min(other_phones, _MOST_OTHER_PHONES)
        if not replaced:
            return odds

        sureness = math.prod(self._draft.words[i].confidence for i in self._drafted(replaced))
        odds += _PER_LOG_DOUBT * math.log(1.001 - sureness)
        odds += _PER_RIVAL_NAT * (self._rival_nats(replaced) - _USUAL_RIVAL_NATS)
        text = " ".join(self._choices[index].span.label.written for index in replaced)
        if language.added_spelled(fold(text)):
            return odds + _RIVAL_IS_ADDED
        is_name = text.istitle() and replaced.start > 0
        is_rare = language.unigram_nats(fold(text)) < (_NAME_NATS if is_name else _RARE_NATS)
        return odds + _RESPELLS_A_NAME * (len(replaced) == 1 and is_rare and not other_phones)

    def _final_odds(self, proposal: Proposal, odds: float, to_beat: float) -> float:
        needed = (to_beat - odds) / _PER_OPINION_NAT
        drafted, words = self._drafted(proposal.replaced), self._draft.words
        if needed > _MOST_OPINION_NATS or not (self._opinion and drafted):
            return odds
        following = words[drafted.stop] if drafted.stop < len(words) else None
        floor = max(needed - 1, proposal.least_opinion_nats)
        opinion = self._opinion.odds(
            words[drafted.start : drafted.stop], following, proposal.spelling, floor
        )
        return odds + _PER_OPINION_NAT * min(opinion, _MOST_OPINION_NATS)

    def _rival_nats(self, replaced: range) -> float:
        before = (
            self._choices[replaced.start - 1].span.label.spoken if replaced.start else PHRASE_START
        )
        said = " ".join(self._choices[index].span.label.spoken for index in replaced).split()
        pairs = pairwise([before.split()[-1], *said])
        chances = [self._language.probability(previous, word) for previous, word in pairs]
        return max(sum(math.log(max(chance, 1e-8)) for chance in chances), _LEAST_RIVAL_NATS)

    def _drafted(self, replaced: range) -> range:
        if not replaced:
            return range(0)
        first, last = self._choices[replaced[0]], self._choices[replaced[-1]]
        return range(first.drafted.start, last.drafted.stop)

    def _in_place(self, proposal: Proposal, sureness: float) -> list[Choice]:
        drafted = self._drafted(proposal.replaced)
        spans = self._draft.dressed(proposal.spans, drafted) if drafted else proposal.spans
        return [Choice(span, sureness, drafted) for span in spans]


def _overlap(a: Proposal, b: Proposal) -> bool:
    if a.replaced and b.replaced:
        return a.replaced.start < b.replaced.stop and b.replaced.start < a.replaced.stop
    return (
        a.spans[0].start_frame < b.spans[-1].end_frame
        and b.spans[0].start_frame < a.spans[-1].end_frame
    )


def _without_overlaps(choices: list[Choice]) -> list[Choice]:
    """Two searches may differ on where a word ends."""
    for index, (first, second) in enumerate(pairwise(choices)):
        if first.span.start_frame < second.span.start_frame < first.span.end_frame:
            choices[index] = replace(
                first, span=replace(first.span, end_frame=second.span.start_frame)
            )
    return choices
