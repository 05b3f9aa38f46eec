"""Robot descriptions, scored on the moving joints and their links by model-labelled references."""

from pathlib import Path

import numpy as np

import ontorank
from benchmarks.harness import DATA
from ontorank.adapters.mappings.read import read_mappings
from ontorank.adapters.ontology import Ontology, Relation
from ontorank.evaluation.mappings import MappingCounts, score_mappings

TASKS = {
    "pepper-nao": ("knowrob-srdl/pepper.owl", "urdf/nao.urdf"),
    "nao-romeo": ("urdf/nao.urdf", "urdf/romeo.urdf"),
}
_REFERENCES = Path(__file__).with_name("references")


def counts(name: str) -> MappingCounts:
    source, target = (ontorank.load(DATA / "robots" / path) for path in TASKS[name])
    links = ontorank.align(source, target)
    moves = _moving_parts(source)[links.subject_index] | _moving_parts(target)[links.object_index]
    return score_mappings(links.take(moves), read_mappings(_REFERENCES / f"{name}.sssom.tsv"))


def _moving_parts(robot: Ontology) -> np.ndarray:
    """A URDF's joints that are not fixed, and the links on either side of them."""
    movable = robot.iris == "urn:urdf:terms#MovableJoint"
    joints = robot.matrix(Relation.TYPE) @ (robot.matrix(Relation.PARENT) @ movable) > 0
    tree = robot.matrix(robot.assertions[:, [0, 2]])
    return joints | ((tree + tree.T) @ joints > 0)
