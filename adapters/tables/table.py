"""The one table reader: text with any separator, a workbook or a frame, with a header or none."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike, decode, read_bytes
from ontorank.adapters.tables.cells import (
    SAMPLE_ROWS,
    TITLE_ROWS,
    as_text,
    frame_columns,
    is_frame,
    separator_of,
    split_columns,
)
from ontorank.adapters.tables.choices import chosen, mark_used
from ontorank.adapters.tables.escaping import cell as escaped
from ontorank.adapters.tables.escaping import unguarded
from ontorank.adapters.tables.headings import (
    PAIR,
    RATING,
    ROW_NUMBER_HEADING,
    Column,
    could_be_a_row,
    heading,
    is_header,
)

if TYPE_CHECKING:
    from pandas import DataFrame

TableSource: TypeAlias = Union[PathLike, "DataFrame"]

# "#N/A" and "#REF!" are a spreadsheet's errors, and begin rows of data.
_PREAMBLE = re.compile(r'(?:(?:"?#(?!N/A|[A-Z/0]+[!?])[^\r\n]*|sep=.|[ \t]*)(?:\r\n|\r|\n|\Z))*')
_NUMBER = re.compile(r"[-+−]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+−]?\d++)?")
_MISSING = ("", "na", "nan", "n/a", "#n/a", "null", "none", "-")
_ZIP, _OLD_OR_LOCKED_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Table:
    """The cells of a table as text, without its titles, comments and empty rows."""

    source: object
    header: list[str]  # as `heading` spells it; empty if the table has none
    columns: list[list[str]]  # of one length
    comments: Sequence[str] = ()  # the lines that begin with "#" above the table, without the mark
    separator: str = "\t"
    titles: Sequence[str] = ()  # the cells of the rows above the header or the data
    written: Sequence[str] = ()  # the headings as they were written
    numbering: Sequence[int] = ()  # each column's number in the file, if they have been reordered

    def __len__(self) -> int:
        return len(self.columns[0])

    def find(self, column: Column) -> list[str] | None:
        """Return the cells of a wanted column, or None if no heading matches it."""
        place = self.pick(column.role, column.places(self.header))
        return None if place is None else self.columns[place]

    def pick(self, role: str, places: Sequence[int]) -> int | None:
        """Return the column that the user chose for a role, or else the one among `places`.

        Of several, empty columns and copies do not count. If several remain, that is an error.
        """
        names = self.header or list(map(str, self.numbering or range(1, len(self.columns) + 1)))
        for choice in chosen(role):
            if heading(choice) in names:
                mark_used(role, choice)
                places = [n for n, name in enumerate(names) if name == heading(choice)]
        filled = [n for n in places if any(self.columns[n])] or places
        if any(self.columns[n] != self.columns[filled[0]] for n in filled[1:]):
            shown = [names[n][:40] or "no heading" for n in filled[:10]]
            advice = f"choose one, as in --column {role}={shown[0]}, or remove the others"
            if len(set(shown)) == 1:
                advice = "give each a heading of its own"
            cause = f"the columns {', '.join(shown)} could each be read as `{role}`: {advice}"
            raise InputError(self.source, cause)
        return filled[0] if filled else None

    def column(self, *names: str) -> list[str] | None:
        """Return the column under the first of these headings that the table has."""
        return self.find(Column(names[0], *map(re.escape, names)))

    def numbers(self, cells: Sequence[str]) -> Floats:
        """Read cells as numbers, with a decimal point or comma. Empty cells are NaN."""
        try:
            return np.array([_number(cell) for cell in cells], dtype=float)
        except ValueError:
            cell = next(cell for cell in cells if not _is_number_or_missing(cell))
            raise InputError(self.source, f"{cell[:80]!r} is not a number") from None


def read_table(
    source: TableSource, columns: Sequence[Column] = PAIR, verbatim: Sequence[str] = ()
) -> Table:
    """Read a table of two or more columns, however it was saved.

    Its header is the first row that has headings for all of `columns`, or else a row of words
    above a column of numbers. A table need not have one. Cells lose the spaces around them,
    except under the headings in `verbatim`.
    """
    if not is_frame(source):
        return parse_table(table_text(read_bytes(source), source), source, columns, verbatim)
    written, cells = frame_columns(source)
    header = list(map(heading, written))
    if len(cells) < 2:
        raise InputError(source_name(source), "not a table of two or more columns")
    return Table(source_name(source), header, _tidied(header, cells, verbatim), written=written)


def source_name(source: TableSource) -> str:
    """Return what to call a table in a result or a message, without the folder that it is in."""
    return "the data frame" if is_frame(source) else Path(source).name


def is_workbook(start: bytes, source: object) -> bool:
    """Tell whether a file begins as .xlsx does, and raise InputError for Excel's other formats."""
    if start.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise InputError(source, "an .xls workbook, or one with a password: save it as plain .xlsx")
    return start.startswith(_ZIP)


def table_text(data: bytes, source: object) -> str:
    """Decode a file. A workbook becomes the text that it would be if saved with tabs."""
    if not is_workbook(data, source):
        return decode(data, source)
    from ontorank.adapters.tables.workbooks import read_workbook

    rows = read_workbook(data, source)
    lines = ("\t".join([escaped(c) if isinstance(c, str) else as_text(c) for c in r]) for r in rows)
    return "\n".join(["sep=\t", *lines, ""])


