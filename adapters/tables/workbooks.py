"""Excel workbooks (.xlsx), read by calamine and written by XlsxWriter."""

import io
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from string import digits
from typing import Any, BinaryIO, NamedTuple
from xml.etree import ElementTree

from ontorank.adapters.errors import InputError, OutputError
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.tables.cells import as_text
from ontorank.adapters.tables.choices import chosen, mark_used
from ontorank.adapters.tables.workbook_parts import MAX_CELLS, WorkbookParts, column_number

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_WIDEST_COLUMN = 50
_VERDICTS = ["accepted", "rejected", "unsure"]  # offered in a column of verdicts
# With a fixed date, the same table gives the same bytes. Saving it again changes the date.
_AUTHOR, _WRITTEN_ON = "ontorank", datetime(1980, 1, 1)

_BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, UnicodeError)
_PLAIN_FORMATS = ("General", "@")


class Formatted(NamedTuple):
    """A number or a date, with the format in which Excel shows it."""

    value: Any
    format: str


def read_workbook(data: bytes, source: object) -> list[list[Any]]:
    """Return the rows of a workbook's one sheet, or of the sheet that the user chose.

    A formula gives its last result, and a cell that is merged over rows stands in each of them.
    """
    rows = list(workbook_rows(io.BytesIO(data), source))
    width = max(map(len, rows), default=0)
    for row in rows:
        row += [""] * (width - len(row))
    return rows


def workbook_rows(stream: BinaryIO, source: object, formatted: bool = False) -> Iterator[list[Any]]:
    """Yield the rows of `read_workbook` in bounded memory, with empty cells at their ends or not.

    If they are `formatted`, numbers and dates that have a number format are `Formatted`.
    """
    from python_calamine import CalamineError

    try:
        book = WorkbookParts(stream, source)
        if name := _chosen_sheet(book, source):
            formats = _number_formats(book) if formatted else {}
            yield from _sheet_rows(book, name, formats, source)
    except (CalamineError, SyntaxError, LookupError, ValueError, *_BROKEN_ARCHIVE) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(source, f"not a readable .xlsx workbook: {error}") from None


