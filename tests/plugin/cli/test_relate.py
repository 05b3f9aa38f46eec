import csv
import io
import subprocess
import sys

import pytest
import rdflib

from ontorank.ontologies import BUNDLED


def rows(outcome):
    assert outcome.status == 0, outcome.err
    return list(csv.DictReader(io.StringIO(outcome.out), delimiter="\t"))


def scores(outcome):
    return [row["score"] and float(row["score"]) for row in rows(outcome)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("a zorb grips a flim\nzorb and flim\nquux\nthe rest")
    (tmp_path / "empty.txt").touch()
    return tmp_path


def test_one_pair_imports_nothing_heavy():
    script = (
        "import sys; from ontorank.cli.main import main; main(['relate', 'coast', 'forest']);"
        "print({'sklearn', 'rdflib', 'requests', 'PIL', 'torch', 'bs4'} & set(sys.modules))"
    )
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert lines[1].startswith("coast\tforest\t0.")
    assert lines[2:] == ["set()"]


@pytest.mark.parametrize(
    "table",
    [
        "word1;word2\r\ncoast;forest\r\n\r\nzorb;car\r\nCAR;Road\r\n",
        "\ufeffMy pairs\n\nCoast,Forest\nZorb,Car\n,\ncar,road",
    ],
)
def test_a_table_as_people_save_it_gives_the_same_scores(cli, folder, table):
    (folder / "clean.tsv").write_text("coast\tforest\nzorb\tcar\ncar\troad\n")
    (folder / "saved.csv").write_text(table)
    clean = cli("relate", "--pairs", "clean.tsv")
    assert [score == "" for score in scores(clean)] == [False, True, False]
    assert "no score for 1 of 3 pairs: no source knows 'zorb'" in clean.err
    assert scores(cli("relate", "--pairs", "saved.csv")) == scores(clean)


def test_an_index_answers_as_its_corpus_does(cli):
    assert cli("index", "texts", "-o", "saved").status == 0
    assert cli("index", "texts", "-o", "saved").status == 0  # an index may replace an index
    assert "has no fields" in cli("relate", "a", "b", "--corpus", "saved", "--field", "title").err
    direct = cli("relate", "zorb", "flim", "--explain", "--corpus", "texts")
    assert rows(direct)[0]["corpus_hits_both"] == "2"
    assert cli("relate", "zorb", "flim", "--explain", "--corpus", "saved") == direct


def test_a_corpus_without_the_terms_is_pointed_out(cli):
    assert "none of the terms occurs" in cli("relate", "car", "road", "--corpus", "texts").err


def test_triples_go_into_the_ontology_once(cli, folder):
    command = ("relate", "--ontology", "humanoid-a", "--top", 2, "--into", "related.ttl")
    assert cli(*command).status == cli(*command).status == 0
    graph, original = (
        rdflib.Graph().parse("related.ttl"),
        rdflib.Graph().parse(BUNDLED["humanoid-a"]),
    )
    listed = rows(cli(*command[:5]))
    ends = [(rdflib.URIRef(row["subject_id"]), rdflib.URIRef(row["object_id"])) for row in listed]
    [predicate] = set(graph.predicates(*ends[0])) - set(original.predicates(*ends[0]))
    assert sorted(graph.subject_objects(predicate)) == sorted(ends)


def test_a_trained_model_takes_the_users_scale_of_things(cli, folder):
    ratings = "car,automobile,10\ncar,road,10\ncar,tree,9\ncar,banana,8\ncoast,shore,10\nsun,sock,8"
    (folder / "rated.csv").write_text(ratings)
    assert cli("train", "relate", "rated.csv", "-o", "model.json").status == 0
    [own] = scores(cli("relate", "cup", "volcano", "--model", "model.json"))
    assert own >= 0.8 > 0.4 > scores(cli("relate", "cup", "volcano"))[0]
    unused = cli("relate", "zorb", "flim", "--model", "model.json", "--corpus", "texts")
    assert "trained without corpus_kl, corpus_ngd" in unused.err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("relate coast", "give two words"),
        ("relate a b --top 3", "--ontology"),
        ("relate a b --pairs p.csv", "neither terms nor --top"),
        ("relate a b --into x.ttl", "--into needs --ontology"),
        ("relate a b --corpus empty.txt", "empty.txt: the corpus holds no text"),
        ("relate a b --corpus absent", "absent: No such file"),
        ("relate camara battery --ontology humanoid-a", "near matches"),
        ("index -o x", "either a corpus or --images"),
        ("index empty.txt -o x", "holds no text"),
        ("index texts/a.txt -o texts/a.txt", "is an input"),
        ("index texts -o texts/a.txt", "is not from `ontorank index`"),
        ("index empty.txt -o texts/a.txt", "is not from `ontorank index`"),
        ("relate coast zorb", "no source knows 'zorb'"),
        ("relate coast zorb --corpus texts -o x.tsv", "no one source knows both"),
    ],
)
def test_a_failure_is_one_line_and_changes_nothing(cli, folder, command, cause):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = contents()
    status, out, err = cli(*command.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
    assert contents() == before


def test_a_terminal_gets_a_line_for_each_source(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = cli("relate", "--ontology", "humanoid-a", "camera", "--top", 2, "--explain").out
    starts = [line.split()[0] for line in out.splitlines() if line.startswith("  ")]
    assert starts == ["source", "ontology", "wordnet"] * 2
    assert out.count("117659") == 2  # WordNet's documents
