import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontorank.adapters.errors import InputError
from ontorank.adapters.tables import gaf
from ontorank.adapters.tables.associations import read_associations
from ontorank.adapters.tables.name_lists import read_names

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
    read = read_associations(path)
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
        patch.setattr(gaf, "_BYTES_PER_BLOCK", block)
        assert rows_of(tmp_path_factory.getbasetemp() / "b.gaf", gaf_text(rows)) == rows


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GAF[:-40], "line 5 has 10 of a GAF's 15"),
        (GAF + "UniProtKB", "line 6 has 1 of"),
        (gzip.compress(GAF.encode())[:-20], "cut short"),
        ("!gaf-version: 2.2\n", "no rows"),
        (GAF.replace("P22", "P" * 2000), "limit of 1000 bytes"),
        ("!gpad-version: 2.0\nUniProtKB:P1\t\tRO:1\tGO:1\n", "GPAD"),
    ],
    ids=["cut in a row", "cut in a cell", "cut archive", "empty", "long name", "GPAD"],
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


@pytest.mark.parametrize(
    "text",
    [
        "TP53\na, b\nunknown\n",
        "# mine\r\nGene symbol\r\n TP53 \r\n\r\na, b\r\nunknown",
        'My list\ngene,fold\nTP53,2\n"a, b",1\nunknown,3\n,\n',
        'TP53, "a, b", unknown',
        'TP53 "a, b" unknown',
        '"","x"\n"1","TP53"\n"2","a, b"\n"3","unknown"\n',
        "fold\tgene\n1,5\tTP53\n\ta, b\n2\tunknown\n",
    ],
)
def test_a_list_of_names(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    known = {"TP53", "a, b"}.__contains__
    assert read_names(tmp_path / "a.txt", known) == ["TP53", "a, b", "unknown"]


@pytest.mark.parametrize(("top", "kept"), [("ENTREZID", []), ("Gene ID", []), ("BID", ["BID"])])
def test_an_unknown_name_on_top_is_not_taken_for_a_header(tmp_path, top, kept):
    (tmp_path / "a.txt").write_text(f"{top}\nTP53\n")
    assert read_names(tmp_path / "a.txt", "TP53".__eq__) == [*kept, "TP53"]


@pytest.mark.parametrize("header", ["gene\tterm\n", "gene\tsymbol\tqualifier\tterm\tevidence\n"])
def test_a_header_alone_holds_no_annotations(tmp_path, header):
    with pytest.raises(InputError, match="no annotations"):
        rows_of(tmp_path / "table.tsv", header)
