"""Words and contacts from a spreadsheet: any separator, a title, other columns, empty rows."""

import re
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import islice

from dictate.errors import DictateError
from dictate.language.spoken_forms import letters_of
from dictate.rows import Rows, read_rows
from dictate.vocabulary.entry import LONGEST_SPOKEN
from dictate.vocabulary.formats import contacts
from dictate.vocabulary.formats.found import Findings, Found, Lines, Skipped
from dictate.vocabulary.formats.lists import SAMPLE
from dictate.vocabulary.pronouncing import pronounce

SUFFIXES = (".csv", ".tsv")
# A spreadsheet would take such a cell for a formula, so it is written after an apostrophe.
FORMULA = re.compile(r"'*[=+\-@\t]")
_DIVIDERS = {
    "\t": re.compile(r"\S *\t"),
    ",": re.compile(r"(?<!\d),(?! )|,(?![\d ])"),
    ";": re.compile(";"),
    "|": re.compile(r"\|"),
}
_WORD_COLUMNS = {
    "written": (
        *("written", "written form", "word", "words", "word(s) itself", "term", "terms"),
        *("phrase", "spelling", "replacement"),
    ),
    "spoken": (
        *("spoken", "spoken form", "spoken forms", "spoken form (if different)", "sounds like"),
        *("soundslike", "pronunciation", "pronounced", "say", "said"),
    ),
    "phones": ("phones", "phonemes", "arpabet"),
    "suppressed": ("suppressed", "suppress"),
    "dictionary": ("dictionary",),
}
_FIELDS = {
    letters_of(name): field
    for field, names in (_WORD_COLUMNS | contacts.COLUMNS).items()
    for name in names
}
_YES, _NO = {"yes", "y", "true", "1", "x"}, {"", "no", "n", "false", "0"}
_MOST_TITLE_ROWS = 30
_LONGEST_HEADING = 100
_ALIKE = 0.5  # The share of their phones that a word and its spoken form usually have in common.
_SPELLED_ALIKE = 0.7  # Of their letters.


def read_table(text: str, lines: Lines, suffix: str) -> tuple[str, Findings] | None:
    """None if it has one column. `lines` are those of `text`."""
    raw = [line + "\n" for line in text.split("\n")]
    for number, _ in lines[:_MOST_TITLE_ROWS]:
        for separator in (each for each in _DIVIDERS if each in raw[number - 1]):
            _, header = next(read_rows([raw[number - 1]], separator))
            fields = [_field(cell) for cell in header]
            known = set(fields) - {""}
            if len(known) < 2 and not _is_divided(raw[number - 1 :], separator, suffix):
                continue
            if "written" in known or known & {"first", "last", "full", "organisation"}:
                rows = _rows(raw, separator, number)
                return _under_header(fields, rows, separator)
            if known & {"spoken", "phones"}:
                raise DictateError(f"line {number} has no column called Written; name one")
    for separator in _DIVIDERS:
        if _is_divided(raw, separator, suffix):
            return "Table", _without_header(list(_rows(raw, separator)))
    return None


def _field(heading: str) -> str:
    return _FIELDS.get(letters_of(heading[:_LONGEST_HEADING]), "")


def _is_divided(raw: list[str], separator: str, suffix: str) -> bool:
    """A comma before a space, or in one line of many, is part of a phrase: "Smith, Jones & Co"."""
    sample = list(islice((line for line in raw if line.strip()), SAMPLE))
    divider = _DIVIDERS[separator]
    divided = [line for line in sample if divider.search(re.sub(r'"[^"]*"', '""', line))]
    if suffix in SUFFIXES or separator == "\t":
        return len(divided) >= len(sample) / 2 or (separator == "\t" and len(divided) > 1)
    is_padded = any(line.rstrip().endswith(separator) for line in divided)
    return len(divided) == len(sample) > 1 and (separator != "," or is_padded)


def _rows(raw: list[str], separator: str, first: int = 0) -> Rows:
    """Those that are not empty."""
    return (row for row in read_rows(raw, separator, first) if any(row[1]))


def _under_header(fields: list[str], rows: Rows, separator: str) -> tuple[str, Findings]:
    if "written" not in fields and {"spoken", "phones"} & set(fields):  # As in "Name, Spoken".
        name = next(f for f in fields if f in ("full", "last", "first", "organisation"))
        fields = ["written" if field == name else field for field in fields]
    is_contacts = "written" not in fields

    def findings() -> Findings:
        for number, cells in rows:
            if any(cells[len(fields) :]):
                reason = f"It has more cells than the header; quote text that holds {separator!r}."
                yield Skipped(number, separator.join(cells), reason)
            elif [*map(_field, cells)] != fields or len(set(fields) - {""}) < 2:
                named = [(f, _unguarded(c)) for f, c in zip(fields, cells, strict=False) if f and c]
                row = dict(reversed(named))
                if is_contacts:
                    yield from contacts.names_of(number, row)
                else:
                    yield from _words_of(number, row, [c for f, c in named if f == "spoken"])

    return "Contacts table" if is_contacts else "Table", findings()


def _words_of(line: int, row: dict[str, str], spoken: list[str]) -> Findings:
    written, suppressed = row.get("written", ""), row.get("suppressed", "").lower()
    if not written:
        yield Skipped(line, " ".join(row.values()), "Its written form is empty.")
    elif suppressed not in _YES | _NO:
        yield Skipped(line, written, "Its Suppressed cell should be yes or empty.")
    else:
        phones, dictionary = row.get("phones", ""), row.get("dictionary", "")
        for form in spoken or [""]:
            yield Found(line, written, form, phones, suppressed in _YES, dictionary)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _without_header(rows: list[tuple[int, list[str]]]) -> Findings:
    """A second column may as well hold meanings, so it counts only if it sounds like the first."""
    used = sorted({place for _, cells in rows for place, cell in enumerate(cells) if cell})
    if len(used) <= 2:
        texts = ((n, ["".join(cells[at : at + 1]) for at in used]) for n, cells in rows)
        found = [Found(number, first, "".join(second)) for number, (first, *second) in texts]
        sample = [each for each in found if each.spoken][:SAMPLE]
        if 2 * sum(map(_sounds_alike, sample)) >= len(sample):
            return iter(found)
    raise DictateError(
        "cannot tell what its columns hold; add a first row that names them Written and Spoken"
    )


def _sounds_alike(found: Found) -> bool:
    letters = letters_of(found.written[:LONGEST_SPOKEN]), letters_of(found.spoken[:LONGEST_SPOKEN])
    if SequenceMatcher(None, *letters).ratio() > _SPELLED_ALIKE:
        return True
    with suppress(DictateError):
        written, spoken = pronounce(found.written)[0], pronounce(found.spoken)[0]
        return SequenceMatcher(None, written, spoken).ratio() >= _ALIKE
    return False
