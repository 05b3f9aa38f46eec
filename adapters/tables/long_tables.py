"""Two columns of a long table whose rows are all alike, read at the speed of arrays.

The one table reader settles the layout from the top rows. The rows below are only cut at the same
separator. Wherever they might mean anything else, all of the table goes to that reader.
"""

import csv
import warnings
from collections.abc import Callable, Sequence

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.tables.byte_cells import MAX_CELL_BYTES, CellNumbers
from ontorank.adapters.tables.cells import split_columns
from ontorank.adapters.tables.columns import Coded
from ontorank.adapters.tables.escaping import unguarded
from ontorank.adapters.tables.table import Table, parse_table

TOP_BYTES = 1 << 17
NO_CELLS = Coded([], np.zeros(0, np.int32))

_BYTES_PER_BLOCK = 1 << 19  # so that a block's arrays fit the processor's cache
_COMPARED_ROWS = 100
_NEWLINE, _QUOTE = b'\n"'


def top_and_rest(data: bytes, arranged: Callable[[Table], Table]) -> tuple[bytes, Coded]:
    """Split a table in UTF-8 into its top, and the wanted cells of the other rows, end to end.

    The wanted columns are those that `arranged` puts first and second.
    """
    whole = data, NO_CELLS
    lines = data.replace(b"\r\n", b"\n") if b"\r" in data else data
    cut = lines.find(b"\n", TOP_BYTES) + 1
    if not cut or b"\r" in lines:
        return whole
    top = lines[:cut].decode()
    try:
        with warnings.catch_warnings(action="ignore"):  # the caller reads the top again
            table = arranged(as_saved := parse_table(top, ""))
        last = "\n".join(top.split("\n")[-_COMPARED_ROWS - 1 : -1])
        columns = list(map(_cleaned, split_columns(last, table.separator)))
        places = [columns.index(cells[-_COMPARED_ROWS:]) for cells in table.columns[:2]]
    except (InputError, ValueError, csv.Error):
        return whole
    is_clear = all(columns.count(columns[place]) == 1 for place in places)
    # Only all of a column tells row numbers from identifiers. Spaces also pad cells.
    is_doubtful = table.columns[0][-1].rstrip(".)").isdecimal() or (
        table.separator == " " and len(columns) > 2
    )
    # R heads no row numbers, so that the headings may belong one column further right.
    is_short = as_saved.header[-1:] == [""] and all(as_saved.columns[-1])
    if not is_clear or is_doubtful or is_short:
        return whole
    rest = _cells_below(lines, cut, table.separator, len(columns), places)
    return whole if rest is None else (lines[:cut], rest)


def _cells_below(
    lines: bytes, start: int, separator: str, width: int, places: Sequence[int]
) -> Coded | None:
    numbers, end = CellNumbers(), len(lines)
    codes: list[Ints] = [np.zeros(0, np.int32)]
    while start < end:
        stop = lines.find(b"\n", start + _BYTES_PER_BLOCK, end) + 1 or end
        block = lines[start:stop].rstrip(b"\n") + b"\n"
        if block != b"\n":
            if (bounds := _cell_bounds(block, ord(separator), width, places)) is None:
                return None
            codes.append(numbers.of(block, *bounds))
        start = stop
    text = b"\n".join(numbers.number_of).decode()
    columns = split_columns(text, separator) if len(numbers.number_of) else [[]]
    values = _cleaned(columns[0]) if len(columns) == 1 else []
    is_plain = len(values) == len(numbers.number_of) and all(values)
    return Coded(values, np.concatenate(codes)) if is_plain else None


def _cell_bounds(
    block: bytes, separator: int, width: int, places: Sequence[int]
) -> tuple[Ints, Ints] | None:
    """Return where the wanted cells start and end, or None unless each line is a row of `width`."""
    data = np.frombuffer(block, np.uint8)
    is_end = data == _NEWLINE
    stops = np.flatnonzero(is_end | (data == separator))
    if (
        len(stops) != width * np.count_nonzero(is_end)
        or not is_end[stops[width - 1 :: width]].all()
    ):
        return None
    if b'"' in block and (np.flatnonzero(data == _QUOTE).searchsorted(stops) & 1).any():
        return None  # a quoted cell holds a separator or a line break
    if b"#" in block and b"# " in block:
        return None  # a row may be a comment
    starts = np.concatenate([[0], stops[:-1] + 1])
    starts, stops = (side.reshape(-1, width).take(places, 1).ravel() for side in (starts, stops))
    return (starts, stops) if (stops - starts).max() <= MAX_CELL_BYTES else None


def _cleaned(cells: list[str]) -> list[str]:
    return unguarded(list(map(str.strip, cells)))
