"""A user's sheet with one column of texts, read row by row and with nothing tidied away.

Unlike `read_table`, this keeps titles, empty rows, spaces and a workbook's number formats, so that
the rows can be written again as they were. A file is never held in memory whole.
"""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ontorank.adapters.errors import InputError, warn
from ontorank.adapters.lookup import some
from ontorank.adapters.runtime.files import PathLike, decode, open_bytes, read_chunks
from ontorank.adapters.tables.cells import MAX_COLUMNS, SAMPLE_ROWS, SEPARATORS, TITLE_ROWS, as_text
from ontorank.adapters.tables.escaping import cell, csv_cell, unguarded
from ontorank.adapters.tables.headings import heading
from ontorank.adapters.tables.table import is_number, is_workbook, shown_row
from ontorank.adapters.tables.workbooks import Formatted, workbook_rows

SheetRow: TypeAlias = list[Any]
"""Cells are text. Those of a workbook may also be numbers and dates, with their formats."""

# Words that head a column of names in any field, though an ontology may have them as terms too.
_HEADING = re.compile(
    r"(?:\w+_)?(?:term|text|name|label|type|value|description|category|input|query|id)s?|x|"
    r"(?:tissue|organ|organism|disease|phenotype|trait|compound|drug|unit|(?:\w+_)?part|cell)s?|"
    r"diagnos[ie]s|species|cell_lines?"
)
_TABLE_SUFFIX = re.compile(r"\.(csv|tsv|tab)(?:\.(?:gz|xz|bz2))?$", re.IGNORECASE)
_NO_SEPARATOR = "\0"  # No text that `decode` accepts holds it.
_HARMLESS = re.compile(r"[-+]+|[-+]?[\d.,]+%?")  # These begin as formulas do, and run nothing.
_DIGITS = re.compile(r"(0+)(?:\.(0+))?(%?)")
_MOST_HEADINGS_SHOWN = 40
_ROWS_PER_CHUNK = 4096


class SheetSurvey(NamedTuple):
    """What one pass over a sheet's rows shows."""

    counts: Counter[str]  # how many rows have each text, which may be empty
    width: int
    is_ascii: bool

    @property
    def texts(self) -> list[str]:
        return list(filter(None, self.counts))


