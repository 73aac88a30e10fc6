"""What counts for a user's word that was spotted in place of a draft's."""

from types import SimpleNamespace

import pytest

from dictate.language.grammar import GRAPH_LAYER, Label
from dictate.language.user_lexicon import UserWord
from dictate.search.path import Span
from dictate.search.spotting import spotted
from dictate.transcript import Origin
from tests.search.toy import with_user


@pytest.fixture
def propose(language):
    def propose(written, phones, drafted, is_inflected=False, frames=(0, 50), frame_s=0.01):
        added = with_user(language, [UserWord(written, (tuple(phones.split()),), is_taught=True)])
        lattice = SimpleNamespace(
            words_of_layer=lambda *_: [(int(is_inflected), *frames, 0.5)],
            layer_posterior=lambda *_: 0.5,
        )
        span = Span(Label(drafted, drafted.lower(), Origin.DRAFT), GRAPH_LAYER, 0, 0, 50, ())
        return next(spotted(lattice, [span], added, frame_s), None)

    return propose


def test_a_possessive_costs_nothing_where_the_draft_has_one(propose):
    name = ("Przybylski", "SH AH B IH L S K IY")

    assert propose(*name, "Shabilsti's", True).odds == propose(*name, "Shabilsti").odds
    assert propose(*name, "Shabilstis", True).odds < propose(*name, "Shabilsti").odds


def test_a_spelling_counts_for_less_if_it_was_taught_an_unlike_sound(propose):
    as_listed = propose("Przybylski", "P ER Z AH B IH L S K IY", "Shabilsti")
    otherwise = propose("Przybylski", "SH AH B IH L S K IY", "Shabilsti")
    ordinary = propose("colonel", "K OW L OW N EH L", "Shabilsti")

    assert otherwise.least_opinion_nats > as_listed.least_opinion_nats
    assert ordinary.least_opinion_nats == as_listed.least_opinion_nats


def test_how_far_a_word_may_overhang_is_a_time(propose):
    word = ("Zorp", "Z AO R P", "sort")

    assert propose(*word, frames=(8, 50), frame_s=0.01)
    assert not propose(*word, frames=(8, 50), frame_s=0.03)
