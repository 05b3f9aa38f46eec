import pandas as pd
import pytest

from ontorank.adapters.errors import InputError, OntorankWarning
from ontorank.adapters.tables.choices import choosing
from ontorank.adapters.tables.name_lists import read_names
from tests.workbooks import workbook

pytestmark = pytest.mark.filterwarnings("error::ontorank.OntorankWarning")

KNOWN = {"TP53": 0, "7157": 0, "a, b": 1, "XPA": 2, "TBP": 3, "RAD51": 4, "1": 5, "2": 6, "a": 7}


def meanings(text):
    return [KNOWN[text]] if text in KNOWN else []


def names(tmp_path, data):
    (tmp_path / "a").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_names(tmp_path / "a", meanings)


@pytest.mark.parametrize(
    "text",
    [
        "TP53\na, b\nunknown\n",
        "# mine\r\nGene symbol\r\n TP53 \r\n\r\na, b\r\nunknown",
        'My list\ngene,fold\nTP53,2\n"a, b",1\nunknown,3\n,\n',
        'TP53, "a, b", unknown',
        'TP53 "a, b" unknown',
        '"","x"\n"1","TP53"\n"2","a, b"\n"3","unknown"\n',
        'gene;note\nTP53;"two\nlines; ""quoted"""\na, b;\nunknown;a\tb\n',
        "fold\tgene\n1,5\tTP53\n\ta, b\n2\tunknown\n",
        "Gen\tentrez\tWert\nTP53\t7157\t1\na, b\t\t2\nunknown\t\t2\n",
        "gene\tnote\nTP53\tXPA\na, b\tTBP\nunknown\t\n",
        '% GOterm enrichment\nTP53 1e-5\n"a, b" 0.01\nunknown\t0.1\n',
        workbook([["Gene", "fold"], ["TP53", 1], ["a, b", 2], ["unknown", 2]]),
    ],
)
def test_a_list_of_names(tmp_path, text):
    assert names(tmp_path, text) == ["TP53", "a, b", "unknown"]


@pytest.mark.parametrize(
    "text",
    [
        "RAD51, TBP,\nXPA, TP53\n",
        "Genes:\nRAD51; TBP; XPA\nTP53\n",
        "RAD51 TBP\nXPA TP53\n",
        "RAD51\tTBP\nXPA\tTP53\n",
        "RAD51\nTBP, XPA\nTP53\n",
        "RAD51, TBP; XPA\tTP53",
    ],
)
def test_a_list_wrapped_over_lines(tmp_path, text):
    assert names(tmp_path, text) == ["RAD51", "TBP", "XPA", "TP53"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RAD51, TYPO\nXPA, TBP\n", ["RAD51", "TYPO", "XPA", "TBP"]),
        ("RAD51, TBP, TYPO\nXPA, TP53\n", ["RAD51", "TBP", "TYPO", "XPA", "TP53"]),
        ("XPA\nTBP\na, c\n", ["XPA", "TBP", "a, c"]),
        ("XPA\na c\n", ["XPA", "a c"]),
        ("TYPO, OOPS\nXPA, TBP\nRAD51, TP53", ["TYPO", "OOPS", "XPA", "TBP", "RAD51", "TP53"]),
    ],
)
def test_misspelt_names_stay_as_they_are(tmp_path, text, expected):
    assert names(tmp_path, text) == expected


@pytest.mark.parametrize(("top", "kept"), [("ENTREZID", []), ("Gene ID", []), ("BID", ["BID"])])
def test_an_unknown_name_on_top_is_not_taken_for_a_header(tmp_path, top, kept):
    assert names(tmp_path, f"{top}\nTP53\n") == [*kept, "TP53"]


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("SET_A\tna\tTP53\tXPA\nSET_B\tna\tTBP\tRAD51\n", "4"),
        ("up genes,down genes\nTP53,XPA\nTBP,RAD51\n", "down genes"),
    ],
    ids=["gene sets", "two lists"],
)
def test_several_lists_are_not_mixed(tmp_path, text, choice):
    with pytest.raises(InputError, match="--column name="):
        names(tmp_path, text)
    with choosing([("name", choice)]):
        assert names(tmp_path, text) == ["XPA", "RAD51"]


def test_unheaded_columns_of_unknown_text_are_mentioned(tmp_path):
    with pytest.warns(OntorankWarning, match="read column 1 as the names"):
        assert names(tmp_path, "RAD51, TYPO\nXPA, OOPS\n") == ["RAD51", "XPA"]


def test_rows_without_a_name_are_counted(tmp_path):
    with pytest.warns(OntorankWarning, match="1 rows"):
        assert names(tmp_path, "gene,fold\nTP53,0.5\n,0.7\n") == ["TP53"]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"count": [2, 1], "anything": ["TP53", "XPA"]}),
        pd.DataFrame({"fold": [0.5, 3]}, index=["TP53", "XPA"]),
    ],
)
def test_a_data_frame(frame):
    assert read_names(frame, meanings) == ["TP53", "XPA"]
