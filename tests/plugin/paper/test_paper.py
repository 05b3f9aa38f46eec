import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist

import ontorank
from ontorank.adapters.links import Predicate
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.ontology import Kind, Relation
from ontorank.learning.solver.kernels import KernelChoice
from ontorank.learning.solver.pairs import Loss
from ontorank.ontologies import HUMANOID_REFERENCE
from ontorank.paper.coordinates import principal_coordinates, random_coordinates
from ontorank.paper.examples import paper_examples
from ontorank.paper.graph import Graph
from ontorank.paper.method import AngleMeasure, nearest_values, paper_links, paper_measure
from ontorank.paper.model import load_paper_model, train_paper

TERMS = ["knee joint", "camera", "gripper", "battery"]


@pytest.fixture(scope="module")
def robots():
    return ontorank.load("humanoid-a"), ontorank.load("humanoid-b")


def values_from(text, ontology, folder):
    (folder / "labels.csv").write_text(text)
    graph = Graph(ontology)
    model = train_paper(graph, paper_examples(graph, folder / "labels.csv"))
    return model.values(graph)[[ontology.labels.tolist().index(term) for term in TERMS]]


@given(st.lists(st.integers(0, 20), min_size=1, max_size=30), st.integers(1, 12))
def test_sorting_finds_what_all_distances_would(items, count):
    items, queries = np.array(items, dtype=float), np.arange(-2, 23, 0.7)
    found = np.abs(items[nearest_values(queries, items, count)] - queries[:, None])
    assert found == pytest.approx(np.sort(np.abs(items - queries[:, None]))[:, :count])


def test_depth_first_labels_give_a_subtree_one_stretch(tmp_path):
    edges = ["a r", "x r", "b a", "y x", "z a", "c y", "p q", "q p"]
    lines = [
        f"<urn:{e[0]}> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:{e[2]}> ."
        for e in edges
    ]
    (tmp_path / "tree.nt").write_text("\n".join(lines))
    tree = ontorank.load(tmp_path / "tree.nt")
    assert "".join(tree.labels[np.argsort(Graph(tree).depth_first_labels())]) == "rabzxycpq"


def test_neighbours_are_mostly_near_in_the_hierarchy(robots):
    robot = robots[0]
    links = ontorank.similar(robot, top=3, method="paper")
    around = robot.matrix(Relation.PARENT).toarray() + np.eye(len(robot))
    is_kin = around @ around.T > 0
    assert is_kin[links.subject_index, links.object_index].mean() > 5 * is_kin.mean()
    assert (links.subject_index != links.object_index).all()


def test_mapping_candidates_cross_over_and_claim_no_identity(robots):
    links = paper_links(*robots, top=4)
    classes = robots[0].is_kind(Kind.CLASS) & ~robots[0].deprecated
    assert (np.bincount(links.subject_index, minlength=len(classes))[classes] == 4).all()
    assert (robots[0].kinds[links.subject_index] == robots[1].kinds[links.object_index]).all()
    assert set(links.predicates) == {Predicate.SIMILAR}
    assert (np.diff(links.scores)[np.diff(links.subject_index) == 0] <= 0).all()


def test_known_mappings_pull_their_vertices_together(robots):
    reference = set(read_mappings(HUMANOID_REFERENCE).equivalences().pairs())
    untaught, taught = (
        len(reference & set(paper_links(*robots, top=5, examples=examples).pairs()))
        for examples in (None, HUMANOID_REFERENCE)
    )
    assert taught > 0.8 * len(reference) > untaught > 0


def test_listed_pairs_keep_their_order(robots):
    pairs = [("camera", "camera"), ("knee joint", "battery"), ("knee joint", "hip joint")]
    same, far, near = ontorank.similar(robots[0], pairs=pairs, method="paper").scores
    assert same == 1 > near > far >= 0


