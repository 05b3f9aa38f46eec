"""The results of enrichment tools: terms with their p-values, among any other columns."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.lookup import name_of
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import read_bytes
from ontorank.adapters.tables.cells import SAMPLE_ROWS, as_text, is_frame
from ontorank.adapters.tables.headings import Column, heading
from ontorank.adapters.tables.name_lists import Meanings, read_names
from ontorank.adapters.tables.table import (
    Table,
    TableSource,
    holds_numbers,
    is_number,
    parse_table,
    read_table,
    table_text,
)
from ontorank.adapters.tables.writer import GROUP_COLUMNS

EnrichmentSource: TypeAlias = TableSource | Mapping[Any, float] | Iterable[Any]

_TERM = Column(
    "term", r"(?:go|hpo?|term)?_?(?:term_?)?id|go|native", r"(?:go|hpo?)?_?terms?(?:_name)?"
)
_P = r"p_?val(?:ue)?s?|p"
_ADJUSTED = (
    rf"(?:adj(?:usted)?|corrected|fdr)_(?:{_P})|(?:{_P})_?(?:adj(?:ust(?:ed)?)?|fdr(?:_bh)?)"
)
# Raw p-values come first, since adjusting makes many of them equal.
_P_VALUE = Column(
    "p",
    rf"(?:(?:raw|enrichment|nom|nominal|over_represented)_)?(?:{_P})|p_uncorrected",
    _ADJUSTED,
    "benjamini",
    r"fdr|(?:fdr_)?q_?val(?:ue)?",
    rf"(?:(?:neg|negative|minus)_?)?log_?(?:10)?_?(?:of_)?(?:{_P}|{_ADJUSTED}|fdr)",
    r"bonferroni|p_(?:bonferroni|holm|sidak)",
    rf"(?:{_P}|{_ADJUSTED})_\w+",  # a comparison of several lists has such a column for each
    "value",  # REVIGO's own result, where it is a logarithm
)
# Such headings as "p_pathology" and "p_logistic" name no logarithm.
_LOGARITHM = re.compile(r"(?:^|_)(?:neg|negative|minus|m|n)?log(?!istic|it|_?rank)")


class Enrichment(NamedTuple):
    """A user's table, and what it says in each row."""

    table: Table
    terms: list[str]
    significance: Floats  # −log₁₀ of the p-value, or NaN
    p_heading: str  # empty if the table has no p-values


def read_enrichment(source: EnrichmentSource, meanings: Meanings) -> Enrichment:
    """Read a table of terms with p-values, a dict from terms to p-values, or a list of terms."""
    table = _table(source, meanings)
    top = [cells[0] for cells in table.columns if cells]
    is_top_a_header = len(top) > 1 and not any(meanings(cell) or is_number(cell) for cell in top)
    if not table.header and is_top_a_header:
        table = _headed(table, [cells.pop(0) for cells in table.columns])
    if table.header and not table.written[-1] and table.columns[0] == table.columns[1]:
        table = _headed(table, ["", *table.written[:-1]])  # R's write.table does not head row names
    if earlier := [n for n, name in enumerate(table.header) if name in GROUP_COLUMNS]:
        # This is an earlier result, whose groups are found anew.
        kept = [n for n in range(len(table.columns)) if n not in earlier]
        table = replace(table, columns=[table.columns[n] for n in kept])
        table = _headed(table, [table.written[n] for n in kept])
    term, p = _term_column(table, meanings), _p_column(table)
    if not table.header:
        names = {term: "term", p: "p_value"}
        table = _headed(table, [names.get(n, f"column_{n + 1}") for n in range(len(table.columns))])
    if p is None:
        if len(table.columns) > 1:
            advice = "name their column with --column p=HEADING"
            warn(f"{table.source}: found no p-values, so earlier rows count as better; {advice}")
        return Enrichment(table, table.columns[term], np.full(len(table), np.nan), "")
    return Enrichment(table, table.columns[term], _significance(table, p), table.written[p])


def _table(source: Any, meanings: Meanings) -> Table:
    if hasattr(source, "to_frame") and source.dtype.kind == "f":  # a series of p-values by term
        source = source.to_dict()
    if isinstance(source, Mapping):
        columns = [list(map(name_of, source)), list(map(as_text, source.values()))]
        return Table("the dict", [], columns)
    if is_frame(source):
        if len(source.columns) > 1 or source.index.dtype.kind not in "iu":
            return read_table(source)
        return Table("the data frame", [], [read_names(source, meanings)])
    if not isinstance(source, str | os.PathLike):
        return Table("the list", [], [list(map(name_of, source))])
    # REVIGO's input has comments that begin with %, and a space between a term and its value.
    text = re.sub(r"(?m)^%.*\n?", "", table_text(read_bytes(source), source))
    text = re.sub(r"(?m)^(\w+:\w+) +(?=[-.\d])", "\\1\t", text)
    lines = [line.strip('" \t,;') for line in text.splitlines()[:SAMPLE_ROWS] if line.strip()]
    lone_terms = sum(bool(meanings(line)) or not re.search(r"[\t,;|]", line) for line in lines)
    if 2 * lone_terms > len(lines):
        return Table(source, [], [read_names(source, meanings)])
    return parse_table(text, source, [_TERM])


def _headed(table: Table, written: list[str]) -> Table:
    return replace(table, header=list(map(heading, written)), written=written)


def _term_column(table: Table, meanings: Meanings) -> int:
    """Find the column by its heading if that holds terms, or else the one with the most terms."""
    step = len(table) // SAMPLE_ROWS + 1  # pathways of other databases may fill the first rows
    counts = [sum(bool(meanings(c)) for c in cells[::step] if c) for cells in table.columns]
    headed = [n for n in _TERM.places(table.header) if counts[n]]
    place = table.pick(_TERM.role, headed or [int(np.argmax(counts))])
    if place is None or not any(map(meanings, table.columns[place])):
        raise InputError(table.source, "holds no term of the ontology")
    return place


def _p_column(table: Table) -> int | None:
    numeric = [n for n, cells in enumerate(table.columns) if holds_numbers(cells)]
    return table.pick(_P_VALUE.role, _P_VALUE.places(table.header) if table.header else numeric)


def _significance(table: Table, place: int) -> Floats:
    values = table.numbers([cell.lstrip("< ") for cell in table.columns[place]])
    given = values[~np.isnan(values)]
    if _LOGARITHM.search(table.header[place]) or ((given <= 0).all() and given.any()):
        significance: Floats = np.abs(values)
    elif ((given < 0) | (given > 1)).any():
        cause = f"the column {table.written[place]!r} holds {given[(given < 0) | (given > 1)][0]:g}"
        raise InputError(
            table.source, f"{cause}, which is no p-value; choose with --column p=HEADING"
        )
    else:
        with np.errstate(divide="ignore"):
            significance = -np.log10(values)
    # A p-value that was rounded to 0 is better than any other, but must be drawn at some size.
    best = significance[np.isfinite(significance)].max(initial=0)
    return np.where(np.isinf(significance), best + 1, significance)
