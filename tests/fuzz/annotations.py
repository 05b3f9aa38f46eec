"""Fuzz the readers of annotations and lists: any input is read, or refused in words.

pip install atheris
python -m tests.fuzz.annotations -max_total_time=60
"""

import logging
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ontorank"]):
    from ontorank.adapters.errors import OntorankError
    from ontorank.adapters.tables.associations import read_associations
    from ontorank.adapters.tables.name_lists import read_names
    from ontorank.adapters.tables.pairs import read_example_pairs

FOLDER = Path(tempfile.mkdtemp(prefix="fuzz-annotations-"))
ROW = "DB\tP1\tABC\tNOT|enables\tGO:1\tR:1\tIDA\t\tF\tn\t\tp\tt:1\t2019\tDB\t\t\n"
SEEDS = [
    "!gaf-version: 2.2\n" + ROW + ROW.replace("P1", '"P2"'),
    "!c\r\n" + (2 * ROW).replace("\t", ","),
    "gene\tsymbol\tqualifier\tterm\tevidence\n1\ta\tNOT\tHP:1;HP:2\tPCS\n",
    "#tax_id\tGeneID\tGO_ID\n9\t1\tGO:1\n",
    'Genes\n"a, b",1\nc;2\n',
    "query,neighbour,rank\na,b,1\n",
]


def check(data):
    path = FOLDER / "input"
    path.write_bytes(data.decode(errors="ignore").encode())  # decoding is a library's slow work
    with suppress(OntorankError):
        read_names(path, str.islower)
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
    corpus = FOLDER / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(SEEDS):
        (corpus / str(number)).write_bytes(seed.encode())
    atheris.Setup([*sys.argv, f"-artifact_prefix={FOLDER}/", "-timeout=20", str(corpus)], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
