import math
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictate.errors import DictateError
from dictate.language.grammar import Label
from dictate.language.lexicon import PHRASE_END, PHRASE_START
from dictate.language.user_lexicon import UserWord
from dictate.language.word_graph import WordGraph
from dictate.search.alignment import frame_senones
from dictate.search.search import Search
from dictate.transcript import Origin
from tests.search import toy

pytestmark = pytest.mark.native

seeds = st.integers(0, 2**32 - 1)


def searched(topology, grammar, scores, options=toy.UNPRUNED):
    search = Search(topology)
    search.begin(grammar, options)
    search.advance(scores)
    return search


def written(path):
    return tuple(span.label.written for span in path.words)


def toy_problem(seed, n_frames=20):
    rng = np.random.default_rng(seed)
    language, vocabulary, _ = toy.random_language(rng)
    return (
        rng,
        toy.random_topology(rng),
        language,
        vocabulary[:-2],
        toy.random_scores(rng, n_frames),
    )


def ending(language):
    return lambda word: math.log(language.probability(word, PHRASE_END))


def assert_same_best(path, oracle):
    score, words = oracle
    assert path.complete
    assert path.score == pytest.approx(score, abs=1e-3)
    assert written(path) == words


@settings(max_examples=50)
@given(seeds, st.integers(0, 2), st.booleans())
def test_unpruned_search_equals_a_plain_viterbi(seed, first_exit, depends_on_right):
    _, topology, language, words, scores = toy_problem(seed, 8 + 6 * first_exit)
    senones = topology.senones if depends_on_right else topology.senones[:, :, :, -1:].repeat(5, 3)
    topology = replace(topology, senones=senones, first_exit=first_exit)
    assert topology.depends_on_right == depends_on_right

    path = searched(topology, language.grammar(), scores).best_path(ended=True)

    arcs = toy.bigram_arcs(language, words)
    assert_same_best(path, toy.viterbi(topology, arcs, ending(language), [PHRASE_START], scores))


@settings(max_examples=15)
@given(seeds)
def test_users_words_and_pairs_are_searched_with_the_shipped_ones(seed):
    rng, topology, shipped, words, scores = toy_problem(seed)
    added = [UserWord(name, toy.random_pronunciations(rng)[:1]) for name in ("x.", "y.")]
    words += ["x.", "y."]  # With a stop they have no plurals, whose phones the toy lacks.
    pairs = product([PHRASE_START, *words], words)
    language = toy.with_user(shipped, added, {pair: rng.uniform(1, 30) for pair in pairs})

    path = searched(topology, language.grammar(), scores).best_path(ended=True)

    arcs = toy.bigram_arcs(language, words)
    assert_same_best(path, toy.viterbi(topology, arcs, ending(language), [PHRASE_START], scores))


@settings(max_examples=15)
@given(seeds, st.booleans())
def test_a_word_graph_is_searched_alone_or_beside_the_ngram(seed, with_ngram):
    rng, topology, language, words, scores = toy_problem(seed)
    graph, own_arcs = WordGraph(4), {node: [] for node in range(4)}
    for index in range(7):
        source, target = (0, 3) if index == 0 else rng.integers(4, size=2).tolist()
        pronunciations, weight = toy.random_pronunciations(rng), rng.uniform(-3, 0)
        label = Label(f"g{index}", "g", Origin.GIVEN)
        graph.add_word(source, target, label, pronunciations, weight)
        own_arcs[source] += toy.toy_arcs(label.written, pronunciations, weight, target)
    graph.allow_end(3, -0.5)
    graph.add_shortcut(1, 2, -0.25)
    unigrams, _ = language.shipped_words_after("w0")[-1]
    graph.add_any_word(0, 1, unigrams, 1.0)
    arcs = dict(own_arcs)
    arcs[1] = own_arcs[1] + [replace(arc, weight=arc.weight - 0.25) for arc in own_arcs[2]]
    grammar = language.grammar(graph, with_ngram)
    for word in words:
        weight = 1.0 + float(grammar.ngram.unigrams[language.lexicon[word]])
        arcs[0] = arcs[0] + toy.toy_arcs(word, language.pronunciations(word), weight, 1)

    path = searched(topology, grammar, scores).best_path(ended=True)

    def arcs_from(state):
        return arcs[state] if state in arcs else toy.bigram_arcs(language, words)(state)

    def final_weight(state):
        return {3: -0.5}.get(state, -math.inf) if state in arcs else ending(language)(state)

    starts = [0, PHRASE_START] if with_ngram else [0]
    assert_same_best(path, toy.viterbi(topology, arcs_from, final_weight, starts, scores))


