"""Excel workbooks (.xlsx), read by calamine and written by XlsxWriter."""

import io
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ontorank.adapters.errors import InputError, OutputError
from ontorank.adapters.runtime.progress import progress
from ontorank.adapters.tables.cells import MAX_COLUMNS, as_text
from ontorank.adapters.tables.choices import chosen, mark_used

MAX_WORKBOOK_BYTES = 1 << 30
"""The most that a workbook may hold once unpacked, and the most text that its cells may hold."""
MAX_CELLS = 30_000_000
"""The most cells, empty ones included, from a sheet's first cell to its last row and column."""

_MAX_EXPANSION = 100  # real workbooks unpack to between 5 and 30 times their size
_ALWAYS_ALLOWED_BYTES = 32 << 20
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_WIDEST_COLUMN = 50
_VERDICTS = ["accepted", "rejected", "unsure"]  # offered in a column of verdicts
# With a fixed date, the same table gives the same bytes. Saving it again changes the date.
_AUTHOR, _WRITTEN_ON = "ontorank", datetime(1980, 1, 1)

_BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, UnicodeError)
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7}+)(\d{1,9}+)["'][^<>/]{0,200}+>""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si\b")
_WHOLE_VALUE = re.compile(rb"v>(\d{1,9}+)<")


class Formatted(NamedTuple):
    """A number or a date, with the format in which Excel shows it."""

    value: Any
    format: str


def read_workbook(data: bytes, source: object) -> list[list[Any]]:
    """Return the rows of a workbook's one sheet, or of the sheet that the user chose.

    A formula gives its last result, and a cell that is merged over rows stands in each of them.
    """
    return read_named_sheet(data, source)[1]


def read_named_sheet(data: bytes, source: object) -> tuple[str, list[list[Any]]]:
    """Do the work of `read_workbook`, and return the sheet's name too."""
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(unpacked(data, source))
        names = [name for name in chosen("sheet") if name in book.sheet_names]
        for name in names:
            mark_used("sheet", name)
        names = names or [
            s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
        ]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        if len(names) > 1:
            names = [sheet.name for sheet in sheets if sheet.start is not None]
        if len(names) > 1:
            listed = ", ".join(repr(name) for name in names[:20])
            raise InputError(source, f"has the sheets {listed}: choose one with --sheet")
        if not names:
            return "", []
        sheet = book.get_sheet_by_name(names[0], load_merged_cells=True)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (CalamineError, *_BROKEN_ARCHIVE) as error:
        raise InputError(source, f"not a readable .xlsx workbook: {error}") from None
    room = MAX_CELLS
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        covered = rows[top : bottom + 1]
        if (room := room - len(covered)) < 0:
            raise InputError(source, f"its merged cells pass the limit of {MAX_CELLS:,}")
        if covered and column < len(covered[0]):
            for row in covered:
                row[column] = covered[0][column]
    return names[0], [[c.value if isinstance(c, CellError) else c for c in row] for row in rows]


def unpacked(data: bytes, source: object) -> io.BytesIO:
    """Check a workbook against the limits, and return its XML parts in an uncompressed archive.

    calamine is given this copy, since it would unpack more than an archive declares.
    """
    limit = min(max(len(data) * _MAX_EXPANSION, _ALWAYS_ALLOWED_BYTES), MAX_WORKBOOK_BYTES)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [m for m in archive.infolist() if m.filename.lower().endswith((".xml", ".rels"))]
        if not any(member.filename.lower().endswith("workbook.xml") for member in members):
            raise InputError(source, "an archive, but no .xlsx workbook: save it as .xlsx or CSV")
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise zipfile.BadZipFile("it is compressed in a way that Excel does not use")
        if sum(member.file_size for member in members) > limit:
            raise InputError(source, f"unpacks to more than the limit of {limit >> 20} MB")
        parts = {m.filename: archive.open(m).read(m.file_size) for m in members}
    shared = b"".join(part for name, part in parts.items() if "sharedstrings" in name.lower())
    lengths = list(map(len, _SHARED_STRING.split(shared)[1:]))
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as plain:
        for name, part in parts.items():
            _check_sheet(part, lengths, source)
            plain.writestr(name, part)
    copy.seek(0)
    return copy


def _check_sheet(xml: bytes, shared_lengths: Sequence[int], source: object) -> None:
    """Refuse a small sheet that would fill the memory, by far-off cells or by repeated text."""
    letters, height = set(), 0
    for match in _FILLED_CELL.finditer(xml):
        letters.add(match[1])
        height = max(height, int(match[2]))
    width = max(map(_column_number, letters), default=0)
    if width > MAX_COLUMNS or width * height > MAX_CELLS:
        cause = f"passes the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
        raise InputError(source, f"a sheet of {height:,} rows and {width:,} columns {cause}")
    if max(shared_lengths, default=0) * xml.count(b"v>") > MAX_WORKBOOK_BYTES:
        numbers = (int(match[1]) for match in _WHOLE_VALUE.finditer(xml))
        if sum(shared_lengths[n] for n in numbers if n < len(shared_lengths)) > MAX_WORKBOOK_BYTES:
            raise InputError(source, f"its text passes the limit of {MAX_WORKBOOK_BYTES >> 20} MB")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**n for n, letter in enumerate(letters.upper()[::-1]))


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
