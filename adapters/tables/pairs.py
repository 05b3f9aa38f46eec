"""Tables of pairs: to be scored, rated by people, or each query with its expected neighbours."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike
from ontorank.adapters.tables.headings import PAIR, RATING, heading, is_header
from ontorank.adapters.tables.table import Table, holds_numbers, read_table

_ANSWERS = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0, "": np.nan}

IsKnown = Callable[[str], bool]


def read_pairs(source: PathLike, is_known: IsKnown | None = None) -> tuple[list[str], list[str]]:
    """Read the first two columns, unless a header puts the pair elsewhere."""
    first, second = _pair_table(source, is_known).columns[:2]
    return first, second


def read_rated_pairs(source: PathLike) -> tuple[list[str], list[str], Floats]:
    """Read pairs and their ratings, which are NaN where a row has none."""
    table = _pair_table(source, None)
    ratings = ratings_of(table)
    if ratings is None:
        raise InputError(table.source, "no column of ratings after the two columns of terms")
    return table.columns[0], table.columns[1], ratings


def read_example_pairs(
    source: PathLike, is_known: IsKnown
) -> tuple[list[str], list[str], Floats | None]:
    """Read rated pairs, where yes is 1 and no is 0, or else rows of a query and its neighbours."""
    table = _pair_table(source, is_known)
    first, second, *further = table.columns
    ratings = ratings_of(table)
    if ratings is not None and table.header[2:] != ["rank"]:
        return first, second, ratings
    for cells in further:
        answers = [_ANSWERS.get(cell.casefold()) for cell in cells]
        if any(cells) and None not in answers:
            return first, second, np.array(answers, dtype=float)
    # A column of labels or notes beside the pair lists no neighbours.
    listed = [cells for cells in further if any(map(is_known, filter(None, cells)))]
    pairs = [p for cells in (second, *listed) for p in zip(first, cells, strict=True) if p[1]]
    return [query for query, _ in pairs], [neighbour for _, neighbour in pairs], None


def _pair_table(source: PathLike, is_known: IsKnown | None) -> Table:
    """With `is_known`, a first row of two unknown terms is taken for a header."""
    table = read_table(source, PAIR)
    if not table.header and is_known and len(table) > 1:
        top, *rest = islice(zip(*table.columns[:2], strict=True), 3)
        if not any(map(is_known, top)) and all(any(map(is_known, row)) for row in rest):
            table = replace(table, header=[heading(column.pop(0)) for column in table.columns])
    if not len(table):
        raise InputError(table.source, "holds no pairs")
    return pair_first(table)


def pair_first(table: Table) -> Table:
    """Move the pair to the first two columns, and check that every row has both of its terms."""
    if is_header(table.header, PAIR):
        places = sorted(side.places(table.header)[0] for side in PAIR)
        order = places + [n for n in range(len(table.header)) if n not in places]
        header, columns = [table.header[n] for n in order], [table.columns[n] for n in order]
        table = replace(table, header=header, columns=columns)
    for column in table.columns[:2]:
        if "" in column:
            row = column.index("")
            cells = " ".join(filter(None, (other[row] for other in table.columns)))
            raise InputError(table.source, f"the row {cells[:80]!r} does not begin with two terms")
    return table


def ratings_of(table: Table) -> Floats | None:
    """Return the column that is headed as a score, or else the first of numbers after the pair."""
    names = table.header or [""] * len(table.columns)
    places = [n for n in range(2, len(names)) if names[n] not in ("rank", "id", "index")]
    headed = (place + 2 for place in RATING.places(names[2:]))
    numeric = (place for place in places if holds_numbers(table.columns[place]))
    if (place := next(chain(headed, numeric), None)) is None:
        return None
    if table.separator == "," and not any(table.header[place + 1 :]):
        whole, *rest = table.columns[place : place + 2]
        if rest and all(re.fullmatch(r"(-?\d+)?", c) for c in whole + rest[0]) and any(rest[0]):
            cause = "its ratings seem cut at a decimal comma: quote them, or head each column"
            raise InputError(table.source, cause)
    return table.numbers(table.columns[place])
