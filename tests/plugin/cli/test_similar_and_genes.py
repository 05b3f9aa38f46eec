import json
import math
import re

import numpy as np
import pytest
import rdflib

import ontorank
from ontorank.adapters.tables.headings import Column
from ontorank.adapters.tables.table import read_table

REPAIR, BREAKS, NUCLEUS, BINDING = "GO:0006281", "GO:0006302", "GO:0005634", "GO:0003677"
ANNOTATIONS = [
    ("P1", "ONE", "", BREAKS, "IDA"),
    ("P1", "ONE", "", BREAKS, "IMP"),
    ("P1", "ONE", "", NUCLEUS, "IEA"),
    ("P2", "TWO", "", REPAIR, "IDA"),
    ("P2", "TWO", "NOT", NUCLEUS, "IDA"),
    ("P3", "TWIN", "", "GO:0008150", "IDA"),
    ("P4", "TWIN", "", BINDING, "IDA"),
    ("P4", "TWIN", "", "GO:9999999", "IDA"),
    ("P5", "FIVE", "", "GO:0008150", "ND"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "UniProtKB\t{}\t{}\t{}\t{}\tPMID:1\t{}\t\tP\t\t\tprotein\ttaxon:1\t20190101\tGOA\n"
    (tmp_path / "a.gaf").write_text("".join(line.format(*row) for row in ANNOTATIONS))
    (tmp_path / "plain.tsv").write_text(f"ONE\t{BREAKS}\n")
    return tmp_path


def column(outcome, name):
    assert outcome.status == 0, outcome.err
    header, *rows = (line.split("\t") for line in outcome.out.splitlines())
    return [row[header.index(name)] for row in rows]


def test_one_term_gives_its_neighbours_and_several_give_their_pairs(cli):
    nearest = cli("similar", "go-excerpt", "DNA repair", "--top", 3)
    assert column(nearest, "subject_label") == ["DNA repair"] * 3
    assert cli("similar", "go-excerpt", "--top", 3, "DNA repair") == nearest
    assert len(column(cli("similar", "go-excerpt", "DNA repair"), "score")) == 10
    paired = cli("similar", "go-excerpt", REPAIR, BREAKS, NUCLEUS)
    assert column(paired, "object_label") == ["double-strand break repair", "nucleus", "nucleus"]
    assert column(cli("similar", "go-excerpt", REPAIR, "dna repair"), "score") == ["1.0"]


def test_listed_pairs_keep_their_order_and_an_unknown_term_has_no_score(cli, folder):
    (folder / "p.csv").write_text(
        f"x,y\n{REPAIR},{REPAIR}\n{REPAIR},nonsense\n{REPAIR},{NUCLEUS}\n"
    )
    outcome = cli("similar", "go-excerpt", "--pairs", "p.csv")
    assert column(outcome, "score") == ["1.0", "", "0.0"]
    assert column(outcome, "object_id")[1] == "nonsense"
    assert "unknown term 'nonsense'" in outcome.err


@pytest.mark.parametrize(
    ("options", "share"),
    [
        ([], 2 / 3),
        (["--keep", "ND"], 2 / 4),
        (["--information", "rows"], 3 / 4),
        (["--exclude-evidence", "imp", "--information", "rows"], 2 / 3),
    ],
)
def test_information_content_counts_what_is_asked(cli, options, share):
    words = "similar", "go-excerpt", REPAIR, BREAKS, "--annotations", "a.gaf", "--measure", "resnik"
    assert float(*column(cli(*words, *options), "score")) == pytest.approx(-math.log(share))


def test_what_is_dropped_is_counted(cli):
    outcome = cli("genes", "go-excerpt", "a.gaf", "ONE", "p2", "--exclude-evidence", "IEA")
    assert "of 9 rows, dropped 1 NOT, 1 IEA, 1 ND, 1 with an unknown" in outcome.err
    lin = 2 * math.log(3 / 2) / (math.log(3 / 2) + math.log(3))
    assert float(*column(outcome, "score")) == pytest.approx(lin)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("similar go-excerpt nucleous", r"unknown term 'nucleous'; near matches: .*GO:0005634"),
        ("similar go-excerpt nucleus --top 0", "1 or more"),
        ("similar go-excerpt --measure lyn", "choose from resnik, lin"),
        ("similar go-excerpt --aspect X", "has biological_process"),
        ("similar go-excerpt --exclude-evidence IEA", "need a file"),
        ("similar go-excerpt --relations nucleus", "not a relation"),
        ("similar go-excerpt --matrix -o m.ttl", r"\.tsv or \.npy"),
        ("similar go-excerpt --measure lin --model m.json", "not for 'lin'"),
        ("genes go-excerpt a.gaf TWIN", r"could be UniProtKB:P3 \(TWIN\), UniProtKB:P4"),
        ("genes go-excerpt a.gaf ONEE", r"near matches: UniProtKB:P1 \(ONE\)"),
        ("genes go-excerpt a.gaf FIVE", "has no annotation that counts"),
        ("genes go-excerpt a.gaf ONE TWO --aspect CC", r"\(TWO\) has no annotation .* in CC"),
        ("genes go-excerpt a.gaf --exclude-evidence IAE", "unknown evidence code IAE"),
        ("genes go-excerpt plain.tsv --exclude-evidence IEA", "has no evidence codes"),
        ("genes go-excerpt a.gaf ONE TWO --clusters 3", "3 clusters cannot be made of 2"),
        ("genes go-excerpt a.gaf --clusters 2 -o c.npy", "standard output"),
        ("genes humanoid-a a.gaf", "no annotation is left"),
        ("genes go-excerpt missing.gaf", r"missing\.gaf: No such file"),
    ],
)
def test_a_mistake_gets_one_clear_line(cli, words, message):
    outcome = cli(*words.split())
    assert (outcome.status, outcome.out) == (1, "")
    assert re.search(message, outcome.err.splitlines()[-1])


