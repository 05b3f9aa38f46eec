import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank import OntorankError, OntorankWarning
from ontorank.adapters.tables.choices import choosing
from ontorank.adapters.tables.pairs import PairTable, read_rated_pairs
from ontorank.adapters.tables.table import parse_table, read_table
from ontorank.adapters.tables.vertex_labels import read_vertex_labels
from tests.workbooks import workbook

pytestmark = pytest.mark.filterwarnings("error::ontorank.OntorankWarning")

PAIRS = (["coast", "ice cream", "café"], ["forest", "cone", "tea"])


def read_pairs(source, is_known=None):
    values, codes = PairTable.read(source).names(is_known)
    return tuple([values[code] for code in codes[side::2]] for side in (0, 1))


def saved(tmp_path, data):
    (tmp_path / "pairs").write_bytes(data if isinstance(data, bytes) else data.encode())
    return tmp_path / "pairs"


CLEAN = "coast\tforest\t1.5\nice cream\tcone\t3\ncafé\ttea\t0.25\n"
COMMAS = CLEAN.replace("\t", ",")
NUMBERED = "".join(f"{n},{row}\n" for n, row in enumerate(COMMAS.splitlines(), 1))
RATED = {
    "clean": CLEAN,
    "commas": COMMAS,
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "quoted decimal commas": 'coast,forest,"1,5"\nice cream,cone,3\ncafé,tea,"0,25"',
    "bars": CLEAN.replace("\t", " | "),
    "spaces": 'coast  forest 1.5\n"ice cream" cone 3\ncafé tea 0.25 \n',
    "header": "Word 1\tWord 2\tHuman (mean)\n" + CLEAN,
    "unknown headings": "Wort,Partner,Rating\n" + COMMAS,
    "numbered": "No,Left,Right,Rating\n" + NUMBERED,
    "numbered under #": "#,Left,Right,Rating\n" + NUMBERED,
    "numbered without a header": NUMBERED,
    "numbered by R": "word1,word2,score\n" + NUMBERED,
    "a note and a spread": "source,target,human_note,SD,Mean\n"
    + "".join(f"{x.rpartition(',')[0]},seen,0.1,{x.split(',')[2]}\n" for x in COMMAS.splitlines()),
    "sides reversed": "target,source,sim\nforest,coast,1.5\ncone,ice cream,3\ntea,café,.25",
    "a workbook": workbook(
        [["My pairs"], [], ["word1", "word2", "score"], *zip(*PAIRS, [1.5, 3, 0.25], strict=True)]
    ),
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
    with pytest.warns(OntorankWarning, match="'links, rechts'"):
        assert read_pairs(path, {"coast"}.__contains__) == (["coast"], ["forest"])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Wort,Partner,Urteil\ncoast,forest,1\n", "'Wort, Partner, Urteil' for a header"),
        ("x,y\nword1,word2\ncoast,forest\n", "skipped the row 'x, y'"),
        ("coast\ncoast,forest\n", "skipped 'coast' as a title"),
        ("coast,forest,shore,beach\n", "not the 2 after them"),
    ],
)
def test_nothing_is_left_out_in_silence(tmp_path, text, said):
    with pytest.warns(OntorankWarning, match=said):
        assert read_pairs(saved(tmp_path, text), "coast".__eq__) == (["coast"], ["forest"])


