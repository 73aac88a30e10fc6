"""The C library, given sound structures but wild numbers. Under sanitizers, any slip is fatal.

A model file from someone else can make every score, weight and feature anything at all.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from dictate.acoustic.mixtures import Mixtures
from dictate.language.grammar import Label
from dictate.language.letter_to_sound import LetterToSound
from dictate.language.word_graph import WordGraph
from dictate.native import check, ffi, lib, pointer
from dictate.search.search import Search
from dictate.transcript import Origin
from tests.fuzz.mutation import rounds
from tests.search import toy

pytestmark = pytest.mark.native

WILD = [np.nan, np.inf, -np.inf, 3e38, -3e38, 1e30, -1e30, 1e9, -1e9, 1e-45, 0.0, -1.0]
KNOBS = ["acoustic_scale", "word_bonus", "silence_weight", "noise_weight", "beam_nats"]
KNOBS += ["word_beam_nats", "lattice_beam_nats", "posterior_scale"]


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def generators(count):
    return (np.random.default_rng(rng.getrandbits(64)) for rng in rounds(count))


def spoiled(rng, array):
    array = np.array(array, np.float32)
    chosen = rng.random(array.shape) < rng.choice([0, 0, 0.01, 0.3, 1])
    array[chosen] = rng.choice(rng.choice(WILD, rng.integers(1, 4)), chosen.sum())
    return array


def wild_grammar(rng):
    language, _, _ = toy.random_language(rng)
    graph = WordGraph(3)
    for weight in spoiled(rng, rng.uniform(-3, 0, rng.integers(6))).tolist():
        ends = rng.integers(3, size=2).tolist()
        graph.add_word(*ends, Label("g", "g", Origin.GIVEN), toy.random_pronunciations(rng), weight)
    graph.allow_end(2)
    grammar = language.grammar(graph, with_ngram=rng.random() < 0.7)
    layers = [replace(each, arc_weights=spoiled(rng, each.arc_weights)) for each in grammar.layers]
    return replace(grammar, layers=tuple(layers))


def wild_settings(rng):
    settings = replace(
        toy.UNPRUNED,
        beam_nats=float(rng.choice([1, 10, 1e9])),
        max_active=int(rng.choice([1, 5, 1000])),
        max_nodes=int(rng.choice([0, 20, 10**5])),
        trace_states=bool(rng.random() < 0.3),
    )
    knobs = rng.choice(KNOBS, rng.integers(2))
    return replace(settings, **{str(knob): float(rng.choice(WILD)) for knob in knobs})


def test_the_search_and_its_lattice():
    n_paths = 0
    for rng in generators(30):
        topology = toy.random_topology(rng)
        transitions, first_exit = spoiled(rng, topology.transitions), int(rng.integers(3))
        search = Search(replace(topology, transitions=transitions, first_exit=first_exit))
        for _ in range(3):
            n_frames, paths = 0, []
            with suppress(ValueError):
                search.begin(wild_grammar(rng), wild_settings(rng))
                for length in rng.integers(15, size=3).tolist():
                    n_frames += length
                    search.advance(spoiled(rng, toy.random_scores(rng, length)))
                    paths.append(search.best_path(ended=bool(length % 2)))
                paths += search.lattice(bool(rng.integers(2))).best_paths(int(rng.integers(1, 5)))
            for path in paths:
                assert all(0 <= s.start_frame < s.end_frame <= n_frames for s in path.spans)
                n_paths += bool(path.spans)
    assert n_paths > 20


def test_gaussians():
    for rng in generators(40):
        n_codebooks, n_streams, width = rng.integers(1, 4, 3)
        shape = (n_codebooks, n_streams, rng.integers(1, 129), width)
        starts = np.cumsum([0, *rng.integers(1, 20, n_codebooks)]).astype(np.int32)
        means, variances = spoiled(rng, rng.normal(size=shape)), spoiled(rng, np.ones(shape))
        weights = spoiled(rng, rng.random((*shape[1:3], starts[-1])))
        features = spoiled(rng, rng.normal(size=(rng.integers(12), n_streams * width)))
        mixtures = Mixtures.from_gaussians(means, variances, weights, starts)
        scores = mixtures.score(features, portable=bool(rng.integers(2)))
        assert scores.shape == (len(features), starts[-1])


def test_noise_removal():
    for rng in generators(40):
        n_frames, n_bands = int(rng.integers(5)), int(rng.choice([0, 1, 25, 256, 257]))
        energies = pointer("float", spoiled(rng, rng.random((n_frames, n_bands))))
        state = pointer("double", spoiled(rng, np.ones((4, n_bands))).astype(float))
        status = lib.dt_remove_noise(energies, n_frames, n_bands, state, bool(rng.integers(2)))
        assert (status == lib.DT_OK) == (0 < n_bands <= 256)


def test_letter_to_sound():
    model = LetterToSound()
    for rng in rounds(30):
        word = "".join(rng.choices("aeqxzy'é-1 ", k=rng.choice([0, 1, 2, 9, 60])))
        assert all(model.guesses(word, rng.choice([1, 3, 20])))


@pytest.mark.skipif(not lib.dt_kernel_supported(lib.DT_KERNEL_AVX2), reason="this CPU lacks AVX2")
def test_a_conformer_layer_whose_weights_are_any_bytes():
    def fields(kind):
        if kind.kind == "struct":
            return {name: fields(field.type) for name, field in kind.fields}
        return ffi.cast(kind, anything) if kind.kind == "pointer" else float(rng.choice(WILD))

    for rng in generators(3):
        anything = ffi.from_buffer(np.frombuffer(rng.bytes(4 * 1024 * 1024), np.float32))
        layer = ffi.new("dt_conformer_layer *", fields(ffi.typeof("dt_conformer_layer")))
        frames = spoiled(rng, rng.normal(size=(rng.integers(1, 20), 1024)))
        made, given = ffi.new("dt_conformer_pass **"), pointer("float", frames)
        check(lib.dt_conformer_new(layer, 1, given, len(frames), lib.DT_KERNEL_AVX2, 1, made))
        assert lib.dt_conformer_work(made[0], 0)
        lib.dt_conformer_free(made[0])
