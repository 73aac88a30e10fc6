import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.language.lexicon import PHRASE_END, PHRASE_START
from dictate.language.user_lexicon import UserWord
from tests.search import toy

names = st.sampled_from(["w0", "w1", "w2", "x.", "y.", "unknown", PHRASE_START])


@given(st.integers(0, 2**32 - 1), st.dictionaries(st.tuples(names, names), st.integers(0, 50)))
def test_probabilities_sum_to_one_with_any_users_words_and_pairs(seed, pairs):
    shipped, vocabulary, _ = toy.random_language(np.random.default_rng(seed))
    added = [UserWord(written, (("A",),)) for written in ("X.", "y.", "w1.")]
    language = toy.with_user(shipped, added, pairs)
    words = [*vocabulary, "w1.", "x.", "y.", "unknown"]

    for previous in words:
        assert sum(language.probability(previous, word) for word in words) == pytest.approx(1)


@pytest.mark.parametrize("previous", [PHRASE_START, "the", "zebra"])
def test_shipped_bigram_sums_to_one(language, previous):
    ngram = language.grammar().ngram
    words = map(language.lexicon.spelling, np.flatnonzero(np.isfinite(ngram.unigrams)))

    assert sum(language.probability(previous, word) for word in words) == pytest.approx(1, abs=1e-4)


def test_shipped_bigram_is_pocketsphinxs_but_for_its_normalisation(language):
    pocketsphinx = pytest.importorskip("pocketsphinx")
    oracle = pocketsphinx.NGramModel.readfile(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))
    ngram = language.grammar().ngram
    said = f"{PHRASE_START} the doctor said that zebra crossings are safer {PHRASE_END}".split()

    for previous, word in pairwise(said):
        log_total = ngram.context_backoffs[ngram.context_starts[language.lexicon[previous]]]
        expected = oracle.prob([word, previous]) * math.log(1.0001) - log_total
        assert math.log(language.probability(previous, word)) == pytest.approx(expected, abs=1e-3)


def test_lexicon_has_every_variant_and_nothing_else(language):
    assert language.pronunciations("read") == [("R", "EH", "D"), ("R", "IY", "D")]
    assert len(language.lexicon.entry_words) == 134_860
    for unknown in ("", "rea d", "réad", "antidisestablishmentarianisms", "\ud800", "zzzzzz"):
        assert language.pronunciations(unknown) == []


def test_adding_words_shares_the_shipped_tree(language):
    extended = toy.with_user(
        language, [UserWord("Zorp", (("Z", "AO", "R", "P"),))], {("a", "zorp"): 5}
    )

    assert extended.grammar().layers[0].arc_entries is language.grammar().layers[0].arc_entries
    assert extended.probability("a", "zorp") > 100 * extended.probability("the", "zorp") > 0
    assert language.probability("a", "zorp") == 0


@given(st.integers(0, 2**32 - 1), st.dictionaries(st.tuples(names, names), st.integers(0, 50)))
def test_the_search_takes_the_largest_part_of_each_probability(seed, pairs):
    shipped, vocabulary, _ = toy.random_language(np.random.default_rng(seed))
    language = toy.with_user(shipped, [UserWord("x.", (("A",),))], pairs)

    for previous, word in product([*vocabulary[:-1], "x."], [*vocabulary[:-2], "x."]):
        grammar = language.grammar(after=previous)
        (state,), (states,) = grammar.starts, grammar.runs
        offers = []
        for layer, row, _, weight in states.routes[slice(*states.route_starts[state : state + 2])]:
            tree = grammar.layers[layer - 1]
            offers += [
                weight + tree.arc_weights[arc]
                for arc in range(*tree.row_starts[row : row + 2])
                if tree.label(tree.words[tree.arc_entries[arc]]).written == word
            ]
        exact = math.log(language.probability(previous, word))
        loss = 1e-4 if pairs.get((previous, word)) or not pairs else math.log(2) + 1e-4
        assert exact - loss <= max(offers) <= exact + 1e-4
