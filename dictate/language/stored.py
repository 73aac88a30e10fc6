"""A lexicon and n-gram in a model's folder.

The folder may come from anyone, and the search trusts its arrays, so loading checks them all.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path

import numpy as np

from dictate.acoustic.topology import SILENCE
from dictate.arrays import Array, concatenated_ranges, save_arrays
from dictate.errors import DictateError
from dictate.language.foreign import ForeignLexicon
from dictate.language.letter_to_sound import BOUNDARY
from dictate.language.lexicon import PHRASE_END, PHRASE_START, Lexicon, shipped_lexicon
from dictate.language.model import LanguageModel
from dictate.language.ngram import Ngram

MOST_PHONES = 62  # The search has room for silence and a noise beside them.
MOST_WORDS = 1_000_000
MOST_PRONUNCIATIONS = 2_000_000
LONGEST_WORD = 120  # In bytes, and in phones.
LONGEST_PHONE_NAME = 16
_LARGEST_NATS = 200.0
_UNWRITABLE = re.compile("[\\s\x01-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TYPES = {
    "U": "phone_names letters sounds",
    "S": "spellings folded",
    "uint8": "phones graphones child_counts share_costs backoff_costs",
    "float32": "arc_weights backoffs unigrams final_weights context_backoffs word_gains",
}
_TYPE_OF = {name: kind for kind, names in _TYPES.items() for name in names.split()}
_GRAPHONE_ARRAYS = "letters sounds graphones child_counts share_costs backoff_costs"


def can_write(spelling: str) -> bool:
    """Whether a stored lexicon may have it for a word."""
    fits = 0 < len(spelling.encode(errors="replace")) <= LONGEST_WORD
    return fits and "\0" not in spelling and not _UNWRITABLE.search(spelling)


def save_language(lexicon: Lexicon, ngram: Ngram, folder: Path) -> None:
    arrays = {field.name: getattr(lexicon, field.name) for field in fields(lexicon)}
    if graphones := arrays.pop("graphones", None):
        save_arrays(folder / "letter-to-sound", graphones)
    save_arrays(folder / "lexicon", arrays)
    save_arrays(folder / "ngram", vars(ngram))


def load_language(folder: Path) -> LanguageModel:
    try:
        lexicon = Lexicon(**_mapped(folder / "lexicon", (each.name for each in fields(Lexicon))))
        _check_words(lexicon)
        _check_sounds(lexicon)
        if (folder / "lexicon" / "folded.npy").exists():
            lexicon = _foreign(lexicon, folder)
        else:
            _need(np.array_equal(lexicon.phone_names, shipped_lexicon().phone_names), "phones")
        ngram = Ngram(**_mapped(folder / "ngram", (each.name for each in fields(Ngram))))
        _check_bigram(ngram, lexicon)
        _check_trigram(ngram, len(lexicon))
    except OSError as error:
        problem = f"{error.filename or folder}: {error.strerror}"
        raise DictateError(f"{problem}; copy the model's folder again, whole") from error
    except ValueError as error:
        raise DictateError(f"{folder}: damaged ({error}); copy or train the model again") from error
    return LanguageModel(lexicon, ngram)


def _mapped(folder: Path, names: Iterable[str]) -> dict[str, Array]:
    arrays = {}
    for name in names:
        file, kind = folder / f"{name}.npy", _TYPE_OF.get(name, "int32")
        _need(file.stat().st_size > 0, name)  # A pipe would never be read to its end.
        try:
            array = np.asarray(np.lib.format.open_memmap(file, mode="r"))
        except OSError:
            raise
        except Exception as error:  # NumPy parses the header as Python, which may raise anything.
            raise ValueError(f"{name} cannot be read") from error
        is_typed = array.dtype.kind == kind if kind in "SU" else array.dtype == kind
        is_plain = array.ndim == 1 and array.flags.aligned and array.dtype.isnative
        _need(is_typed and is_plain and 0 < array.itemsize <= 4 * LONGEST_WORD, name)
        arrays[name] = array
    return arrays


def _check_words(lexicon: Lexicon) -> None:
    spellings, n_entries = lexicon.spellings, len(lexicon.entry_words)
    _need(2 < len(spellings) <= MOST_WORDS + 2 and spellings.itemsize <= LONGEST_WORD, "spellings")
    _need(spellings[0] != b"" and (spellings[:-1] < spellings[1:]).all(), "spellings")
    text = b"\0".join(spellings.tolist()).decode()
    _need(text.count("\0") == len(spellings) - 1 and not _UNWRITABLE.search(text), "spellings")
    counts = _lengths(lexicon.entry_starts, len(spellings), n_entries, "entry_starts")
    silent = spellings[counts == 0].tolist()
    _need(silent == [PHRASE_END.encode(), PHRASE_START.encode()], "entry_starts")
    _need(_is_permutation(lexicon.word_entries, n_entries), "word_entries")
    owners = np.repeat(np.arange(len(spellings)), counts)
    _need(np.array_equal(lexicon.entry_words[lexicon.word_entries], owners), "entry_words")


def _check_sounds(lexicon: Lexicon) -> None:
    names, n_entries = _texts(lexicon.phone_names, "phone_names"), len(lexicon.entry_words)
    are_names = all(can_write(name) and len(name) <= LONGEST_PHONE_NAME for name in names)
    _need(len(names) == len(set(names) - {SILENCE}) <= MOST_PHONES and are_names, "phone_names")
    _need(n_entries <= MOST_PRONUNCIATIONS and _is_within(lexicon.phones, 0, len(names)), "phones")
    lengths = _lengths(lexicon.phone_starts, n_entries, len(lexicon.phones), "phone_starts")
    _need(_is_within(lengths, 1, LONGEST_WORD + 1), "phone_starts")
    width = int(lengths.max())
    padded = np.zeros(n_entries * width, np.uint8)
    padded[concatenated_ranges(np.arange(n_entries) * width, lengths)] = lexicon.phones + 1
    sounds = padded.view(f"S{width}")
    _need((sounds[:-1] <= sounds[1:]).all(), "the order of pronunciations")


def _foreign(lexicon: Lexicon, folder: Path) -> ForeignLexicon:
    index, graphones = _mapped(folder / "lexicon", ("folded", "folded_words")), {}
    _need(len(index["folded"]) == len(lexicon), "folded")
    _need(_is_permutation(index["folded_words"], len(lexicon)), "folded_words")
    if (folder / "letter-to-sound").exists():
        graphones = _mapped(folder / "letter-to-sound", _GRAPHONE_ARRAYS.split())
        _check_graphones(graphones, lexicon.phone_names.tolist())
    return ForeignLexicon(**vars(lexicon), **index, graphones=graphones)


def _check_graphones(arrays: Mapping[str, Array], phones: list[str]) -> None:
    """See dt_graphones."""
    _need(1 < len(arrays["letters"]) == len(arrays["sounds"]) < 256, "letters")
    letters, sounds = _texts(arrays["letters"], "letters"), _texts(arrays["sounds"], "sounds")
    _need(letters == sorted(letters) and letters[0] == BOUNDARY != letters[1], "letters")
    _need(all(len(letter) == 1 for letter in letters), "letters")
    _need({phone for sound in sounds for phone in sound.split()} <= set(phones), "sounds")
    nodes, counts = arrays["graphones"], arrays["child_counts"]
    sizes = {len(arrays[name]) for name in ("child_counts", "share_costs", "backoff_costs")}
    _need(sizes == {len(nodes)} and counts.sum() == len(nodes) - 1, "child_counts")
    _need(counts[0] == len(letters) and _is_within(nodes, 0, len(letters)), "graphones")
    _need(_ascends(nodes[1:], np.append(0, np.cumsum(counts, dtype=np.int64))), "graphones")


def _check_bigram(ngram: Ngram, lexicon: Lexicon) -> None:
    n_words, n_arcs = len(lexicon), len(ngram.arc_entries)
    _need(_lengths(ngram.row_starts, n_words + 1, n_arcs, "row_starts")[-1] > 0, "row_starts")
    _need(_is_within(ngram.arc_entries, 0, len(lexicon.entry_words)), "arc_entries")
    _need(_ascends(ngram.arc_entries, ngram.row_starts), "arc_entries")
    _check_weights(ngram.arc_weights, n_arcs, "arc_weights")
    _check_weights(ngram.backoffs, n_words, "backoffs")
    _check_weights(ngram.final_weights, n_words, "final_weights")
    _check_weights(np.where(np.isneginf(ngram.unigrams), 0, ngram.unigrams), n_words, "unigrams")


def _check_trigram(ngram: Ngram, n_words: int) -> None:
    n_contexts, n_listed = len(ngram.context_words), len(ngram.words)
    counts = _lengths(ngram.context_starts, n_words, n_contexts, "context_starts")
    _need(counts.min() > 0 and _is_within(ngram.context_words, -1, n_words), "context_words")
    _need(_ascends(ngram.context_words, ngram.context_starts), "context_words")
    _lengths(ngram.word_starts, n_contexts, n_listed, "word_starts")
    _need(_is_within(ngram.words, 0, n_words) and _ascends(ngram.words, ngram.word_starts), "words")
    _check_weights(ngram.context_backoffs, n_contexts, "context_backoffs")
    _check_weights(ngram.word_gains, n_listed, "word_gains")


def _check_weights(weights: Array, count: int, name: str) -> None:
    _need(len(weights) == count and _is_within(weights, -_LARGEST_NATS, _LARGEST_NATS), name)


def _texts(array: Array, name: str) -> list[str]:
    codes = array.view(np.uint32)
    _need(len(array) < 256 and _is_within(codes, 0, 0x110000), name)
    _need(not ((codes >= 0xD800) & (codes < 0xE000)).any(), name)
    return array.tolist()


def _lengths(starts: Array, n_runs: int, total: int, name: str) -> Array:
    _need(len(starts) == n_runs + 1 and starts[0] == 0 and starts[-1] == total, name)
    _need((starts[:-1] <= starts[1:]).all(), name)
    return np.diff(starts)


def _ascends(values: Array, starts: Array) -> bool:
    """Within each run."""
    may_follow = np.ones(len(values) + 1, bool)
    may_follow[1:-1] = values[:-1] < values[1:]
    may_follow[starts] = True
    return bool(may_follow.all())


def _is_within(values: Array, low: float, end: float) -> bool:
    return not len(values) or bool(low <= values.min() and values.max() < end)


def _is_permutation(values: Array, count: int) -> bool:
    is_sized = len(values) == count and _is_within(values, 0, count)
    return is_sized and bool(np.bincount(values, minlength=count).all())


def _need(condition: object, name: str) -> None:
    if not condition:
        raise ValueError(f"a fault in {name}")
