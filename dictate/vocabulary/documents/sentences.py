"""From prose to sentences, words and word pairs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from dictate.language.lexicon import PHRASE_END, PHRASE_START, shipped_lexicon
from dictate.language.pairs import LONGEST_SPELLING, PairCounts
from dictate.vocabulary.progress import Progress

BREAK = ""  # Stands for a number, an address or markup: something was said, but we know not what.
_ABBREVIATIONS = r"[A-Z] Mr Mrs Ms Dr Prof St Jr vs v cf Fig No al approx e\.g i\.e a\.m p\.m"
_SENTENCE_END = re.compile(
    "[.!?…]"
    + "".join(rf"(?<!\b{short}\.)" for short in _ABBREVIATIONS.split())
    + r"""["'”\u2019)\]]{0,3}(?=\s)"""
)
_MARKS = "\"'“”\u2018«»()[].,;:!?¿¡…*_•·"
_DASH = re.compile(r"[—\u2013]|-(?!\d)")  # "COVID-19" stays whole.
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:'[^\W_]+|-\d+)*")
# Its hyphens join no ordinary words: "5-HT3", "CHA2DS2-VASc".
_CODE = re.compile(r"(?!.*\b[A-Z]?[a-z]+\b)(?=.*[A-Z])(?=.*[a-z\d])[A-Za-z\d]+(?:-[A-Za-z\d]+)+")
_INVISIBLE = re.compile("[\xad\u200b\ufeff]")
_WRAPPED_WIDTHS = range(40, 131)
_PER_REPORT = 50


def unhyphenated(head: str, tail: str) -> str:
    """A word that was broken at the end of a line. "well-known" keeps its hyphen."""
    is_known = [shipped_lexicon().find(part.lower()) is not None for part in (head, tail)]
    is_compound = all(is_known) and min(len(head), len(tail)) > 2
    if shipped_lexicon().find((head + tail).lower()) is not None:
        return head + tail
    return f"{head}-{tail}" if is_compound or not tail.islower() else head + tail


def unwrapped(lines: Sequence[str]) -> str:
    """If an editor or a page broke the paragraphs into lines, joins them again."""
    lengths = sorted(len(line) for line in lines if line.strip())
    width = lengths[len(lengths) * 49 // 50] if lengths else 0
    if width not in _WRAPPED_WIDTHS:
        return "\n".join(lines)
    # A line was broken if the next word would hardly have fitted on it.
    return "".join(
        line + (" " if after.strip() and len(line) + len(after.split()[0]) > 0.8 * width else "\n")
        for line, after in pairwise([*lines, ""])
    )


def unquoted(lines: Iterable[str]) -> list[str]:
    return ["" if line.lstrip().startswith(">") else line for line in lines]


def sentences_of(text: str) -> list[str]:
    """Each line of `text` is a paragraph. The sentences have single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("\u2019", "'")
    lines = _SENTENCE_END.sub("\\g<0>\n", text).splitlines()
    return [sentence for line in lines if (sentence := " ".join(line.split()))]


def words_of(token: str) -> tuple[str, ...]:
    """In text between spaces: none for punctuation, and several if there are dashes in it."""
    if len(token) > 2 * LONGEST_SPELLING or "/" in token or "@" in token:
        return (BREAK,)
    if "-" in token and _CODE.fullmatch(code := token.strip(_MARKS)):
        return (code,)
    parts = (part.strip(_MARKS) for part in _DASH.split(token))
    return tuple(part if _WORD.fullmatch(part) else BREAK for part in parts if part)


def count_pairs(sentences: Mapping[str, int], progress: Progress) -> PairCounts:
    lower_words = cache(lambda token: tuple(word.lower() for word in words_of(token)))
    counts: Counter[tuple[str, str]] = Counter()
    for index, (sentence, times) in enumerate(sentences.items()):
        if index % _PER_REPORT == 0:
            progress(index / len(sentences))
        if words := [word for token in sentence.split(" ") for word in lower_words(token)]:
            counts.update([*pairwise([PHRASE_START, *words, PHRASE_END])] * times)
    return PairCounts.of(counts)  # Which leaves out the pairs with a BREAK.
