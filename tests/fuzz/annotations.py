"""Fuzz the readers of tables and workbooks: any input is read, or refused in words.

pip install atheris
python -m tests.fuzz.annotations -max_total_time=60
"""

import io
import logging
import sys
import tempfile
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ontorank"]):
    from ontorank.adapters.errors import OntorankError
    from ontorank.adapters.tables.associations import read_associations
    from ontorank.adapters.tables.name_lists import read_names
    from ontorank.adapters.tables.pairs import read_example_pairs
    from ontorank.adapters.tables.vertex_labels import read_vertex_labels
    from ontorank.adapters.tables.workbooks import write_workbook

FOLDER = Path(tempfile.mkdtemp(prefix="fuzz-annotations-"))
ROW = "DB\tP1\tABC\tNOT|enables\tGO:1\tR:1\tIDA\t\tF\tn\t\tp\tt:1\t2019\tDB\t\t\n"
SEEDS = [
    "!gaf-version: 2.2\n" + ROW + ROW.replace("P1", '"P2"'),
    "!c\r\n" + (2 * ROW).replace("\t", ","),
    "gene\tsymbol\tqualifier\tterm\tevidence\n1\ta\tNOT\tHP:1;HP:2\tPCS\n",
    "#tax_id\tGeneID\tGO_ID\n9\t1\tGO:1\n",
    'Genes\n"a, b",1\nc;2\n',
    "query,neighbour,rank\na,b,1\n",
    "No,Left,Right,Rating\n1,car,road,3\n",
    "higher,lower,margin\na,b,1\n",
    "!gpa-version: 1.1\nDB\tP1\tNOT|enables\tGO:1\tR:1\tECO:0000314\t\t\t2020\tX\t\t\n",
    "DB:P1\tNOT\tRO:1\tGO:1\tR:1\tECO:0000314\t\t\t2020\tX\t\t\n",
    "9\t1\tGO:1\tIDA\tenables\tn\t1|2\tProcess\n",
    "GO:1\ta\tA\tB\nGO:2\tb\tA\n",
    "database_id,hpo_id,frequency\nOMIM:1,HP:1,0/3\n,HP:2,1/3\n",
]
SHEET = "xl/worksheets/sheet1.xml"
with zipfile.ZipFile(io.BytesIO(write_workbook([["gene", "a", 1], ["term", "GO:1", "b"]]))) as book:
    PARTS = {name: book.read(name) for name in book.namelist()}
MERGED = b'</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
SEEDS.append(PARTS[SHEET].replace(b"</sheetData>", MERGED).decode())


def with_sheet(xml):
    """A workbook whose sheet is the fuzzed text. Fuzzing the archive would only break checksums."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, part in (PARTS | {SHEET: xml}).items():
            archive.writestr(name, part)
    return stream.getvalue()


def meanings(text):
    return [len(text)] * text.islower()


def check(data):
    path = FOLDER / "input"
    data = data.decode(errors="ignore").encode()  # decoding is a library's slow work
    path.write_bytes(with_sheet(data) if data.startswith(b"<?xml") else data)
    with suppress(OntorankError):
        read_vertex_labels(path, or_mappings=False)
    with suppress(OntorankError):
        read_names(path, meanings)
    with suppress(OntorankError):
        read_example_pairs(path, str.islower)
    with suppress(OntorankError):
        rows = read_associations(path)
        assert len(rows.symbols) == len(rows.genes.values)
        for column in (rows.genes, rows.terms, rows.evidence):
            assert len(column.codes) == len(rows.negated)
            assert column.codes.max() < len(column.values)


def main():
    logging.disable()
    warnings.simplefilter("ignore")
    corpus = FOLDER / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_bytes(seed.encode())
    atheris.Setup([*sys.argv, f"-artifact_prefix={FOLDER}/", "-timeout=20", str(corpus)], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
