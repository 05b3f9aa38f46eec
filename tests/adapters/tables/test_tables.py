import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank import OntorankError
from ontorank.adapters.tables.pairs import read_pairs, read_rated_pairs
from ontorank.adapters.tables.table import parse_table

PAIRS = (["coast", "ice cream", "café"], ["forest", "cone", "tea"])


def saved(tmp_path, data):
    (tmp_path / "pairs").write_bytes(data if isinstance(data, bytes) else data.encode())
    return tmp_path / "pairs"


CLEAN = "coast\tforest\t1.5\nice cream\tcone\t3\ncafé\ttea\t0.25\n"
COMMAS = CLEAN.replace("\t", ",")
RATED = {
    "clean": CLEAN,
    "commas": COMMAS,
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "quoted decimal commas": 'coast,forest,"1,5"\nice cream,cone,3\ncafé,tea,"0,25"',
    "bars": CLEAN.replace("\t", " | "),
    "spaces": 'coast  forest 1.5\n"ice cream" cone 3\ncafé tea 0.25 \n',
    "header": "Word 1\tWord 2\tHuman (mean)\n" + CLEAN,
    "unknown header": "Wort,Partner,Urteil\n" + COMMAS,
    "title": "Pairs, rated in 2024\n\n" + CLEAN,
    "title with the separator": "Pairs, rated in 2024\n\nword1,word2,score\n" + COMMAS,
    "title with the separator and no header": "Pairs, rated in 2024\n\n" + COMMAS,
    "padded title": "Pairs,,\n,,\n" + COMMAS + ",,\n",
    "comments": "# by hand\n" + CLEAN.replace("3\n", "3\n# more\n"),
    "Excel's hint": "sep=;\n" + CLEAN.replace("\t", ";"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n \n"),
    "empty first column": "," + COMMAS.replace("\n", "\n,"),
    "row numbers": ",w1,w2,sim\n"
    + "".join(f"{n},{x}\n" for n, x in enumerate(COMMAS.splitlines())),
    "other columns": "score,word1,n,word2\n1.5,coast,1,forest\n3,ice cream,2,cone\n.25,café,3,tea",
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "marked": CLEAN.encode("utf-8-sig"),
    "compressed": gzip.compress(CLEAN.encode(), mtime=0),
}


@pytest.mark.parametrize("form", RATED)
def test_rated_pairs_as_people_save_them(tmp_path, form):
    first, second, ratings = read_rated_pairs(saved(tmp_path, RATED[form]))
    assert (first, second) == PAIRS == read_pairs(tmp_path / "pairs")
    assert ratings.tolist() == [1.5, 3, 0.25]


@pytest.mark.parametrize(
    "top",
    [
        "",
        "word1;word2\n",
        "Term A;Term B\n",
        "SUBJECT;OBJECT\n",
        "My pairs\n",
        "gene_1;gene_2\n",
        "concept;concept\n",
        "first word;second word\n",
    ],
)
def test_two_columns_with_or_without_a_header(tmp_path, top):
    assert read_pairs(saved(tmp_path, top + "coast;forest\nice cream;cone\ncafé;tea")) == PAIRS


@pytest.mark.parametrize(
    "pair", [("word", "term"), ("gene", "protein"), ("C1", "C2"), ("E2", "P2")]
)
def test_a_first_pair_is_not_taken_for_a_header(tmp_path, pair):
    assert read_pairs(saved(tmp_path, ",".join(pair) + "\nx,y"))[0] == [pair[0], "x"]


@pytest.mark.parametrize("pair", ["first,second", "source,target", "word,word"])
@pytest.mark.parametrize("rest", ["", ",1"])
def test_a_later_pair_is_not_taken_for_a_header(tmp_path, pair, rest):
    rows = ["coast,forest", pair, "x,y"]
    path = saved(tmp_path, "".join(f"{row}{rest}\n" for row in rows))
    assert list(map(",".join, zip(*read_pairs(path), strict=True))) == rows


def test_a_header_of_unknown_terms(tmp_path):
    path = saved(tmp_path, "links,rechts\ncoast,forest\n")
    assert read_pairs(path, {"coast"}.__contains__) == (["coast"], ["forest"])


def test_commas_within_terms(tmp_path):
    path = saved(tmp_path, "1,3-diol\ttranscription, DNA-templated\na, b\tc, d\n")
    assert read_pairs(path)[0] == ["1,3-diol", "a, b"]


def test_a_missing_rating_is_nan(tmp_path):
    ratings = read_rated_pairs(saved(tmp_path, "p,q,\nc,d,1\ne,f\ng,h,NA\n"))[2]
    np.testing.assert_array_equal(ratings, [np.nan, 1, np.nan, np.nan])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("coast\nforest\n", "two or more columns"),
        ("word1,word2,score\n", "no pairs"),
        ("p,q\nc,d\n", "no column of ratings"),
        ("p,q,1\nc,,2\n", "'c 2' does not begin with two terms"),
        ("p,q,1\nc,d,high\ne,f,2\n", "'high' is not a number"),
        ('p,q,1\nc,"d,2\ne,f,3\ng,h,4\n', "quotation mark"),
        ("p,q,1,5\nc,d,2,25\ne,f,3\n", "decimal comma"),
        ("p," * 5000, "limit"),
        (b"PK\x03\x04\x14\0\0\0", "save it as CSV"),
    ],
)
def test_what_is_ambiguous_is_said(tmp_path, text, cause):
    with pytest.raises(OntorankError, match=cause):
        read_rated_pairs(saved(tmp_path, text))


CELLS = st.text('xy ,;"\n', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from("\t,;"))
def test_what_the_csv_module_writes_reads_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("word1", "word2"), *rows])
    assert list(zip(*parse_table(text.getvalue(), "test").columns, strict=True)) == rows


def test_unnamed_columns_never_leave_fewer_than_two():
    assert len(parse_table("title\n&,,score\ncat,dog,1\n", "pairs.csv").columns) == 2
