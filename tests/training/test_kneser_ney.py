from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from dictate.language.lexicon import Lexicon
from dictate.language.ngram_compiler import compile_ngram, decompile_ngram
from dictate.training.kneser_ney import GAP, estimate_trigram
from dictate.training.language_mixing import Trigram, interpolate

LEXICON = Lexicon.from_words({word: [(word,), (word, word)] for word in "abcdef"})
END, START, N_WORDS = 0, 1, len(LEXICON)
few = hypothesis_settings(max_examples=40)
texts = st.lists(
    st.lists(st.sampled_from([GAP, 2, 2, 3, 4, 5, 6]), max_size=8), min_size=1, max_size=25
)


def estimated(sentences, unseen=()):
    text = np.array([word for sentence in sentences for word in (START, *sentence, END)])
    return estimate_trigram(text, START, np.array(unseen, int))


def table(orders):
    """[earlier][previous][word], by the definition of a back-off model."""
    listed = {
        tuple(words): (weight, backoff)
        for order in orders
        for words, weight, backoff in zip(order.words.tolist(), *order[1:], strict=True)
    }

    def weight(words):
        if words in listed or len(words) == 1:
            return listed.get(words, (-np.inf,))[0]
        return listed.get(words[:-1], (0, 0))[1] + weight(words[1:])

    weights = [weight(words) for words in product(range(N_WORDS), repeat=3)]
    return np.exp(weights).reshape(N_WORDS, N_WORDS, N_WORDS)


@few
@given(texts)
def test_every_history_sums_to_one(sentences):
    probabilities = table(estimated(sentences, unseen=[7]))
    assert probabilities.sum(axis=2) == pytest.approx(1)
    assert probabilities[..., 7].all() and not probabilities[..., START].any()


@few
@given(texts, texts)
def test_a_mixture_sums_to_one_and_is_exact_for_what_is_listed(first, second):
    models = estimated(first), estimated(second)
    orders = interpolate(*map(Trigram, models), 0.3)
    mixed, exact = table(orders), 0.7 * table(models[0]) + 0.3 * table(models[1])
    assert mixed.sum(axis=2) == pytest.approx(1, abs=1e-4)
    listed = tuple(orders[2].words.T)
    assert mixed[listed] == pytest.approx(exact[listed])


@few
@given(texts, texts)
def test_compiling_loses_nothing(first, second):
    orders = interpolate(Trigram(estimated(first)), Trigram(estimated(second, [7])), 0.5)
    ngram = compile_ngram(LEXICON, [word.decode() for word in LEXICON.spellings], orders)
    assert table(decompile_ngram(LEXICON, ngram)) == pytest.approx(table(orders), rel=1e-3)


def test_a_word_that_follows_only_one_other_is_unlikely_elsewhere():
    san, francisco, glasses = 2, 3, 4
    sentences = [[san, francisco]] * 30 + [[other, glasses] for other in (2, 5, 6)]
    probabilities = table(estimated(sentences))
    assert probabilities[START, san, francisco] > 0.8
    assert probabilities[7, 7, glasses] > probabilities[7, 7, francisco]


def test_nothing_is_counted_across_a_gap():
    _, pairs, triples = estimated([[2, GAP, 3]])
    assert pairs.words.tolist() == [[START, 2], [3, END]] and not len(triples.words)


def test_a_text_is_scored_by_its_own_sentences():
    orders = estimated([[2, 3], [3, 2, 4], [4]])
    scored = Trigram(orders).probabilities(np.array([START, 4, END, START, 3, GAP, 2, END]), START)
    histories = [(7, START, 4), (START, 4, END), (7, START, 3), (7, 7, 2), (7, 2, END)]
    assert scored == pytest.approx([table(orders)[each] for each in histories])
