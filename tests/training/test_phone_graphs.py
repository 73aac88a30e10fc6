from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictate.acoustic.topology import Topology
from dictate.training.phone_graphs import SaidPhones, chain_graph, rivals_graph
from dictate.training.phone_times import PhoneTimes

pytestmark = pytest.mark.native

seeds = st.integers(0, 2**32 - 1)


def corpus(rng):
    """Three phones and silence, with senones that depend on the left one."""
    numbers = np.arange(32, dtype=np.uint16).reshape(4, 4, 1, 2)[..., [0, 1, 1]]
    senones = np.broadcast_to(numbers, (4, 4, 4, 4, 3))
    topology = Topology(np.array(["a", "b", "c", "SIL"]), np.arange(4), senones, np.zeros(0), 0)
    words = [rng.integers(3, size=rng.integers(1, 4)).tolist() for _ in range(30)]
    times = PhoneTimes.of_words([[3], *words], rng.integers(1, 3, 3 + 3 * sum(map(len, words))))
    return times.with_onsets(times.ends, 1), topology


def plain_log_total(graph, likelihoods):
    arcs = np.zeros((graph.n_states, graph.n_states))
    targets = np.repeat(np.arange(graph.n_states), np.diff(graph.arc_starts))
    arcs[graph.arc_sources, targets] = graph.arc_chances
    mass = graph.opening.astype(float)
    for frame in likelihoods:
        mass = mass + graph.leak * mass.sum() * graph.opening
        mass = mass @ arcs * frame[graph.senones[:, 0]] + mass * frame[graph.senones[:, 1]]
    return np.log(mass.sum())


@settings(max_examples=20)
@given(seeds, st.integers(1, 11), st.integers(1, 12))
def test_sums_and_posteriors_equal_those_of_plain_matrices(seed, n_sequences, n_frames):
    rng = np.random.default_rng(seed)
    graph = rivals_graph(*corpus(rng))
    likelihoods = np.exp(rng.normal(0, 3, (n_sequences, n_frames, 32))).astype(np.float32)
    nudge = rng.normal(0, 1e-6, likelihoods.shape)

    totals, posteriors = graph.sum_paths(likelihoods)

    plain = np.array([plain_log_total(graph, each) for each in likelihoods])
    nudged = np.array([plain_log_total(graph, each) for each in likelihoods * np.exp(nudge)])
    np.testing.assert_allclose(totals, plain, atol=1e-3)
    np.testing.assert_allclose((posteriors * nudge).sum(axis=(1, 2)), nudged - plain, atol=1e-9)
    np.testing.assert_allclose(posteriors.sum(axis=2), 1, atol=1e-3)


@given(seeds)
def test_the_rivals_are_a_distribution_that_includes_the_corpus(seed):
    times, topology = corpus(np.random.default_rng(seed))
    as_aligned = np.eye(32, dtype=np.float32)[times.frame_senones(topology)][None, 1:]

    graph = rivals_graph(times, topology)

    np.testing.assert_allclose(np.bincount(graph.arc_sources, graph.arc_chances), 1, atol=1e-5)
    assert np.isfinite(replace(graph, leak=0).sum_paths(as_aligned)[0]).all()


@given(seeds)
def test_what_was_said_allows_its_own_alignment_and_nothing_far_from_it(seed):
    rng = np.random.default_rng(seed)
    times, topology = corpus(rng)
    aligned = times.frame_senones(topology)
    firsts = np.array([1, rng.integers(1, len(aligned) - 20), len(aligned) - 20])

    said, is_allowed = SaidPhones(times, topology).in_sequences(firsts, 20)

    is_aligned = said[:, None] == aligned[np.add.outer(firsts, np.arange(20))][..., None]
    graph = replace(chain_graph(said.shape[1] // 2), leak=0)
    assert np.isfinite(graph.sum_paths((is_aligned & is_allowed).astype(np.float32))[0]).all()
    assert is_allowed.sum(axis=1).max() <= times.lengths.sum(axis=1).max() + 4
