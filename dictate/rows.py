"""The rows of a table, whether a spreadsheet saved it or someone typed it."""

import csv
from collections.abc import Callable, Iterator, Sequence

from dictate.errors import DictateError

Rows = Iterator[tuple[int, list[str]]]  # The number of each row's first line, and its cells.
_MOST_REREADINGS = 5  # Of each line on average, which keeps the time linear.


def read_rows(
    lines: Sequence[str],
    separator: str,
    first: int = 0,
    swallows_a_row: Callable[[str], bool] = lambda cell: False,
) -> Rows:
    """From `lines[first]` on, with trimmed cells. The lines have their ends.

    A spreadsheet's quotes enclose a cell. In a typed table they are part of the text, and one
    that is never closed must not swallow the rows below it.
    """
    index, n_reread = first, 0
    while index < len(lines):
        rest = (lines[later] for later in range(index, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
            is_typed = any(map(swallows_a_row, cells))
        except csv.Error:
            is_typed = True
        if is_typed:
            cells = lines[index].split(separator)
            if (n_reread := n_reread + reader.line_num) > _MOST_REREADINGS * len(lines):
                raise DictateError(f"line {index + 1} opens a quote that is never closed; close it")
        yield index + 1, [cell.strip() for cell in cells]
        index += 1 if is_typed else reader.line_num
