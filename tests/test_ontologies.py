import numpy as np
import pytest

from ontorank import load
from ontorank.adapters.ontology import Kind, Relation
from ontorank.ontologies import BUNDLED


@pytest.mark.parametrize("name", ["humanoid-a", "humanoid-b"])
def test_each_robot_has_the_size_that_its_readme_states(name):
    robot = load(name)
    kinds = Kind.CLASS, Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY
    assert [robot.is_kind(kind).sum() for kind in kinds] == [109, 23]


def test_the_go_excerpt_is_closed_upwards_and_credited():
    go = load("go-excerpt")
    roots = np.setdiff1d(np.flatnonzero(go.is_kind(Kind.CLASS)), go.edges[Relation.PARENT][:, 0])
    assert sorted(go.labels[roots]) == [
        "biological_process",
        "cellular_component",
        "molecular_function",
    ]
    assert "Gene Ontology Consortium" in BUNDLED["go-excerpt"].read_text()
