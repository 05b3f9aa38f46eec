"""A workbook's rows with their number formats, so that 007 stays 007 and a date stays a date."""

import io
import re
import warnings
import zipfile
from typing import Any

from ontorank.adapters.errors import InputError
from ontorank.adapters.tables.cells import as_text
from ontorank.adapters.tables.workbooks import Formatted, read_named_sheet, unpacked

_PLAIN_FORMATS = ("General", "@")
_FORMAT_IN_USE = re.compile(rb"""xf [^>]*numFmtId=["'](?!0["']|49["'])""")
_DIGITS = re.compile(r"(0+)(?:\.(0+))?(%?)")


def formatted_rows(data: bytes, source: object) -> list[list[Any]]:
    """Return the rows that `read_workbook` gives, in which cells may be `Formatted`."""
    name, rows = read_named_sheet(data, source)
    copy = unpacked(data, source)
    with zipfile.ZipFile(copy) as archive:
        styles = [archive.read(part) for part in archive.namelist() if part.endswith("styles.xml")]
    if not rows or not any(map(_FORMAT_IN_USE.search, styles)):
        return rows
    for top, left, number_format in _number_formats(copy, name, len(rows), len(rows[0]), source):
        if not isinstance(rows[top][left], str | bool):
            rows[top][left] = Formatted(rows[top][left], number_format)
    return rows


def _number_formats(
    workbook: io.BytesIO, name: str, height: int, width: int, source: object
) -> list[tuple[int, int, str]]:
    """List the cells that have a format. calamine is far quicker at values, but tells none."""
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):
        try:
            sheet = load_workbook(workbook, read_only=True, data_only=True, keep_links=False)[name]
            return [
                (top, left, cell.number_format)
                for top, row in enumerate(sheet.iter_rows(1, height, 1, width))
                for left, cell in enumerate(row)
                if cell.value is not None and cell.number_format not in _PLAIN_FORMATS
            ]
        except (LookupError, ValueError, TypeError, SyntaxError, OSError) as error:
            raise InputError(source, f"its number formats cannot be read: {error}") from None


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