def _chosen_sheet(parts: WorkbookParts, source: object) -> str:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(parts.archive({}))
    names = [name for name in chosen("sheet") if name in book.sheet_names]
    for name in names:
        mark_used("sheet", name)
    names = names or [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if len(names) > 1:
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        names = [sheet.name for sheet in sheets if sheet.start is not None]
    if len(names) > 1:
        listed = ", ".join(repr(name) for name in names[:20])
        raise InputError(source, f"has the sheets {listed}: choose one with --sheet")
    return names[0] if names else ""


def _sheet_rows(
    book: WorkbookParts, name: str, formats: dict[str, str], source: object
) -> Iterator[list[Any]]:
    from python_calamine import CalamineWorkbook, CellError

    part, done, merged = book.part_of(name), 0, dict[tuple[int, int], Any]()
    for window in book.windows(part):
        copy = CalamineWorkbook.from_filelike(book.archive({part: window}))
        sheet = copy.get_sheet_by_name(name, load_merged_cells=True)
        if sheet.start is None:
            continue
        first, left = sheet.start
        if first < done:
            raise InputError(source, "its rows are out of order: save it again")
        rows: list[list[Any]] = [[""] * (left + sheet.width) for _ in range(done, first)]
        rows += (
            [""] * left + [c.value if isinstance(c, CellError) else c for c in row]
            for row in sheet.to_python(preserve_errors=True)
        )
        for number, column, shown in _formatted_cells(window, formats) if formats else ():
            row = rows[number - done] if 0 <= number - done < len(rows) else []
            if column < len(row) and not isinstance(row[column], str | bool):
                row[column] = Formatted(row[column], shown)
        room = MAX_CELLS
        for (top, column), (bottom, _) in sheet.merged_cell_ranges:
            covered = rows[max(top - done, 0) : max(bottom + 1 - done, 0)]
            if (room := room - len(covered)) < 0:
                raise InputError(source, f"its merged cells pass the limit of {MAX_CELLS:,}")
            if covered and top >= done and column < len(covered[0]):
                merged[top, column] = covered[0][column]
            for row in covered if (top, column) in merged else ():
                row += [""] * (column + 1 - len(row))
                row[column] = merged[top, column]
        done += len(rows)
        yield from rows


def _number_formats(book: WorkbookParts) -> dict[str, str]:
    """Return the number format of each style that has one. calamine tells none."""
    if not any(name.lower().endswith("styles.xml") for name in book.parts):
        return {}
    styles = book.tree("styles.xml")
    numbers = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf")]
    if set(numbers) <= {0, 49}:  # General and text. This spares the import.
        return {}
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILTIN_FORMATS | {int(f.attrib["numFmtId"]): f.attrib["formatCode"] for f in own}
    found = {str(style): codes.get(number, "General") for style, number in enumerate(numbers)}
    return {style: code for style, code in found.items() if code not in _PLAIN_FORMATS}


def _formatted_cells(sheet: bytes, formats: dict[str, str]) -> Iterator[tuple[int, int, str]]:
    """Yield rows, columns and formats. A row or a cell without a place follows the last one."""
    column_of, number = cache(lambda letters: column_number(letters.encode())), 0
    for row in ElementTree.fromstring(sheet).iterfind("{*}sheetData/{*}row"):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row:
            place = cell.get("r")
            column = column_of(place.rstrip(digits)) if place else column + 1
            if shown := formats.get(cell.get("s", "0")):
                yield number - 1, column - 1, shown


def write_workbook(columns: Sequence[Sequence[str | float]]) -> bytes:
    """Return a workbook of one sheet. Each column begins with its heading."""
    _check_fits(len(columns[0]), len(columns), 0)
    return write_workbook_rows(progress(zip(*columns, strict=True), "writing", len(columns[0])))


def write_workbook_rows(rows: Iterable[Sequence[Any]], header: int = 0) -> bytes:
    """Return a workbook of one sheet, whose row number `header` holds the headings.

    Text is stored as text, so it never becomes a formula, a number, a date or a link.
    """
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxFileError

    stream, rows = io.BytesIO(), iter(rows)
    top = list(islice(rows, header + 100))
    with tempfile.TemporaryDirectory() as folder:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": folder})
        book.set_properties({"author": _AUTHOR, "created": _WRITTEN_ON})
        sheet = book.add_worksheet()
        style = cache(lambda bold, shown: book.add_format({"num_format": shown, "bold": bold}))
        sheet.freeze_panes(header + 1, 0)
        for place, column in enumerate(zip_longest(*top[header:])):
            width = max(len(as_text(getattr(value, "value", value))) for value in column)
            sheet.set_column(place, place, min(width + 2, _WIDEST_COLUMN))
        row = 0
        try:
            for row, cells in enumerate(chain(top, rows)):
                longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
                _check_fits(row + 1, len(cells), longest)
                own_style = partial(style, row == header)
                for place, value in enumerate(cells):
                    _write_cell(sheet, (row, place), value, own_style)
            if "verdict" in top[header] and row > header:
                place = list(top[header]).index("verdict")
                choices = {"validate": "list", "source": _VERDICTS, "show_error": False}
                sheet.data_validation(header + 1, place, row, place, choices)
                sheet.autofilter(header, 0, row, len(top[header]) - 1)
        finally:
            try:
                book.close()
            except XlsxFileError as error:
                raise OutputError(f"the workbook cannot be written: {error}") from None
    return stream.getvalue()


def _write_cell(sheet: Any, at: tuple[int, int], value: Any, style: Callable[[str], Any]) -> None:
    if isinstance(value, Formatted):
        sheet.write(*at, value.value, style(value.format))
    elif isinstance(value, date | time | timedelta):
        sheet.write_string(*at, as_text(value), style("@"))
    elif not isinstance(value, str):
        sheet.write(*at, value)
    elif value.startswith("<r>"):  # write_string would take this for its own markup
        sheet.write_rich_string(*at, "<", "r", value[2:], style("@"))
    elif value:
        sheet.write_string(*at, value, style("@"))


def is_unedited_workbook(path: Path) -> bool:
    """Tell whether `write_workbook` made a file, and no other program has saved it since."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open("docProps/core.xml") as part:
            properties = part.read(10_000).decode(errors="replace")
    except (KeyError, *_BROKEN_ARCHIVE):
        return False
    marks = f">{_AUTHOR}</cp:lastModifiedBy>", f">{_WRITTEN_ON.isoformat()}Z</dcterms:modified>"
    return all(mark in properties for mark in marks)


def _check_fits(rows: int, columns: int, longest: int) -> None:
    for size, limit, what in (
        (rows, _EXCEL_ROWS, "rows"),
        (columns, _EXCEL_COLUMNS, "columns"),
        (longest, _EXCEL_CHARACTERS, "characters in one cell"),
    ):
        if size > limit:
            raise OutputError(
                f"{size:,} {what} pass Excel's limit of {limit:,}: write .tsv or .csv"
            )