def parse_table(
    text: str, source: object, columns: Sequence[Column] = PAIR, verbatim: Sequence[str] = ()
) -> Table:
    """Do the work of `read_table` on a table's text."""
    preamble = match.group() if (match := _PREAMBLE.match(text)) else ""
    lines = [line for line in re.split(r"[\r\n]+", preamble) if line.lstrip('"')[:1] == "#"]
    body = text[len(preamble) :]
    try:
        hint = re.search(r"(?:^|[\r\n])sep=([\t;|,])", preamble)
        separator = hint[1] if hint else separator_of(body, columns)
        cells = split_columns(body, separator)
    except csv.Error as error:
        raise InputError(source, f"not a table: {error}") from None
    comments = [_uncommented(line, separator) for line in lines]
    # NCBI's gene2go and HPO's older files have their header in the last comment.
    commented = "".join(comments[-1:])
    while cells and not any(map(str.strip, cells[0])):
        del cells[0]
    top = [list(map(str.strip, row)) for row in islice(zip(*cells, strict=True), SAMPLE_ROWS)]
    start, written = _find_start(top, columns, source)
    above, names = top[: start - bool(written)], commented.split(separator)
    is_commented = len(names) == len(cells) and is_header(list(map(heading, names)), columns)
    if is_commented and not is_header(list(map(heading, written)), columns):
        start, written, above = 0, names, []
    header = list(map(heading, written))
    for row in above:
        if all(row):
            warn(f"{source}: skipped the row {shown_row(row)} above the header")
    cells = _tidied(header, [column[start:] for column in cells], verbatim)
    if "'" in body:
        cells = list(map(unguarded, cells))
    if "\n# " in body:
        cells = _only_rows(cells, [cell[:2] != "# " for cell in cells[0]])
    is_short = bool(header) and not written[-1] and all(cells[-1])
    if is_short and not ROW_NUMBER_HEADING.fullmatch(header[0]) and are_row_numbers(cells[0]):
        header, written = ["", *header[:-1]], ["", *written[:-1]]  # R does not head row numbers
    while header and not header[0] and len(cells) > 2 and all(map(str.isdecimal, cells[0])):
        del header[0], written[0], cells[0]  # the row numbers of a saved data frame
    titles = [cell for row in above for cell in row if cell]
    return Table(source, header, cells, comments, separator, titles, written)


def shown_row(cells: Sequence[str]) -> str:
    """Quote a row for a message."""
    return repr(", ".join(filter(None, cells))[:80])


def are_row_numbers(cells: Sequence[str]) -> bool:
    """Tell whether the cells count up from 0 or 1, in whatever order they have been sorted."""
    if not all(len(cell) < 10 and cell.rstrip(".)").isdecimal() for cell in cells):
        return False
    numbers = sorted(int(cell.rstrip(".)")) for cell in cells)
    return any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))


def _tidied(header: list[str], cells: list[list[str]], verbatim: Sequence[str]) -> list[list[str]]:
    """Strip the cells, and leave out empty rows."""
    cells = [
        column if name in verbatim else list(map(str.strip, column))
        for name, column in zip_longest(header, cells)
    ]
    return _only_rows(cells, list(map(any, zip(*cells, strict=True)))) if "" in cells[0] else cells


def _only_rows(cells: list[list[str]], kept: list[bool]) -> list[list[str]]:
    return [list(compress(column, kept)) for column in cells]


def _uncommented(line: str, separator: str) -> str:
    line = line.rstrip(separator)  # a spreadsheet pads and quotes comments like any other row
    return (line[1:-1].replace('""', '"') if line.startswith('"') else line)[1:]


def _find_start(
    top: list[list[str]], columns: Sequence[Column], source: object
) -> tuple[int, list[str]]:
    """Find the first row of data, and the header. Rows above it, or of one cell, are titles."""
    widths = [sum(map(bool, row)) for row in top]
    wide = [number for number, width in enumerate(widths) if width > 1]
    if not wide:
        raise InputError(source, "not a table of two or more columns" if top else "holds no rows")
    for number in wide[:TITLE_ROWS]:
        header = list(map(heading, top[number]))
        # A slip such as "3.5x" is a number too, which is refused when its column is read.
        further = list(filter(None, top[number][2:]))
        has_numbers = any(_NUMBER.match(cell) or cell.casefold() in _MISSING for cell in further)
        # "first, second" heads a table, but with a rating or below another pair it is a pair.
        is_among_data = has_numbers or (number > 0 and widths[number - 1] >= widths[number])
        if is_header(header, columns) and not (is_among_data and could_be_a_row(header)):
            return number + 1, top[number]
        if has_numbers:
            break
        below = list(zip(*(top[n] for n in wide if n > number), strict=True))
        numeric = [n for n, cells in enumerate(below) if header[n] and holds_numbers(cells)]
        is_numbered = bool(below) and holds_numbers(below[0]) and len(header) > 2
        if is_numbered and ROW_NUMBER_HEADING.fullmatch(header[0]):
            return number + 1, top[number]
        if numeric and numeric[-1] >= 2:
            if not RATING.places(header):
                warn(f"{source}: took the row {shown_row(top[number])} for a header")
            return number + 1, top[number]
    # A title may hold the separator. Then it is set apart, and narrower than the table.
    first, second = (wide * 2)[:2]
    return second if second > first + 1 and widths[first] < widths[second] else first, []


def _number(cell: str) -> float:
    cell = cell.replace(",", ".").replace("−", "-")
    return np.nan if cell.casefold() in _MISSING else float(cell)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _is_number_or_missing(cell: str) -> bool:
    return is_number(cell) or cell.casefold() in _MISSING


def holds_numbers(cells: Sequence[str]) -> bool:
    """Tell whether most of a column's first cells that hold anything are numbers."""
    filled = list(islice((c for c in cells if c.casefold() not in _MISSING), SAMPLE_ROWS))
    return 2 * sum(map(is_number, filled)) > len(filled)
