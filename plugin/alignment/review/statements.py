"""What the two ontologies themselves say of each other's entities."""

from collections.abc import Iterator
from itertools import repeat
from typing import TypeAlias

import numpy as np

from ontorank.adapters.iris.link_vocabulary import PREDICATE_OF
from ontorank.adapters.links import Predicate
from ontorank.adapters.lookup import UNKNOWN
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.ontology import Relation
from ontorank.alignment.task import Task

Pair: TypeAlias = tuple[int, int]
"""A source entity and a target entity, numbered as in the task."""

CONVERSE = {
    Predicate.BROAD_MATCH: Predicate.NARROW_MATCH,
    Predicate.NARROW_MATCH: Predicate.BROAD_MATCH,
}
_AXIOMS = {
    Relation.PARENT: Predicate.BROAD_MATCH,
    Relation.EQUIVALENT: Predicate.EXACT_MATCH,
    Relation.DISJOINT: None,
}
# Of several statements on one pair, the earliest here stands. An exact match implies a close one,
# and contradicts the others.
_PRECEDENCE = (
    None,
    Predicate.BROAD_MATCH,
    Predicate.NARROW_MATCH,
    Predicate.RELATED_MATCH,
    Predicate.EXACT_MATCH,
    Predicate.CLOSE_MATCH,
)


def stated_relations(task: Task) -> dict[Pair, Predicate | None]:
    """Return how either ontology relates pairs of matchable entities. None means "different"."""
    stated = dict(_axioms(task))
    for pair, predicate in _matches(task):
        earlier = stated.get(pair, predicate)
        stated[pair] = min(predicate, earlier, key=_PRECEDENCE.index)
    return stated


def _axioms(task: Task) -> Iterator[tuple[Pair, Predicate | None]]:
    """List the logical axioms that name an entity of the other side.

    A later one overrules an earlier one, since an equivalence implies a subclass axiom.
    """
    twin = np.full(task.size, UNKNOWN)
    twin[task.shared] = task.shared[:, ::-1]
    for relation, predicate in _AXIOMS.items() if len(task.shared) else ():
        edges = task.edges(relation)
        yield from _across(task, edges[:, 0], twin[edges[:, 1]], predicate)
        yield from _across(task, twin[edges[:, 0]], edges[:, 1], predicate)


def _matches(task: Task) -> Iterator[tuple[Pair, Predicate | None]]:
    """List the SKOS matches and the owl:differentFrom statements."""
    sides = (task.source, 0), (task.target, task.first_target)
    for (side, first), (other, first_other) in sides, sides[::-1]:
        matches = side.matches
        found = np.fromiter(map(other.index.get, matches.text, repeat(UNKNOWN)), np.intp)
        for iri in sorted(set(matches.predicate[found != UNKNOWN])):
            rows = (found != UNKNOWN) & (matches.predicate == iri)
            ends = matches.owner[rows] + first, found[rows] + first_other
            yield from _across(task, *ends, PREDICATE_OF.get(iri))


def _across(
    task: Task, subjects: Ints, objects: Ints, predicate: Predicate | None
) -> Iterator[tuple[Pair, Predicate | None]]:
    """Keep the statements between matchable entities, each with its source entity first."""
    ends = np.column_stack([subjects, objects])
    ends = ends[(ends != UNKNOWN).all(axis=1)]
    converse = None if predicate is None else CONVERSE.get(predicate, predicate)
    for one, other in ends[task.could_match[ends].all(axis=1)].tolist():
        if task.iris[one] != task.iris[other]:
            yield ((one, other), predicate) if one < other else ((other, one), converse)
