"""Small random models, and a slow search over them that shares no code with the real one."""

import itertools
import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from dictate.acoustic.topology import Position, Topology
from dictate.language.lexicon import PHRASE_END, PHRASE_START, Lexicon
from dictate.language.model import LanguageModel
from dictate.language.ngram_compiler import Order, compile_ngram
from dictate.language.pairs import PairCounts
from dictate.language.user_lexicon import UserLexicon
from dictate.search.settings import SearchSettings

SPEECH = ["A", "B", "C"]
PHONES = [*SPEECH, "SIL", "NOISE"]
SILENCE, NOISE = 3, 4
N_SENONES = 24
UNPRUNED = SearchSettings(
    acoustic_scale=0.7,
    word_bonus=0.4,
    silence_weight=-1.5,
    noise_weight=-2.5,
    beam_nats=1e9,
    word_beam_nats=1e9,
    max_active=10**9,
    lattice_beam_nats=30.0,
    posterior_scale=1.0,
)


def random_topology(rng):
    senones = rng.integers(N_SENONES, size=(4, 5, 5, 5, 3))
    senones[:, :, :, 1] = senones[:, :, :, 0]  # Tied contexts, as real models have.
    for filler in (SILENCE, NOISE):
        senones[:, filler] = senones[0, filler, 0, 0]
    senones[0, 0, NOISE, NOISE] = N_SENONES - 1
    stay = rng.uniform(0.2, 0.8, size=(5, 3))
    return Topology(
        np.array(PHONES),
        np.array([0, 1, 2, SILENCE, SILENCE], np.uint8),
        senones.astype(np.uint16),
        np.log(np.stack((stay, 1 - stay), axis=-1)).astype(np.float32),
    )


def random_pronunciations(rng):
    lengths = rng.integers(1, 4, size=rng.integers(1, 3))
    return tuple(dict.fromkeys(tuple(rng.choice(SPEECH, length).tolist()) for length in lengths))


def random_language(rng, n_words=4):
    """The model, and the orders that it was compiled from."""
    words = {f"w{i}": random_pronunciations(rng) for i in range(n_words)}
    words["w0"] = (tuple(SPEECH),)  # So that the lexicon has every phone.
    vocabulary = [*words, PHRASE_START, PHRASE_END]
    start, end = n_words, n_words + 1

    def order(length, share):
        every = itertools.product(range(len(vocabulary)), repeat=length)
        sensible = [g for g in every if length == 1 or (start not in g[1:] and end not in g[:-1])]
        grams = np.array([g for g in sensible if rng.random() < share]).reshape(-1, length)
        weights = rng.uniform(-3, -0.5, len(grams))
        return Order(grams, weights, rng.uniform(-2, 0, len(grams)))

    orders = [order(1, 1.0), order(2, 0.5), order(3, 0.3)]
    orders[0].backoffs[end] = 0
    lexicon = Lexicon.from_words(words)
    return LanguageModel(lexicon, compile_ngram(lexicon, vocabulary, orders)), vocabulary, orders


def random_scores(rng, n_frames):
    return rng.normal(-3, 2, size=(n_frames, N_SENONES)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class ToyArc:
    word: str | None  # None for a filler.
    phones: tuple[int, ...]
    weight: float
    target: object


def toy_arcs(word, pronunciations, weight, target):
    return [
        ToyArc(word, tuple(map(PHONES.index, phones)), weight + UNPRUNED.word_bonus, target)
        for phones in pronunciations
    ]


def bigram_arcs(language, words):
    return lambda previous: [
        arc
        for word in words
        for arc in toy_arcs(
            word,
            language.pronunciations(word),
            math.log(language.probability(previous, word)),
            word,
        )
    ]


def viterbi(topology, arcs_from, final_weight, starts, scores):
    """The best score and its words. A token stands in (arc, left, right, index of HMM state)."""
    scale = UNPRUNED.acoustic_scale

    contexts = topology.contexts.tolist()
    transitions = (scale * topology.transitions).tolist()

    @cache
    def senone(arc, left, right, index):
        place, state = divmod(index, 3)
        context = [left, *(contexts[phone] for phone in arc.phones), right]
        first, last = place == 0, place == len(arc.phones) - 1
        position = Position(first + 2 * last)
        triphone = (position, arc.phones[place], context[place], context[place + 2])
        return int(topology.senones[triphone][state])

    @cache
    def onward(state):
        silence = ToyArc(None, (SILENCE,), UNPRUNED.silence_weight, state)
        return [*arcs_from(state), silence, ToyArc(None, (NOISE,), UNPRUNED.noise_weight, state)]

    def keep_best(table, key, score, words):
        if key not in table or score > table[key][0]:
            table[key] = (score, words)

    every_context = range(SILENCE + 1)
    ended = {(start, SILENCE, right): (0.0, ()) for start in starts for right in every_context}
    tokens = {}
    for frame in scores.tolist():
        moved = {}
        for (state, left, promised), (score, words) in ended.items():
            for arc in onward(state):
                if contexts[arc.phones[0]] == promised:
                    said = (*words, arc.word) if arc.word else words
                    for right in every_context:
                        keep_best(moved, (arc, left, right, 0), score + arc.weight, said)
        for (arc, left, right, index), (score, words) in tokens.items():
            stay, leave = transitions[arc.phones[index // 3]][index % 3]
            keep_best(moved, (arc, left, right, index), score + stay, words)
            place, state = divmod(index, 3)
            if state < 2:
                keep_best(moved, (arc, left, right, index + 1), score + leave, words)
            if state >= topology.first_exit and place + 1 < len(arc.phones):
                keep_best(moved, (arc, left, right, 3 * place + 3), score + leave, words)
        tokens = {
            key: (score + scale * frame[senone(*key)], words)
            for key, (score, words) in moved.items()
        }
        ended = {}
        for (arc, _, right, index), (score, words) in tokens.items():
            if index >= 3 * (len(arc.phones) - 1) + topology.first_exit:
                leave = transitions[arc.phones[-1]][index % 3][1]
                key = (arc.target, contexts[arc.phones[-1]], right)
                keep_best(ended, key, score + leave, words)
    return max(
        (score + final_weight(state), words)
        for (state, _, right), (score, words) in ended.items()
        if right == SILENCE
    )


def with_user(shipped, words, pairs=None):
    added = UserLexicon.empty().extended(words, shipped.lexicon)
    return shipped.with_user(added, shipped.bigram_of(PairCounts.of(pairs or {})))
