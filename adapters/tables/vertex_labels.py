"""Tables that teach the paper's method: terms with numbers, or pairs of terms in order."""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.tables.headings import Column
from ontorank.adapters.tables.table import (
    Table,
    TableSource,
    are_row_numbers,
    holds_numbers,
    read_table,
)


class LabelledTerms(NamedTuple):
    terms: list[str]
    labels: Floats


class OrderedTerms(NamedTuple):
    higher: list[str]
    lower: list[str]
    margins: Floats


def read_vertex_labels(
    source: TableSource, or_mappings: bool
) -> LabelledTerms | OrderedTerms | None:
    """Read either kind of table. With `or_mappings`, any other file gives None and no error."""
    try:
        table = read_table(source, [Column("higher"), Column("lower")])
    except InputError:
        if or_mappings:
            return None
        raise
    higher, lower, cells = map(table.column, ("higher", "lower", "margin"))
    if higher is not None and lower is not None:
        margins = table.numbers(cells) if cells else np.ones(len(higher))
        return OrderedTerms(higher, lower, _complete(table, higher, margins))
    if labelled := _labelled_terms(table):
        return labelled
    if or_mappings:
        return None
    # Without the header, pairs could as well be meant as alike or as rated.
    raise InputError(
        table.source,
        "the paper's method learns from a table of terms and numbers, "
        "or of pairs under the header `higher, lower`",
    )


def _labelled_terms(table: Table) -> LabelledTerms | None:
    """Read a column of terms and a column of numbers, in either order, under any header or none."""
    numeric = [n for n, cells in enumerate(table.columns) if holds_numbers(cells[len(table) > 1 :])]
    # If only the first row has a number, the cell below it gets named as the fault.
    numeric = numeric or [n for n, cells in enumerate(table.columns) if holds_numbers(cells[:1])]
    others = [n for n in range(len(table.columns)) if n not in numeric]
    if others and len(numeric) > 1 and numeric[0] == 0 and are_row_numbers(table.columns[0]):
        del numeric[0]
    if not numeric or sum(n < numeric[0] for n in others) > 1:  # two terms make a scored pair
        return None
    place = table.pick("number", numeric if others else numeric[1:]) or 0
    terms, cells = table.columns[table.pick("term", others[:1]) or 0], table.columns[place]
    start = int(not table.header and cells[0][:1].isalpha())
    terms, labels = terms[start:], table.numbers(cells[start:])
    return LabelledTerms(terms, _complete(table, terms, labels))


def _complete(table: Table, terms: list[str], numbers: Floats) -> Floats:
    if not len(numbers):
        raise InputError(table.source, "holds no examples")
    if len(gaps := np.flatnonzero(~np.isfinite(numbers))):
        raise InputError(table.source, f"the row of {terms[gaps[0]][:80]!r} has no number")
    return numbers
