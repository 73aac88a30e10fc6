"""Train resources/letter-to-sound.npz: python recipes/letter_to_sound.py

The data is CMUdict, as the build converted it. A model without a tenth of the words
is scored on those; the one that ships then learns from them all.
"""

import argparse
import re
import time
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import nn

from dictate.arrays import Array
from dictate.language.letter_to_sound import WEIGHTS, LetterToSound, Phones, windows
from dictate.language.model import LanguageModel
from dictate.native import lib
from dictate.paths import EN_US
from dictate.training.graphone_alignment import Entry, align
from dictate.training.graphone_ngram import MOST_GRAPHONES, estimate, numbered

Dictionary = dict[str, list[Phones]]

HELD_OUT_TENTH = 0  # Settings were chosen on tenth 1.
EPOCHS = 3
BATCH_LETTERS = 512
EMBEDDING_WIDTH = 16
HIDDEN_WIDTHS = (320, 192)


def read_cmudict() -> Dictionary:
    """Without hyphenated words and dotted abbreviations, which are guessed part by part."""
    lexicon = LanguageModel.load(EN_US).lexicon
    words = map(lexicon.spelling, range(len(lexicon)))
    return {word: lexicon.pronunciations(word) for word in words if re.fullmatch(r"[a-z']+", word)}


def split(dictionary: Dictionary, tenth: int) -> tuple[Dictionary, Dictionary]:
    held_out = {w: said for w, said in dictionary.items() if zlib.crc32(w.encode()) % 10 == tenth}
    return {word: said for word, said in dictionary.items() if word not in held_out}, held_out


def train_network(inventory: list[Entry], words: list[list[int]]) -> dict[str, Array]:
    """Learn each letter's graphone from the letters around it."""
    alphabet, letter_numbers = np.unique([letter for letter, _ in inventory], return_inverse=True)
    inputs = torch.from_numpy(np.concatenate([windows(letter_numbers[word]) for word in words]))
    targets = torch.from_numpy(np.concatenate(words))

    torch.manual_seed(0)
    embeddings = nn.Embedding(len(alphabet), EMBEDDING_WIDTH)
    widths = (inputs.shape[1] * EMBEDDING_WIDTH, *HIDDEN_WIDTHS, lib.DT_MAX_GRAPHONES)
    first, second, last = layers = [nn.Linear(*pair) for pair in pairwise(widths)]
    network = nn.Sequential(embeddings, nn.Flatten(), first, nn.ReLU(), second, nn.ReLU(), last)
    order = torch.cat([torch.randperm(len(targets)) for _ in range(EPOCHS)])
    batches = order.split(BATCH_LETTERS)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, len(batches), pct_start=0.1)
    for batch in batches:
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(inputs[batch]), targets[batch]).backward()
        optimiser.step()
        schedule.step()

    tensors = {"embeddings": embeddings.weight}
    for index, layer in enumerate(layers):
        tensors |= {f"weights.{index}": layer.weight.T, f"biases.{index}": layer.bias}
    return {name: tensor.detach().contiguous().half().numpy() for name, tensor in tensors.items()}


def train(dictionary: Dictionary) -> dict[str, Array]:
    entries = [(word, phones) for word, said in dictionary.items() for phones in said]
    inventory, words = numbered(align(entries, MOST_GRAPHONES))
    return estimate(inventory, words) | train_network(inventory, words)


def report(model: LetterToSound, dictionary: Dictionary) -> None:
    """A guess is right if it is any of the word's pronunciations."""
    began = time.process_time()
    guesses = {word: model.guesses(word, 3) for word in dictionary}
    ms_per_word = 1000 * (time.process_time() - began) / len(dictionary)
    first, all_three = (
        np.mean([set(guesses[word][:count]).isdisjoint(said) for word, said in dictionary.items()])
        for count in (1, 3)
    )
    print(
        f"{len(dictionary)} held-out words: first guess wrong for {first:.2%}, "
        f"all three for {all_three:.2%}; {ms_per_word:.2f} ms a word"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    output = parser.parse_args().output
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    threadpool_limits(1)
    dictionary = read_cmudict()
    known, held_out = split(dictionary, HELD_OUT_TENTH)
    report(LetterToSound(train(known)), held_out)
    np.savez(output, **train(dictionary))
    print(f"{output}: {len(dictionary)} words, {output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
