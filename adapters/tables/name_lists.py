"""A list of terms or genes: one a line, wrapped over lines, or a column of a table."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import zip_longest

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.runtime.files import read_bytes
from ontorank.adapters.tables.cells import (
    MAX_COLUMNS,
    SAMPLE_ROWS,
    TITLE_ROWS,
    frame_columns,
    is_frame,
)
from ontorank.adapters.tables.choices import chosen
from ontorank.adapters.tables.escaping import unguarded
from ontorank.adapters.tables.headings import Column, heading
from ontorank.adapters.tables.table import (
    Table,
    TableSource,
    are_row_numbers,
    holds_numbers,
    is_number,
    source_name,
    table_text,
)

Meanings = Callable[[str], Sequence[int]]
"""What a name may mean, as numbers of terms or genes. An unknown name means nothing."""

# Not every word that ends in "id": BID is a gene, and an acid may be a term.
_NAME = Column(
    "name",
    r"(?:\w*(?:gene|protein|term|symbol|accession|name|label)"
    r"|(?:\w*(?:_|gene|protein|term|go|entrez|uniprot))?(?:id|iri))s?|x|go|hpo",
)
_QUOTED = re.compile(r'"(?<![^\t;,\r\n]")(?:[^"]|"")*+"(?![^\t;,\r\n])')
_MAX_CELLS = 20_000_000


def read_names(source: TableSource, meanings: Meanings) -> list[str]:
    """Read the names, unknown ones included, in their order."""
    meanings = cache(meanings)
    if is_frame(source):
        header, columns = frame_columns(source)
        columns = [list(map(str.strip, column)) for column in columns]
        return _names_in(Table(source_name(source), list(map(heading, header)), columns), meanings)
    text = table_text(read_bytes(source), source)
    lines = _QUOTED.sub(lambda cell: " ".join(cell[0].splitlines()), text).splitlines()
    # goatools and NCBI write their header as a comment.
    if lines and (top := re.match(r"# ?([^\t]+)\t[^\t]", lines[0])) and not meanings(top[1]):
        lines[0] = lines[0][top.start(1) :] if _NAME.places([heading(top[1])]) else ""
    lines = [line for line in lines if not re.match(r'[" ]*(?:#(?!N/A)|% )|sep=.$|[\s,;]*$', line)]
    rows = _rows(lines, meanings)
    if len(rows) * max(map(len, rows), default=0) > _MAX_CELLS:
        raise InputError(source, f"passes the limit of {_MAX_CELLS:,} cells for a list")
    first = next((n for n, row in enumerate(rows) if any(map(meanings, row))), None)
    if first is None:
        raise InputError(source, "holds no known name")
    start = _first_row_of_data(rows[: min(first, TITLE_ROWS)], rows[first])
    header, rows = list(map(heading, rows[start - 1])) if start else [], rows[start:]
    columns = [list(column) for column in zip_longest(*rows, fillvalue="")]
    header = (header + [""] * len(columns))[: len(columns)] if header else []
    return _names_in(Table(source, header, columns), meanings)


def _rows(lines: list[str], meanings: Meanings) -> list[list[str]]:
    """Cut the lines into cells. Labels hold commas and spaces, so the known names decide where."""

    def is_mostly_known(cells: list[str]) -> bool:
        words = [cell for cell in cells if cell and not is_number(cell)] or cells
        return 2 * sum(bool(meanings(word)) for word in words) > sum(map(bool, words))

    def known_count(marks: str) -> int:
        return sum(bool(meanings(cell)) for line in sample for cell in _cells(line, marks))

    def cut(line: str, marks: str) -> list[str]:
        if "\t" not in line and meanings(line.strip()):
            return [line.strip()]
        cells = _cells(line, marks)
        if "\t" not in line and not any(map(meanings, cells)):  # it may list them in another way
            others = (_cells(line, other) for other in (";,", ";, "))
            return next((c for c in others if is_mostly_known(c)), cells)
        return cells

    sample = lines[:SAMPLE_ROWS]
    is_plain_list = 2 * sum(bool(meanings(_cells(line, "\t")[0])) for line in sample) > len(sample)
    if len(lines) == 1:
        marks = "\t;,"
    elif is_plain_list or 2 * sum("\t" in line for line in sample) >= len(sample):
        marks = "\t"
    else:
        marks = max("\t,;", key=known_count)
    return [cut(line, marks) for line in lines]


def _cells(line: str, marks: str) -> list[str]:
    cell = rf'[{marks}] *+(?:"((?:[^"]|"")*+)" *(?![^{marks}])|([^{marks}]*+))'
    return unguarded(
        [
            (quoted.replace('""', '"') or bare).strip()
            for quoted, bare in re.findall(cell, marks[0] + line)
        ]
    )


def _first_row_of_data(top: list[list[str]], known: list[str]) -> int:
    """Find the row after the header, among the rows above the first one with a known name."""
    for number, row in reversed(list(enumerate(top))):
        is_above_numbers = any(
            cell[:1].isalpha() and is_number(below)
            for cell, below in zip(row[1:], known[1:], strict=False)
        )
        if _NAME.places([heading(cell[:80]) for cell in row[:MAX_COLUMNS]]) or is_above_numbers:
            return number + 1
    return 0


def _names_in(table: Table, meanings: Meanings) -> list[str]:
    """Return the column of names or, for a list that is wrapped over lines, all its cells."""
    places = _columns_of_names(table, meanings)
    texts = [n for n, cells in enumerate(table.columns) if any(cells) and not holds_numbers(cells)]
    is_wrapped = len(places) > 1 and (len(table) == 1 or min(texts + places) == places[0])
    if is_wrapped and not any(table.header[1:]) and not chosen(_NAME.role):
        listed = [table.columns[n] for n in sorted({*places, *texts})]
        return [cell for row in zip(*listed, strict=True) for cell in row if cell]
    headed = [n for n in places if table.header and _NAME.places([table.header[n]])]
    if (place := table.pick(_NAME.role, headed or places)) is None:
        raise InputError(table.source, "holds no known name")
    names = table.columns[place]
    if not any(table.header[1:]) and not chosen(_NAME.role) and set(texts) - {place}:
        warn(f"{table.source}: read column {place + 1} as the names, and left out the others")
    if empty := sum(not row[place] and any(row) for row in zip(*table.columns, strict=True)):
        warn(f"{table.source}: left out {empty:,} rows whose name is empty")
    return list(filter(None, names))


def _columns_of_names(table: Table, meanings: Meanings) -> list[int]:
    """Find the columns that hold known names. Of identifiers beside their labels, one is kept."""
    samples = [column[:SAMPLE_ROWS] for column in table.columns]
    if len(samples) == 1:
        return [0] * any(map(meanings, table.columns[0]))
    known = [[meanings(cell) if cell else () for cell in sample] for sample in samples]
    counts = [sum(map(bool, column)) for column in known]
    shares = [c / max(sum(map(bool, s)), 1) for c, s in zip(counts, samples, strict=True)]
    places = [n for n, share in enumerate(shares) if share]
    if len(table) == 1:
        return places
    # Counts and row numbers are valid Entrez identifiers too.
    places = [n for n in places if not are_row_numbers(table.columns[n])] or places
    places = [n for n in places if not holds_numbers(samples[n])] or places
    best, kept = max((shares[n] for n in places), default=0), list[int]()
    for place in sorted(places, key=lambda n: -counts[n])[:MAX_COLUMNS]:
        if 2 * shares[place] >= best and not (kept and _agree(known[place], known[kept[0]])):
            kept.append(place)
    return sorted(kept)


def _agree(first: list[Sequence[int]], second: list[Sequence[int]]) -> bool:
    """Tell whether two columns mean the same thing in most rows where both are known."""
    same = [not set(a).isdisjoint(b) for a, b in zip(first, second, strict=True) if a and b]
    return 2 * sum(same) > len(same)
