"""`ontorank train`, and each job's `--model`."""

import json

import numpy as np
import pytest

import ontorank
from ontorank.ontologies import HUMANOID_REFERENCE

ROBOTS = ("humanoid-a", "humanoid-b")


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """For each job, the arguments that train it and those that use it."""
    folder, random = tmp_path_factory.mktemp("examples"), np.random.default_rng(0)

    def table(name, links):
        rows = (f"{link.subject}\t{link.object}\t{link.score}\n" for link in links)
        (folder / name).write_text("".join(rows))
        return folder / name

    go = ontorank.load("go-excerpt")
    terms = [iri.rpartition("/")[2].replace("_", ":") for iri in go.iris if "/GO_" in iri]
    gaf = folder / "genes.gaf"
    rows = (
        f"DB\tg{n // 4}\tg{n // 4}\t\t{term}\tPMID:1\tIDA\t\tP\t\t\tgene\ttaxon:1\t20200101\tDB\n"
        for n, term in enumerate(random.choice(terms, 60))
    )
    gaf.write_text("!gaf-version: 2.1\n" + "".join(rows))
    words = ["car", "truck", "road", "dog", "cat", "tiger", "apple", "pear", "tree", "forest"]
    rated_words = table(
        "words.tsv", ontorank.relate([(a, b) for a in words for b in words if a < b])
    )
    rated_terms = table("terms.tsv", ontorank.similar(go, terms[:16], measure="wang"))
    rated_genes = table("genes.tsv", ontorank.genes(go, gaf, [f"g{n}" for n in range(15)]))
    return {
        "align": ([*ROBOTS, HUMANOID_REFERENCE, "--complete"], ROBOTS),
        "similar": (["go-excerpt", rated_terms], ["go-excerpt", "DNA repair"]),
        "genes": (["go-excerpt", gaf, rated_genes], ["go-excerpt", gaf, "g1", "g2"]),
        "relate": ([rated_words], ["coast", "shore"]),
    }


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
@pytest.mark.parametrize("job", ["align", "similar", "genes", "relate"])
def test_each_job_trains_reports_and_uses_its_model(job, kernel, jobs, cli, tmp_path):
    (teaching, using), model = jobs[job], tmp_path / "model.json"
    options = ["--kernel", kernel, "-C", "10,100", "--epsilon", "0", "--folds", "2", "--json"]
    trained = cli("train", job, *teaching, *options, "-o", model)
    assert trained.status == 0, trained.err
    assert json.loads(trained.out)["held_out"]["pair_accuracy"] > 0.7

    used = cli(job, *using, "--model", model)
    assert used.status == 0, used.err
    assert used.out.count("\n") > 1
    assert used.out != cli(job, *using).out
    other = "relate" if job != "relate" else "align"
    assert f"a model for `{job}`" in cli(other, *jobs[other][1], "--model", model).err


@pytest.mark.parametrize(("job", "ontologies"), [("similar", ROBOTS[:1]), ("align", ROBOTS)])
def test_the_papers_method_with_and_without_a_model(job, ontologies, cli, tmp_path):
    model, triples = tmp_path / "f.json", tmp_path / "links.nt"
    trained = cli("train", "paper", *ontologies, "--kernel", "heat", "-C", 100, "-o", model)
    assert "Held out, over 5 folds" in trained.out
    assert f"ontorank {job} ... --method paper --model" in trained.out

    command = [job, *ontologies, "--method", "paper", "--top", "2"]
    plain, modelled = cli(*command), cli(*command, "--model", model)
    assert plain.out.count("\n") == modelled.out.count("\n") > 100
    assert plain.out != modelled.out
    assert cli(*command, "-o", triples).status == 0
    assert "similarTo" in triples.read_text()
    assert "exactMatch" not in triples.read_text()
    assert "add `--method paper`" in cli(job, *ontologies, "--model", model).err


@pytest.mark.parametrize(("job", "ontologies"), [("similar", ROBOTS[:1]), ("align", ROBOTS)])
def test_a_saved_model_of_several_dimensions_ranks_as_a_new_one(job, ontologies, cli, tmp_path):
    model = tmp_path / "f.json"
    trained = cli("train", "paper", *ontologies, "--dimensions", 8, "--json", "-o", model)
    assert json.loads(trained.out)["dimensions"] == 8
    command = [job, *ontologies, "--method", "paper", "--top", "1"]
    new, saved, one = (
        [line.split("\t")[:2] for line in cli(*command, *options).out.splitlines()]
        for options in (["--dimensions", 8], ["--model", model], [])
    )
    assert new == saved != one
    assert "for the paper's method" in cli(job, *ontologies, "--dimensions", 8).err


def test_only_a_model_is_ever_replaced(cli, tmp_path):
    labels, model = tmp_path / "labels.csv", tmp_path / "f.json"
    labels.write_text("camera,1\nbattery,2\n")
    command = ["train", "paper", "humanoid-a", "--examples", labels, "--folds", "0", "-o"]
    assert "is not a model" in cli(*command, labels).err
    assert labels.read_text() == "camera,1\nbattery,2\n"
    assert [cli(*command, model).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-C", "0"], "must be a positive"),
        (["-C", "nan"], "negative or infinite"),
        (["--epsilon", "small"], "not a list of numbers"),
        (["--epsilon", "5"], "ε is above every margin"),
        (["--folds", "1"], "2 or more"),
        (["--folds", "0", "-C", "1,2"], "takes --folds"),
        (["--gamma", "-1"], "must be positive"),
        (["--kernel", "heat", "--gamma", "1"], "no gamma"),
    ],
)
def test_bad_options_get_one_line_and_no_file(options, cause, cli, tmp_path):
    status, _, err = cli("train", "paper", "humanoid-a", *options, "-o", tmp_path / "f.json")
    assert status
    assert cause in err
    assert err.count("\n") == 1
    assert not list(tmp_path.iterdir())
