"""The cells of a table as text, from a file with any separator or from a data frame."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, TypeGuard

from ontorank.adapters.tables.headings import PAIR, Column, heading, is_header

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_COLUMNS = 1000
SAMPLE_ROWS = 200
"""How many rows decide on a table's layout."""
TITLE_ROWS = 10
"""How many rows may stand above a header."""

# Rarest in ordinary text first, which settles ties: `a;b;3,5` has three cells.
SEPARATORS = "\t;|,"
_SAMPLE_CHARACTERS = 50_000
_MAX_EMPTY_CELLS = 20_000_000
_END = "\x03"  # a last row, which an open quotation swallows


def separator_of(text: str, columns: Sequence[Column] = PAIR) -> str:
    """Return the separator that reveals a header, or else the first that gives even rows."""
    even_rows = {}
    for separator in SEPARATORS:
        rows = list(islice(_rows(text[:_SAMPLE_CHARACTERS], separator), SAMPLE_ROWS))
        if any(is_header(list(map(heading, row)), columns) for row in rows[:TITLE_ROWS]):
            return separator
        widths = Counter(len(row) for row in rows if len(row) > 1)
        # Tabs are never part of a name, so they separate cells even in rows of many widths.
        commonest = max(widths.values(), default=0)
        even_rows[separator] = widths.total() if separator == "\t" else commonest
    most = max(even_rows.values())
    return next(s for s, count in even_rows.items() if 2 * count >= most) if most else " "


def split_columns(text: str, separator: str) -> list[list[str]]:
    """Cut text into columns of one length, or raise `csv.Error`."""
    if columns := _even_columns(text, separator):
        return columns
    *rows, last = _rows(f"{text}\n{_END}", separator)
    if last != [_END]:
        raise csv.Error("a quotation mark is never closed")
    width = max(map(len, rows), default=0)
    if width > MAX_COLUMNS or width * len(rows) > _MAX_EMPTY_CELLS + len(text):
        raise csv.Error(f"a row is far wider than the rest, or than the limit of {MAX_COLUMNS:,}")
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def _even_columns(text: str, separator: str) -> list[list[str]]:
    """Cut unquoted rows of one width in a single pass, which is several times as fast as csv."""
    lines = text.replace("\r\n", "\n").rstrip("\n") + "\n"
    width = lines.count(separator, 0, lines.index("\n")) + 1
    if '"' in lines or "\r" in lines or separator == " " or width > MAX_COLUMNS:
        return []
    cells = lines.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
    if cells[width :: width + 1] != ["\n"] * lines.count("\n"):
        return []
    return [cells[place :: width + 1] for place in range(width)]


def is_frame(source: object) -> TypeGuard["DataFrame"]:
    """Tell whether something is a pandas data frame, without importing pandas."""
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def frame_columns(frame: "DataFrame") -> tuple[list[str], list[list[str]]]:
    """Return a frame's headings, which are none if its columns are only numbered, and its columns.

    An index that has a name, or that holds anything but row numbers, becomes the first columns.
    """
    header = [] if frame.columns.dtype.kind in "iu" else list(map(str, frame.columns))
    series = [column for _, column in frame.items()]
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        levels = map(frame.index.get_level_values, range(frame.index.nlevels))
        kept = [level for level in levels if not header or level.name not in header]
        header[:0] = [str(level.name or "") for level in kept if header]
        series[:0] = [level.to_series() for level in kept]
    values = (column.astype(object).where(column.notna(), "").tolist() for column in series)
    return header, [list(map(as_text, column)) for column in values]


def as_text(value: object) -> str:
    """Spell a value of a workbook or a frame as it was typed: 7157, not 7157.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime):
        return re.sub(" 00:00:00$", "", str(value))
    if isinstance(value, list | tuple | set | frozenset):
        return "|".join(map(as_text, value))
    return "" if value is None else str(getattr(value, "iri", value))  # as owlready2 names entities
