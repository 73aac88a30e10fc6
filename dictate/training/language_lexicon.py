"""Read a pronouncing dictionary in any phones: CMUdict's, Kaldi's, MFA's or a spreadsheet's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

import regex

from dictate.errors import DictateError
from dictate.language.lexicon import Pronunciation
from dictate.language.stored import (
    LONGEST_PHONE_NAME,
    LONGEST_WORD,
    MOST_PHONES,
    MOST_PRONUNCIATIONS,
    can_write,
)
from dictate.rows import read_rows
from dictate.textfile import read_text
from dictate.vocabulary.entry import PHONES
from dictate.vocabulary.formats import LARGEST_FILE
from dictate.vocabulary.formats.lists import SAMPLE, sphinx_rows

_PROBABILITY = re.compile(r"\d*[.,]?\d+([eE][-+]?\d+)?")
_NOT_A_WORD = re.compile(r"<.*>|\[.*\]|\{.*\}|\+\+.*|!sil|`+\w*", re.IGNORECASE)
_NOT_SPEECH = {"sil", "spn", "nsn"}
_POSITION = re.compile(r"_[BIES]$")  # Kaldi's.
_STRESS = re.compile("[\u02c8\u02cc]|^[.,]$")  # With the breaks between syllables.
_ENCLOSED = re.compile(r"[/\[]([^/\[\]]+)[/\]]")
_IPA_PHONE = regex.compile(r"(?:\X(?<=[\u035c\u0361]))?\X\p{Lm}*")
_HEADINGS = (
    re.compile(r"(word|term|spelling)s?|written( form)?|orthography", re.IGNORECASE),
    re.compile(r"(phone|phoneme|pronunciation|transcription)s?|ipa|arpabet", re.IGNORECASE),
)
_TITLE_ROWS = 30
_LONGEST_USUAL_PHONE = 4


class Row(NamedTuple):
    line: int
    word: str
    phones: Pronunciation


def read_lexicon(path: Path, report: Callable[[str], None]) -> list[Row]:
    """Words are as the file has them. Silence and noises are left out, and so is stress."""
    text = read_text(path, LARGEST_FILE).replace("\N{ZERO WIDTH NO-BREAK SPACE}", "")
    if text.count("\n") > MOST_PRONUNCIATIONS:
        raise DictateError(f"{path}: more than {MOST_PRONUNCIATIONS:,} lines; use fewer words")
    lines = list(_lines(unicodedata.normalize("NFC", text).split("\n")))
    found = [row for line in sphinx_rows(lines) for row in _variants(*line)]
    found = [row for row in found if not _is_noise(row)]
    rows = [row for row in _tidied(path, _without_title(found)) if row.phones]
    if len(rows) <= len(found) / 2:
        raise DictateError(f"{path}: not a lexicon; put a word and then its phones on each line")
    kept = [row for row in rows if "_" not in row.word and can_write(row.word)]
    if left_out := sorted({row.line for row in found} - {row.line for row in kept}):
        report(
            f"{path}: left out {len(left_out):,} of its lines, which are not one word with its "
            f"phones. The first is line {left_out[0]}."
        )
    for row in kept:
        is_usable = len(row.phones) <= LONGEST_WORD and can_write(max(row.phones, key=len))
        if not is_usable or max(map(len, row.phones)) > LONGEST_PHONE_NAME:
            raise DictateError(f"{path}, line {row.line}: those are not phones; mend or delete it")
    return kept


def cmu_phone(phone: str) -> str | None:
    plain = phone.upper().rstrip("012")
    return plain if plain in PHONES else None


def within_phone_limit(path: Path, rows: list[Row], report: Callable[[str], None]) -> list[Row]:
    """Digits after a phone may be tones, so they stay if there is room for them."""
    counts = Counter(phone for row in rows for phone in row.phones)
    plain = {phone: phone.rstrip("0123456789") or phone for phone in counts}
    if len(counts) > MOST_PHONES >= len(set(plain.values())):
        report(f"{path}: has {len(counts)} phones, so those that differ in a digit count as one.")
        return [row._replace(phones=tuple(map(plain.__getitem__, row.phones))) for row in rows]
    if len(counts) > MOST_PHONES:
        rarest = " ".join(phone for phone, _ in counts.most_common()[MOST_PHONES:][-20:])
        raise DictateError(
            f"{path}: has {len(counts)} phones, and a model can have {MOST_PHONES}; "
            f"replace the rarest by others: {rarest}"
        )
    return rows


def _lines(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each as a word, a space and the rest. A phrase has underscores for its spaces."""
    sample = [line for line in lines[: 10 * SAMPLE] if line.strip() and line[:3] != ";;;"]
    separators = (s for s in "\t;,|" if 2 * sum(s in line for line in sample) > len(sample))
    if separator := next(separators, None):
        rows = list(read_rows([line + "\n" for line in lines], separator))
    else:
        rows = [(number, line.split(None, 1)) for number, line in enumerate(lines, 1)]
    header, columns = [], []
    for index, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        named = [[at for at, c in enumerate(cells) if each.fullmatch(c)] for each in _HEADINGS]
        if all(named):
            header, rows, columns = cells, rows[index:], [places[0] for places in named]
            break
    for number, cells in rows:
        if cells == header or not any(cells) or lines[number - 1].startswith((";;; ", "# ")):
            continue
        if len(header) > 2 or columns == [1, 0]:
            cells = ["".join(cells[column : column + 1]) or "_" for column in columns]
        word, *rest = (cell for cell in cells if cell)
        yield number, " ".join(["_".join(word.split()), *rest]) if rest else word


def _variants(line: int, word: str, fields: list[str]) -> list[Row]:
    text = " ".join(list(dropwhile(_PROBABILITY.fullmatch, fields)) or fields)
    variants = _ENCLOSED.findall(text) if _ENCLOSED.match(text) else [text]
    return [Row(line, word, tuple(variant.split())) for variant in variants]


def _without_title(rows: list[Row]) -> list[Row]:
    """A title's words are longer than any phone below it."""
    below = (len(phone) for row in rows[3:SAMPLE] for phone in row.phones)
    longest = max(_LONGEST_USUAL_PHONE, max(below, default=LONGEST_PHONE_NAME))
    return list(dropwhile(lambda row: max(map(len, row.phones), default=0) > longest, rows))


def _is_noise(row: Row) -> bool:
    is_silent = row.phones and all(_POSITION.sub("", p).lower() in _NOT_SPEECH for p in row.phones)
    return bool(is_silent or _NOT_A_WORD.fullmatch(row.word))


def _tidied(path: Path, rows: list[Row]) -> Iterator[Row]:
    whole = [row.phones[0] for row in rows if len(row.phones) == 1 and len(row.phones[0]) > 2]
    is_unspaced = len(whole) > len(rows) / 2
    if is_unspaced and all(map(str.isascii, whole)):
        raise DictateError(f"{path}: cannot tell the phones apart; put spaces between them")

    @cache
    def parts(field: str) -> list[str]:
        plain = _STRESS.sub("", _POSITION.sub("", field))
        phones = _IPA_PHONE.findall(plain.replace(".", "")) if is_unspaced else [plain]
        return [phone for phone in phones if phone and phone.lower() not in _NOT_SPEECH]

    return (Row(n, word, tuple(p for f in fields for p in parts(f))) for n, word, fields in rows)
