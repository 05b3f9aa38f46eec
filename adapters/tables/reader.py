"""Tables as people save them: any separator, titles, blank rows, a header or none."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.numeric.arrays import Floats
from ontorank.adapters.runtime.files import PathLike, decode, read_bytes
from ontorank.adapters.tables.pair_headers import (
    RATING,
    could_be_a_row,
    is_pair_header,
    pair_places,
)

MAX_COLUMNS = 1000

# Rarest in ordinary text first, which settles ties: `a;b;3,5` has three cells.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_TITLE_ROWS = 10
_MAX_EMPTY_CELLS = 20_000_000
_END = "\x03"  # a last row, which an open quotation swallows
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PREAMBLE = re.compile(r'(?:(?:"?#[^\r\n]*|sep=.|[ \t]*)(?:\r\n|\r|\n|\Z))*')
_GUARDED_FORMULA = re.compile(r"'+\s*[=+\-@]")

RowTest = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Table:
    source: object
    header: list[str]  # as `heading` spells it; empty if the table has none
    columns: list[list[str]]  # of one length
    comments: list[str]  # the lines that begin with "#" above the table, without the mark
    separator: str

    def column(self, *names: str) -> list[str] | None:
        """The first of the named columns that the table has."""
        return next((self.columns[self.header.index(n)] for n in names if n in self.header), None)

    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*self.columns, strict=True)

    def numbers(self, cells: Sequence[str]) -> Floats:
        """A column's numbers, with a decimal point or comma. Empty cells are NaN."""
        try:
            return np.array([_number(cell) for cell in cells], dtype=float)
        except ValueError:
            cell = next(cell for cell in cells if not _is_number(cell))
            raise InputError(self.source, f"{cell[:80]!r} is not a number") from None


class RatedPairs(NamedTuple):
    first: list[str]
    second: list[str]
    ratings: Floats  # NaN where a row has none


def read_pairs(
    path: PathLike, is_known: Callable[[str], bool] | None = None
) -> tuple[list[str], list[str]]:
    """The first two columns, unless a header puts the pair elsewhere.

    With `is_known`, a first row of two unknown terms is a header.
    """
    first, second = pair_table(_read(path), path, is_known).columns[:2]
    return first, second


def read_rated_pairs(path: PathLike) -> RatedPairs:
    table = pair_table(_read(path), path)
    ratings = ratings_of(table)
    if ratings is None:
        raise InputError(path, "no column of ratings after the two columns of terms")
    return RatedPairs(table.columns[0], table.columns[1], ratings)


def pair_table(text: str, source: object, is_known: Callable[[str], bool] | None = None) -> Table:
    table = parse_table(text, source)
    if not table.header and is_known and len(table.columns[0]) > 1:
        top, *rest = islice(zip(*table.columns[:2], strict=True), _SAMPLE_ROWS)
        if not any(map(is_known, top)) and all(any(map(is_known, row)) for row in rest[:2]):
            header = [heading(column.pop(0)) for column in table.columns]
            table = replace(table, header=header)
    if not table.columns[0]:
        raise InputError(source, "holds no pairs")
    return pair_first(table)


def pair_first(table: Table) -> Table:
    """With the pair in its first two columns, and both of its terms in every row."""
    if places := pair_places(table.header):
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
    """The column that is headed as a score, or else the first one of numbers after the pair."""
    names = table.header or [""] * len(table.columns)
    places = [n for n in range(2, len(names)) if names[n] not in ("rank", "id", "index")]
    headed = (place for place in places if RATING.search(names[place]))
    numeric = (place for place in places if _holds_numbers(table.columns[place]))
    if (place := next(chain(headed, numeric), None)) is None:
        return None
    if table.separator == "," and not any(table.header[place + 1 :]):
        whole, *rest = table.columns[place : place + 2]
        if rest and all(re.fullmatch(r"(-?\d+)?", c) for c in whole + rest[0]) and any(rest[0]):
            cause = "its ratings seem cut at a decimal comma: quote them, or head each column"
            raise InputError(table.source, cause)
    return table.numbers(table.columns[place])


def table_text(data: bytes, source: object) -> str:
    if data.startswith(_WORKBOOKS):
        raise InputError(source, "a workbook or an archive: save it as CSV or TSV")
    return decode(data, source)


def heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def parse_table(
    text: str, source: object, is_header: RowTest | None = None, verbatim: Sequence[str] = ()
) -> Table:
    """Any table of two or more columns. `is_header` sees a row's cells, spelled by `heading`.

    Cells lose the spaces around them, except in the columns that `verbatim` names.
    """
    preamble = match.group() if (match := _PREAMBLE.match(text)) else ""
    comments = [line for line in re.split(r"[\r\n]+", preamble) if line.lstrip('"')[:1] == "#"]
    body = text[len(preamble) :]
    try:
        separator = separator_of(body)
        columns = _columns(body, separator)
    except csv.Error as error:
        raise InputError(source, f"not a table: {error}") from None
    while columns and not any(map(str.strip, columns[0])):
        del columns[0]
    top = [
        [cell.strip() for cell in row] for row in islice(zip(*columns, strict=True), _SAMPLE_ROWS)
    ]
    start, header = _find_start(top, is_header or is_pair_header, source)
    while header and not header[0] and len(columns) > 2:  # a data frame's row numbers
        del header[0], columns[0]
    columns = [
        column[start:] if name in verbatim else list(map(str.strip, column[start:]))
        for name, column in zip_longest(header, columns)
    ]
    if "'" in body:
        columns = list(map(_unguarded, columns))
    if "" in columns[0] or "\n# " in body:
        kept = [row for row in zip(*columns, strict=True) if any(row) and row[0][:2] != "# "]
        columns = [[row[place] for row in kept] for place in range(len(columns))]
    return Table(source, header, columns, list(map(_uncommented, comments)), separator)


def _read(path: PathLike) -> str:
    return table_text(read_bytes(path), path)


def _uncommented(line: str) -> str:
    line = line.rstrip("\t;,")  # a spreadsheet pads and quotes comments like any other row
    return (line[1:-1].replace('""', '"') if line.startswith('"') else line)[1:]


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def separator_of(text: str) -> str:
    """The one that shows a header, or else the first that cuts many rows into as many cells."""
    even_rows = {}
    for separator in _SEPARATORS:
        rows = list(islice(_rows(text[:50_000], separator), _SAMPLE_ROWS))
        if any(is_pair_header(list(map(heading, row[:_TITLE_ROWS]))) for row in rows[:_TITLE_ROWS]):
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
    """Rows of one width without quotes can be cut in one pass, several times as fast."""
    lines = text.removesuffix(_END).replace("\r\n", "\n").rstrip("\n") + "\n"
    width = lines.count(separator, 0, lines.index("\n")) + 1
    if '"' in lines or "\r" in lines or separator == " " or width > MAX_COLUMNS:
        return []
    cells = lines.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
    if cells[width :: width + 1] != ["\n"] * lines.count("\n"):
        return []
    return [cells[place :: width + 1] for place in range(width)]


def _find_start(top: list[list[str]], is_header: RowTest, source: object) -> tuple[int, list[str]]:
    """The first row of data, and the header. Rows above a header, or of one cell, are titles."""
    widths = [sum(map(bool, row)) for row in top]
    wide = [number for number, width in enumerate(widths) if width > 1]
    if not wide:
        raise InputError(source, "not a table of two or more columns" if top else "holds no rows")
    for number in wide[:_TITLE_ROWS]:
        header = [heading(cell) for cell in top[number]]
        names = [name for name in header if name]
        has_numbers = any(cell and _is_number(cell) for cell in top[number][2:])
        # "first, second" heads a table, but with a rating or below another pair it is a pair.
        is_among_data = has_numbers or (number > 0 and widths[number - 1] >= widths[number])
        if is_header(names) and not (is_among_data and could_be_a_row(names)):
            return number + 1, header
        if has_numbers:
            break
        below = list(zip(*(top[n] for n in wide if n > number), strict=True))
        if any(name and _holds_numbers(c) for name, c in zip(header[2:], below[2:], strict=False)):
            return number + 1, header
    # A title may hold the separator. Then it is set apart, and narrower than the table.
    first, second = (wide * 2)[:2]
    return second if second > first + 1 and widths[first] < widths[second] else first, []


def _unguarded(cells: list[str]) -> list[str]:
    """Without the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return [c[1:] if c[:1] == "'" and _GUARDED_FORMULA.match(c) else c for c in cells]


def _number(cell: str) -> float:
    if cell.casefold() in ("", "na", "n/a", "#n/a", "null", "none", "-"):
        return np.nan
    return float(cell.replace(",", ".").replace("−", "-"))


def _is_number(cell: str) -> bool:
    try:
        _number(cell)
    except ValueError:
        return False
    return True


def _holds_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells[:_SAMPLE_ROWS] if cell]
    return 2 * sum(map(_is_number, filled)) > len(filled)
