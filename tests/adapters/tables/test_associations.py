import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.errors import InputError, OntorankWarning
from ontorank.adapters.tables import go_formats
from ontorank.adapters.tables.associations import read_associations
from tests.workbooks import workbook

pytestmark = pytest.mark.filterwarnings("error::ontorank.OntorankWarning")

ROWS = [
    ("UniProtKB:P1", "ÅBC", "GO:0000001", "IDA", False),
    ("UniProtKB:P1", "ÅBC", "GO:0000002", "IEA", True),
    ("UniProtKB:P22", "XYZ", "GO:0000002", "ND", False),
]


def gaf_text(rows=ROWS, columns=17, separator="\t", cell=str):
    lines = ["!gaf-version: 2.2", "!a comment\twith a tab"]
    for gene, symbol, term, evidence, negated in rows:
        qualifier = "NOT|enables" if negated else "enables"
        cells = [*gene.split(":"), symbol, qualifier, term, "PMID:1", evidence, "", "F", "a name"]
        cells += ["", "protein", "taxon:9606", "20190112", "UniProt", "", ""]
        lines.append(separator.join(map(cell, cells[:columns])))
    return "\n".join(lines) + "\n"


def rows_of(path, data):
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return listed(read_associations(path))


def pairs_of(path, data):
    return [(gene, term) for gene, _, term, *_ in rows_of(path, data)]


def listed(read):
    columns = read.genes.codes, read.terms.codes, read.evidence.codes, read.negated
    return [
        (read.genes.values[g], read.symbols[g], read.terms.values[t], read.evidence.values[e], no)
        for g, t, e, no in zip(*columns, strict=True)
    ]