def test_a_matrix_as_tsv_and_npy_with_an_unknown_gene(cli, folder):
    (folder / "list.tsv").write_text("gene\nTWO\nabsent\nONE\n")
    words = "genes", "go-excerpt", "a.gaf", "--list", "list.tsv"
    saved = cli(*words, "-o", "m.npy")
    assert column(saved, "id") == ["UniProtKB:P2", "absent", "UniProtKB:P1"]
    matrix = np.load(folder / "m.npy")
    assert np.isnan(matrix).sum(axis=1).tolist() == [1, 3, 1]
    shown = column(cli(*words, "--matrix"), "UniProtKB:P1")
    assert (float(shown[0]), *shown[1:]) == (pytest.approx(matrix[0, 2]), "", "1.0")
    assert "is an input" in cli(*words, "--matrix", "-o", "list.tsv").err
    ranked = cli(*words, "--top", 1)
    assert column(ranked, "subject_id") == column(saved, "id")
    assert column(ranked, "object_label") == ["ONE", "", "TWO"]


def test_a_list_is_cut_into_clusters_and_an_unknown_gene_is_in_none(cli, folder):
    (folder / "list.txt").write_text("P4\nTWO\nabsent\nONE\n")
    outcome = cli("genes", "go-excerpt", "a.gaf", "--list", "list.txt", "--clusters", 2)
    assert column(outcome, "label") == ["TWIN", "TWO", "", "ONE"]
    assert column(outcome, "cluster") == ["1", "2", "", "2"]


def test_triples_of_terms_and_of_genes(cli, folder):
    assert cli("similar", "go-excerpt", REPAIR, BREAKS, "-o", "t.ttl").status == 0
    assert cli("genes", "go-excerpt", "a.gaf", "ONE", "TWO", "-o", "t.nt").status == 0
    for name, first, second in [
        ("t.ttl", *(f"http://purl.obolibrary.org/obo/GO_000{n}" for n in (6281, 6302))),
        ("t.nt", *(f"http://purl.uniprot.org/uniprot/P{n}" for n in (1, 2))),
    ]:
        assert (rdflib.URIRef(first), None, rdflib.URIRef(second)) in rdflib.Graph().parse(name)


