"""Formats with a word on each line: plain, spelling checkers', Talon and Sphinx."""

import re
from itertools import takewhile

from dictate.errors import DictateError
from dictate.vocabulary.entry import PHONES
from dictate.vocabulary.formats.found import Findings, Found, Lines, Skipped
from dictate.vocabulary.pronouncing import LONGEST_ACRONYM

SAMPLE = 200  # Lines, by which a format is recognised.
_HEADINGS = {"written", "written form", "word", "words", "term", "terms", "vocabulary"}
_TALON_HEADER = re.compile(r"#|(and |not )*[\w.]+\s*:")
_TALON_PAIR = re.compile(r"""("[^"]*"|'[^']*'|[^:]*)\s?:(.*)""")
_HUNSPELL_FLAGS = re.compile(r"(?<=[^\\])/")
_HUNSPELL_NOTES = re.compile(r"\t|\s\w\w:")
_SPHINX_VARIANT = re.compile(r"(?<=.)\(\d+\)$")
_HUNSPELL_COUNT = re.compile(r"([0-9]{1,9})\s*(#.*)?")
_BULLET = re.compile(r"(?:[-*•·▪◦\u2013\uf0b7]|\d{1,6}[.)])\s+(?=\S)")
_SENTENCE = 10  # Words. Few entries are as long.


def read_bare(lines: Lines) -> Findings:
    return (Found(*line) for line in lines)


def read_libreoffice(lines: Lines) -> Findings:
    """After a header that ends in dashes. An equals sign marks where a word may be hyphenated."""
    end = next((at for at, (_, text) in enumerate(lines[:SAMPLE]) if text == "---"), 0)
    if any(text == "type: negative" for _, text in lines[:end]):
        raise DictateError("it lists words to avoid, not words to add")
    return (Found(number, text.replace("=", "")) for number, text in lines[end + 1 :])


def without_bullets(lines: Lines) -> Lines | None:
    """None unless most lines have a bullet or a number before them."""
    sample = lines[:SAMPLE]
    if 2 * sum(bool(_BULLET.match(text)) for _, text in sample) <= max(len(sample), 2):
        return None
    return [(n, text[mark.end() :] if (mark := _BULLET.match(text)) else text) for n, text in lines]


def without_commas(lines: Lines) -> Lines:
    """A file's only line may be a list of its own: "apixaban, warfarin, metoprolol"."""
    if len(lines) > 1 or len(items := re.split("[,;]", lines[0][1])) < 3:
        return lines
    is_list = all(item.count(" ") <= 4 and not item.strip().isdigit() for item in items)
    return [(lines[0][0], item.strip()) for item in items if item.strip()] if is_list else lines


def is_prose(lines: Lines) -> bool:
    lengths = [text.count(" ") + 1 for _, text in lines[:SAMPLE]]
    in_sentences = [length for length in lengths if length >= _SENTENCE]
    return len(in_sentences) > len(lengths) / 8 and sum(in_sentences) > 0.7 * sum(lengths)


def read_plain(lines: Lines, is_from_spreadsheet: bool) -> Findings:
    heading_line = 0
    if is_from_spreadsheet:
        lines = [(number, text) for number, text in lines if text.strip('",;')]
        used = {number for number, _ in lines}
        # It comes first, or after a title and an empty row.
        headings = (n for n, text in lines[:4] if text.strip('",;').lower() in _HEADINGS)
        heading_line = next((number for number in headings if number - 1 not in used), 0)
    for number, text in lines:
        if len(text) > 2 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', ""):
            text = text[1:-1].replace('""', '"')
        if number <= heading_line:
            yield Skipped(number, text, "It is a title or the column's heading.")
        elif text.startswith("# "):
            yield Skipped(number, text, "It is a comment.")
        else:
            yield Found(number, text)


def is_hunspell(lines: Lines, suffix: str) -> bool:
    """A list may begin with a number too, so the count alone is not enough."""
    words = _uncommented(lines)
    if not (count := words and _HUNSPELL_COUNT.fullmatch(words.pop(0)[1])):
        return False
    fits = len(words) / 2 <= int(count[1]) <= len(words) * 2
    has_flags = any(re.fullmatch(r"[^/\s]*[a-z]/[A-Z]+", text) for _, text in words[:SAMPLE])
    return (suffix == ".dic") + fits + has_flags >= 2


def read_hunspell(whole: str, lines: Lines) -> Findings:
    """`lines` are those of `whole`, in which one that begins with a tab is a comment too."""
    raw = whole.split("\n")
    for number, text in _uncommented(lines)[1:]:
        if text.startswith("*"):
            yield Skipped(number, text, "It is a forbidden word.")
        elif not raw[number - 1].startswith("\t"):
            word = _HUNSPELL_FLAGS.split(_HUNSPELL_NOTES.split(text)[0])[0]
            yield Found(number, word.replace("\\/", "/"))


def _uncommented(lines: Lines) -> Lines:
    return [line for line in lines if not line[1].startswith("#")]


def is_talon(lines: Lines, suffix: str) -> bool:
    header = _talon_header(lines)
    return suffix == ".talon-list" or any(text.startswith("list:") for _, text in header)


def read_talon(lines: Lines) -> Findings:
    for number, text in _uncommented(lines[len(_talon_header(lines)) :]):
        if pair := _TALON_PAIR.fullmatch(text):
            yield Found(number, _unquoted(pair[2]), _unquoted(pair[1]))
        else:
            yield Found(number, _unquoted(text))


def _talon_header(lines: Lines) -> Lines:
    """With the dash that ends it."""
    end = sum(1 for _ in takewhile(lambda line: _TALON_HEADER.match(line[1]), lines))
    return lines[: end + 1] if end < len(lines) and not lines[end][1].strip("-") else []


def _unquoted(text: str) -> str:
    text = text.strip()
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "\"'":
        return text
    escapes = {"n": "\n", "t": "\t"}
    return re.sub(r"""\\([nt\\"'])""", lambda match: escapes.get(match[1], match[1]), text[1:-1])


def is_sphinx(lines: Lines, suffix: str) -> bool:
    """ "vitamin B" is a word and a phone too, so most lines must have a vowel among several."""
    sample = [phones for _, _, phones in sphinx_rows(lines[:SAMPLE])]
    least = 1 if suffix == ".dict" else 2
    sounds = [[phone.upper().rstrip("012") for phone in phones] for phones in sample]
    said = [s for s in sounds if len(s) >= least and PHONES.issuperset(s)]
    return 2 * sum(any(phone[0] in "AEIOU" for phone in s) for s in said) >= max(len(sample), 1)


def read_sphinx(lines: Lines) -> Findings:
    rows = sphinx_rows(lines)
    words = [word for _, word, _ in rows]
    # Older dictionaries are all in capitals, which says nothing of how their words are written.
    is_caseless = "".join(words).isupper() and max(map(len, words)) > LONGEST_ACRONYM
    for number, word, phones in rows:
        written = (word.lower() if is_caseless else word).replace("_", " ")
        if phones:
            yield Found(number, written if written.strip() else word, phones=" ".join(phones))
        else:
            yield Skipped(number, word, "It has no phones.")


def sphinx_rows(lines: Lines) -> list[tuple[int, str, list[str]]]:
    rows = [(number, text.split()) for number, text in lines if not text.startswith(("#", ";;;"))]
    return [
        (number, _SPHINX_VARIANT.sub("", word), list(takewhile(lambda p: p[0] not in "#;", rest)))
        for number, (word, *rest) in rows
    ]
