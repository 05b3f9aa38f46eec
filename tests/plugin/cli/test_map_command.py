import csv
import io
import json
import sys
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
import rdflib

from tests.cell_types import write_cells
from tests.sssom_package import sssom_module

ROWS = [["id", "cell type"], ["007", " nuetrophils"], ["", ""], ["008", "N/A"], ["-", "kidney"]]
MAP = "map", "in.csv", "cells.obo", "--column", "cell type"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_cells(Path("cells.obo"))
    save("in.csv", ROWS)


def save(name, rows, separator=",", encoding="utf-8"):
    with Path(name).open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def rows_of(name, separator=","):
    with Path(name).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_rows_come_out_as_they_went_in(cli, separator, encoding):
    save("in.csv", [["Café, March"], [], *ROWS], separator, encoding)
    done = cli(*MAP, "-o", "out.csv")
    assert done == (0, "", "ontorank: 2 rows mapped, 0 doubtful, 1 unmapped, 1 empty\n")
    title, gap, *rows = rows_of("out.csv", ";" if separator == ";" else ",")
    assert (title, gap, [row[:2] for row in rows]) == (["Café, March"], [], ROWS)
    assert rows[0][2:] == ["term_id", "term_label", "score", "matched_name"]
    assert [row[2] for row in rows[1:]] == ["CC:3", "", "", "CC:11"]


@pytest.mark.parametrize(
    "text",
    [
        "left kidney, frozen\n\nartery, renal",
        'tissue\r\n"left kidney, frozen"\r\n\r\nartery, renal',
    ],
)
def test_a_piped_list_keeps_its_commas(cli, monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    rows = [line.split("\t")[:2] for line in cli("map", "-", "cells.obo").out.splitlines()]
    assert rows[1:] == [["left kidney, frozen", "CC:12"], ["", ""], ["artery, renal", "CC:13"]]


def test_a_column_by_number_and_further_terms(cli):
    save("in.csv", [["1", "left kidneys"]])
    header, row = (x.split("\t") for x in cli(*MAP[:-1], 2, "--top", 2).out.splitlines())
    assert header[6] == "term_id_2"
    assert (row[2], row[6]) == ("CC:12", "CC:11")


def test_a_workbook_keeps_its_formats_and_gets_no_formula(cli):
    book = openpyxl.Workbook()
    for row in ["n", "day", "text"], [7, datetime(2020, 1, 2), "CC:16"], [], ["01", 0.5, "kidney"]:
        book.active.append(row)
    book.active["A2"].number_format, book.active["B2"].number_format = "000", "dd/mm/yyyy"
    book.save("in.xlsx")
    assert not cli(
        "map", "in.xlsx", "cells.obo", "--column", "text", "-o", "o.xlsx", "-o", "o.csv"
    ).status
    sheet = openpyxl.load_workbook("o.xlsx").active
    assert [(cell.value, cell.number_format) for cell in sheet[2][:2]] == [
        (7, "000"),
        (datetime(2020, 1, 2), "dd/mm/yyyy"),
    ]
    assert (sheet["E2"].data_type, sheet["A4"].value, sheet["D4"].value) == ("s", "01", "CC:11")
    assert rows_of("o.csv")[1][:5] == [
        "007",
        "2020-01-02",
        "CC:16",
        "CC:16",
        "'=cmd() <b>organ</b>",
    ]


def test_sssom_triples_and_the_report(cli):
    save("in.csv", [*ROWS, ["9", "kidney"], ["10", "CC:16"]])
    for cut_off in "0.5", "0.4":  # Each may be written again.
        outputs = "-o", "o.sssom.tsv", "-o", "o.ttl", "-o", "o.html"
        assert cli(*MAP, *outputs, "--min-confidence", cut_off).status == 0
    assert len(list(rdflib.Graph().parse("o.ttl").subject_objects(rdflib.SKOS.exactMatch))) == 3
    assert "&lt;b&gt;organ" in Path("o.html").read_text()
    table = sssom_module("parsers").parse_sssom_table("o.sssom.tsv").df
    assert set(table["subject_type"]) == {"rdfs literal"}
    assert set(table["subject_label"]) == {"nuetrophils", "kidney", "CC:16"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([*MAP[:-1], "organ"], "has no column 'organ'; its headings are 'id', 'cell type'"),
        (MAP[:3], "choose a column with --column; its headings are 'id', 'cell type'"),
        (["map", "empty.csv", "cells.obo", "--column", "b"], "the column 'b' is empty"),
        (["map", "open.csv", "cells.obo", "--column", "b"], "a quotation mark is never closed"),
        ([*MAP, "--under", "plant"], "unknown term 'plant'"),
        ([*MAP, "-o", "in.csv", "--force"], "this is an input"),
        ([*MAP, "-o", "empty.csv"], "is not a result"),
        ([*MAP, "--top", "0"], "top must be"),
        ([*MAP, "--examples", "empty.csv"], "has no column 'term_id'"),
    ],
)
def test_bad_input_gives_one_line_and_changes_nothing(cli, words, message):
    save("empty.csv", [["a", "b"], ["1", ""]])
    Path("open.csv").write_text('a,b\n1,"kidney\n2,organ\n')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = cli(*words, "-o", "new.csv")
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert message in done.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("cells", "answer"),
    [
        ({2: "CC:4"}, "CC:4"),
        ({3: "macrophage"}, "CC:4"),
        ({2: ""}, ""),
        (dict.fromkeys(range(2, 6), ""), ""),
    ],
)
def test_a_correction_is_never_overwritten_and_is_reused(cli, cells, answer):
    save("in.csv", [*ROWS, ["9", "nuetrophils"]])
    assert cli(*MAP, "-o", "out.csv", "--min-confidence", 0.95).status == 0
    assert cli(*MAP, "-o", "out.csv").status == 0
    rows = rows_of("out.csv")
    rows[1] = [cells.get(at, cell) for at, cell in enumerate(rows[1])]
    save("out.csv", rows)
    assert "holds someone's work" in cli(*MAP, "-o", "out.csv").err
    assert rows_of("out.csv") == rows
    assert cli(*MAP, "--examples", "out.csv", "-o", "next.csv").status == 0
    assert cli(*MAP, "--examples", "out.csv", "-o", "next.csv").status == 0
    assert [row[2] for row in rows_of("next.csv")[1:]] == [answer, "", "", "CC:11", answer]


def test_explain_takes_a_column(cli):
    explain = "explain", *MAP[1:]
    assert "CC:3 “neutrophil”" in cli(*explain, "nuetrophils").out
    found = json.loads(cli(*explain, "nuetrophils", "kidney", "--json").out)
    assert (found["match"]["term_id"], found["is_mapped"]) == ("CC:11", False)


def test_a_terminal_gets_aligned_columns(cli, monkeypatch):
    save("in.csv", [["A title"], ["n", "n", "cell type"], ["1", "\x1b[2J", "kidney"], ["22"]])
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    header, row, last = cli(*MAP).out.splitlines()
    assert header.split()[:5] == ["n", "n", "cell", "type", "term_id"]
    assert (header.index("term_id"), "\x1b" in row, last) == (row.index("CC:11"), False, "22")