@pytest.mark.parametrize(
    "text",
    [
        "knee joint,0\ncamera,10\ngripper,2.5\nbattery,5\n",
        "\ufeffMine\r\nTerm;Value\r\nKnee Joint;0\r\ncamera;10\r\n\r\ngripper;2,5\r\nbattery;5",
        "value|term\n0|knee joint\n10|camera\n2.5|gripper\n5|battery",
        "Higher,Lower,Margin\ncamera,knee joint,8\nbattery,gripper,2\nknee joint,gripper,-2",
    ],
)
def test_f_takes_the_users_differences(text, robots, tmp_path):
    values = values_from(text, robots[0], tmp_path)
    assert values - values[0] == pytest.approx([0, 1, 0.25, 0.5], abs=0.025)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("camera,1\nbatery,2\n", "batery.*battery"),
        ("camera,1\nbattery,1\n", "equal throughout"),
        ("camera,1\nbattery,\ngripper,2\n", "'battery' has no number"),
        ("camera,battery,0.9\ngripper,battery,0.1\n", "higher, lower"),
        ("camera,1\nbattery,about 2\n", "'about 2' is not a number"),
        ("higher,lower\n", "no examples"),
        ("higher,lower\ncamera,battery\nbattery,camera\n", "contradict"),
    ],
)
def test_bad_examples_are_named(text, cause, robots, tmp_path):
    with pytest.raises(ontorank.OntorankError, match=cause):
        values_from(text, robots[0], tmp_path)


@pytest.mark.parametrize("kernel", ["linear", "gaussian", "polynomial", "heat"])
@pytest.mark.parametrize("sides", [1, 2])
def test_every_kernel_generalises_and_survives_its_file(kernel, sides, robots, tmp_path):
    graph = Graph(*robots[:sides])
    model = train_paper(graph, paper_examples(graph), kernel=KernelChoice(kernel), folds=2)
    model.save(tmp_path / "f.json")
    loaded = load_paper_model(tmp_path / "f.json", graph.job)
    assert loaded.held_out["pair_accuracy"] > 0.65
    assert loaded.values(graph) == pytest.approx(model.values(graph), abs=1e-5)


def test_models_that_do_not_fit_are_refused(robots, tmp_path):
    graph, path = Graph(robots[0]), tmp_path / "f.json"
    heat = train_paper(graph, paper_examples(graph), kernel=KernelChoice("heat"))
    with pytest.raises(ontorank.OntorankError, match="other ontologies"):
        paper_measure(Graph(robots[1]), model=heat)
    train_paper(graph, paper_examples(graph)).save(path)
    with pytest.raises(ontorank.OntorankError, match="`align` cannot use"):
        paper_measure(Graph(*robots), model=path)
    document = json.loads(path.read_text())
    document["expansion"]["columns"][0] = 1 << 30
    path.write_text(json.dumps(document))
    with pytest.raises(ontorank.OntorankError, match="damaged"):
        paper_measure(graph, model=path)


@pytest.mark.parametrize(("kernel", "score"), [("gaussian", 0.5756968), ("heat", 0.7269561)])
def test_models_of_release_0_1_0_give_the_same_scores(kernel, score, robots):
    model = Path(__file__).with_name(f"{kernel}-0.1.0.json")
    links = ontorank.similar(robots[0], ["knee joint", "elbow joint"], method="paper", model=model)
    assert links.scores == pytest.approx([score], abs=1e-6)


def test_f_follows_the_labels_of_all_labelled_vertices(robots):
    graph = Graph(robots[0])
    examples = paper_examples(graph)
    values = train_paper(graph, examples).values(graph, examples.vertices)
    assert examples.accuracy(values) > 0.99


def test_enough_axes_keep_the_distances_between_vectors():
    vectors = np.random.default_rng(0).normal(size=(12, 30))
    principal = principal_coordinates(csr_array(vectors), 20)
    assert principal.shape == (12, 11)
    assert pdist(principal) == pytest.approx(pdist(vectors))
    projected = random_coordinates(csr_array(vectors), 2500) / 50
    assert pdist(projected) == pytest.approx(pdist(vectors), rel=0.06)