@settings(max_examples=30)
@given(seeds, st.booleans())
def test_forgetting_idle_nodes_changes_no_result(seed, trace_states):
    _, topology, language, _, scores = toy_problem(seed, n_frames=80)
    roomy = replace(toy.UNPRUNED, beam_nats=12.0, trace_states=trace_states)
    whole = searched(topology, language.grammar(), scores, roomy)

    forgetful = searched(topology, language.grammar(), scores, replace(roomy, max_nodes=20))

    assert forgetful.counters.network_nodes != whole.counters.network_nodes
    path, expected = forgetful.best_path(ended=True), whole.best_path(ended=True)
    assert path.score == pytest.approx(expected.score, abs=1e-3)
    assert written(path) == written(expected)


@given(seeds, st.lists(st.integers(0, 60), max_size=6), st.integers(1, 40))
def test_pruned_search_is_the_same_in_any_chunks(seed, cuts, max_active):
    _, topology, language, _, scores = toy_problem(seed, n_frames=60)
    pruned = replace(toy.UNPRUNED, beam_nats=6.0, word_beam_nats=4.0, max_active=max_active)
    whole = searched(topology, language.grammar(), scores, pruned)

    search = Search(topology)
    search.begin(language.grammar(), pruned)
    for chunk in np.split(scores, sorted(cuts)):
        search.advance(chunk)
        search.best_path(ended=False)

    assert search.counters == whole.counters
    assert search.lattice().best_paths(3) == whole.lattice().best_paths(3)


def test_count_pruning_bounds_the_active_hmms():
    _, topology, language, _, scores = toy_problem(1, n_frames=200)
    wide = replace(toy.UNPRUNED, beam_nats=30.0)

    def mean_active(options):
        counters = searched(topology, language.grammar(), scores, options).counters
        return counters.active_hmms / counters.frames

    assert mean_active(replace(wide, max_active=10)) < 12 < 30 < mean_active(wide)


