import csv
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.errors import OutputError
from ontorank.adapters.tables.columns import Coded, lay_out, numbers, texts
from ontorank.adapters.tables.table import parse_table, table_text
from ontorank.adapters.tables.writer import TABLE_SUFFIXES, write_table

RISKY = ["=1+1", "+x", "-x", "@A1", "{=A1}", "007", "SEPT2", "http://a.org", "<r><t>x</t></r>", "β"]
PIECES = st.sampled_from([*RISKY, *"'\",;\t\n|", "_x0041_"])


def written(columns, suffix):
    return b"".join(write_table(columns, suffix))


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
@given(st.lists(st.lists(PIECES, min_size=1, max_size=4).map("".join), min_size=1, max_size=8))
def test_what_is_written_reads_back(suffix, texts):
    texts = [text.strip() or "x" for text in texts]
    scores = np.arange(len(texts), dtype=np.float32) / 10 - np.float32(0.1)
    data = written({"word1": texts, "word2": texts[::-1], "score": scores}, suffix)
    table = parse_table(table_text(data, "a"), "a")
    assert table.columns[:2] == [texts, texts[::-1]]
    assert table.numbers(table.columns[2]).astype(np.float32).tolist() == scores.tolist()


def test_a_workbook_holds_text_as_text_and_scores_as_numbers():
    scores = np.array([np.nan] + [0.1] * (len(RISKY) - 1), dtype=np.float32)
    columns = {"=name": Coded(RISKY, np.arange(len(RISKY))), "score": scores}
    data = written(columns, ".xlsx")
    names, numbers = openpyxl.load_workbook(io.BytesIO(data)).active.columns
    assert [(c.value, c.data_type) for c in names] == [(text, "s") for text in ["=name", *RISKY]]
    assert [cell.value for cell in numbers[:3]] == ["score", None, 0.1]
    assert data == written(columns, ".xlsx")


def test_csv_guards_formulas_and_is_marked_only_where_excel_needs_it():
    assert written({"a": ["=1", "x;y"], "b": ["1,2", ""]}, ".csv") == b'a,b\n\'=1,"1,2"\n"x;y",\n'
    data = written({"a": ["β"]}, ".csv")
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [["a"], ["β"]]


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_a_table_without_rows_has_its_header(suffix):
    data = written({"word1": [], "word2": [], "score": np.zeros(0)}, suffix)
    table = parse_table(table_text(data, "a"), "a")
    assert (table.header, len(table)) == (["word1", "word2", "score"], 0)


@pytest.mark.parametrize("values", [["x" * 40_000], np.zeros(1 << 20)], ids=["a cell", "rows"])
def test_what_excel_cannot_hold_is_refused_and_not_cut(values):
    with pytest.raises(OutputError, match="Excel's limit"):
        written({"a": values}, ".xlsx")


def test_rows_of_every_length_are_laid_out_as_a_join_would():
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abβ"), length)) for length in range(300)]
    first, second = random.integers(len(words), size=(2, 33_000))
    scores = np.where(first % 3, second / 8, np.nan)
    parts = texts(words, first), b"", numbers(scores, b"<,", b">"), texts(words, second), b"\n"
    shown = ["" if np.isnan(score) else f"<,{score}>" for score in scores]
    rows = (f"{words[a]}{s}{words[b]}\n" for a, s, b in zip(first, shown, second, strict=True))
    assert b"".join(lay_out(len(scores), *parts)).decode().split("\n") == "".join(rows).split("\n")
