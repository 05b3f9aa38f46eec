"""Tables of pairs: to be scored, rated by people, or each query with its expected neighbours."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Floats, numbered
from ontorank.adapters.runtime.files import as_utf8, read_bytes
from ontorank.adapters.tables.cells import is_frame
from ontorank.adapters.tables.choices import chosen
from ontorank.adapters.tables.columns import Coded
from ontorank.adapters.tables.headings import PAIR, RATING, ROW_NUMBER_HEADING, heading, is_header
from ontorank.adapters.tables.long_tables import NO_CELLS, top_and_rest
from ontorank.adapters.tables.table import (
    Table,
    TableSource,
    are_row_numbers,
    holds_numbers,
    is_workbook,
    parse_table,
    read_table,
    shown_row,
    table_text,
)

_ANSWERS = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0, "": np.nan}
_NO_RATING = re.compile(r"(?:\w+_)?(?:rank|id|index|sd|std|stdev|variance|year|date|count|n|no)")

IsKnown = Callable[[str], bool]


class PairTable(NamedTuple):
    """A table whose first two columns are pairs, unless a header puts them elsewhere."""

    top: Table  # all of it, unless it is long
    rest: Coded  # the names of the pairs below `top`, end to end

    @classmethod
    def read(cls, source: TableSource) -> "PairTable":
        if is_frame(source):
            return cls(read_table(source, PAIR), NO_CELLS)
        data = read_bytes(source)
        if is_workbook(data, source):
            return cls(parse_table(table_text(data, source), source, PAIR), NO_CELLS)
        top, rest = top_and_rest(as_utf8(data, source), pair_first)
        return cls(parse_table(top.decode(), source, PAIR), rest)

    def names(self, is_known: IsKnown | None = None) -> Coded:
        """Return the pairs' names end to end."""
        table = _pair_table(self.top, is_known)
        first, second, *further = table.columns
        if not table.header and (unread := sum(any(c) and not holds_numbers(c) for c in further)):
            cause = f"read two columns as the pairs, and not the {unread:,} after them"
            warn(f"{table.source}: {cause}")
        on_top = chain.from_iterable(zip(first, second, strict=True))
        values, codes = numbered(chain(on_top, self.rest.values))
        of_top, of_rest = np.split(codes, [2 * len(table)])
        return Coded(values, np.concatenate([of_top, of_rest.take(self.rest.codes)]))

    def possible_names(self) -> list[str]:
        """Return all that `names` may hold, whichever terms turn out to be known."""
        with suppress(InputError):
            first, second, *_ = pair_first(self.top).columns
            return [*{*first, *second}, *self.rest.values]
        return list(chain.from_iterable(self.top.columns))


def read_rated_pairs(source: TableSource) -> tuple[list[str], list[str], Floats]:
    """Read pairs and their ratings, which are NaN where a row has none."""
    table = _pair_table(read_table(source, PAIR), None)
    ratings = ratings_of(table)
    if ratings is None:
        raise InputError(table.source, "no column of ratings after the two columns of terms")
    return table.columns[0], table.columns[1], ratings


def read_example_pairs(
    source: TableSource, is_known: IsKnown
) -> tuple[list[str], list[str], Floats | None]:
    """Read rated pairs, where yes is 1 and no is 0, or else rows of a query and its neighbours."""
    table = _pair_table(read_table(source, PAIR), is_known)
    first, second, *further = table.columns
    ratings = ratings_of(table)
    if ratings is not None:
        return first, second, ratings
    for cells in further:
        answers = [_ANSWERS.get(cell.casefold()) for cell in cells]
        if any(cells) and None not in answers:
            return first, second, np.array(answers, dtype=float)
    # A column of labels or notes beside the pair lists no neighbours.
    listed = [cells for cells in further if any(map(is_known, filter(None, cells)))]
    pairs = [p for cells in (second, *listed) for p in zip(first, cells, strict=True) if p[1]]
    return [query for query, _ in pairs], [neighbour for _, neighbour in pairs], None


