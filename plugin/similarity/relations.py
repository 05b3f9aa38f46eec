"""Finds the edges and weights of the relations that a user names, such as `part_of=0.6`."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.lookup import TermFinder
from ontorank.adapters.numeric.arrays import Ints
from ontorank.adapters.ontology import Kind, Ontology, Relation, local_name

Relations: TypeAlias = Mapping[str, float] | Iterable[str]
"""Relations with their weights: a mapping, or strings of the form `name` or `name=weight`."""

DEFAULT_RELATIONS = ("is_a", "part_of")
PROPERTIES = Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY | Kind.ANNOTATION_PROPERTY

_IS_A_WEIGHT, _OTHER_WEIGHT = 0.8, 0.6  # as in Wang et al., 2007
# Older OBO converters wrote an undeclared relation as UNDEFINED_part_of.
_PART_OF = re.compile(r"(?:undefined_|is)?[_ -]?part[_ -]?of|BFO_0000050", re.IGNORECASE)


def listed(names: Iterable[str]) -> list[str]:
    """Return the names, which may be given one by one or with commas between them."""
    joined = names if isinstance(names, str) else ",".join(names)
    return [name for name in map(str.strip, joined.split(",")) if name]


def relation_weights(relations: Relations) -> dict[str, float]:
    """Return each relation's weight for Wang's measure."""
    if isinstance(relations, Mapping):
        relations = [f"{name}={weight}" for name, weight in relations.items()]
    weights = {}
    for relation in listed(relations):
        name, _, given = map(str.strip, relation.partition("="))
        name = "is_a" if name.casefold() in ("is_a", "is a", "is-a", "isa") else name
        try:
            weights[name] = float(given or (_IS_A_WEIGHT if name == "is_a" else _OTHER_WEIGHT))
        except ValueError:
            weights[name] = np.nan
        if not 0 < weights[name] <= 1:
            raise OntorankError(f"the weight in {relation!r} must be above 0 and at most 1")
    return weights


def edges_of(ontology: Ontology, relation: str) -> Ints:
    """Return the relation's (child, parent) rows."""
    if relation == "is_a":
        return np.concatenate([ontology.edges[Relation.PARENT], ontology.edges[Relation.TYPE]])
    rows = np.concatenate([ontology.existentials, ontology.assertions])
    if relation.casefold().replace(" ", "_") == "part_of":
        wanted = [
            used
            for used in np.flatnonzero(np.bincount(rows[:, 1])).tolist()
            if any(map(_PART_OF.fullmatch, _names_of(ontology, used)))
        ]
    else:
        wanted = [TermFinder(ontology).find(relation)]
        if not ontology.is_kind(PROPERTIES)[wanted[0]]:
            raise OntorankError(f"{relation!r} is not a relation")
    return rows[np.isin(rows[:, 1], wanted)][:, [0, 2]]


def _names_of(ontology: Ontology, entity: int) -> tuple[str, str]:
    return ontology.labels[entity], local_name(ontology.iris[entity])
