"""The one way in which a table is written."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ontorank.adapters.tables.columns import Cells, Coded, lay_out, numbers, texts
from ontorank.adapters.tables.escaping import cell

Values: TypeAlias = Coded | NDArray[Any] | list[str]


def write_table(columns: Mapping[str, Values]) -> Iterator[bytes]:
    """Yield a TSV file of the columns, under their headings."""
    first = next(iter(columns.values()))
    count = len(first.codes if isinstance(first, Coded) else first)
    return table(count, {name: _cells(values) for name, values in columns.items()})


def table(count: int, columns: Mapping[str, Cells]) -> Iterator[bytes]:
    """Yield a TSV file of `count` rows, from columns whose cells are already escaped."""
    yield "\t".join(map(cell, columns)).encode() + b"\n"
    parts = [part for column in columns.values() for part in (column, b"\t")]
    yield from lay_out(count, *parts[:-1], b"\n")


def _cells(values: Values) -> Cells:
    if isinstance(values, Coded):
        return texts(values.values, values.codes, cell)
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return numbers(values)
    return texts(values, np.arange(len(values)), lambda v: "" if v is None else cell(str(v)))
