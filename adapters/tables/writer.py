"""The one table writer, for TSV, CSV and Excel. Text stays text, and never becomes a formula."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.tables.columns import (
    Cells,
    Coded,
    columns_of,
    lay_out,
    listed_numbers,
    numbers,
)
from ontorank.adapters.tables.escaping import cell, csv_cell

TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx")

# By these, a later run tells a matrix of two lists from someone's own table or array of numbers.
RECTANGLE_CORNER = "subject_id/object_id"
RECTANGLE_MARK = b"\nontorank\n"  # follows the data of a NumPy file, where readers do not look
GROUP_COLUMNS = (
    "term_group",
    "representative_id",
    "representative_label",
    "similarity_to_representative",
    "is_representative",
)
"""The columns that `reduce` adds to a user's table."""

Values: TypeAlias = Coded | NDArray[Any] | list[str]


def write_table(columns: Mapping[str, Values], suffix: str = ".tsv") -> Iterator[bytes]:
    """Yield a file of the columns under their headings, in the format of a `TABLE_SUFFIXES`."""
    coded = {name: _coded(values) for name, values in columns.items()}
    if suffix == ".xlsx":
        from ontorank.adapters.tables.workbooks import write_workbook

        yield write_workbook([[name, *_typed(values)] for name, values in coded.items()])
        return
    escape, separator = (csv_cell, b",") if suffix == ".csv" else (cell, b"\t")
    words = (values.values for values in coded.values() if isinstance(values, Coded))
    if suffix == ".csv" and not all("".join(some).isascii() for some in (coded, *words)):
        yield "\ufeff".encode()  # without this mark, Excel does not read a CSV file as UTF-8
    first = next(iter(coded.values()))
    cells = _cells(coded, escape)
    yield from table(
        len(first.codes if isinstance(first, Coded) else first), cells, separator, escape
    )


def table(
    count: int,
    columns: Mapping[str, Cells],
    separator: bytes = b"\t",
    escape: Callable[[str], str] = cell,
) -> Iterator[bytes]:
    """Yield a header and `count` rows, from columns whose cells are already escaped."""
    yield separator.join(escape(name).encode(errors="replace") for name in columns) + b"\n"
    parts = [part for column in columns.values() for part in (column, separator)]
    yield from lay_out(count, *parts[:-1], b"\n")


def _cells(
    coded: Mapping[str, Coded | NDArray[Any]], escape: Callable[[str], str]
) -> dict[str, Cells]:
    """Encode the columns. Those that share their values, as a link's two ends may, do so once."""
    cells = {name: numbers(c) for name, c in coded.items() if not isinstance(c, Coded)}
    words = {name: column for name, column in coded.items() if isinstance(column, Coded)}
    for name, (values, _) in words.items():
        if name not in cells:
            alike = {other: c.codes for other, c in words.items() if c.values is values}
            cells |= zip(alike, columns_of(values, list(alike.values()), escape), strict=True)
    return {name: cells[name] for name in coded}


def _coded(values: Values) -> Coded | NDArray[Any]:
    """Return a column as text, unless it is an array of numbers."""
    if isinstance(values, Coded) or (
        isinstance(values, np.ndarray) and values.dtype.kind in "biuf"
    ):
        return values
    return Coded(["" if value is None else str(value) for value in values], np.arange(len(values)))


def _typed(values: Coded | NDArray[Any]) -> list[str | float]:
    """Return a column's values for a workbook. Numbers get the digits that they have in TSV."""
    if isinstance(values, Coded):
        words = [text.encode(errors="replace").decode() for text in values.values]
        return [words[code] for code in values.codes.tolist()]
    digits = listed_numbers(values).split(b",")[: len(values)]
    return [float(d) if d and values.dtype.kind != "b" else d.decode() for d in digits]
