import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontorank
from ontorank.adapters.ontology import Relation
from ontorank.alignment.training.copies import restricted
from ontorank.alignment.training.self_alignment import self_alignments
from tests.sketch import sketch


@pytest.fixture(scope="module")
def robot():
    return ontorank.load("humanoid-a")


def originals(task):
    """The number that each entity's IRI keeps of the entity that it was copied from."""
    return np.array([int(iri.rpartition(":")[2]) for iri in task.iris])


@given(seed=st.integers(0, 10**6), size=st.integers(1, 80))
def test_right_pairs_are_the_two_copies_of_one_entity(robot, seed, size):
    [(task, right)] = self_alignments(robot, [size], seed)
    assert (task.in_target[right] == [False, True]).all()
    assert np.array_equal(*originals(task)[right.T])
    assert len(np.unique(right)) == right.size
    assert not len(task.shared)


def test_tasks_have_renamed_partners_twins_and_orphans(robot):
    renamed = twins = orphans = 0
    for task, right in self_alignments(robot, [60] * 12):
        copies = np.unique(originals(task), return_counts=True)[1]
        renamed += np.not_equal(*task.labels[right.T]).sum()
        twins += (copies == 2).sum() - len(right)
        orphans += (copies == 1).sum()
    assert min(renamed, twins, orphans) > 10


def test_the_seed_decides_the_tasks(robot):
    def made(seed):
        tasks = self_alignments(robot, [12, 40], seed)
        return [(task.labels.tolist(), right.tolist()) for task, right in tasks]

    assert made(1) == made(1) != made(2)


def test_deprecated_terms_are_not_copied():
    ontology = sketch(
        "a", "Ship Ferry<Ship Galley<Ship Tanker<Ship", ":Galley owl:deprecated true ."
    )
    labels = " ".join(" ".join(task.labels) for task, _ in self_alignments(ontology, [12] * 6))
    assert "ferry" in labels.lower()
    assert "galley" not in labels.lower()


def test_an_ontology_without_names_gives_no_task():
    assert not list(self_alignments(sketch("a", "123 456<123")))


def statements(ontology):
    """Each statement as the IRIs that it is about, and its content."""
    iris, names = ontology.iris, ontology.names
    found = {((iri,), kind) for iri, kind in zip(iris, ontology.kinds.tolist(), strict=True)}
    found |= {((iris[owner],), text) for owner, text in zip(names.owner, names.text, strict=True)}
    found |= {(tuple(iris[row]), kind.name) for kind in Relation for row in ontology.edges[kind]}
    return found | {(tuple(iris[row]), "some") for row in ontology.existentials[:, ::2]}


@given(seed=st.integers(0, 10**6), share=st.sampled_from([0, 0.3, 0.8, 1]))
def test_a_restricted_ontology_keeps_just_the_statements_about_its_entities(robot, seed, share):
    entities = np.flatnonzero(np.random.default_rng(seed).random(len(robot)) < share)
    kept = set(robot.iris[entities])
    expected = {statement for statement in statements(robot) if kept.issuperset(statement[0])}
    assert statements(restricted(robot, entities)) == expected
