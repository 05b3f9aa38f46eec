import random
import warnings

import numpy as np
import pytest

from ontorank.adapters.errors import InputError
from ontorank.adapters.tables import byte_cells, long_tables
from ontorank.adapters.tables.byte_cells import CellNumbers
from ontorank.adapters.tables.pairs import PairTable

NAMES = ["GO:0006281", "GO:0006302", "café", "x", "http://example.org/a#b", "'=1", "7157"]
FORMS = {
    "tabs": ("", "{a}\t{b}\n"),
    "Windows": ("term1,term2\r\n", "{a},{b}\r\n"),
    "spaces": ("", "{a} {b}\n"),
    "padded": ("My pairs\n", "{a} ; {b}\n"),
    "R": ('"","term1","term2"\n', '"{n}","{a}","{b}"\n'),
    "reordered": ("# made by hand\nscore\tobject\tsubject\n", "0.{n}\t{b}\t{a}\n"),
}
ODD_ROWS = [
    "",
    " ",
    "# a{s}b",
    "#{s}b",
    "a",
    "a{s}",
    "{s}",
    'a"{s}b',
    '"a{s}b"{s}c',
    "a{s}b\rc{s}d",
]
ODD_ROWS += ['"a{s}b\nc"{s}d', "a{s}b{s}c{s}d", '"a""b"{s}""', "a" * 1001 + "{s}b", '1{s}"# c"{s}d']


def outcome(path):
    with warnings.catch_warnings(record=True, action="always") as said:
        try:
            values, codes = (table := PairTable.read(path)).names()
        except InputError as error:
            return str(error), [], 0
    return [values[code] for code in codes], [str(s.message) for s in said], len(table.rest.codes)


@pytest.mark.parametrize("form", FORMS)
def test_a_long_table_reads_as_the_one_table_reader_has_it(tmp_path, monkeypatch, form):
    (head, row), draw, path = FORMS[form], random.Random(0).choice, tmp_path / "pairs"
    rows = [row.format(n=n, a=f"{draw(NAMES)}x", b=draw(NAMES)) for n in range(1, 1200)]
    separator = next(mark for mark in "\t,; " if mark in row)
    monkeypatch.setattr(long_tables, "_BYTES_PER_BLOCK", 500)
    for odd in [None, *ODD_ROWS]:
        inserted = [] if odd is None else [odd.format(s=separator) + "\n"]
        path.write_text("".join([head, *rows[:-90], *inserted, *rows[-90:]]), newline="")
        monkeypatch.setattr(long_tables, "TOP_BYTES", 1 << 30)
        *expected, _ = outcome(path)
        monkeypatch.setattr(long_tables, "TOP_BYTES", 12_000)
        *found, cut_as_arrays = outcome(path)
        assert found == expected, odd
        assert cut_as_arrays or odd is not None


def test_cells_are_numbered_as_a_dictionary_would(monkeypatch):
    monkeypatch.setattr(byte_cells, "_FIRST_SLOT_BITS", 2)
    numbers, expected, draw = CellNumbers(), {}, random.Random(0)
    for count in (0, 1, 500, 3, 5000):
        cells = [
            b"a" * draw.randrange(18) + bytes(draw.choices(b"\0ab", k=3))[: n % 4]
            for n in range(count)
        ]
        ends = np.cumsum([0, *map(len, cells)])
        found = numbers.of(b"".join(cells), ends[:-1], ends[1:])
        assert found.tolist() == [expected.setdefault(cell, len(expected)) for cell in cells]


def test_a_long_sorted_frame_of_r_keeps_its_columns(tmp_path, monkeypatch):
    rows = (f'"{n}"\t0.{n}\t"a{n}"\t"b{n}"\n' for n in range(600, 0, -1))
    (path := tmp_path / "pairs").write_text('"score"\t"subject"\t"object"\n' + "".join(rows))
    monkeypatch.setattr(long_tables, "TOP_BYTES", 5000)
    assert outcome(path)[0] == [f"{side}{n}" for n in range(600, 0, -1) for side in "ab"]
