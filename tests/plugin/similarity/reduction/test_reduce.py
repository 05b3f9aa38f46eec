import base64
import csv
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank import OntorankError
from ontorank.similarity.reduction import grouping
from tests.needs import need_module
from tests.similarity_oracle import SIZE, Oracle, curie, graphs, write_obo

ROWS = [
    ("GO:0006281", "DNA repair", "1e-4"),
    ("GO:0005634", "nucleus", "0.002"),
    ("GO:0006302", "double-strand break repair", "3.5e-9"),
]
# Each tool's header, and the layout of its rows.
TOOLS = {
    "clusterProfiler.csv": (
        '"","ID","Description","GeneRatio","pvalue","p.adjust","qvalue","geneID","Count"',
        '"{id}","{id}","{name}","4/90",{p},0.04,0.04,"TP53/ATM",2',
    ),
    "clusterProfiler.txt": (
        "ID\tDescription\tNES\tpvalue\tp.adjust",
        "{id}\t{id}\t{name}\t-1.50\t{p}\t0.04",
    ),
    "gProfiler.csv": (
        '"source","term_name","term_id","adjusted_p_value","negative_log10_of_adjusted_p_value"',
        '"GO:BP","{name}","{id}",{p},1.5',
    ),
    "DAVID.txt": (
        "Category\tTerm\tCount\t%\tPValue\tGenes\tBenjamini",
        "GOTERM_BP_DIRECT\t{id}~{name}\t4\t2.5\t{p}\tA, B\t1.0",
    ),
    "Enrichr.txt": (
        "Term\tOverlap\tP-value\tAdjusted P-value\tOld P-value\tGenes",
        "{name} ({id})\t4/90\t{p}\t0.04\t0\tA;B",
    ),
    "goatools.tsv": (
        "# GO\tNS\tenrichment\tname\tp_uncorrected\tdepth\tp_fdr_bh",
        "..{id}\tBP\te\t{name}\t{p}\t4\t0.04",
    ),
    "REVIGO-input.txt": ("% GOterm\tenrichment_P-value", "{id} {p}"),
    "REVIGO-result.tsv": (
        "TermID\tName\tValue\tLogSize\tRepresentative",
        '"{id}"\t"{name}"\t{log}\t3.1\tnull',
    ),
    "topGO.csv": ("GO.ID;Term;p", "{id};{name};< {comma}"),
    "labels.tsv": ("what\tFDR", "{name}\t{p}"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, (header, row) in TOOLS.items():
        rows = (
            row.format(id=id_, name=label, p=p, log=np.log10(float(p)), comma=p.replace(".", ","))
            for id_, label, p in ROWS
        )
        (tmp_path / name).write_text("\n".join([header, *rows, ""]))
    return tmp_path


def rows_of(outcome):
    assert outcome.status == 0, outcome.err
    return list(csv.DictReader(io.StringIO(outcome.out), delimiter="\t"))


@pytest.mark.parametrize("tool", TOOLS)
def test_each_tools_table_is_read_as_it_comes(cli, tool):
    outcome = cli("reduce", "go-excerpt", tool)
    found = [
        (r["term_group"], r["representative_id"], r["is_representative"]) for r in rows_of(outcome)
    ]
    assert found == [
        ("1", "GO:0006302", "false"),
        ("2", "GO:0005634", "true"),
        ("1", "GO:0006302", "true"),
    ]
    assert outcome.err == ""
    listed = cli("similar", "go-excerpt", "--list", tool)
    assert listed == cli("similar", "go-excerpt", *(row[0] for row in ROWS))


def test_the_users_cells_come_back_as_they_were(cli, folder):
    with (folder / "clusterProfiler.txt").open("a") as file:
        file.write("hsa03440\thsa03440\tHomologous recombination\tNA\t1e-20\t1e-19\n")
    outcome = cli("reduce", "go-excerpt", "clusterProfiler.txt")
    lines = (folder / "clusterProfiler.txt").read_text().splitlines()[1:]
    assert [line.rsplit("\t", 5)[0] for line in outcome.out.splitlines()[1:]] == lines
    assert rows_of(outcome)[-1]["term_group"] == ""
    assert "1 of 4 rows are in no group ('hsa03440')" in outcome.err


@given(graphs, st.permutations(range(SIZE)), st.sampled_from([0.2, 0.5, 0.9]))
def test_groups_follow_their_definition(tmp_path_factory, edges, order, least):
    path = write_obo(tmp_path_factory.getbasetemp() / "reduce.obo", edges)
    oracle, leaders, expected = Oracle(edges), [], {}
    for term in order:
        scores = [round(oracle.score("lin", term, leader), 10) for leader in leaders]
        if max(scores, default=0) < least:
            leaders, scores = [*leaders, term], [*scores, 1]
        expected[term] = scores.index(max(scores)) + 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grouping, "_TERMS_AT_ONCE", 5)
        p_values = {curie(term): (order.index(term) + 1) / 100 for term in range(SIZE)}
        reduction = ontorank.reduce(path, p_values, similarity=least)
    assert reduction.groups.tolist() == [expected[term] for term in range(SIZE)]
    assert reduction.representatives == list(map(curie, leaders))


def test_a_process_and_its_regulation_stay_together(folder):
    path = write_obo(
        folder / "x.obo", [(1, 0, "is_a"), (2, 0, "is_a"), (4, 3, "is_a"), (5, 3, "is_a")]
    )
    text = path.read_text() + "\n[Typedef]\nid: negatively_regulates\n"
    for regulator, process in (4, 1), (5, 2):
        edge = f"relationship: negatively_regulates {curie(process)}"
        text = text.replace(f"name: term {regulator}\n", f"name: term {regulator}\n{edge}\n")
    path.write_text(text)
    reduction = ontorank.reduce(path, list(map(curie, (4, 2, 5, 1))), similarity=0.99)
    assert reduction.groups.tolist() == [1, 2, 2, 1]
    assert reduction.representatives == [curie(4), curie(2)]


def test_the_order_of_rows_decides_no_tie_and_a_zero_is_best(go):
    tied = {"GO:0006302": 0.01, "GO:0006281": 0.01}
    for p_values in tied, dict(reversed(tied.items())):
        assert ontorank.reduce(go, p_values).representatives == ["GO:0006281"]
    assert ontorank.reduce(go, {"GO:0006281": 1e-300, "GO:0006302": 0}).representatives == [
        "GO:0006302"
    ]


def test_a_frame_keeps_its_index_and_types(go):
    pandas = need_module("pandas")
    frame = pandas.DataFrame(
        {"native": [r[0] for r in ROWS], "p_value": [0.1, 0.2, 0.01]}, [7, 3, 5]
    )
    result = ontorank.reduce(go, frame).to_pandas()
    pandas.testing.assert_frame_equal(result[frame.columns], frame)
    assert result.term_group.tolist() == [1, 2, 1]
    assert ontorank.reduce(go, frame.set_index("native").p_value).groups.tolist() == [1, 2, 1]
    assert ontorank.reduce(go, "DAVID.txt").to_pandas().PValue.tolist() == [1e-4, 0.002, 3.5e-9]


def test_several_columns_of_p_values_need_a_choice(cli, folder):
    (folder / "t.csv").write_text(
        "term_id,adjusted_p_value__a,adjusted_p_value__b\nGO:0006281,.1,.2\nGO:0006302,.2,.1\n"
    )
    assert "--column p=adjusted_p_value_a" in cli("reduce", "go-excerpt", "t.csv").err
    chosen = cli("reduce", "go-excerpt", "t.csv", "--column", "p=adjusted_p_value__b")
    assert rows_of(chosen)[0]["representative_id"] == "GO:0006302"


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx", ".html", ".svg"])
def test_a_result_is_replaced_but_no_other_file(cli, folder, suffix):
    words = "reduce", "go-excerpt", "DAVID.txt", "-o", f"out{suffix}"
    assert cli(*words).status == cli(*words, "--similarity", 0.99).status == 0
    if suffix in (".tsv", ".csv", ".xlsx"):
        assert cli("reduce", "go-excerpt", f"out{suffix}").out.count("term_group") == 1
    (folder / f"out{suffix}").write_text("my notes")
    assert "--force" in cli(*words).err
    assert (folder / f"out{suffix}").read_text() == "my notes"


def test_a_column_that_someone_added_is_not_lost(cli, folder):
    words = "reduce", "go-excerpt", "DAVID.txt", "-o", "out.tsv"
    cli(*words)
    (folder / "out.tsv").write_text((folder / "out.tsv").read_text().replace("\n", "\tmy note\n"))
    assert "--force" in cli(*words).err


def test_the_page_draws_areas_by_p_value_and_keeps_labels_text(folder):
    path = write_obo(folder / "x.obo", [(1, 0, "is_a"), (2, 1, "is_a"), (3, 0, "is_a")])
    path.write_text(path.read_text().replace("term 2", "<script>&\x01"))
    ontorank.reduce(path, {curie(1): 1e-2, curie(2): 1e-6, curie(3): 1e-4}).write("page.html")
    page = (folder / "page.html").read_text(encoding="utf-8")
    assert "<script" not in page
    saved = re.findall(r'href="data:image/svg\+xml;base64,([^"]*)', page)
    treemap, scatter = (ElementTree.fromstring(base64.b64decode(data)) for data in saved)
    boxes = {
        box[0].text.split("\n")[1]: float(box.get("width")) * float(box.get("height"))
        for box in treemap.findall(".//{*}rect[{*}title]")
    }
    shares = {name: area / sum(boxes.values()) for name, area in boxes.items()}
    assert shares == pytest.approx({curie(1): 2 / 12, curie(2): 6 / 12, curie(3): 4 / 12}, abs=1e-3)
    assert len(scatter.findall(".//{*}circle")) == 2


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ({"GO:0006281": 12.0}, {}, "holds 12, which is no p-value"),
        ({"nonsense": 0.1}, {}, "holds no term of the ontology"),
        ([], {}, "holds no term"),
        (["nucleus"], {"similarity": 70}, "at most 1"),
        (["nucleus"], {"measure": "resnik"}, "choose from lin"),
    ],
)
def test_misuse_is_named(go, table, options, cause):
    with pytest.raises(OntorankError, match=cause):
        ontorank.reduce(go, table, **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\tnucleus\t", "\tnuclear terms\t"),
        ("true", "false"),
        ("\t2\tGO", "\t1\tGO"),
        ("to do", "seen in the lab"),
    ],
)
def test_a_cell_that_someone_changed_is_not_lost(cli, folder, before, after):
    rows = "ID\tpvalue\tnote\nGO:0006281\t1e-4\tto do\nGO:0005634\t0.002\t\nGO:0003677\t0.01\t\n"
    (folder / "in.tsv").write_text(rows)
    words = "reduce", "go-excerpt", "in.tsv", "-o", "out.tsv"
    cli(*words)
    (folder / "out.tsv").write_text((folder / "out.tsv").read_text().replace(before, after, 1))
    assert "--force" in cli(*words).err
    assert after in (folder / "out.tsv").read_text()


def test_a_terminal_shows_the_members_below_their_representative():
    p_values = {"DNA repair": 0.02, "nucleus": 1e-5, "double-strand break repair": 1e-8}
    assert list(ontorank.reduce("go-excerpt", p_values).terminal_lines(80))[1:] == [
        "1      GO:0006302  double-strand break repair  1e-08\n",
        "       GO:0006281    DNA repair                0.02   0.707\n",
        "2      GO:0005634  nucleus                     1e-05\n",
    ]
