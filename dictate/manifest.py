"""Lists of recordings with their true text."""

from dataclasses import dataclass
from pathlib import Path

from dictate.errors import DictateError
from dictate.rows import Rows, read_rows
from dictate.textfile import read_text

MOST_LINES = 1_000_000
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
    text = read_text(path)
    if text.count("\n") > MOST_LINES:
        raise DictateError(f"{path}: more than {MOST_LINES:,} lines; split it")
    lines = [line + "\n" for line in text.split("\n")]
    header_index, separator, names = _find_header(path, lines)

    recordings = []
    for line_number, cells in _rows(path, lines, header_index + 1, separator):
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


def _rows(path: Path, lines: list[str], first: int, separator: str) -> Rows:
    def holds_a_row(cell: str) -> bool:
        return any(line.count(separator) >= len(_COLUMNS) - 1 for line in cell.split("\n")[1:])

    try:
        for number, cells in read_rows(lines, separator, first, holds_a_row):
            yield number, [cell.replace("\n", " ") for cell in cells]
    except DictateError as error:
        raise DictateError(f"{path}: {error}") from error