@pytest.mark.parametrize("sides", [1, 2])
def test_each_function_is_model_6_on_its_own_labels(sides, robots):
    graph = Graph(*robots[:sides])
    examples = paper_examples(graph, dimensions=3)
    values = train_paper(graph, examples, C=5).values(graph, examples.vertices)
    for number, labels in enumerate(examples.coordinates.T):
        pairs = examples.column(number).sample(5, Loss())
        ranker = ontorank.RankSVM(kernel="gaussian", C=5, epsilon=0.001, two_sided=True)
        rows, ends = graph.vectors[examples.vertices], np.column_stack([pairs.higher, pairs.lower])
        wanted = ranker.fit(rows, labels / np.ptp(labels), pairs=ends).predict(rows)
        assert values[:, number] / np.ptp(labels) == pytest.approx(wanted, abs=0.03)


def test_the_score_is_from_the_distance_between_unit_values(robots):
    graph = Graph(robots[0])
    values, everyone = np.random.default_rng(0).normal(size=(graph.size, 5)), np.arange(graph.size)
    units = values / np.linalg.norm(values, axis=1, keepdims=True)
    wanted, measure = 1 - cdist(units, units) / 2, AngleMeasure(graph, values)
    assert measure.block(everyone, everyone) == pytest.approx(wanted)
    assert measure.pairs(everyone, everyone[::-1]) == pytest.approx(wanted[:, ::-1].diagonal())


def test_more_dimensions_find_many_more_partners(robots):
    reference = set(read_mappings(HUMANOID_REFERENCE).equivalences().pairs())
    one, many, taught = (
        len(reference & set(paper_links(*robots, top=1, **options).pairs())) / len(reference)
        for options in ({}, {"dimensions": 32}, {"dimensions": 32, "examples": HUMANOID_REFERENCE})
    )
    assert one < 0.2
    assert 0.55 < many < 0.9 < taught


@pytest.mark.parametrize("dimensions", [1, 4])
def test_a_shared_entity_is_not_mapped_to_itself(dimensions, robots):
    links = paper_links(robots[0], robots[0], top=1, dimensions=dimensions)
    assert len(links) > 100
    assert (links.subject_index != links.object_index).all()


@pytest.mark.parametrize("kernel", ["linear", "gaussian", "polynomial", "heat"])
@pytest.mark.parametrize("sides", [1, 2])
def test_several_dimensions_survive_their_file(kernel, sides, robots, tmp_path):
    graph = Graph(*robots[:sides])
    model = train_paper(graph, paper_examples(graph, dimensions=3), kernel=KernelChoice(kernel))
    model.save(tmp_path / "f.json")
    values = load_paper_model(tmp_path / "f.json", graph.job).values(graph)
    assert values.shape == (graph.size, 3)
    assert values == pytest.approx(model.values(graph), abs=1e-4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dimensions": 0}, "from 1 to 512"),
        ({"dimensions": 2.5}, "whole number"),
        ({"dimensions": 10**9}, "from 1 to 512"),
        ({"method": "default"}, "for the paper's method"),
        ({"model": "f.json"}, "its own dimensions"),
        ({"examples": "labels.csv"}, "only one dimension"),
    ],
)
def test_dimensions_that_cannot_apply_are_refused(options, cause, robots, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("labels.csv").write_text("camera,1\nbattery,2\n")
    with pytest.raises(ontorank.OntorankError, match=cause):
        ontorank.similar(robots[0], "camera", **{"method": "paper", "dimensions": 2} | options)


def test_undecided_mappings_teach_nothing(robots, tmp_path):
    pairs = read_mappings(HUMANOID_REFERENCE).equivalences().pairs()
    rows = [f"{a}\t{b}\t{'accepted' * (n < 5)}\n" for n, (a, b) in enumerate(pairs)]
    for name, kept in ("all.tsv", rows), ("judged.tsv", rows[:5]):
        (tmp_path / name).write_text("subject_id\tobject_id\tverdict\n" + "".join(kept))
    with pytest.warns(ontorank.OntorankWarning, match="nobody has judged"):
        mixed = paper_links(*robots, top=2, examples=tmp_path / "all.tsv")
    assert list(mixed) == list(paper_links(*robots, top=2, examples=tmp_path / "judged.tsv"))
