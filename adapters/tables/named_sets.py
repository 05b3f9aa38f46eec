"""Named sets of terms or genes: a GMT file, or a table of each set's name and its members."""

import os
import re
from collections import defaultdict

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.runtime.files import read_bytes
from ontorank.adapters.tables.associations import negated_rows, spaced_terms
from ontorank.adapters.tables.cells import SAMPLE_ROWS, is_frame
from ontorank.adapters.tables.headings import Column, heading
from ontorank.adapters.tables.name_lists import Meanings
from ontorank.adapters.tables.table import Table, TableSource, parse_table, read_table, table_text

_SET = Column(
    "set",
    r"(?:(?:gene_?|term_?)?set|profile|patient|case|sample|subject|individual|proband)(?:_?(?:id|name))?",
    r"(?:pathway|module|cluster|group|gs)(?:_?(?:id|name))?|id|name",
)
_MEMBERS = r"(?:(?:hpo?|go)(?:_?term)?|term|phenotype|gene|member)"
_MEMBER = Column("member", rf"{_MEMBERS}_?ids?", rf"{_MEMBERS}s?|(?:gene_?)?symbols?")
_WEIGHT = re.compile(r",[\d.]+$")  # follows each gene in the GMT files of Enrichr


def read_sets(source: TableSource, meanings: Meanings) -> dict[str, list[str]]:
    """Read each set's members, unknown ones included. A set may take one row or many."""
    if is_frame(source):
        table = read_table(source)
    elif ".gmt" in os.fspath(source).lower()[-8:]:
        return _read_gmt(source)
    else:
        text = table_text(read_bytes(source), source)
        table = parse_table(spaced_terms(text), source, [_SET, _MEMBER])
    top = [name for cells in table.columns for c in cells[:1] for name in _members(c, meanings)]
    # A first row without known names is a header, unless it holds a misspelt identifier.
    if not table.header and len(table) > 1 and not any(":" in n or meanings(n) for n in top):
        table = Table(table.source, [heading(c.pop(0)) for c in table.columns], table.columns)
    named = table.pick(_SET.role, _SET.places(table.header)) or 0
    columns = [table.columns[n] for n in _member_columns(table, named, meanings)]
    negated = negated_rows(table)
    if negated.any():
        warn(f"{table.source}: left out {negated.sum():,} rows that say that a term does not apply")
    sets: dict[str, list[str]] = defaultdict(list)
    name = ""
    for written, is_negated, *cells in zip(table.columns[named], negated, *columns, strict=True):
        if not (name := written or name):  # under a merged cell, the rows have no name of their own
            raise InputError(table.source, "its first row names no set")
        sets[name] += [] if is_negated else [m for cell in cells for m in _members(cell, meanings)]
    return dict(sets)


def _read_gmt(path: TableSource) -> dict[str, list[str]]:
    """Read rows of a name, a description and any number of members, with tabs between them."""
    sets: dict[str, list[str]] = {}
    for line in table_text(read_bytes(path), path).splitlines():
        name, *cells = (cell.strip(' "') for cell in line.split("\t"))
        if name.startswith("#") or not (name or any(cells)):
            continue
        if name in sets or not cells:
            cause = "is there twice" if cells else "has no tab after its name, as GMT needs"
            raise InputError(path, f"the set {name[:80]!r} {cause}")
        sets[name] = [_WEIGHT.sub("", cell) for cell in cells[1:] if cell]
    return sets


def _member_columns(table: Table, named: int, meanings: Meanings) -> list[int]:
    """Find the column of members, and those that go on from it: unheaded, or numbered like it."""
    holding = [
        n
        for n, cells in enumerate(table.columns)
        if n != named
        and any(meanings(m) for c in cells[:SAMPLE_ROWS] for m in _members(c, meanings))
    ]
    if not holding:
        raise InputError(table.source, "holds no known member of a set")
    if not table.header:
        return list(range(holding[0], len(table.columns)))
    stems = [name.rstrip("0123456789_") for name in table.header]
    firsts = [
        n for n in holding if stems[n] and stems[n] not in (stems[m] for m in holding if m < n)
    ]
    headed = [n for n in _MEMBER.places(stems) if n in firsts]
    place = table.pick(_MEMBER.role, headed or firsts or holding[:1])
    assert place is not None
    return [n for n in range(place, len(stems)) if n == place or stems[n] in ("", stems[place])]


def _members(cell: str, meanings: Meanings) -> list[str]:
    """Split a cell at the first kind of mark that it has, unless it is a known name as it is."""
    for marks in ("[;|\n]", ",", r" +(?=\w+:\w)"):
        if not meanings(cell) and len(parts := re.split(marks, cell)) > 1:
            return [member for part in parts for member in _members(part.strip(), meanings)]
    return [cell] if cell else []
