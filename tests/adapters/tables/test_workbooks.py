import io
import struct
import zipfile
from datetime import date

import pytest

from ontorank.adapters.errors import InputError
from ontorank.adapters.evidence.corpus.paragraphs import read_corpus
from ontorank.adapters.tables.choices import choosing
from ontorank.adapters.tables.table import parse_table, table_text
from tests.workbooks import workbook

ROWS = [["word1", "word2"], ["p", "q"]]
SHEET, STRINGS = "xl/worksheets/sheet2.xml", "xl/sharedStrings.xml"


def columns(data):
    return parse_table(table_text(data, "a.xlsx"), "a.xlsx").columns


def changed(changes):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(ROWS))) as old,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, part in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, part)
    return stream.getvalue()


def sheet(cells, after=""):
    return f"<worksheet><sheetData><row>{cells}</row></sheetData>{after}</worksheet>"


def test_cells_are_read_as_they_were_typed():
    values = [7157, -0.5, "007", date(2020, 9, 2), 'a\t"b"\nc', "'=1", "a; b, c", "#N/A", "β"]
    expected = ["7157", "-0.5", "007", "2020-09-02", *values[4:]]
    assert columns(workbook([ROWS[0], *([value, "x"] for value in values)]))[0] == expected


def test_several_sheets_need_a_choice():
    data = workbook(ROWS, Empty=[], Other=[["r", "s"]])
    with pytest.raises(InputError, match="'Data', 'Other': choose one with --sheet"):
        columns(data)
    with choosing([("sheet", "Other")]):
        assert columns(data) == [["r"], ["s"]]


def test_a_zip_bomb_is_refused_before_it_is_unpacked():
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        columns(changed({SHEET: b" " * (40 << 20)}))


def test_an_archive_that_understates_its_size_is_refused():
    data = changed({SHEET: b" " * 1_234_567})
    with pytest.raises(InputError, match="not a readable"):
        columns(data.replace(struct.pack("<I", 1_234_567), struct.pack("<I", 100)))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({SHEET: sheet('<c r="A1"><v>1</v></c><c r="CA1048576"><v>1</v></c>')}, "1,048,576 rows"),
        ({SHEET: sheet('<c r="XFD1"><v>1</v></c>')}, "16,384 columns"),
        (
            {
                SHEET: sheet('<c t="s"><v>0</v></c>' * 900),
                STRINGS: f"<sst><si><t>{'x' * 2_000_000}</t></si></sst>",
            },
            "its text passes the limit",
        ),
        ({SHEET: "<worksheet><sheetData><row><c>"}, "not a readable"),
        ({SHEET: sheet("")}, "holds no rows"),
    ],
    ids=["a far row", "a far column", "one long text in many cells", "cut short", "empty"],
)
def test_a_small_workbook_cannot_fill_the_memory(changes, cause):
    with pytest.raises(InputError, match=cause):
        columns(changed(changes))


def test_another_archive_is_named_as_one():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("pairs.csv", "p,q")
    with pytest.raises(InputError, match="an archive, but no"):
        columns(stream.getvalue())


@pytest.mark.parametrize("further", [[], ["id"]])
def test_a_workbook_is_a_corpus_too(tmp_path, further):
    texts = ["A coast and a forest.", 'The "sea".']
    (tmp_path / "a.xlsx").write_bytes(workbook([*further, text] for text in ["Text", *texts]))
    assert list(read_corpus([tmp_path / "a.xlsx"])) == texts