@given(seeds)
def test_traced_states_add_up_to_the_score(seed):
    _, topology, language, _, scores = toy_problem(seed, n_frames=40)
    options = replace(toy.UNPRUNED, trace_states=True)

    path = searched(topology, language.grammar(), scores, options).best_path(ended=True)

    visits = [visit for span in path.spans for visit in span.visits]
    lengths = np.diff([*(visit.start_frame for visit in visits), len(scores)])
    acoustic = scores[np.arange(len(scores)), frame_senones(path)].sum() + sum(
        topology.transitions[visit.phone, visit.state] @ (length - 1, 1)
        for visit, length in zip(visits, lengths, strict=True)
    )
    said = [PHRASE_START, *written(path), PHRASE_END]
    weights = sum(math.log(language.probability(*pair)) for pair in pairwise(said))
    filler_weights = {"SIL": options.silence_weight, "NOISE": options.noise_weight}
    weights += sum(filler_weights.get(span.label.spoken, options.word_bonus) for span in path.spans)
    assert [visit.state for visit in visits] == [0, 1, 2] * (len(visits) // 3)
    assert options.acoustic_scale * acoustic + weights == pytest.approx(path.score, abs=1e-3)


@given(seeds)
def test_lattice_holds_the_best_path_first_and_distinct_rivals_after(seed):
    _, topology, language, _, scores = toy_problem(seed, n_frames=40)
    search = searched(topology, language.grammar(), scores)
    best = search.best_path(ended=True)

    lattice = search.lattice(with_trigram=False)
    paths = lattice.best_paths(8)

    assert paths[0].score == pytest.approx(best.score, abs=1e-3)
    tied = [path for path in lattice.best_paths(100) if path.score > best.score - 1e-3]
    assert written(best) in [written(path) for path in tied]
    assert [path.score for path in paths] == sorted((path.score for path in paths), reverse=True)
    assert len({written(path) for path in paths}) == len(paths) == 8
    assert all(path.spans[-1].end_frame == len(scores) for path in paths)
    for span in paths[0].words:
        assert 0 < lattice.confidence(span) <= sum(lattice.posteriors(span).values()) < 1.001


def test_posteriors_split_between_homophones_by_their_weights():
    _, topology, language, _, scores = toy_problem(2)
    graph = WordGraph(2)
    for name, probability in (("there", 0.75), ("their", 0.25)):
        label = Label(name, name, Origin.GIVEN)
        graph.add_word(0, 1, label, [("A", "B", "C", "A", "B", "C")], math.log(probability))
    graph.allow_end(1)

    lattice = searched(topology, language.grammar(graph, with_ngram=False), scores).lattice()

    posteriors = lattice.posteriors(lattice.best_paths(1)[0].words[0])
    by_name = {label.written: posterior for label, posterior in posteriors.items()}
    assert by_name == pytest.approx({"there": 0.75, "their": 0.25}, abs=1e-3)


@settings(max_examples=30)
@given(seeds)
def test_rescoring_puts_the_trigram_in_place_of_the_bigram(seed):
    rng = np.random.default_rng(seed)
    language, vocabulary, (unigrams, bigrams, trigrams) = toy.random_language(rng, n_words=3)
    search = searched(toy.random_topology(rng), language.grammar(), toy.random_scores(rng, 14))

    def table(order, values):
        grams = (tuple(vocabulary[word] for word in gram) for gram in order.words)
        return dict(zip(grams, values, strict=True))

    listed, backoffs = table(trigrams, trigrams.weights), table(bigrams, bigrams.backoffs)
    single, single_backoffs = table(unigrams, unigrams.weights), table(unigrams, unigrams.backoffs)
    pairs = table(bigrams, bigrams.weights)

    def gain(earlier, previous, word):
        bigram = pairs.get((previous, word), single_backoffs[previous,] + single[word,])
        backed_off = backoffs.get((earlier, previous), 0) + bigram
        trigram = listed.get((earlier, previous, word), backed_off)
        return trigram - math.log(language.probability(previous, word))

    before = {written(path): path.score for path in search.lattice(False).best_paths(200)}
    for path in search.lattice().best_paths(5):
        said = [None, PHRASE_START, *written(path), PHRASE_END]
        gains = sum(gain(*said[i : i + 3]) for i in range(len(said) - 2))
        assert path.score == pytest.approx(before[written(path)] + gains, abs=1e-3)


@pytest.mark.parametrize("n_frames", [1, 2])
def test_audio_too_short_for_any_word_gives_an_empty_incomplete_path(n_frames):
    _, topology, language, _, scores = toy_problem(3, n_frames)

    search = searched(topology, language.grammar(), scores)

    for path in (search.best_path(ended=True), *search.lattice().best_paths(2)):
        assert (path.spans, path.complete) == ((), False)


def test_arrays_that_do_not_fit_are_refused_before_they_reach_c():
    _, topology, language, _, scores = toy_problem(4)
    search = searched(topology, language.grammar(), scores)

    with pytest.raises(ValueError, match="do not fit"):
        search.advance(scores[:, 1:].copy())
    with pytest.raises(TypeError, match="float64"):
        search.advance(scores.astype(float))
    with pytest.raises(ValueError, match="no such nodes"):
        WordGraph(2).add_shortcut(0, 2, 0.0)
    with pytest.raises(DictateError, match="'Q' is not a phone"):
        toy.with_user(language, [UserWord("q", (("Q",),))])
    with pytest.raises(DictateError, match="a tuple of phones"):
        toy.with_user(language, [UserWord("q", ((),))])
