"""Tables as people save them: any separator, titles, blank rows, a header or none."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike, decode, read_bytes
from ontorank.adapters.tables.escaping import unguarded
from ontorank.adapters.tables.headings import PAIR, Column, could_be_a_row, heading, is_header

MAX_COLUMNS = 1000

# Rarest in ordinary text first, which settles ties: `a;b;3,5` has three cells.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_TITLE_ROWS = 10
_MAX_EMPTY_CELLS = 20_000_000
_END = "\x03"  # a last row, which an open quotation swallows
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PREAMBLE = re.compile(r'(?:(?:"?#[^\r\n]*|sep=.|[ \t]*)(?:\r\n|\r|\n|\Z))*')
_NUMBER = re.compile(r"[-+−]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+−]?\d++)?")
_MISSING = ("", "na", "nan", "n/a", "#n/a", "null", "none", "-")


@dataclass(frozen=True)
class Table:
    """The cells of a table as text, without its titles, comments and empty rows."""

    source: object
    header: list[str]  # as `heading` spells it; empty if the table has none
    columns: list[list[str]]  # of one length
    comments: list[str]  # the lines that begin with "#" above the table, without the mark
    separator: str

    def __len__(self) -> int:
        return len(self.columns[0])

    def find(self, column: Column) -> list[str] | None:
        """Return the cells of a wanted column, or None if no heading matches it."""
        return next((self.columns[place] for place in column.places(self.header)), None)

    def column(self, *names: str) -> list[str] | None:
        """Return the first of the named columns that the table has."""
        return next((self.columns[self.header.index(n)] for n in names if n in self.header), None)

    def numbers(self, cells: Sequence[str]) -> Floats:
        """Read cells as numbers, with a decimal point or comma. Empty cells are NaN."""
        try:
            return np.array([_number(cell) for cell in cells], dtype=float)
        except ValueError:
            cell = next(cell for cell in cells if not _is_number_or_missing(cell))
            raise InputError(self.source, f"{cell[:80]!r} is not a number") from None


def read_table(source: PathLike, columns: Sequence[Column] = PAIR) -> Table:
    """Read a table of two or more columns, however it was saved.

    Its header is the first row that has headings for all of `columns`, or else a row of words
    above a column of numbers. A table need not have one.
    """
    return parse_table(table_text(read_bytes(source), source), source, columns)


def table_text(data: bytes, source: object) -> str:
    if data.startswith(_WORKBOOKS):
        raise InputError(source, "a workbook or an archive: save it as CSV or TSV")
    return decode(data, source)


def parse_table(
    text: str, source: object, columns: Sequence[Column] = PAIR, verbatim: Sequence[str] = ()
) -> Table:
    """Do the work of `read_table` on a table's text.

    Cells lose the spaces around them, except in the columns that `verbatim` names.
    """
    preamble = match.group() if (match := _PREAMBLE.match(text)) else ""
    comments = [line for line in re.split(r"[\r\n]+", preamble) if line.lstrip('"')[:1] == "#"]
    comments, body = list(map(_uncommented, comments)), text[len(preamble) :]
    try:
        hint = re.match(r"sep=([\t;|,])", preamble)
        separator = hint[1] if hint else separator_of(body, columns)
        cells = _columns(body, separator)
    except csv.Error as error:
        raise InputError(source, f"not a table: {error}") from None
    while cells and not any(map(str.strip, cells[0])):
        del cells[0]
    top = [list(map(str.strip, row)) for row in islice(zip(*cells, strict=True), _SAMPLE_ROWS)]
    start, header = _find_start(top, columns, source)
    if not header and comments:  # NCBI's gene2go and HPO's older files comment their header out
        names = list(map(heading, comments[-1].split(separator)))
        header = names if len(names) == len(cells) and is_header(names, columns) else []
    while header and not header[0] and len(cells) > 2:  # a data frame's row numbers
        del header[0], cells[0]
    cells = [
        column[start:] if name in verbatim else list(map(str.strip, column[start:]))
        for name, column in zip_longest(header, cells)
    ]
    if "'" in body:
        cells = list(map(unguarded, cells))
    if "" in cells[0] or "\n# " in body:
        kept = [row for row in zip(*cells, strict=True) if any(row) and row[0][:2] != "# "]
        cells = [[row[place] for row in kept] for place in range(len(cells))]
    return Table(source, header, cells, comments, separator)


def _uncommented(line: str) -> str:
    line = line.rstrip("\t;,")  # a spreadsheet pads and quotes comments like any other row
    return (line[1:-1].replace('""', '"') if line.startswith('"') else line)[1:]


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def separator_of(text: str, columns: Sequence[Column] = PAIR) -> str:
    """Return the separator that reveals a header, or else the first that gives even rows."""
    even_rows = {}
    for separator in _SEPARATORS:
        rows = list(islice(_rows(text[:50_000], separator), _SAMPLE_ROWS))
        if any(is_header(list(map(heading, row)), columns) for row in rows[:_TITLE_ROWS]):
            return separator
        widths = Counter(len(row) for row in rows if len(row) > 1)
        even_rows[separator] = max(widths.values(), default=0)
    most = max(even_rows.values())
    return next(s for s, count in even_rows.items() if 2 * count >= most) if most else " "


def _columns(text: str, separator: str) -> list[list[str]]:
    text += f"\n{_END}"
    if columns := _even_columns(text, separator):
        return columns
    *rows, last = _rows(text, separator)
    if last != [_END]:
        raise csv.Error("a quotation mark is never closed")
    width = max(map(len, rows), default=0)
    if width > MAX_COLUMNS or width * len(rows) > _MAX_EMPTY_CELLS + len(text):
        raise csv.Error(f"a row is far wider than the rest, or than the limit of {MAX_COLUMNS:,}")
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _even_columns(text: str, separator: str) -> list[list[str]]:
    """Cut unquoted rows of one width in a single pass, which is several times as fast as csv."""
    lines = text.removesuffix(_END).replace("\r\n", "\n").rstrip("\n") + "\n"
    width = lines.count(separator, 0, lines.index("\n")) + 1
    if '"' in lines or "\r" in lines or separator == " " or width > MAX_COLUMNS:
        return []
    cells = lines.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
    if cells[width :: width + 1] != ["\n"] * lines.count("\n"):
        return []
    return [cells[place :: width + 1] for place in range(width)]


def _find_start(
    top: list[list[str]], columns: Sequence[Column], source: object
) -> tuple[int, list[str]]:
    """Find the first row of data, and the header. Rows above it, or of one cell, are titles."""
    widths = [sum(map(bool, row)) for row in top]
    wide = [number for number, width in enumerate(widths) if width > 1]
    if not wide:
        raise InputError(source, "not a table of two or more columns" if top else "holds no rows")
    for number in wide[:_TITLE_ROWS]:
        header = [heading(cell) for cell in top[number]]
        names = list(filter(None, header))
        has_numbers = any(cell and _is_number_or_missing(cell) for cell in top[number][2:])
        # "first, second" heads a table, but with a rating or below another pair it is a pair.
        is_among_data = has_numbers or (number > 0 and widths[number - 1] >= widths[number])
        if is_header(names, columns) and not (is_among_data and could_be_a_row(names)):
            return number + 1, header
        if has_numbers:
            break
        below = list(zip(*(top[n] for n in wide if n > number), strict=True))
        if any(name and holds_numbers(c) for name, c in zip(header[2:], below[2:], strict=False)):
            return number + 1, header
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
    filled = [cell for cell in cells[:_SAMPLE_ROWS] if cell]
    return 2 * sum(map(_is_number_or_missing, filled)) > len(filled)