class TextSheet:
    """A file's rows, of which `top` come before the data: any titles, and then any header.

    `column` is a heading or a number from 1. `is_text` tells whether a first row is data, where
    nothing else does. `name` is what messages call the file.
    """

    def __init__(
        self,
        path: PathLike,
        column: str | None,
        is_text: Callable[[str], bool] = lambda _: True,
        name: object = None,
    ) -> None:
        self.path, self.name, self.separator = path, name or path, "\t"
        self._quoting: Any = csv.QUOTE_MINIMAL
        self._skipped_lines = 0
        suffix = _TABLE_SUFFIX.search(Path(path).name)
        self._is_workbook = is_workbook(next(read_chunks(path, streamed=True), b""), self.name)
        if not self._is_workbook:
            self._find_dialect(column, suffix[1].lower() if suffix else "")
        first_rows = list(islice(self._all(), SAMPLE_ROWS))
        sample = [[written_text(cell).strip() for cell in row] for row in first_rows]
        is_table = bool(suffix) or self._is_workbook or self.separator != _NO_SEPARATOR
        start, self.place = self._find_column(sample, column, is_text, is_table)
        self.top: list[SheetRow] = first_rows[:start]
        self.header: list[str] = sample[start - 1] if start else []

    def rows(self) -> Iterator[SheetRow]:
        """Yield the rows of data, empty ones included."""
        return islice(self._all(), len(self.top), None)

    def text(self, row: SheetRow, place: int | None = None) -> str:
        """Return the cell in the column of texts, or in another, without the spaces around it."""
        place = self.place if place is None else place
        text = written_text(row[place]).strip() if place < len(row) else ""
        return unguarded([text])[0] if text[:1] == "'" else text

    def survey(self) -> SheetSurvey:
        """Read all rows once, and raise InputError if none has a text."""
        counts: Counter[str] = Counter()
        width = max(map(len, self.top), default=1)
        is_ascii = not self._is_workbook and all("".join(row).isascii() for row in self.top)
        for row in self.rows():
            counts[self.text(row)] += 1
            width = max(width, len(row))
            is_ascii = is_ascii and "".join(row).isascii()
        if width > MAX_COLUMNS:
            raise InputError(self.name, f"passes the limit of {MAX_COLUMNS:,} columns")
        if not counts.keys() - {""}:
            shown = repr(self.header[self.place]) if self.header else self.place + 1
            raise InputError(self.name, f"the column {shown} is empty")
        return SheetSurvey(counts, width, is_ascii)

    def _all(self) -> Iterator[SheetRow]:
        if self._is_workbook:
            with open_bytes(self.path) as stream:
                yield from workbook_rows(stream, self.name, formatted=True)
            return
        rows = self._parsed(islice(self._lines(), self._skipped_lines, None), self.separator)
        try:
            yield from rows
        except csv.Error as error:
            cause = re.sub("unexpected end of data", "a quotation mark is never closed", str(error))
            raise InputError(
                self.name, f"not a table, at line {rows.line_num:,}: {cause}"
            ) from None

    def _parsed(self, lines: Iterable[str], separator: str, strict: bool = True) -> Any:
        spaced = separator in ",;" and self._quotes_follow_spaces
        return csv.reader(
            lines,
            delimiter=separator,
            quoting=self._quoting,
            strict=strict,
            skipinitialspace=spaced,
        )

    def _lines(self) -> Iterator[str]:
        rest = b""
        for chunk in self._chunks():
            rest += chunk
            # A carriage return at the very end may have its line feed in the next chunk.
            end = (rest.rfind(b"\n") + 1) or (rest.rfind(b"\r", 0, -1) + 1)
            yield from io.StringIO(decode(rest[:end], self.name) if end else "", newline="")
            rest = rest[end:]
        yield from io.StringIO(decode(rest, self.name) if rest else "", newline="")

    def _chunks(self) -> Iterator[bytes]:
        """Yield the file's bytes. UTF-16 comes as UTF-8, since it has no byte to cut lines at."""
        chunks = read_chunks(self.path, streamed=True)
        chunks = chain([first := next(chunks, b"")], chunks)
        if not first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield from chunks
            return
        try:
            yield from map(str.encode, codecs.iterdecode(chunks, "utf-16"))
        except UnicodeError as error:
            raise InputError(self.name, f"not text in UTF-16: {error}") from None

    def _find_dialect(self, column: str | None, suffix: str) -> None:
        lines = list(islice(self._lines(), SAMPLE_ROWS))
        self._quotes_follow_spaces = any(re.search(r'[,;] +"[^"]+"\s*(?:[,;]|$)', x) for x in lines)
        if lines and (hint := re.fullmatch(rf"sep=([{SEPARATORS}])\s*", lines[0])):
            self.separator, self._skipped_lines = hint[1], 1
        else:
            self.separator = self._separator(lines, column, suffix)
        if self.separator in ("\t", _NO_SEPARATOR):
            # Outside CSV, quotation marks that do not enclose whole cells belong to the text.
            try:
                for _ in self._parsed(self._lines(), self.separator):
                    pass
            except csv.Error:
                self._quoting = csv.QUOTE_NONE

    def _separator(self, lines: list[str], column: str | None, suffix: str) -> str:
        """Choose the mark that reveals the heading, or that cuts most rows. A list has none."""
        parsed = {}
        for separator in (*SEPARATORS, _NO_SEPARATOR):
            with suppress(csv.Error):
                rows = self._parsed(lines, separator, strict=False)
                parsed[separator] = [row for row in rows if "".join(row).strip()]
        wanted = heading(column) if column and not column.isdecimal() else None
        headed = [
            (len(row), separator == _NO_SEPARATOR, separator)
            for separator, rows in parsed.items()
            for row in rows[:TITLE_ROWS]
            if wanted and wanted in map(heading, row)
        ]
        if headed:
            return max(headed)[2]
        for separator, rows in parsed.items():
            wide = [row for row in rows if len(row) > 1]
            # People type a space after a comma, and programs do not.
            is_prose = separator != "\t" and all(c[:1] == " " for row in wide for c in row[1:])
            is_declared = suffix == "csv" and bool(rows) and len(rows[0]) > 1
            if 2 * len(wide) > len(rows) and (is_declared or not is_prose):
                return separator
        return _NO_SEPARATOR

    def _find_column(
        self,
        sample: list[list[str]],
        column: str | None,
        is_text: Callable[[str], bool],
        is_table: bool,
    ) -> tuple[int, int]:
        """Return the number of the first row of data, and the place of the texts."""
        filled = [number for number, row in enumerate(sample) if any(row)]
        if not filled:
            raise InputError(self.name, "holds no rows")
        widths = [sum(map(bool, sample[number])) for number in filled]
        # A title is narrower than the table below it.
        least = min(max(widths), max(2, max(widths) // 2))
        first = next(n for n, width in zip(filled, widths, strict=True) if width >= least)
        used = sorted({at for row in sample[first:] for at, text in enumerate(row) if text})
        if column and not (column.isdecimal() and 0 < int(column) <= used[-1] + 1):
            for number in sorted(filled[:TITLE_ROWS], key=lambda number: number < first):
                if (place := self._place_of(column, sample[number])) is not None:
                    return number + 1, place
        if column is None and len(used) == 1:
            place = used[0]
        elif column and column.isdecimal() and 0 < int(column) <= used[-1] + 1:
            place = int(column) - 1
        else:
            headings = some(map(repr, filter(None, sample[first])), _MOST_HEADINGS_SHOWN)
            problem = f"has no column {column!r}" if column else "choose a column with --column"
            raise InputError(self.name, f"{problem}; its headings are {headings}")
        is_set_apart = len(filled) > 2 and filled[1] > first + 1 and len(used) == 1
        if is_set_apart and _HEADING.fullmatch(heading(self.text(sample[filled[1]], place))):
            first = filled[1]
        row, own = sample[first], self.text(sample[first], place)
        if any(_HEADING.fullmatch(heading(text)) for text in row) and not any(map(is_number, row)):
            return first + 1, place
        if not is_table or any(map(is_number, row)) or is_text(own):
            return 0 if first == filled[0] else first, place
        warn(f"{self.name}: took the row {shown_row(row)} for a header")
        return first + 1, place

    def _place_of(self, column: str, row: list[str]) -> int | None:
        places = [at for at, text in enumerate(row) if text == column.strip()]
        places = places or [at for at, t in enumerate(row) if t and heading(t) == heading(column)]
        if len(places) > 1:
            numbers = " or ".join(str(place + 1) for place in places)
            raise InputError(self.name, f"several columns are {column!r}: give --column {numbers}")
        return places[0] if places else None


def written_text(value: Any) -> str:
    """Spell a cell as text, with the zeros that its format adds. No digit is rounded off."""
    if isinstance(value, str):
        return value
    if not isinstance(value, Formatted):
        return str(value).upper() if isinstance(value, bool) else as_text(value)
    digits = _DIGITS.fullmatch(value.format)
    if not digits or not isinstance(value.value, int | float):
        return as_text(value.value)
    text = f"{value.value * 100:.15g}" if digits[3] else as_text(value.value)
    if "e" in text:
        return text + digits[3]
    whole, _, fraction = text.partition(".")
    fraction = fraction.ljust(len(digits[2] or ""), "0")
    return (
        whole.zfill(len(digits[1]) + (whole[0] == "-"))
        + "." * bool(fraction)
        + fraction
        + digits[3]
    )


def write_rows(
    rows: Iterable[Sequence[Any]], suffix: str, separator: str = ",", is_ascii: bool = True
) -> Iterator[bytes]:
    """Yield the rows as .tsv or .csv. A CSV file keeps the `separator` if it is ";"."""
    if suffix == ".csv" and not is_ascii:
        yield codecs.BOM_UTF8  # Without this mark, Excel does not read a CSV file as UTF-8.
    escape, separator = (
        (csv_cell, separator if separator == ";" else ",") if suffix == ".csv" else (cell, "\t")
    )

    def escaped(value: Any) -> str:
        text = value if type(value) is str else written_text(value)
        if text.isalnum() or not text:
            return text
        if _HARMLESS.fullmatch(text) and separator not in text:
            return text
        return escape(unguarded([text])[0])

    lines = (separator.join(map(escaped, row)) + "\n" for row in rows)
    while chunk := "".join(islice(lines, _ROWS_PER_CHUNK)):
        yield chunk.encode(errors="replace")
