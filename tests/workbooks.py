"""Workbooks for tests, made by openpyxl, which ontorank itself does not use."""

import io

from openpyxl import Workbook


def workbook(rows, merged=(), **other_sheets):
    book = Workbook()
    for name, content in {"Data": rows, **other_sheets}.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(list(row))
    for cells in merged:
        book["Data"].merge_cells(cells)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
