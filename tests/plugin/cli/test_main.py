"""What holds for every command: its options, its tables, and the encoding of its output."""

import os
import subprocess
import sys

import pytest

from tests.workbooks import workbook

TURTLE = """@prefix : <http://example.org/{0}#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . <http://example.org/β{0}> a owl:Ontology .
:Cell a owl:Class ; rdfs:label "cell" .
:B a owl:Class ; rdfs:label "β cell" ; rdfs:subClassOf :Cell .
"""


@pytest.mark.parametrize(
    "words",
    [
        "similar go-excerpt --list a --list b",
        "align a b --examples x --top 3 --examples=y",
        "relate --pairs a --pair b",
        "train relate r -o a --output b",
        "evaluate a b --at 1 --at 5",
        "serve --port 1 --port 2",
        "info a --imports none --imports local",
    ],
)
def test_an_option_of_one_value_is_refused_twice(cli, words):
    status, _, said = cli(*words.split())
    assert status == 2
    assert "is given twice" in said


def test_the_same_value_may_be_repeated(cli):
    assert cli("info", "go-excerpt", "--imports", "none", "--imports", "none").status == 0


def test_a_column_and_a_sheet_can_be_chosen(cli, tmp_path):
    rows = [["gene", "protein", "term"], ["A", "P1", "GO:0006281"], ["B", "P2", "GO:0006302"]]
    (path := tmp_path / "a.xlsx").write_bytes(workbook(rows, Notes=[["by", "me"]]))
    words = ["genes", "go-excerpt", path, "P1", "P2"]
    assert "--sheet" in cli(*words).err
    assert "--column gene=" in cli(*words, "--sheet", "Data").err
    status, out, said = cli(*words, "--sheet", "Data", "--column", "gene=Protein")
    assert (status, said) == (0, "")
    assert out.splitlines()[1].startswith("P1\tP2\t")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("explain a.ttl b.ttl B", b"\\u03b2 cell"),
        ("info a.ttl", b"\\u03b2a"),
        ("similar a.ttl B Cell", "β cell".encode()),
        ("train paper a.ttl --folds 0 -o β.json", b"\\u03b5 = "),
    ],
)
def test_output_in_a_windows_code_page(tmp_path, words, expected):
    for name in "ab":
        (tmp_path / f"{name}.ttl").write_text(TURTLE.format(name), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "ontorank", *words.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_result_is_written_twice_and_read_back(cli, tmp_path, suffix):
    path, terms = tmp_path / f"out{suffix}", ["DNA repair", "nucleus", "cell cycle"]
    for _ in range(2):
        assert cli("similar", "go-excerpt", *terms, "-o", path).status == 0
    assert cli("similar", "go-excerpt", "--pairs", path) == cli("similar", "go-excerpt", *terms)
