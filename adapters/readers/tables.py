"""Tables as people save them: any separator, titles, blank rows, a header or none."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from ontorank.adapters.arrays import Floats
from ontorank.adapters.errors import InputError
from ontorank.adapters.files import PathLike, read_text

MAX_COLUMNS = 1000

# Rarest in ordinary text first, which settles ties: `a;b;3,5` has three cells.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_TITLE_ROWS = 10
_PREAMBLE = re.compile(r'(?:(?:"?#[^\r\n]*|sep=.|[ \t]*)(?:\r\n|\r|\n|\Z))*')
_NOUN = "word|term|concept|gene|protein|entity|ent|class|item|label|name|phrase|text|id|iri|uri"
_HEADING = re.compile(
    rf"(?:{_NOUN}|col|column|[wtcgpe])_?(?:id_?)?[12ab]"
    rf"|(?:subject|object|source|target|src|tgt|first|second|left|right)_?(?:{_NOUN})"
)
_HEADING_PAIRS = {
    ("subject", "object"),
    ("source", "target"),
    ("first", "second"),
    ("from", "to"),
    ("a", "b"),
    ("query", "neighbour"),
    ("query", "neighbor"),
    ("term", "neighbour"),
    ("term", "neighbor"),
}
_RATING = re.compile(r"score|rating|similarity|relatedness|confidence|mean|human|gold")
_GUARDED_FORMULA = re.compile(r"'+\s*[=+\-@]")

RowTest = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Table:
    source: object
    header: list[str]  # as `heading` spells it; empty if the table has none
    columns: list[list[str]]  # of one length
    comments: list[str]  # the lines that begin with "#" above the table, without the mark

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
    """The first two columns. With `is_known`, a first row of two unknown terms is a header."""
    first, second = pair_table(read_text(path), path, is_known).columns[:2]
    return first, second


def read_rated_pairs(path: PathLike) -> RatedPairs:
    table = pair_table(read_text(path), path)
    ratings = ratings_of(table)
    if ratings is None:
        raise InputError(path, "no column of ratings after the two columns of terms")
    return RatedPairs(table.columns[0], table.columns[1], ratings)


def read_table(path: PathLike, is_header: RowTest | None = None) -> Table:
    """Any table of two or more columns. `is_header` sees a row's cells, spelled by `heading`."""
    return parse_table(read_text(path), path, is_header)


def pair_table(text: str, source: object, is_known: Callable[[str], bool] | None = None) -> Table:
    table = parse_table(text, source)
    if not table.header and is_known and len(table.columns[0]) > 1:
        top, *rest = islice(zip(*table.columns[:2], strict=True), _SAMPLE_ROWS)
        if not any(map(is_known, top)) and all(any(map(is_known, row)) for row in rest[:2]):
            header = [heading(column.pop(0)) for column in table.columns]
            table = Table(source, header, table.columns, table.comments)
    if not table.columns[0]:
        raise InputError(source, "holds no pairs")
    check_pairs(table)
    return table


def check_pairs(table: Table) -> None:
    for column in table.columns[:2]:
        if "" in column:
            row = column.index("")
            cells = " ".join(filter(None, (other[row] for other in table.columns)))
            raise InputError(table.source, f"the row {cells[:80]!r} does not begin with two terms")


def ratings_of(table: Table) -> Floats | None:
    """The column that is headed as a score, or else the first one of numbers after the pair."""
    for name, cells in zip(table.header[2:], table.columns[2:], strict=False):
        if _RATING.search(name):
            return table.numbers(cells)
    return next((table.numbers(c) for c in table.columns[2:] if _holds_numbers(c)), None)


def heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def parse_table(
    text: str, source: object, is_header: RowTest | None = None, verbatim: Sequence[str] = ()
) -> Table:
    """Cells lose the spaces around them, except in the columns that `verbatim` names."""
    preamble = match.group() if (match := _PREAMBLE.match(text)) else ""
    comments = [line for line in re.split(r"[\r\n]+", preamble) if line.lstrip('"')[:1] == "#"]
    body = text[len(preamble) :]
    try:
        columns = _columns(body, separator_of(body), source)
    except csv.Error as error:
        raise InputError(source, f"not a table: {error}; is a quotation mark unpaired?") from None
    while columns and not any(map(str.strip, columns[0])):
        del columns[0]
    top = [
        [cell.strip() for cell in row] for row in islice(zip(*columns, strict=True), _SAMPLE_ROWS)
    ]
    start, header = _find_start(top, is_header or is_pair_header, source)
    while header and not header[0]:  # a data frame's row numbers
        del header[0], columns[0]
    columns = [
        column[start:] if name in verbatim else list(map(str.strip, column[start:]))
        for name, column in zip_longest(header, columns)
    ]
    if "'" in body:
        columns = list(map(_unguarded, columns))
    if "" in columns[0]:
        filled = [row for row in zip(*columns, strict=True) if any(row)]
        columns = [[row[place] for row in filled] for place in range(len(columns))]
    return Table(source, header, columns, [_uncommented(line) for line in comments])


def _uncommented(line: str) -> str:
    line = line.rstrip("\t;,")  # a spreadsheet pads and quotes comments like any other row
    return (line[1:-1].replace('""', '"') if line.startswith('"') else line)[1:]


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def separator_of(text: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def even_rows(separator: str) -> int:
        widths = Counter(map(len, islice(_rows(text[:50_000], separator), _SAMPLE_ROWS)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    counts = {separator: even_rows(separator) for separator in _SEPARATORS}
    most = max(counts.values())
    return next(s for s, count in counts.items() if 2 * count >= most) if most else " "


def _columns(text: str, separator: str, source: object) -> list[list[str]]:
    if '"' not in text and separator != " ":
        # Without quotes, even rows can be cut in one pass, which is four times as fast.
        lines = (text.replace("\r\n", "\n") if "\r" in text else text).rstrip("\n")
        width = lines.partition("\n")[0].count(separator) + 1
        cells = lines.replace("\n", f"{separator}\n{separator}").split(separator)
        ends = cells[width :: width + 1]
        even = len(cells) % (width + 1) == width and ends.count("\n") == lines.count("\n") == len(
            ends
        )
        if even and "\r" not in lines and width <= MAX_COLUMNS:
            return [cells[place :: width + 1] for place in range(width)]
    rows = [row for row in _rows(text, separator) if row]
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise InputError(source, f"a row has more than the limit of {MAX_COLUMNS:,} columns")
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _find_start(top: list[list[str]], is_header: RowTest, source: object) -> tuple[int, list[str]]:
    """The first row of data, and the header. Rows above a header, or of one cell, are titles."""
    wide = [number for number, row in enumerate(top) if sum(map(bool, row)) > 1]
    if not wide:
        raise InputError(source, "not a table of two or more columns" if top else "holds no rows")
    for number in wide[:_TITLE_ROWS]:
        header = [heading(cell) for cell in top[number]]
        if is_header([name for name in header if name]):
            return number + 1, header
        if any(cell and _is_number(cell) for cell in top[number][2:]):
            break
        below = [[top[n][place] for n in wide if n > number] for place in range(2, len(header))]
        if any(
            name and _holds_numbers(cells) for name, cells in zip(header[2:], below, strict=True)
        ):
            return number + 1, header
    return wide[0], []


def is_pair_header(names: Sequence[str]) -> bool:
    return tuple(names[:2]) in _HEADING_PAIRS or (
        len(names) > 1 and all(map(_HEADING.fullmatch, names[:2]))
    )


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
