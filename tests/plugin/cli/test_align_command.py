import json
import subprocess
import sys

import pytest
import rdflib
from rdflib import SKOS

import ontorank
from ontorank.ontologies import HUMANOID_REFERENCE
from tests.sketch import PREFIXES, sketch_graph

FIVE = {
    (f"http://purl.obolibrary.org/obo/ARM_000000{n}", f"http://example.org/partner#P00{n}")
    for n in range(1, 6)
}


def pairs(table):
    return {tuple(line.split("\t")[:2]) for line in table.splitlines()[1:]}


def test_awkward_files_give_the_same_five_mappings(cli, shared):
    inputs = shared / "inputs"
    for path in [inputs / "clean.ttl", *(inputs / "same").iterdir()]:
        done = cli("align", path, inputs / "partner.ttl")
        assert (done.status, pairs(done.out)) == (0, FIVE), path
        assert ("parts.owl" in done.err) == (path.name == "missing-import.owl")


def test_broken_files_are_refused_in_one_line_and_harm_nothing(cli, shared, tmp_path):
    for path in (shared / "inputs/refused").iterdir():
        done = cli("align", path, shared / "inputs/partner.ttl", "-o", tmp_path / "out.sssom.tsv")
        assert (done.status, done.err.count("\n")) == (1, 1)
        assert path.name in done.err
    assert not list(tmp_path.iterdir())


def test_the_main_job(cli, shared, tmp_path):
    task = shared / "data/alignment/anatomy/mouse-human"
    table, into = tmp_path / "mappings.sssom.tsv", tmp_path / "mouse-mapped.ttl"
    words = "align", task / "source.owl", task / "target.owl", "-o", table, "--into", into
    assert cli(*words).status == 0
    scores = json.loads(cli("evaluate", table, task / "reference.rdf", "--json").out)
    assert scores["f1"] > 0.9
    assert len(set(rdflib.Graph().parse(into).subject_objects(SKOS.exactMatch))) == scores["found"]


def test_options_may_stand_between_the_arguments(cli):
    assert cli("relate", "coast", "--explain", "forest") == cli(
        "relate", "coast", "forest", "--explain"
    )


def test_no_mappings_is_said_in_words(cli, tmp_path):
    sketch_graph("a", "Zorb").serialize(tmp_path / "a.ttl")
    done = cli("align", tmp_path / "a.ttl", "humanoid-b")
    assert done.status == 0
    assert "no mappings" in done.err


def test_a_trained_model_is_used(cli, tmp_path):
    model, sides = tmp_path / "model.json", ("humanoid-a", "humanoid-b")
    assert cli("train", "align", *sides, HUMANOID_REFERENCE, "--complete", "-o", model).status == 0
    assert cli("align", *sides, "--model", model).out != cli("align", *sides).out


def test_a_model_can_be_trained_on_one_ontology_with_no_reference(cli, tmp_path):
    model, result = tmp_path / "model.json", tmp_path / "result.sssom.tsv"
    assert cli("train", "align", "go-excerpt", "--folds", 0, "-o", model).status == 0
    assert cli("align", "humanoid-a", "humanoid-b", "--model", model, "-o", result).status == 0
    assert ontorank.evaluate(result, HUMANOID_REFERENCE)["precision"] > 0.85
    assert "--complete" in cli("train", "align", "go-excerpt", "--complete", "-o", model).err


def test_the_paper_method_writes_no_exact_match(cli, tmp_path):
    out = tmp_path / "out.ttl"
    assert cli("align", "humanoid-a", "humanoid-b", "--method", "paper", "-o", out).status == 0
    predicates = set(rdflib.Graph().parse(out).predicates())
    assert len(predicates) > 1
    assert SKOS.exactMatch not in predicates


def test_aligning_imports_no_heavy_library():
    script = "import sys, ontorank; ontorank.align('humanoid-a', 'humanoid-b'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"sklearn", "rdflib", "torch", "pandas"} & set(loaded.stdout.split())


SHAPES = {
    "deep": (100_000, lambda n: (f"part {n}", max(n - 1, 0))),
    "wide": (100_000, lambda n: (f"part {n}", 0)),
    "one name": (10_000, lambda n: ("part", 0)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_extreme_shapes_fit_in_bounded_memory_and_time(tmp_path, shape):
    resource = pytest.importorskip("resource")
    size, entity = SHAPES[shape]
    for side in "ab":
        lines = [
            PREFIXES,
            f"@prefix : <http://example.org/{side}#> . :C1 owl:disjointWith :Other .",
        ]
        for n in range(size):
            lines.append(
                ':C{} a owl:Class ; rdfs:label "{}" ; rdfs:subClassOf :C{} .'.format(n, *entity(n))
            )
        (tmp_path / f"{side}.ttl").write_text("\n".join(lines))

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (90, 90))

    command = [sys.executable, "-m", "ontorank", "align", tmp_path / "a.ttl", tmp_path / "b.ttl"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, check=True)
    found = {(s.partition("#")[2], t.partition("#")[2]) for s, t in pairs(done.stdout)}
    if shape == "one name":
        assert len(found) < 10, "nothing tells these entities apart"
    else:
        assert found >= {(f"C{n}", f"C{n}") for n in range(size)}