GAF = gaf_text()
SAVED = {
    "17 columns": GAF,
    "16 columns": gaf_text(columns=16),
    "15 columns": gaf_text(columns=15),
    "stray spaces": gaf_text(cell=" {} ".format),
    "quoted": gaf_text(cell='"{}"'.format),
    "commas": gaf_text(separator=",").replace("a name", '"a, b|c"'),
    "semicolons": gaf_text(separator=";"),
    "lower case": GAF.replace("NOT", "not").replace("IEA", "iea"),
    "no header or last line end": GAF.split("\n", 2)[2].rstrip(),
    "a title and empty rows": "My genes\n\n" + GAF.replace("\n", "\n" + "\t" * 16 + "\n \n"),
    "CRLF": GAF.replace("\n", "\r\n"),
    "CR": GAF.replace("\n", "\r"),
    "marked UTF-8": GAF.encode("utf-8-sig"),
    "UTF-16": GAF.encode("utf-16"),
    "Windows-1252": GAF.encode("cp1252"),
    "a workbook": workbook([line.split("\t") for line in GAF.splitlines()]),
    "a header": "DB\tID\tSymbol\tQualifier\tGO ID" + "\tx" * 12 + "\n" + GAF,
    "gzip": gzip.compress(GAF.encode()),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_gaf_however_it_was_saved(tmp_path, data):
    assert rows_of(tmp_path / "a.gaf", data) == ROWS


names = st.text("abcXYZ019é-", min_size=1, max_size=30)
row = st.tuples(
    names.map("DB:{}".format),
    st.just("S"),
    st.integers(0, 10**9).map("GO:{}".format),
    st.sampled_from(["IC", "IEA"]),
    st.booleans(),
)


@given(st.lists(row, min_size=1, max_size=20), st.integers(1, 400))
def test_blocks_may_end_anywhere(tmp_path_factory, rows, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(go_formats, "_BYTES_PER_BLOCK", block)
        assert rows_of(tmp_path_factory.getbasetemp() / "b.gaf", gaf_text(rows)) == rows


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GAF[:-40], "line 5 has 10 of GAF's 15"),
        (GAF + "UniProtKB", "line 6 has 1 of"),
        (gzip.compress(GAF.encode())[:-20], "cut short"),
        ("!gaf-version: 2.2\n", "no rows"),
        (GAF.replace("P22", "P" * 2000), "limit of 1000 bytes"),
        ("!gpi-version: 2.0\nUniProtKB:P1\tABC\ta name\n", "GPI"),
    ],
    ids=["cut in a row", "cut in a cell", "cut archive", "empty", "long name", "GPI"],
)
def test_a_broken_file_is_refused(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(tmp_path / "a.gaf", data)


@pytest.mark.parametrize(
    "text",
    [
        "1\tHP:1\n1\tHP:2\n2\tHP:2\n",
        "1\tHP:1;HP:2\n2\tHP:2\n",
        "1,HP:1,HP:2\n2,HP:2\n",
        "1,HP:1|HP:2\n2,HP:2\n",
        "1\tHP:1|HP:2\n2\tHP:2\n",
        "No,gene,term\n7,1,HP:1\n8,1,HP:2\n9,2,HP:2\n",
        "gene\tterm\tGO\n1\ta\tHP:1\n1\tb\tHP:2\n2\tb\tHP:2\n",
        "Entity,Term\n1,HP:1\n1,HP:2\n\n2,HP:2\n",
        "hpo_id\thpo_name\tncbi_gene_id\nHP:1\ta\t1\nHP:2\tb\t1\nHP:2\tb\t2\n",
        "#tax_id\tGeneID\tGO_ID\n9\t1\tHP:1\n9\t1\tHP:2\n9\t2\tHP:2\n",
    ],
)
def test_a_table_of_entity_and_term(tmp_path, text):
    found = [(gene, term) for gene, _, term, *_ in rows_of(tmp_path / "a.tsv", text)]
    assert found == [("1", "HP:1"), ("1", "HP:2"), ("2", "HP:2")]


@pytest.mark.parametrize(
    ("text", "gene"),
    [
        ("GENE PRODUCT DB,GENE PRODUCT ID,SYMBOL,GO TERM,GO EVIDENCE CODE\nU,P1,A,GO:1,IEA", "P1"),
        ("GO term accession,Gene name,Gene stable ID,GO term evidence code\nGO:1,A,E1,IEA", "E1"),
        ('"","SYMBOL","GO","EVIDENCE","ONTOLOGY"\n"1","A","GO:1","IEA","BP"', "A"),
        ("Entry,Name,Gene Ontology IDs,Evidence\nP1,A,GO:1,IEA", "P1"),
    ],
    ids=["QuickGO", "BioMart", "Bioconductor", "UniProt"],
)
def test_the_exports_that_biologists_bring(tmp_path, text, gene):
    assert rows_of(tmp_path / "a.csv", text) == [(gene, "A", "GO:1", "IEA", False)]


def test_hpo_disease_annotations(tmp_path):
    text = (
        "#description: HPO annotations\n"
        "database_id\tdisease_name\tqualifier\thpo_id\treference\tevidence\n"
        "OMIM:1\tA syndrome\tNOT\tHP:1\tPMID:1\tPCS\n"
    )
    assert rows_of(tmp_path / "a.hpoa", text) == [("OMIM:1", "A syndrome", "HP:1", "PCS", True)]


@pytest.mark.parametrize("header", ["gene\tterm\n", "gene\tsymbol\tqualifier\tterm\tevidence\n"])
def test_a_header_alone_holds_no_annotations(tmp_path, header):
    with pytest.raises(InputError, match="no annotations"):
        rows_of(tmp_path / "table.tsv", header)


GPAD_1 = "!gpa-version: 1.1\n" + "".join(
    f"UniProtKB\tP1\t{qualifier}\t{term}\tPMID:1|X:2\tECO:{eco}\t\t\t20200101\tX\t\t\n"
    for qualifier, term, eco in [("enables", "GO:1", "0000314"), ("NOT|enables", "GO:2", "0000256")]
)
GPAD_2 = "!gpad-version: 2.0\n" + "".join(
    f"UniProtKB:P1\t{no}\tRO:0002327\t{term}\tPMID:1\tECO:{eco}\t\t\t2020-01-01\tX\t\t\n"
    for no, term, eco in [("", "GO:1", "0000314"), ("NOT", "GO:2", "0007669")]
)
GENE2GO = (
    "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
    "9606\t7157\tGO:1\tIDA\tenables\ta, b\t12|34\tFunction\n"
    "9606\t7157\tGO:2\tIEA\tNOT enables\tc\t-\tFunction\n"
)
RESAVED = {
    "as published": str,
    "without its first line": lambda text: text.split("\n", 1)[1],
    "with semicolons": lambda text: text.replace("\t", ";"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "a workbook": lambda text: workbook([line.split("\t") for line in text.splitlines()]),
}


@pytest.mark.parametrize("form", RESAVED)
@pytest.mark.parametrize(
    ("text", "gene"),
    [(GPAD_1, "UniProtKB:P1"), (GPAD_2, "UniProtKB:P1"), (GENE2GO, "7157")],
    ids=["GPAD 1", "GPAD 2", "gene2go"],
)
def test_gpad_and_gene2go(tmp_path, text, gene, form):
    expected = [(gene, gene, "GO:1", "IDA", False), (gene, gene, "GO:2", "IEA", True)]
    assert rows_of(tmp_path / "a", RESAVED[form](text)) == expected


def test_evidence_classes_agree_with_goatools():
    theirs = pytest.importorskip("goatools.anno.eco2group").ECO2GRP
    shared = go_formats.EVIDENCE_OF_ECO.keys() & theirs.keys()
    assert len(shared) > 40
    assert {eco: go_formats.EVIDENCE_OF_ECO[eco] for eco in shared} == {
        e: theirs[e] for e in shared
    }


def test_an_unknown_class_of_evidence_is_named(tmp_path):
    with pytest.warns(OntorankWarning, match="ECO:0001225"):
        rows = rows_of(tmp_path / "a", GPAD_2.replace("0000314", "0001225"))
    assert rows[0][3] == "ECO:0001225"


@pytest.mark.parametrize(
    ("frequency", "is_absent"),
    [(text, True) for text in ["0/12", "0 / 1", "0%", "0.0%", "HP:0040285", "Excluded"]]
    + [(text, False) for text in ["", "-", "10/12", "1/10", "0.5%", "10%", "HP:0040284"]],
)
def test_a_frequency_of_zero_says_that_a_phenotype_is_absent(tmp_path, frequency, is_absent):
    text = f"ncbi_gene_id\thpo_id\tfrequency\tdisease_id\n1\tHP:1\t{frequency}\tOMIM:1\n"
    assert rows_of(tmp_path / "a.txt", text) == [("1", "1", "HP:1", "", is_absent)]


def test_a_comma_in_a_name_does_not_make_a_table_a_gaf(tmp_path):
    text = "database_id\tdisease_name\tqualifier\thpo_id\treference\tevidence\tonset\tsex\tx\n"
    text += "OMIM:1\tDeafness, type 2\t\tHP:1\tPMID:1\tPCS\t\t\tP\n"
    saved_as_csv = text.replace("Deafness, type 2", '"Deafness, type 2"').replace("\t", ",")
    for data in text, saved_as_csv:
        assert pairs_of(tmp_path / "a.hpoa", data) == [("OMIM:1", "HP:1")]


def test_a_column_of_excluded_findings(tmp_path):
    rows = rows_of(tmp_path / "a.csv", "id,term,excluded\np,HP:1,TRUE\np,HP:2,FALSE\n")
    assert [row[-1] for row in rows] == [True, False]


def test_rows_under_a_merged_cell(tmp_path):
    expected = [("A", "GO:1"), ("A", "GO:2"), ("B", "GO:1")]
    rows = [["gene", "term"], ["A", "GO:1"], ["", "GO:2"], ["B", "GO:1"]]
    assert pairs_of(tmp_path / "a.xlsx", workbook(rows, merged=["A2:A3"])) == expected
    with pytest.warns(OntorankWarning, match="1 rows with an empty gene cell"):
        assert pairs_of(tmp_path / "a.csv", "\n".join(map(",".join, rows))) == expected


@pytest.mark.parametrize(
    "text",
    [
        "gene,term\nA,GO:1\nA,GO:2\n,GO:3\n",
        "gene,term\nA,GO:1 GO:2\n,GO:3\n",
        "gene,term\nA,GO:1\nA,GO:2\nB,\n",
    ],
)
def test_a_row_without_a_gene_or_a_term_is_counted_and_joins_no_other(tmp_path, text):
    with pytest.warns(OntorankWarning, match="left out 1 rows"):
        assert pairs_of(tmp_path / "a.csv", text) == [("A", "GO:1"), ("A", "GO:2")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.gmt", "GO:1\tfirst\tA\tB\nGO:2\tsecond\tA\n"),
        ("a.txt", "first (GO:1)\t\tA\tB\t\nsecond (GO:2)\t\tA\t\n"),
        ("a.gmt", "FIRST\tGO:1\tA\tB\nSECOND\tGO:2\tA\n"),
        ("a.gmt", "A\tna\tGO:1\tGO:2\nB\tna\tGO:1\n"),
    ],
)
def test_gene_sets(tmp_path, name, text):
    assert sorted(pairs_of(tmp_path / name, text)) == [("A", "GO:1"), ("A", "GO:2"), ("B", "GO:1")]


@pytest.mark.parametrize(
    ("header", "cause"),
    [("gene,go_id,hpo_id", "go_id, hpo_id .* term=go_id"), ("gene,protein,go", "gene=gene")],
)
def test_two_likely_columns_are_named(tmp_path, header, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(tmp_path / "a.csv", f"{header}\nA,GO:1,HP:1\n")


def test_columns_that_are_not_read_are_counted(tmp_path):
    with pytest.warns(OntorankWarning, match="1 of its columns were not read"):
        assert pairs_of(tmp_path / "a.csv", "A,IDA,GO:1\n") == [("A", "GO:1")]
    assert rows_of(tmp_path / "a.csv", "A,NOT,GO:1\n")[0][-1]


@pytest.mark.parametrize(
    "source",
    [
        {1: ["GO:1", "GO:2"], "2": "a label"},
        pd.DataFrame({"Term": ["GO:1", "GO:2", "a label"], "Gene": [1.0, 1.0, 2.0]}),
        pd.DataFrame([[1, "GO:1"], [1, "GO:2"], [2, "a label"]]),
        pd.DataFrame({"gene": [1, 2], "terms": [["GO:1", "GO:2"], ["a label"]]}).set_index("gene"),
        pd.DataFrame({"go": ["GO:1", "GO:2", "a label"]}, index=["1", "1", "2"]),
    ],
)
def test_a_dict_or_a_data_frame(source):
    found = [(gene, term) for gene, _, term, *_ in listed(read_associations(source))]
    assert found == [("1", "GO:1"), ("1", "GO:2"), ("2", "a label")]


@pytest.mark.parametrize("source", [{}, {"A": 1}, [("A", "GO:1")], pd.DataFrame({"gene": ["A"]})])
def test_other_objects_are_refused_in_words(source):
    with pytest.raises(InputError):
        read_associations(source)


def test_a_few_empty_gene_cells_are_not_guessed(tmp_path):
    text = "gene,term\n" + "".join(f"{gene},GO:1\n" for gene in [*"ABC", "", *"DEF"])
    with pytest.raises(InputError, match="1 rows have an empty gene cell"):
        pairs_of(tmp_path / "a.csv", text)


@pytest.mark.parametrize(
    ("header", "no", "yes"),
    [
        ("gene\tterm\trelation\n", "NOT|involved_in", "involved_in"),
        ("gene\tterm\tFreq\n", "0/7", "1/7"),
        ("gene\tterm\tpresent\n", "no", "yes"),
        ("", "NOT", ""),
        ("", "0/7", "1/7"),
    ],
)
def test_other_ways_to_say_that_a_term_does_not_apply(tmp_path, header, no, yes):
    rows = rows_of(tmp_path / "a.tsv", f"{header}p\tHP:1\t{no}\np\tHP:2\t{yes}\n")
    assert [row[-1] for row in rows] == [True, False]


def test_a_column_for_each_aspect(tmp_path):
    pairs = pairs_of(tmp_path / "a.csv", "gene,BP,CC\nA,GO:1,GO:2\nB,GO:3,GO:2\n")
    assert {("A", "GO:1"), ("A", "GO:2"), ("B", "GO:3"), ("B", "GO:2")} <= set(pairs)
