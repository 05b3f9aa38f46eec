import json
from dataclasses import replace

import numpy as np
import pytest
from rdflib import SKOS, Graph

import ontorank
from ontorank.adapters.links import Link, Links, Predicate, Provenance, Verdict
from ontorank.alignment.aligner import rank
from ontorank.alignment.features.phrases import in_words
from ontorank.alignment.ranking import MODELS
from ontorank.alignment.review.evidence import NONE, PairEvidence
from ontorank.alignment.review.explanation import Name, explanations
from ontorank.learning.model import load_model
from tests.small_task import SOURCE_IRI, TARGET_IRI, write_small_task

pytestmark = pytest.mark.filterwarnings("ignore:repair dropped")


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return write_small_task(tmp_path_factory.mktemp("task"))


@pytest.fixture(scope="module")
def ranking():
    return rank("humanoid-a", "humanoid-b")


def test_a_mapping_has_its_names_neighbours_and_runner_up(task):
    why = ontorank.explain(*task, "camera")
    assert (why.target.label, why.status, why.reason) == ("imager", "proposed", "")
    assert why.names == (Name("camera", "label"), Name("camera", "exact synonym"))
    assert [(n.relation, n.source.label, n.target.label) for n in why.neighbours] == [
        ("parents", "device", "device"),
        ("children", "depth camera", "depth camera"),
        ("children", "thermal camera", "thermal camera"),
    ]
    assert why.runner_up.confidence < why.confidence
    assert why.confidence in ontorank.align(*task).scores


def test_unlike_names_that_count_as_alike_say_why(task):
    def thesaurus(iri, facts):
        return Graph().parse(data=f"@prefix : <{SKOS}> . <{iri}> a :Concept ; {facts} .")

    plain = thesaurus("urn:a:1", ':prefLabel "zorp"')
    citing = thesaurus("urn:a:1", ':prefLabel "zorp" ; :closeMatch <urn:x:123456>')
    target = thesaurus("urn:b:1", ':prefLabel "blip" ; :closeMatch <urn:x:123456>')
    background = thesaurus("urn:c:1", ':prefLabel "zorp", "blip"')
    assert "one refers to the other" in str(ontorank.explain(citing, target, "zorp"))
    assert "background" in ontorank.explain(plain, target, "zorp", background=background).bridge
    assert ontorank.explain(*task, "camera").bridge == ""


def test_terms_may_come_from_either_side_in_either_order(task):
    expected = ontorank.explain(*task, "camera")
    for terms in ["imager"], ["imager", "camera"], [f"{SOURCE_IRI}C0001", f"{TARGET_IRI}C0001"]:
        assert ontorank.explain(*task, *terms) == expected


def test_each_way_of_not_being_mapped_has_its_reason(task):
    removed = ontorank.explain(*task, "monitor")
    assert removed.status == "removed by repair"
    assert "disjoint" in removed.reason
    assert ontorank.explain(*task, "monitor", repair=False).status == "proposed"
    displaced = ontorank.explain(*task, "depth camera", "imager")
    assert displaced.reason == "“depth camera” is mapped to “depth camera” instead"
    assert ontorank.explain(*task, "camera", min_confidence=1).reason.startswith("below")
    far = ontorank.explain(*task, "zeppelin", "blimp hangar")
    assert far.reason == "not among the candidates that were retrieved"
    assert far.confidence < 0.1
    assert far.shares


@pytest.mark.parametrize(
    ("predicate", "verdict", "status"),
    [
        (Predicate.EXACT_MATCH, Verdict.ACCEPTED, "accepted"),
        (Predicate.EXACT_MATCH, Verdict.REJECTED, "rejected"),
        (Predicate.BROAD_MATCH, Verdict.ACCEPTED, "accepted as a looser match"),
    ],
)
def test_an_example_is_shown_as_judged(task, predicate, verdict, status):
    link = Link(f"{SOURCE_IRI}C0001", predicate, f"{TARGET_IRI}C0001", 1, "", "", verdict)
    examples = Links.from_rows([link], Provenance("align", ""))
    assert ontorank.explain(*task, "camera", "imager", examples=examples).status == status


def test_the_points_add_up_to_the_confidence(ranking):
    for why in explanations(ranking, ranking.candidates.pairs[::7]):
        score = sum(share.points for share in why.shares)
        assert ranking.model.calibration(score) == pytest.approx(why.confidence)
        assert sum(abs(share.share) for share in why.shares) == pytest.approx(1)


def test_points_are_the_integrated_gradients_of_the_score(ranking):
    model, rows, steps = ranking.model, ranking.features[::40].astype(float), 100
    expected = np.zeros_like(rows)
    for along in (np.arange(steps) + 0.5) / steps:
        for column, nudge in enumerate(1e-6 * np.eye(rows.shape[1])):
            rise = model.score(along * rows + nudge) - model.score(along * rows)
            expected[:, column] += rows[:, column] * rise / 1e-6 / steps
    points = PairEvidence(ranking, ranking.candidates.pairs[::40]).feature_points
    assert points == pytest.approx(expected, abs=0.05)


def test_the_runner_up_is_the_best_rival_by_brute_force(ranking):
    pairs, confidence = ranking.candidates.pairs, ranking.confidence
    for pair, found in zip(pairs, PairEvidence(ranking, pairs).runners_up, strict=True):
        rivals = np.flatnonzero((pairs == pair).sum(axis=1) == 1)
        assert found in rivals if len(rivals) else found == NONE
        assert found == NONE or confidence[found] == pytest.approx(confidence[rivals].max())


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.json")), ids=lambda path: path.name)
def test_every_shipped_feature_has_plain_words(path):
    names = load_model(path, "align").feature_names
    assert [name for name in names if in_words(name) == name.replace("_", " ")] == []


def test_a_label_cannot_steer_the_terminal(task):
    why = ontorank.explain(*task, "camera")
    assert "\x1b" not in str(replace(why, source=replace(why.source, label="\x1b[2J")))


def test_the_command_prints_words_or_json(cli, task):
    assert cli("explain", *task, "camera").out == f"{ontorank.explain(*task, 'camera')}\n"
    printed = json.loads(cli("explain", *task, "monitor", "--no-repair", "--json").out)
    assert (printed["status"], printed["target"]["iri"]) == ("proposed", f"{TARGET_IRI}C0004")


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        (["vidoe camera"], "near matches: http://example.org/humanoid-b#HB_0065 (video camera)"),
        (["lidar", "gyroscop"], "'gyroscop'"),
        (["ha:Camera", "ha:Foot"], "one from each"),
        (["has part", "video camera"], "of its own kind"),
    ],
)
def test_a_wrong_term_gets_one_line(cli, terms, cause):
    status, out, err = cli("explain", "humanoid-a", "humanoid-b", *terms)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
