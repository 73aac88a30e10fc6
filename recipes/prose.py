"""Make resources/writing/prose: where sentences end, and which words are names.

    python recipes/prose.py TEXT.txt.xz...

Each file has a sentence or a few on each line, in their order. The shipped table is from the Open
American National Corpus, medical dialogues and the Self-dialogue corpus. The last tenth of each
file is left out, for benchmarks/writing.py.
"""

import argparse
import json
import lzma
import random
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

from dictate.writing.prose import breaking_features, ending_features, plain_words, table_file

MOST_SENTENCES = 45_000  # From each file, so that no kind of text rules.
FEWEST_SIGHTINGS = 6
SMALLEST_WEIGHT = 0.12
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{2}[.?!])(?<!Mrs\.) +(?=[A-Z])")
_WORD_IN_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]+(?:'[a-z]+)?(?![\w-])")


def read_sentences(file: Path, held_out: bool = False) -> list[str]:
    lines = lzma.decompress(file.read_bytes()).decode().replace("\u2019", "'").splitlines()
    cut = len(lines) * 9 // 10
    lines = lines[cut:] if held_out else lines[:cut]
    return [sentence for line in lines for sentence in _SENTENCE_BREAK.split(line)]


def pauses(sentences: list[str], most: int) -> list[tuple[list[str], list[str], bool]]:
    """The words before and after a true end and a random cut of each sentence, and which it is."""
    chance = random.Random(0)
    pairs = [(a, b) for a, b in pairwise(sentences) if a.endswith((".", "?", "!"))]
    found = []
    for sentence, following in chance.sample(pairs, min(most, len(pairs))):
        words = plain_words(sentence)
        found.append((words, plain_words(following), True))
        if len(words) > 1:
            cut = chance.randrange(1, len(words))
            found.append((words[:cut], words[cut:], False))
    return found


def fit(examples: list[list[str]], truths: list[bool]) -> dict[str, float]:
    """Logistic regression, by Adagrad."""
    counts = Counter(feature for example in examples for feature in example)
    names = [name for name, count in counts.items() if count >= FEWEST_SIGHTINGS]
    numbers = {name: number for number, name in enumerate(names)}
    rows = np.array([[numbers.get(name, len(names)) for name in example] for example in examples])
    wanted = np.array(truths)
    weights, squares = np.zeros(len(names) + 1), np.ones(len(names) + 1)
    chance = np.random.default_rng(0)
    for _ in range(4):
        for batch in np.array_split(chance.permutation(len(rows)), 200):
            errors = wanted[batch] - 1 / (1 + np.exp(-weights[rows[batch]].sum(1)))
            slope = np.bincount(rows[batch].ravel(), errors.repeat(rows.shape[1]), len(weights))
            squares += slope**2
            weights += 0.3 * slope / np.sqrt(squares)
            weights[-1] = 0  # Stands for the rare features.
    kept = zip(names, weights[:-1].round(1).tolist(), strict=True)
    return {name: weight for name, weight in sorted(kept) if abs(weight) >= SMALLEST_WEIGHT}


def cases(texts: list[list[str]]) -> tuple[list[str], list[str]]:
    """The ordinary words and the names, judged by their case within sentences."""
    counts = Counter(_WORD_IN_SENTENCE.findall("\n".join(s for text in texts for s in text)))
    ordinary = [w for w, n in counts.items() if w.islower() and n >= max(2, counts[w.title()] / 2)]
    names = [
        word
        for word, count in counts.items()
        if word.istitle() and len(word) > 2 and count >= 4 + 12 * counts[word.lower()]
        if count > counts[word.upper()]
    ]
    return sorted(ordinary), sorted(names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    texts = [read_sentences(file) for file in parser.parse_args().files]
    examples = [pause for text in texts for pause in pauses(text, MOST_SENTENCES)]
    truths = [is_end for _, _, is_end in examples]
    ordinary, names = cases(texts)
    table = {
        "ending": fit([ending_features(left) for left, _, _ in examples], truths),
        "breaking": fit([breaking_features(left, right) for left, right, _ in examples], truths),
        "ordinary": ordinary,
        "names": names,
    }
    for name, part in table.items():
        text = json.dumps(part, separators=(",", ":"))
        table_file(name).write_bytes(lzma.compress(text.encode()))
    print({name: len(part) for name, part in table.items()})


if __name__ == "__main__":
    main()
