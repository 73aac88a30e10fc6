import itertools

import numpy as np
import pytest

from dictate.arrays import starts_from_counts
from dictate.language.letter_to_sound import COST_STEP_NATS, WINDOW_REACH, LetterToSound
from dictate.training.graphone_alignment import align
from dictate.training.graphone_ngram import estimate, numbered


def said(word):
    """A toy language: c is soft before i, x is two phones, and h is silent."""
    sounds = {"a": "AA", "i": "IY", "t": "T", "c": "K", "x": "K S", "h": "", "s": "S"}
    return tuple(" ".join(sounds[letter] for letter in word.replace("ci", "si")).split())


SYLLABLES = [consonant + vowel for consonant in "tcxh" for vowel in "ai"]
WORDS = ["".join(parts) for n in (1, 2, 3) for parts in itertools.product(SYLLABLES, repeat=n)]


@pytest.fixture(scope="module")
def alignments():
    return align([(word, said(word)) for word in WORDS], most_graphones=20)


@pytest.fixture(scope="module")
def arrays(alignments):
    """With a network that has no opinion."""
    network = {"embeddings": np.zeros((7, 1))}
    for index, shape in enumerate([(2 * WINDOW_REACH + 1, 1), (1, 1), (1, 256)]):
        network |= {f"weights.{index}": np.zeros(shape), f"biases.{index}": np.zeros(shape[1])}
    return estimate(*numbered(alignments), order=4) | network


def probability(arrays, history, graphone):
    """The formula of dt_graphones, with no search."""
    starts = starts_from_counts(arrays["child_counts"]) + 1

    def find(ngram):
        node = 0
        for token in ngram:
            children = range(starts[node], starts[node + 1])
            node = next((child for child in children if arrays["graphones"][child] == token), None)
            if node is None:
                break
        return node

    shorter = probability(arrays, history[1:], graphone) if history else 1 / len(arrays["letters"])
    context, ngram = find(history), find([*history, graphone])
    if context is None or not arrays["child_counts"][context]:
        return shorter
    share = 0 if ngram is None else np.exp(-COST_STEP_NATS * arrays["share_costs"][ngram])
    return share + np.exp(-COST_STEP_NATS * arrays["backoff_costs"][context]) * shorter


def test_alignments_spell_their_entries(alignments):
    spelled = {
        "".join(letter for letter, _ in word): sum((phones for _, phones in word), ())
        for word in alignments
    }

    assert spelled == {word: said(word) for word in WORDS}


def test_alignment_finds_silent_and_double_letters(alignments):
    assert [("h", ()), ("a", ("AA",)), ("x", ("K", "S")), ("i", ("IY",))] in alignments


def test_an_entry_with_too_many_phones_is_left_out():
    entries = [("a", ("AA",)), ("w", ("D", "AH", "B"))]

    assert align(entries, most_graphones=5) == [[("a", ("AA",))]]


def test_probabilities_sum_to_one_after_any_history(arrays):
    graphones = range(len(arrays["letters"]))
    for history in itertools.product(graphones, repeat=3):
        total = sum(probability(arrays, history, graphone) for graphone in graphones)

        assert total == pytest.approx(1, abs=COST_STEP_NATS)


def test_the_search_ranks_as_trying_every_path_does(arrays):
    word = "cicacit"
    choices = [np.flatnonzero(arrays["letters"] == letter) for letter in reversed(word)]
    odds = {}
    for path in itertools.product(*choices):
        tokens = [0, *path, 0]
        steps = (probability(arrays, tokens[:i], tokens[i]) for i in range(1, len(tokens)))
        odds[tuple(" ".join(arrays["sounds"][list(path[::-1])]).split())] = np.prod(list(steps))

    guesses = LetterToSound(arrays).guesses(word, count=100)

    assert guesses[0] == said(word)
    assert [odds[guess] for guess in guesses] == pytest.approx(sorted(odds.values())[::-1], 1e-3)
