import json

import numpy as np
import pytest

import ontorank
from ontorank.alignment.aligner import rank
from ontorank.curation.doubt import Doubts
from tests.sketch import sketch

EXACT, OBO = "skos:exactMatch", "http://purl.obolibrary.org/obo/"


def found(folder):
    findings = json.loads(folder.check("--json").out)["findings"]
    return [(f["severity"], f["kind"], f["line"]) for f in findings if f["kind"] != "unlikely"]


def test_a_sound_set_passes(folder):
    folder.curate(f"AA:1 {EXACT} BB:1", f"BB:2 {EXACT} AA:2", f"AA:1 {EXACT} BB:2 Not")
    assert folder.check() == (0, "Errors: none. Doubts: none.\n", "")


def test_retired_terms_are_errors_with_their_replacements(folder):
    rows = f"AA:2 {EXACT} BB:2", "BB:3 oio:hasDbXref AA:3", f"AA:6 {EXACT} BB:6"
    folder.curate(*rows, f"AA:9 {EXACT} BB:1", f"AA:1 {EXACT} BB:6 Not", f"AA:1 {EXACT} CC:1")
    folder.release()
    assert found(folder) == [
        ("error", "replaced", 8),
        ("error", "merged", 9),
        ("error", "obsolete", 10),
        ("error", "unknown", 11),
        ("doubt", "obsolete", 12),
        ("doubt", "other ontology", 13),
    ]
    first, second, *_ = ontorank.check(folder.set, folder.source, folder.target)
    assert (*first.replacements, *second.replacements) == (OBO + "BB_20", OBO + "BB_30")
    assert folder.check().status == 1


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx", ".rdf", ".ttl", ".sssom.tsv"])
def test_every_format_gives_the_same_findings(folder, suffix):
    path = folder.set.with_name("theirs" + suffix)
    ontorank.align(folder.source, folder.target).write(path)
    folder.release()
    findings = ontorank.check(path, folder.source, folder.target)
    assert sorted(finding.kind for finding in findings) == ["obsolete", "replaced", "unknown"]


@pytest.mark.parametrize(
    ("other", "is_contradiction"),
    [
        (f"AA:1 {EXACT} BB:1 Not", True),
        ("BB:1 skos:broadMatch AA:1", True),
        (f"AA:1 {EXACT} sssom:NoTermFound", True),
        ("AA:1 skos:closeMatch BB:1", False),
        ("AA:1 skos:broadMatch BB:1 Not", False),
        (f"BB:1 {EXACT} AA:1", False),
    ],
)
def test_rows_that_contradict_each_other_are_errors(folder, other, is_contradiction):
    folder.curate(f"AA:1 {EXACT} BB:1", other)
    assert [row[:2] for row in found(folder)] == [("error", "contradiction")] * is_contradiction


def test_doubts_alone_do_not_fail(folder):
    rows = "AA:1\tpumping station\tBB:1", "AA:2\tValve\tBB:2", "AA:2\t\tBB:4"
    folder.set.write_text("\n".join(["subject_id\tsubject_label\tobject_id", *rows]))
    folder.edit("AA:2\t\t", "AA:2\tValve\t")
    done = folder.check()
    assert done.status == 0 and "AA:1 is “pump”, not “pumping station”" in done.out
    assert "“valve” = “duct” has confidence 0.00; for “" in done.out
    assert done.out.endswith("Doubts: 1 stale label, 1 several partners, 1 unlikely.\n")


def test_the_least_likely_row_is_blamed_for_an_unsatisfiable_class(tmp_path):
    source = sketch("a", "Device Pump<Device Valve<Device")
    target = sketch("b", "Valve<Device Pumping<Process", ":Device owl:disjointWith :Process .")
    path = tmp_path / "theirs.tsv"
    path.write_text("source\ttarget\nPump\tPumping\nDevice\tDevice\nValve\tValve\n")
    [error] = [f for f in ontorank.check(path, source, target) if f.severity == "error"]
    assert (error.kind, error.subject) == ("unsatisfiable", "Pump")
    assert "which are disjoint" in error.message


def test_a_set_of_other_ontologies_is_refused(folder, cli):
    folder.curate(f"AA:1 {EXACT} BB:1")
    done = cli("check", folder.set, "humanoid-a", "humanoid-b")
    assert done.status == 1 and "maps other ontologies" in done.err and not done.out


def test_the_rival_is_the_best_other_candidate_of_either_entity():
    ranking = rank("humanoid-a", "humanoid-b")
    pairs, confidence = ranking.candidates.pairs, ranking.confidence
    doubts = Doubts.of(ranking, pairs)
    shares_one = (pairs[:, np.newaxis] == pairs).sum(axis=2) == 1
    assert (doubts.confidence == confidence).all()
    assert (doubts.rival_confidence == (shares_one * confidence).max(axis=1)).all()