def test_a_spreadsheets_error_is_no_comment(tmp_path):
    assert read_pairs(saved(tmp_path, "#N/A,x\np,q\n"))[0] == ["#N/A", "p"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("7157,672,1\n1,2,3\n", ["7157", "1"]),
        ("1,2\n2,3\n3,1\n", ["1", "2", "3"]),
        ("17,car,road\n4,sea,ship\n", ["car", "sea"]),
        ("1,7157,672\n2,672,1\n3,5,6\n", ["7157", "672", "5"]),
        ("Nr,x,y\n12,7157,672\n", ["7157"]),
    ],
)
def test_row_numbers_are_told_from_numeric_identifiers(tmp_path, text, first):
    assert read_pairs(saved(tmp_path, text))[0] == first


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("word1,word2,score,Human (mean)\np,q,1,2\n", [("rating", "Human (mean)")]),
        ("p,q,0.5,2\n", [("rating", "4")]),
        ("id1,id2,word1,word2,sim\n1,2,p,q,2", [("first", "word1"), ("second", "word2")]),
        ("Urteil,von,nach\n2,p,q", [("first", "von"), ("second", "nach"), ("rating", "urteil")]),
    ],
)
def test_a_choice_settles_what_is_ambiguous(tmp_path, text, choices):
    with pytest.raises(OntorankError):
        read_rated_pairs(saved(tmp_path, text))
    with choosing(choices):
        first, second, ratings = read_rated_pairs(tmp_path / "pairs")
    assert (first, second, ratings.tolist()) == (["p"], ["q"], [2])


def test_a_choice_that_fits_nothing_is_reported(tmp_path):
    with pytest.warns(OntorankWarning, match="rating=meen"), choosing([("rating", "meen")]):
        read_rated_pairs(saved(tmp_path, CLEAN))


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"links": PAIRS[0], "rechts": PAIRS[1], "Urteil": [1.5, 3, None]}),
        pd.DataFrame({"score": [1.5, 3, None], "word2": PAIRS[1], "word1": PAIRS[0]}),
        pd.DataFrame(zip(*PAIRS, [1.5, 3, None], strict=True), index=[9, 4, 7]),
        pd.DataFrame({"x": PAIRS[0], "y": PAIRS[1], "z": [1.5, 3, None]}).set_index(["x", "y"]),
        pd.DataFrame({"x": PAIRS[0], "y": PAIRS[1], "z": [1.5, 3, None]}, index=list("abc")),
    ],
)
def test_a_data_frame(frame):
    first, second, ratings = read_rated_pairs(frame)
    assert (first, second) == PAIRS
    np.testing.assert_array_equal(ratings, [1.5, 3, np.nan])


def test_row_names_and_the_spelling_of_headings_are_kept(tmp_path):
    table = read_table(saved(tmp_path, ",p.adjust,Mean\nGO:1,0.1,2\n"))
    assert (table.written, table.columns[0]) == (["", "p.adjust", "Mean"], ["GO:1"])


@pytest.mark.parametrize(
    "text", ["p,1\nq,5", "term,depth\np,1\nq,5", "1,p\n5,q", "No,term,depth\n1,p,1\n2,q,5"]
)
def test_terms_with_numbers(tmp_path, text):
    terms, labels = read_vertex_labels(saved(tmp_path, text), or_mappings=False)
    assert (terms, labels.tolist()) == (["p", "q"], [1, 5])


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
        ("p,q,1\nc,,2\n", "'c, 2' has an empty cell"),
        ("p,q,1\nc,d,high\ne,f,2\n", "'high' is not a number"),
        ('p,q,1\nc,"d,2\ne,f,3\ng,h,4\n', "quotation mark"),
        ("p,q,1,5\nc,d,2,25\ne,f,3\n", "decimal comma"),
        ("p," * 5000, "limit"),
        (b"PK\x03\x04\x14\0\0\0", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1", "save it as plain .xlsx"),
        ("p,q,3.5x\nc,d,1\ne,f,2\n", "'3.5x' is not a number"),
        ("1,car\n2,road\n", "row numbers and one column"),
        ("word1,word2,human_note\np,q,seen\n", "no column of ratings"),
        ("word1,word2,score,human\np,q,1,2\n", "score, human .* --column rating=score"),
        ("word1,word2,score,score\np,q,1,2\n", "a heading of its own"),
        ("p\tq\t1\t2\n", "columns 3, 4 .* --column rating=3"),
        ("gene1,gene2,protein1,protein2,sim\np,q,r,s,1\n", "--column first=gene1"),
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


def test_unnamed_columns_of_terms_are_kept(tmp_path):
    assert read_pairs(saved(tmp_path, "title\n,,score\ncat,dog,1\n")) == (["cat"], ["dog"])