def test_each_aspect_is_a_job_of_its_own():
    graph, sizes = rdflib.Graph(), []
    for aspect in ("CC", "MF", "cellular component"):
        ontorank.similar("go-excerpt", top=1, aspect=aspect).write(graph)
        sizes.append(len(set(graph.subjects(rdflib.OWL.annotatedSource))))
    assert sizes == [40, 153, 153]


def test_the_papers_method(cli):
    scores = column(
        cli("similar", "humanoid-a", "camera", "--method", "paper", "--top", 4), "score"
    )
    assert len(scores) == 4
    assert scores == sorted(scores, key=float, reverse=True)


@pytest.mark.parametrize("kind", ["ratings", "neighbours"])
def test_training_recovers_the_measure_behind_the_examples(cli, folder, kind):
    teacher = ontorank.similar("humanoid-a", measure="wang", top=20 if kind == "ratings" else 3)
    rows = ([k.subject, k.object, str(k.score)][: 3 if kind == "ratings" else 2] for k in teacher)
    (folder / "e.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    trained = cli("train", "similar", "humanoid-a", "e.tsv", "-o", "m.json", "--folds", 0)
    assert trained.status == 0, trained.err
    weights = json.loads((folder / "m.json").read_text())["weights"]
    assert weights["wang"] > 0
    wanted = set(ontorank.similar("humanoid-a", measure="wang", top=3).pairs())
    learned = cli("similar", "humanoid-a", "--top", 3, "--model", "m.json")
    found = zip(column(learned, "subject_id"), column(learned, "object_id"), strict=True)
    by_lin = ontorank.similar("humanoid-a", top=3).pairs()
    assert len(wanted.intersection(found)) > len(wanted.intersection(by_lin))
    refused = cli("similar", "go-excerpt", "--annotations", "a.gaf", "--model", "m.json")
    assert "trained without annotations" in refused.err


@pytest.mark.parametrize(
    "ratings", ["5 2 2 1 1", "yes no no No no", "TRUE FALSE FALSE FALSE FALSE"]
)
def test_training_genes(cli, folder, ratings):
    rows = "a,b,interacts\nP1,P2,{}\nP1,P3,{}\nP2,P3,{}\nP1,P4,{}\nP2,P4,{}\n"
    (folder / "e.csv").write_text(rows.format(*ratings.split()))
    words = "genes", "go-excerpt", "a.gaf"
    trained = cli("train", *words, "e.csv", "-o", "m.json", "--folds", 0)
    assert trained.status == 0, trained.err
    assert "Trained on e.csv: 5 rows" in trained.out
    scores = column(cli(*words, "--pairs", "e.csv", "--model", "m.json"), "score")
    assert np.argmax(np.array(scores, dtype=float)) == 0


def test_learned_is_the_default_for_a_genome_in_all_aspects_alone(shared):
    data = shared / "data/go"
    with pytest.warns(ontorank.OntorankWarning):
        space = ontorank.TermSpace(data / "go-basic-2019-10-07.obo.xz", data / "goa_yeast.gaf.gz")
    learned = ontorank.genes(space, genes=["RAD51", "RAD52", "HXT1"])
    assert learned.provenance.method == "learned"
    assert learned.scores[0] > learned.scores[1:].max() + 0.2
    assert ontorank.genes(space, genes="RAD51", aspect="BP").provenance.method == "bma-lin"


def test_an_alias_is_taken_where_it_is_unique_and_no_symbol(cli, folder):
    gaf = (folder / "a.gaf").read_text().splitlines(keepends=True)
    for row, synonyms in (0, "UNO|TWO|BOTH"), (3, "DOS|BOTH"):
        gaf[row] = gaf[row].replace("\t\tprotein", f"\t{synonyms}\tprotein")
    (folder / "a.gaf").write_text("".join(gaf))
    outcome = cli("genes", "go-excerpt", "a.gaf", "uno", "TWO")
    assert outcome.out == cli("genes", "go-excerpt", "a.gaf", "P1", "P2").out
    assert "took the alias uno for UniProtKB:P1 (ONE)\n" in outcome.err
    assert (
        "could be UniProtKB:P1 (ONE), UniProtKB:P2"
        in cli("genes", "go-excerpt", "a.gaf", "BOTH").err
    )


def test_an_ambiguous_symbol_does_not_stop_a_list(cli):
    outcome = cli("genes", "go-excerpt", "a.gaf", "ONE", "TWO", "TWIN")
    assert [bool(score) for score in column(outcome, "score")] == [True, False, False]
    assert "'TWIN' could be" in outcome.err
    assert cli("genes", "go-excerpt", "a.gaf", "ONE", "TWO", "TWINE").status == 1


def test_vertex_vectors_break_the_ties_among_a_robots_joints(cli, folder):
    joints = ["a_head_yaw", "b_head_pitch", "left_knee", "m_wrist", "right_knee"]
    parts = (
        f'<link name="l{n}"/><joint name="{name}" type="revolute">'
        f'<parent link="base"/><child link="l{n}"/></joint>'
        for n, name in enumerate(joints)
    )
    (folder / "r.urdf").write_text(f'<robot name="r"><link name="base"/>{"".join(parts)}</robot>')
    nearest = column(cli("similar", "r.urdf", "left_knee"), "object_label")
    assert next(label for label in nearest if label in joints) == "right_knee"


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx", ".npy"])
def test_a_matrix_of_two_lists_replaces_only_its_like(cli, folder, suffix):
    words = "similar", "go-excerpt", REPAIR, NUCLEUS, "--matrix", "-o", f"m{suffix}", "--against"
    assert cli(*words, BINDING).status == 0
    assert column(cli(*words, BREAKS, NUCLEUS, REPAIR), "axis") == ["row"] * 2 + ["column"] * 3
    if suffix == ".npy":
        scores = np.load("m.npy")
        np.save("m.npy", scores)
    else:
        table = read_table(f"m{suffix}", [Column("id", "subject_id_object_id")])
        scores = np.transpose([table.numbers(cells) for cells in table.columns[1:]])
        (folder / f"m{suffix}").write_text("id\tsample\nTP53\t0.5\n")
    expected = ontorank.term_matrix(
        "go-excerpt", [REPAIR, NUCLEUS], against=[BREAKS, NUCLEUS, REPAIR]
    )
    assert scores == pytest.approx(expected.scores)
    assert "--force" in cli(*words, BINDING).err


def test_profiles_and_sets_have_a_report_and_can_be_run_twice(cli, folder):
    (folder / "s.gmt").write_text(f"a\t\t{REPAIR}\nb\t\t{BREAKS}\t{NUCLEUS}\n")
    for words in (
        ("genes", "go-excerpt", "a.gaf", "--profile", "DNA repair", NUCLEUS),
        ("genes", "go-excerpt", "a.gaf", "--profiles", "s.gmt"),
        ("similar", "go-excerpt", "--sets", "s.gmt"),
    ):
        outputs = "-o", "out.tsv", "-o", "out.html", "-o", "out.ttl"
        assert cli(*words, *outputs).status == cli(*words, *outputs, "--top", 1).status == 0
        assert "Heat map" in (folder / "out.html").read_text(encoding="utf-8")
        (folder / "out.tsv").unlink()


def test_genes_are_not_said_to_be_entities_of_the_ontology(cli, folder):
    assert cli("genes", "go-excerpt", "a.gaf", "ONE", "TWO", "-o", "g.rdf").status == 0
    assert "onto1" not in (folder / "g.rdf").read_text()


def test_a_synonym_is_found_although_it_looks_like_an_identifier(cli, tmp_path):
    obo, pairs = tmp_path / "acids.obo", tmp_path / "pairs.tsv"
    obo.write_text(
        "format-version: 1.2\n\n[Term]\nid: X:0001\nname: C16:1\n\n[Term]\nid: X:0002\n"
        'name: palmitate\nsynonym: "C16:0" EXACT []\nsynonym: "Y:0009" EXACT []\nis_a: X:0001\n'
    )
    for pair in ("C16:1", "C16:0"), ("X:0001", "Y:0009"):
        pairs.write_text("\t".join(pair))
        assert "palmitate" in cli("similar", obo, "--pairs", pairs).out
        assert "palmitate" in cli("similar", obo, *pair).out
    assert "palmitate" in cli("similar", obo, "X:0001", "--aspect", "C16:0").out
