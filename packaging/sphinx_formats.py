"""Readers for the files of CMU's en-us model, as the pocketsphinx wheel holds them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

LOG_BASE = np.log(1.0001)  # Sphinx's logarithms, in nats.
MIXTURE_WEIGHT_UNIT = 1024 * LOG_BASE


class Cursor:
    def __init__(self, path: Path):
        self.data = path.read_bytes()
        self.offset = 0

    def take(self, dtype, count):
        values = np.frombuffer(self.data, dtype, int(count), self.offset)
        self.offset += values.nbytes
        return values

    def integer(self):
        return int(self.take("<i4", 1)[0])

    def through(self, terminator: bytes):
        start, end = self.offset, self.data.index(terminator, self.offset)
        self.offset = end + len(terminator)
        return self.data[start:end].decode()


def read_dictionary(path: Path) -> dict[str, list[tuple[str, ...]]]:
    pronunciations = {}
    for line in path.read_text().splitlines():
        word, *phones = line.split()
        pronunciations.setdefault(re.sub(r"\(\d+\)$", "", word), []).append(tuple(phones))
    return pronunciations


def read_floats(path: Path, n_dimensions: int):
    """An S3 container's numbers, shaped by its first three dimensions and any remainder."""
    file = Cursor(path)
    file.through(b"endhdr\n")
    _, *dimensions = file.take("<i4", 1 + n_dimensions)
    return file.take("<f4", file.integer()).reshape(*dimensions[:3], -1).squeeze().astype(float)


def read_mixture_weights(path: Path, n_streams: int):
    """[stream][density][senone]; quantisation leaves the sums short of one."""
    file = Cursor(path)
    while length := file.integer():
        file.take("u1", length)
    shape = (n_streams, file.integer(), file.integer())
    return np.exp(-MIXTURE_WEIGHT_UNIT * file.take("u1", np.prod(shape)).reshape(shape))


@dataclass
class ModelDefinition:
    phones: list[str]
    is_filler: np.ndarray  # [phone]
    matrices: np.ndarray  # [phone]: its transition matrix.
    base_senones: np.ndarray  # [phone][state]
    triphones: np.ndarray  # [triphone][position, phone, left, right]
    triphone_senones: np.ndarray  # [triphone][state]


def read_model_definition(path: Path) -> ModelDefinition:
    file = Cursor(path)
    file.take("<i4", 2)
    file.take("u1", file.integer())
    n_base, n_all, n_states, _, _, _, _, _, n_tree_nodes, _ = file.take("<i4", 10)
    phones = [file.through(b"\0") for _ in range(n_base)]
    file.take("u1", -file.offset % 4 + 8 * n_tree_nodes)
    records = file.take([("sequence", "<i4"), ("matrix", "<i4"), ("key", "u1", 4)], n_all)
    senones = file.take("<u2", file.integer()).reshape(-1, n_states)[records["sequence"]]
    base = records[:n_base]
    return ModelDefinition(
        phones,
        base["key"][:, 0] != 0,
        base["matrix"],
        senones[:n_base],
        records["key"][n_base:],
        senones[n_base:],
    )


def read_trigram(path: Path):
    """The vocabulary, and for each order: word ids [n-gram][oldest first], and the natural
    logarithms of the probabilities and back-off weights."""
    file = Cursor(path)
    file.take("u1", len("Trie Language Model") + 1)
    n_words, n_bigrams, n_trigrams, _ = map(int, file.take("<i4", 4))
    tables = file.take("<f4", 3 << 16).reshape(3, -1) * LOG_BASE
    unigrams = file.take([("p", "<f4"), ("backoff", "<f4"), ("child", "<u4")], n_words + 1)
    second, backoff, bigram_p, child = _unpack(file, n_bigrams + 1, [17, 16, 16, 21])
    third, trigram_p = _unpack(file, n_trigrams + 1, [17, 16])
    words = file.take("u1", file.integer()).tobytes().decode().split("\0")[:n_words]

    # The trie starts from the predicted word, and holds fewer bigrams than its header says.
    predicted = np.repeat(np.arange(n_words), np.diff(unigrams["child"].astype(int)))
    bigram = slice(len(predicted))
    bigrams = np.column_stack((second[bigram], predicted))
    parents = np.repeat(np.arange(len(bigrams)), np.diff(child[: len(bigrams) + 1]))
    trigram = slice(len(parents))
    trigrams = np.column_stack((third[trigram], bigrams[parents]))
    unigrams = unigrams[:n_words]
    return words, [
        (np.arange(n_words)[:, None], unigrams["p"] * LOG_BASE, unigrams["backoff"] * LOG_BASE),
        (bigrams, tables[0][bigram_p[bigram]], tables[1][backoff[bigram]]),
        (trigrams, tables[2][trigram_p[trigram]], np.zeros(len(trigrams))),
    ]


def _unpack(file: Cursor, count: int, widths: list[int]):
    """Each field of `count` bit-packed records, least significant bit first."""
    packed = file.take("u1", (count * sum(widths) + 7) // 8 + 8)
    word_at_byte = np.ndarray(len(packed) - 7, "<i8", packed, strides=(1,))
    bits = np.arange(count) * sum(widths)
    for width in widths:
        yield word_at_byte[bits >> 3] >> (bits & 7) & (1 << width) - 1
        bits = bits + width
