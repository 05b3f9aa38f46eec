import io
import re
import zipfile
from datetime import date

import pytest
from openpyxl import load_workbook

from ontorank.adapters.errors import InputError
from ontorank.adapters.runtime import files
from ontorank.adapters.tables import workbook_parts
from ontorank.adapters.tables.text_sheet import TextSheet, written_text
from ontorank.adapters.tables.workbooks import workbook_rows
from tests.workbooks import workbook

ROWS = [["id", "tissue", "day"], *([n, f"tissue {n % 7}", date(2020, 1, 2)] for n in range(60))]


def padded_numbers(data):
    book, stream = load_workbook(io.BytesIO(data)), io.BytesIO()
    for cell in book["Data"]["A"]:
        cell.number_format = "000"
    book.save(stream)
    return stream.getvalue()


def without_places(data):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb' r="\w+"', b"", old.read(name)))
    return stream.getvalue()


def texts(data):
    rows = workbook_rows(io.BytesIO(data), "a.xlsx", formatted=True)
    return [[written_text(cell) for cell in row if cell != ""] for row in rows]


@pytest.mark.parametrize("size", [97, 700, 1 << 20])
def test_a_workbook_gives_the_same_rows_in_windows_of_any_size(monkeypatch, size):
    monkeypatch.setattr(workbook_parts, "WINDOW_BYTES", size)
    expected = [ROWS[0], *([f"{n:03}", text, "2020-01-02"] for n, text, _ in ROWS[1:])]
    assert texts(without_places(padded_numbers(workbook(ROWS)))) == expected
    for row in expected[10:40]:
        row[1] = "tissue 2"
    gap = [[]] * 30
    data = padded_numbers(workbook([*ROWS, *gap, ["end"]], merged=["B11:B40"]))
    assert texts(data) == [*expected, *gap, ["end"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_text_file_gives_the_same_rows_in_chunks(tmp_path, monkeypatch, encoding, end):
    monkeypatch.setattr(files, "_CHUNK_BYTES", 9)
    rows = [[str(n), "Ċ𝛼" * (n % 5) + "x"] for n in range(40)]
    lines = ["id\ttissue", *map("\t".join, rows)]
    (tmp_path / "a.txt").write_bytes((end.join(lines) + end).encode(encoding))
    assert list(TextSheet(tmp_path / "a.txt", "tissue").rows()) == rows


def test_utf16_that_is_cut_short_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes("kidney\nliver".encode("utf-16")[:-1])
    with pytest.raises(InputError, match="not text in UTF-16"):
        TextSheet(tmp_path / "a.txt", None)
