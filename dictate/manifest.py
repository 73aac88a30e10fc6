"""Lists of recordings with their true text."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dictate.errors import DictateError
from dictate.textfile import read_text

_COLUMNS = ("audio", "speaker", "text")
_SEPARATORS = "\t,;|"


@dataclass(frozen=True)
class Recording:
    audio: Path
    speaker: str
    text: str  # Empty for a recording that holds no speech.


def read_manifest(path: Path | str) -> list[Recording]:
    """Read a table with the columns audio, speaker and text. Paths are relative to the table.

    It may be as a spreadsheet saves it: with another separator, a title, other columns in any
    order, quotes or empty rows. The audio files are not opened.
    """
    path = Path(path)
    lines = [line + "\n" for line in read_text(path).split("\n")]
    header_index, separator, names = _find_header(path, lines)

    recordings = []
    for line_number, cells in _rows(lines, header_index + 1, separator):
        if not any(cells) or _column_names(cells) == names:
            continue
        where = f"{path}, line {line_number}"
        if any(cells[len(names) :]):
            raise DictateError(
                f"{where}: more cells than the header has; quote text that holds {separator!r}"
            )
        row = dict(zip(names, cells, strict=False))
        if missing := [name for name in _COLUMNS if name not in row]:
            raise DictateError(f"{where}: no {missing[0]} cell; separate cells with {separator!r}")
        if not row["audio"]:
            raise DictateError(f"{where}: the audio cell is empty; name a file or delete the row")
        audio = path.parent / row["audio"].replace("\\", "/")
        recordings.append(Recording(audio, row["speaker"], row["text"]))
    if not recordings:
        raise DictateError(f"{path}: lists no recordings; add a row for each below the header")
    return recordings


def _column_names(cells: list[str]) -> list[str]:
    return [cell.strip().strip('"').casefold() for cell in cells]


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines):
        for separator in _SEPARATORS:
            names = _column_names(line.split(separator))
            if all(names.count(column) == 1 for column in _COLUMNS):
                return index, separator, names
    raise DictateError(
        f"{path}: no header; the first row must name the columns audio, speaker and text, once each"
    )


def _rows(lines: list[str], first: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The line number and the trimmed cells of each row from `lines[first]` on.

    A spreadsheet's quotes enclose a cell. In a typed table they are part of the text, and one
    that is never closed must not swallow the rows below it.
    """
    index = first
    while index < len(lines):
        rest = (lines[later] for later in range(index, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
            is_typed = any(_holds_a_row(cell, separator) for cell in cells)
        except csv.Error:
            is_typed = True
        if is_typed:
            cells = lines[index].split(separator)
        yield index + 1, [cell.replace("\n", " ").strip() for cell in cells]
        index += 1 if is_typed else reader.line_num


def _holds_a_row(cell: str, separator: str) -> bool:
    return any(line.count(separator) >= len(_COLUMNS) - 1 for line in cell.split("\n")[1:])
