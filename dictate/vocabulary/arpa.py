"""The user's word pairs to and from an n-gram model in the ARPA format."""

import gzip
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from dictate.errors import DictateError
from dictate.language.lexicon import PHRASE_END, PHRASE_START
from dictate.language.pairs import PairCounts
from dictate.profile.saving import replacing
from dictate.textfile import decode
from dictate.units import size_text

SUFFIXES = (".arpa", ".lm", ".gz")
MOST_NGRAMS = 5_000_000  # Unigrams and bigrams.
LARGEST_MODEL = 200_000_000  # Bytes of them, unpacked.
_UNKNOWN = "<unk>"
_WORDS_PER_PAIR = 4  # About how much text it takes to see each different pair.
_DISCOUNT = 0.6
_LONGEST_LINE = 4096
_LINE = re.compile(rf".{{1,{_LONGEST_LINE}}}\n?|\n")
_MARKER = re.compile(r"^\\\S+|</?S>")
_TRIGRAMS = b"\\3-grams:"
_BLOCK_BYTES = 1 << 20
_MOST_OTHER_LINES = 10_000  # Comments and blank ones.
_NEVER = -99.0
_PER_REPORT = 200


def is_arpa(path: Path) -> bool:
    if path.suffix.lower() in SUFFIXES:
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return b"\\data\\" in file.read(_LONGEST_LINE).splitlines()
    except OSError:
        return False  # Whoever reads it reports that.


def read_arpa(path: Path, tick: Callable[[], object] = lambda: None) -> PairCounts:
    """The counts of a text that could have given the model. Longer n-grams are not read."""
    text = decode(_up_to_trigrams(path, tick), path)
    try:
        unigrams, bigrams = _parse((line[0] for line in _LINE.finditer(text)), tick)
    except DictateError as error:
        raise DictateError(f"{path}: {error}") from error
    size = _WORDS_PER_PAIR * max(len(bigrams), len(unigrams))
    unigrams[PHRASE_START] = unigrams.get(PHRASE_END, 0.0)  # As many sentences start as end.
    counts = {pair: size * unigrams.get(pair[0], 0) * p for pair, p in bigrams.items()}
    listed = {word for _, word in bigrams}
    counts |= {(_UNKNOWN, word): size * p for word, p in unigrams.items() if word not in listed}
    return PairCounts.of(
        {pair: n for pair, n in counts.items() if pair[1].lower() not in (_UNKNOWN, PHRASE_START)}
    )


def _up_to_trigrams(path: Path, tick: Callable[[], object]) -> bytes:
    """They and the longer ones may take gigabytes."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    content = bytearray()
    try:
        with opener(path, "rb") as file:
            while block := file.read(_BLOCK_BYTES):
                tick()
                content += block
                if (at := content.find(_TRIGRAMS, -len(block) - len(_TRIGRAMS))) >= 0:
                    return bytes(content[: at + len(_TRIGRAMS)])
                if len(content) > LARGEST_MODEL:
                    size = size_text(LARGEST_MODEL)
                    raise DictateError(f"{path}: over {size} of words and pairs; prune the model")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DictateError(f"{path}: not a whole gzip file; copy it again") from error
    except OSError as error:
        raise DictateError(f"{path}: {error.strerror}") from error
    return bytes(content)


def _parse(
    lines: Iterable[str], tick: Callable[[], object]
) -> tuple[dict[str, float], dict[tuple[str, str], float]]:
    unigrams: dict[str, float] = {}
    bigrams: dict[tuple[str, str], float] = {}
    order = n_other = 0
    for number, line in enumerate(lines, 1):
        if number % _PER_REPORT == 0:
            tick()
        is_marked = "\\" in line or "<" in line
        fields = (_MARKER.sub(lambda mark: mark[0].lower(), line) if is_marked else line).split()
        if order and fields in (["\\3-grams:"], ["\\end\\"]):
            return unigrams, bigrams
        if fields in (["\\1-grams:"], ["\\2-grams:"]):
            order = int(fields[0][1])
        elif order and fields:
            try:
                probability = 10 ** min(float(fields[0]), 0)
                if math.isnan(probability):
                    raise ValueError
                if order == 1:
                    unigrams[fields[1]] = probability
                else:
                    bigrams[fields[1], fields[2]] = probability
            except (ValueError, IndexError):
                raise DictateError(f"line {number} is not a probability and its words") from None
        elif (n_other := n_other + 1) > _MOST_OTHER_LINES:
            break
        if number > MOST_NGRAMS:
            raise DictateError(f"more than {MOST_NGRAMS:,} words and pairs; prune the model")
    raise DictateError("the ARPA model is cut short" if order else "not an ARPA language model")


def write_arpa(pairs: PairCounts, path: Path) -> int:
    """A bigram by interpolated absolute discounting. Returns the number of its pairs."""
    seen: dict[str, float] = defaultdict(float, {PHRASE_END: 0.0})
    after: dict[str, dict[str, float]] = defaultdict(dict)
    for (previous, word), count in pairs.items():
        if word != PHRASE_START and len(f"{previous} {word}".split()) == 2:
            seen[word] += count
            if previous not in (_UNKNOWN, PHRASE_END):
                after[previous][word] = count
    if len(seen) < 2:
        raise DictateError("There are no word pairs yet; `dictate words learn` counts some.")
    # A word that only ever came first needs a probability too.
    floor = min(1.0, *filter(None, seen.values()))
    counts = {w: seen.get(w) or floor for w in sorted({*seen, *after} - {PHRASE_START})}
    total = sum(counts.values())
    backoffs, bigram_lines = {}, []
    for previous, following in after.items():
        kept = {word: n - _DISCOUNT * min(n, 1) for word, n in following.items()}
        times = sum(following.values())
        backoffs[previous] = backoff = 1 - sum(kept.values()) / times
        bigram_lines += [
            f"{math.log10(n / times + backoff * counts[word] / total):.6f}\t{previous} {word}"
            for word, n in kept.items()
        ]
    weights = {PHRASE_START: _NEVER} | {w: math.log10(n / total) for w, n in counts.items()}
    lines = [
        *("\\data\\", f"ngram 1={len(weights)}", f"ngram 2={len(bigram_lines)}", "", "\\1-grams:"),
        *(
            f"{p:.6f}\t{w}\t{math.log10(backoffs.get(w, 1)):.6f}"
            for w, p in sorted(weights.items())
        ),
        *("", "\\2-grams:", *bigram_lines, "", "\\end\\", ""),
    ]
    content = "\n".join(lines).encode()
    with replacing(path) as new:
        new.write_bytes(gzip.compress(content, 6) if path.suffix.lower() == ".gz" else content)
    return len(bigram_lines)
