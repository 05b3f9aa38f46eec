"""Tables that teach the paper's method: terms with numbers, or pairs of terms in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontorank.adapters.arrays import Floats
from ontorank.adapters.errors import InputError
from ontorank.adapters.files import PathLike, read_text
from ontorank.adapters.readers.tables import Table, parse_table


class LabelledTerms(NamedTuple):
    terms: list[str]
    labels: Floats


class OrderedTerms(NamedTuple):
    higher: list[str]
    lower: list[str]
    margins: Floats


def read_vertex_labels(path: PathLike, or_mappings: bool) -> LabelledTerms | OrderedTerms | None:
    """None if the file is neither kind of table, and so may hold mappings."""
    text = read_text(path)
    try:
        table = parse_table(text, path, _is_header)
    except InputError:
        if or_mappings:
            return None
        raise
    if table.header[:2] == ["higher", "lower"]:
        cells = table.column("margin")
        margins = table.numbers(cells) if cells else np.ones(len(table.columns[0]))
        return OrderedTerms(table.columns[0], table.columns[1], _complete(table, margins))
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


def _is_header(names: Sequence[str]) -> bool:
    return list(names[:2]) == ["higher", "lower"]


def _labelled_terms(table: Table) -> LabelledTerms | None:
    terms, cells = table.columns[:2]
    for start in (0, 1):  # without a header, then with any
        try:
            labels = table.numbers(cells[start:])
        except InputError:
            continue
        if np.isfinite(labels).any():
            return LabelledTerms(terms[start:], _complete(table, labels))
    return None


def _complete(table: Table, numbers: Floats) -> Floats:
    if not len(numbers):
        raise InputError(table.source, "holds no examples")
    if len(gaps := np.flatnonzero(~np.isfinite(numbers))):
        term = table.columns[0][gaps[0] - len(numbers)]
        raise InputError(table.source, f"the row of {term[:80]!r} has no number")
    return numbers