def _pair_table(table: Table, is_known: IsKnown | None) -> Table:
    if is_known and not table.header and len(table) > 1:
        top, *rest = islice(zip(*table.columns, strict=True), 3)
        # Two unknown terms above known ones are headings, or else both are misspelt.
        if not any(map(is_known, top)) and all(any(map(is_known, row)) for row in rest):
            warn(f"{table.source}: took the row {shown_row(top)} of unknown terms for a header")
            columns = [column[1:] for column in table.columns]
            table = replace(table, header=list(map(heading, top)), columns=columns)
    for title in filter(is_known, table.titles) if is_known else ():
        warn(f"{table.source}: skipped {title[:80]!r} as a title, since it is in no pair")
    if not len(table):
        raise InputError(table.source, "holds no pairs")
    return pair_first(table)


def pair_first(table: Table) -> Table:
    """Move the pair to the first two columns, and check that every row has both of its terms."""
    is_headed = is_header(table.header, PAIR)
    picked = [table.pick(s.role, s.places(table.header) if is_headed else []) for s in PAIR]
    others = [n for n in range(len(table.columns)) if n not in picked]
    if picked == [None, None] and _begins_with_row_numbers(table):
        del others[0]
    if len(others) < picked.count(None):
        raise InputError(table.source, "has row numbers and one column of terms, and so no pairs")
    order = [others.pop(0) if place is None else place for place in picked] + others
    if order[0] == order[1]:
        raise InputError(table.source, "one column cannot be both sides of the pairs")
    if not table.header:  # its columns keep their numbers, by which `--column` names them
        table = replace(table, numbering=[n + 1 for n in order])
    header, written = (
        [names[n] for n in order if names] for names in (table.header, table.written)
    )
    table = replace(
        table, header=header, written=written, columns=[table.columns[n] for n in order]
    )
    for column in table.columns[:2]:
        if "" in column:
            row = shown_row([other[column.index("")] for other in table.columns])
            raise InputError(table.source, f"the row {row} has an empty cell in place of a term")
    return table


def _begins_with_row_numbers(table: Table) -> bool:
    """Tell row numbers from identifiers that are numbers, such as those of Entrez genes."""
    first, second, *further = table.columns
    if table.header[:1] == [""] and further and not holds_numbers(further[0]):
        return True  # the row names of a data frame
    if not first or not all(cell.rstrip(".)").isdecimal() for cell in first):
        return False
    if not further:
        return len(table) > 1 and are_row_numbers(first) and not holds_numbers(second)
    # Terms differ from row to row, where a third column of predicates or verdicts repeats itself.
    are_terms = not holds_numbers(further[0]) and 2 * len(set(further[0])) > len(table)
    name = table.header[0] if table.header else "id"
    is_headed = name not in ("", "id") and bool(ROW_NUMBER_HEADING.fullmatch(name))
    is_counted = are_row_numbers(first) and (len(table) > 2 or are_terms)
    return is_headed or is_counted or (are_terms and not holds_numbers(second))


def ratings_of(table: Table) -> Floats | None:
    """Return the column that is headed as a score, or else the one of numbers after the pair."""
    names = table.header or [""] * len(table.columns)
    if names[:3] == ["subject_id", "object_id", "score"]:  # a result, with details after its score
        places = [2]
    elif not (places := [place + 2 for place in RATING.places(names[2:])]):
        numeric = [n for n in range(2, len(names)) if holds_numbers(table.columns[n])]
        places = [n for n in numeric if not _NO_RATING.fullmatch(names[n])]
    if places and table.separator == "," and not any(table.header[places[0] + 1 :]):
        whole, *rest = table.columns[places[0] : places[0] + 2]
        is_cut = rest and all(re.fullmatch(r"(-?\d+)?", c) for c in whole + rest[0])
        if is_cut and any(rest[0]) and not chosen(RATING.role):
            cause = "its ratings seem cut at a decimal comma: quote them, or head each column"
            raise InputError(table.source, cause)
    place = table.pick(RATING.role, places)
    return None if place is None else table.numbers(table.columns[place])
