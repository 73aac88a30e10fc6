"""Write the user's words in the formats of other programs."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from dictate.errors import DictateError
from dictate.profile.saving import replacing
from dictate.vocabulary import arpa
from dictate.vocabulary.entry import Phones
from dictate.vocabulary.formats import dragon
from dictate.vocabulary.formats.found import Found
from dictate.vocabulary.formats.tables import FORMULA
from dictate.vocabulary.progress import counted
from dictate.vocabulary.store import Listed, Vocabulary

Losses = Counter[str]  # How many there were of each thing that a format cannot hold.
_SPHINX_SYNTAX = re.compile(r"^(#|;;;)|[_\n\t]|\(\d+\)$")


@dataclass(frozen=True)
class ExportFormat:
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Sequence[Listed], TextIO], Losses]


def export(
    vocabulary: Vocabulary, path: Path, dictionary: str | None = None, form: str | None = None
) -> str:
    """The entries, or the word pairs if the format is "arpa". Returns what to tell the user."""
    if form == "arpa" or (form is None and path.suffix.lower() in arpa.SUFFIXES):
        return f"Wrote {counted(arpa.write_arpa(vocabulary.pairs(), path), 'word pair')} to {path}."
    return export_words(vocabulary.entries(dictionary), path, form)


def export_words(entries: Sequence[Listed], path: Path, form: str | None = None) -> str:
    """By default in the format that the suffix names. Returns what to tell the user."""
    by_suffix = (name for name, each in FORMATS.items() if path.suffix.lower() in each.suffixes)
    if not (form := form or next(by_suffix, None)):
        raise DictateError(f"{path}: end its name in .csv, .txt (Dragon) or .dict (Sphinx)")
    with replacing(path) as new, new.open("w", encoding="utf-8", newline="") as file:
        losses = FORMATS[form].write(entries, file)
    if not losses:
        return f"Wrote {counted(len(entries), 'entry', 'entries')} to {path}."
    lost = ", ".join(f"{what} ({count:,})" for what, count in losses.items())
    return f"Wrote {path}. {FORMATS[form].title} cannot hold {lost}; CSV holds every entry."


def _write_csv(entries: Sequence[Listed], file: TextIO) -> Losses:
    """A row for each way to say a word."""
    file.write("\N{ZERO WIDTH NO-BREAK SPACE}")  # Or Excel would not take it for UTF-8.
    # Quotes keep a cell whole in a spreadsheet that expects another separator.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(["Written", "Spoken", "Phones", "Suppressed", "Dictionary"])
    for listed in entries:
        entry = listed.entry
        ways = [(spoken, "", "") for spoken in entry.spoken]
        ways += [("", " ".join(phones), "") for phones in entry.phones]
        for way in ways or [("", "", "yes" * entry.suppressed)]:
            cells = (entry.written, *way, listed.dictionary)
            writer.writerow("'" * bool(FORMULA.match(cell)) + cell for cell in cells)
    return Losses()


def _write_dragon(entries: Sequence[Listed], file: TextIO) -> Losses:
    losses = Losses()
    lines = [f"{dragon.VERSION_MARK}Plato-UTF8"]
    for entry in (listed.entry for listed in entries):
        if entry.suppressed or "\n" in entry.written:
            losses["suppressed words" if entry.suppressed else "snippets of several lines"] += 1
            continue
        if entry.phones:
            losses["pronunciations in phones"] += len(entry.phones)
        for spoken in entry.spoken or (entry.written,):
            spoken *= spoken != entry.written
            line = entry.written + dragon.SEPARATOR * bool(spoken) + spoken
            if dragon.read_word(0, line) == Found(0, entry.written, spoken):
                lines.append(line)
            else:
                losses["forms with these backslashes"] += 1
    file.writelines(f"{line}\r\n" for line in dict.fromkeys(lines))
    return losses


def _write_sphinx(entries: Sequence[Listed], file: TextIO) -> Losses:
    losses = Losses()
    words: dict[str, list[Phones]] = {}
    for listed in entries:
        if (entry := listed.entry).suppressed:
            losses["suppressed words"] += 1
        elif _SPHINX_SYNTAX.search(listed.written):
            losses["snippets, and words with its own signs in them"] += 1
        else:
            words.setdefault("_".join(listed.written.split()), []).extend(listed.sounds)
            if entry.spoken:
                losses["spoken forms except as phones"] += len(entry.spoken)
    for word, sounds in words.items():
        for number, sound in enumerate(dict.fromkeys(sounds), 1):
            file.write(f"{word}{f'({number})' * (number > 1)} {' '.join(sound)}\n")
    return losses


FORMATS = {
    "csv": ExportFormat("CSV", (".csv",), _write_csv),
    "dragon": ExportFormat("Dragon text", (".txt",), _write_dragon),
    "sphinx": ExportFormat("A Sphinx dictionary", (".dict",), _write_sphinx),
}
