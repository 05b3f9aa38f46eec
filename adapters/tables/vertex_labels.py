"""Tables that teach the paper's method: terms with numbers, or pairs of terms in order."""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.headings import Column
from ontorank.adapters.tables.table import Table, is_number, read_table


class LabelledTerms(NamedTuple):
    terms: list[str]
    labels: Floats


class OrderedTerms(NamedTuple):
    higher: list[str]
    lower: list[str]
    margins: Floats


def read_vertex_labels(path: PathLike, or_mappings: bool) -> LabelledTerms | OrderedTerms | None:
    """Read either kind of table. With `or_mappings`, any other file gives None and no error."""
    try:
        table = read_table(path, [Column("higher"), Column("lower")])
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
        path,
        "the paper's method learns from a table of terms and numbers, "
        "or of pairs under the header `higher, lower`",
    )


def _labelled_terms(table: Table) -> LabelledTerms | None:
    """Read the first two columns, in either order, under any header or none."""
    for terms, cells in (table.columns[:2], table.columns[1::-1]):
        if any(map(is_number, cells[:3])):
            start = int(bool(cells[0]) and not table.header and not is_number(cells[0]))
            terms, labels = terms[start:], table.numbers(cells[start:])
            return LabelledTerms(terms, _complete(table, terms, labels))
    return None


def _complete(table: Table, terms: list[str], numbers: Floats) -> Floats:
    if not len(numbers):
        raise InputError(table.source, "holds no examples")
    if len(gaps := np.flatnonzero(~np.isfinite(numbers))):
        raise InputError(table.source, f"the row of {terms[gaps[0]][:80]!r} has no number")
    return numbers
