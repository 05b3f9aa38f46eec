"""Which of an ontology's edges make its hierarchy, and which terms are counted together."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.hierarchy import Hierarchy
from ontorank.adapters.lookup import TermFinder
from ontorank.adapters.numeric.arrays import Bools, Ints, distinct_pairs, numbered
from ontorank.adapters.ontology import Kind, Ontology, Relation, local_name

Relations: TypeAlias = Mapping[str, float] | Iterable[str]
"""Names with Wang's weights, as a mapping or as `name` and `name=weight`."""

DEFAULT_RELATIONS = ("is_a", "part_of")
PROPERTIES = Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY | Kind.ANNOTATION_PROPERTY
THINGS = Kind.CLASS | Kind.CONCEPT | Kind.INDIVIDUAL

_IS_A_WEIGHT, _OTHER_WEIGHT = 0.8, 0.6
# Older OBO converters wrote an undeclared relation as UNDEFINED_part_of.
_PART_OF = re.compile(r"(?:undefined_|is)?[_ -]?part[_ -]?of|BFO_0000050", re.IGNORECASE)


def listed(names: Iterable[str]) -> list[str]:
    """Names given one by one, or with commas between them."""
    joined = names if isinstance(names, str) else ",".join(names)
    return [name for name in map(str.strip, joined.split(",")) if name]


def weighted_edges(ontology: Ontology, relations: Relations) -> dict[str, tuple[Ints, float]]:
    """Each relation's (child, parent) rows, and its weight."""
    return {name: (_edges(ontology, name), weight) for name, weight in _weights(relations).items()}


def hierarchy_of(
    ontology: Ontology, relations: Iterable[tuple[Ints, float]], realms: Ints
) -> Hierarchy:
    """No edge leaves its realm."""
    edges, weights = zip((ontology.edges[Relation.EQUIVALENT], 1.0), *relations, strict=True)
    child, parent = np.concatenate(edges).T
    values = np.repeat(weights, [len(rows) for rows in edges])
    # An obsolete leaf that kept its parents must not count among their descendants.
    in_use = ~ontology.deprecated
    in_use[parent] = True
    kept = in_use[child] & (realms[child] == realms[parent])
    return Hierarchy(np.column_stack([child, parent])[kept], values[kept], len(ontology))


def namespaces(ontology: Ontology) -> tuple[list[str], Ints]:
    """The OBO namespaces after "", and each entity's place among them."""
    texts = ontology.namespaces.text.tolist()
    names, places = numbered(texts, known=["", *sorted(set(texts) - {""})])
    number = np.zeros(len(ontology), dtype=np.int32)
    number[ontology.namespaces.owner] = places
    return names, number


def realms(ontology: Ontology, namespace: Ints) -> Ints:
    """Terms whose counts share a total: a namespace, and whatever `is_a` joins to it.

    In GO these are the three aspects. Terms tied to no namespace form one realm, and properties
    another.
    """
    named = int(namespace.max(initial=0)) + 1
    group = np.where(namespace > 0, namespace, named + np.arange(len(ontology)))
    if named > 1:
        edges = np.concatenate([_edges(ontology, "is_a"), ontology.edges[Relation.EQUIVALENT]])
        first, second = distinct_pairs(*group[edges].T)
        if (first != second).any():
            from scipy.sparse.csgraph import connected_components

            size = named + len(ontology)
            joined = csr_array((np.ones(len(first)), (first, second)), shape=(size, size))
            component = connected_components(joined, directed=False)[1]
            group = np.unique(component, return_index=True)[1][component[group]]
    return np.where(is_property(ontology), named, np.where(group < named, group, 0))


def is_property(ontology: Ontology) -> Bools:
    return ontology.is_kind(PROPERTIES) & ~ontology.is_kind(THINGS)


def _weights(relations: Relations) -> dict[str, float]:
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


def _edges(ontology: Ontology, relation: str) -> Ints:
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
