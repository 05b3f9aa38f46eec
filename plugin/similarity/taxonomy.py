"""An ontology's terms, arranged in aspects and in one hierarchy."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.hierarchy import Hierarchy
from ontorank.adapters.lookup import UNKNOWN, CurrentTermFinder, TermFinder, fold, some
from ontorank.adapters.numeric.arrays import Bools, Ints, distinct_pairs, numbered
from ontorank.adapters.ontology import Kind, Ontology, Relation, local_name

GO_ASPECTS = {
    "biological_process": ("bp", "p", "process"),
    "molecular_function": ("mf", "f", "function"),
    "cellular_component": ("cc", "c", "component"),
}
# The letters of the `aspect` column of phenotype.hpoa, and the top term of each.
_HPO_ASPECTS = {
    "p": "HP:0000118",
    "i": "HP:0000005",
    "c": "HP:0031797",
    "m": "HP:0012823",
    "h": "HP:0032443",
}
_THINGS = Kind.CLASS | Kind.CONCEPT | Kind.INDIVIDUAL
Relations: TypeAlias = Mapping[str, float] | Iterable[str]
"""Relations with their weights: a mapping, or strings of the form `name` or `name=weight`."""

DEFAULT_RELATIONS = ("is_a", "part_of")
REGULATION = "any_regulates"
"""Stands for `regulates` together with its positive and its negative form."""
PROPERTIES = Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY | Kind.ANNOTATION_PROPERTY

_IS_A_WEIGHT, _OTHER_WEIGHT = 0.8, 0.6  # as in Wang et al., 2007
# Older OBO converters wrote an undeclared relation as UNDEFINED_part_of.
_SPELLINGS = {
    "part_of": r"(?:undefined_|is)?[_ -]?part[_ -]?of|BFO_0000050",
    REGULATION: r"(?:(?:positively|negatively)[_ ])?regulates|RO_000221[123]",
}
"""The relations that an ontology need not have, with the names that their properties go by."""


class Taxonomy:
    """The hierarchy that the chosen relations make, and each entity's aspect and partition.

    An aspect is an OBO namespace. A partition is an aspect together with all that `is_a` joins to
    it; in GO the partitions are the three aspects. Terms outside all aspects form one partition,
    and properties another. No edge leaves a partition, and each has its own information content.
    """

    def __init__(
        self, ontology: Ontology, relations: Relations, finder: CurrentTermFinder | None = None
    ) -> None:
        self.ontology, self._finder = ontology, finder or CurrentTermFinder(ontology)
        self.is_property: Bools = ontology.is_kind(PROPERTIES) & ~ontology.is_kind(_THINGS)
        # Datatypes are not terms, nor is owl:Thing, which is only there as a restriction's filler.
        self.is_term: Bools = ~ontology.deprecated & ontology.is_kind(_THINGS | PROPERTIES)
        texts = ontology.namespaces.text.tolist()
        self.aspect_names, places = numbered(texts, known=["", *sorted(set(texts) - {""})])
        self.aspect_of: Ints = np.zeros(len(ontology), dtype=np.int32)
        self.aspect_of[ontology.namespaces.owner] = places
        self.partition_of = self._partitions()
        self.weights = relation_weights(relations)
        self.edges = {name: edges_of(ontology, name) for name in self.weights}

    @cached_property
    def hierarchy(self) -> Hierarchy:
        edges = [self.ontology.edges[Relation.EQUIVALENT], *self.edges.values()]
        child, parent = np.concatenate(edges).T
        weights = np.repeat([1.0, *self.weights.values()], [len(rows) for rows in edges])
        # An obsolete leaf that kept its parents must not count among their descendants.
        in_use = ~self.ontology.deprecated
        in_use[parent] = True
        kept = in_use[child] & (self.partition_of[child] == self.partition_of[parent])
        return Hierarchy(np.column_stack([child, parent])[kept], weights[kept], len(self.ontology))

    def aspect_named(self, aspect: str | None) -> tuple[str, ...]:
        """Return the aspect's namespace, or else the IRI of its top term. "all" has neither."""
        if aspect is None or (name := fold(aspect)) == "all":
            return ()
        wanted = next((whole for whole, short in GO_ASPECTS.items() if name in short), aspect)
        if found := tuple(known for known in self.aspect_names[1:] if fold(known) == fold(wanted)):
            return found
        if (top := self._finder.get(_HPO_ASPECTS.get(name, aspect))) != UNKNOWN:
            return (self.ontology.iris[top],)
        known = some(self.aspect_names[1:]) or "no namespaces"
        raise OntorankError(f"unknown aspect {aspect!r}; the ontology has {known}, or name a term")

    def in_aspect(self, aspect: str | None) -> Bools:
        """Mark the current terms of a namespace, those at or below a term, or all."""
        if not (names := self.aspect_named(aspect)):
            return self.is_term
        if names[0] in self.aspect_names:
            return self.is_term & np.isin(self.aspect_of, [*map(self.aspect_names.index, names)])
        below = self._at_or_below(self.ontology.index[names[0]])
        if fold(aspect or "") == "m":  # HPO's modifiers include the clinical course, its aspect C
            below &= ~self.in_aspect("c")
        return self.is_term & below

    def _at_or_below(self, term: int) -> Bools:
        hierarchy = self.hierarchy
        node = hierarchy.node_of[term]
        reached: Ints = hierarchy.lowest[:, [hierarchy.chain_of[node]]].toarray().ravel()
        return reached[hierarchy.node_of] > node

    def ancestors_of(self, sets: csr_array) -> csr_array:
        """Return the ancestors of each row's set of entities, in the form of `Hierarchy.lowest`."""
        nodes = (sets.data, self.hierarchy.node_of[sets.indices], sets.indptr)
        return self.hierarchy.lowest_of_sets(csr_array(nodes, (sets.shape[0], len(self.hierarchy))))

    def _partitions(self) -> Ints:
        ontology, named = self.ontology, int(self.aspect_of.max(initial=0)) + 1
        group = np.where(self.aspect_of > 0, self.aspect_of, named + np.arange(len(ontology)))
        edges = np.concatenate([edges_of(ontology, "is_a"), ontology.edges[Relation.EQUIVALENT]])
        first, second = distinct_pairs(*group[edges].T)
        if named > 1 and (first != second).any():
            from scipy.sparse.csgraph import connected_components

            size = named + len(ontology)
            joined = csr_array((np.ones(len(first)), (first, second)), shape=(size, size))
            component = connected_components(joined, directed=False)[1]
            group = np.unique(component, return_index=True)[1][component[group]]
        return np.where(self.is_property, named, np.where(group < named, group, 0))


def needs_look_up(aspect: str | None, relations: Relations) -> bool:
    """Tell whether the aspect or a relation has to be looked up, and so may be a synonym."""
    fixed = {"all", *_HPO_ASPECTS, *map(fold, GO_ASPECTS), *chain(*GO_ASPECTS.values())}
    own = relation_weights(relations).keys() - {"is_a", *_SPELLINGS}
    return bool(own) or fold(aspect or "all") not in fixed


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
    if pattern := _SPELLINGS.get(relation.casefold().replace(" ", "_")):
        wanted = [
            used
            for used in np.flatnonzero(np.bincount(rows[:, 1])).tolist()
            if any(
                re.fullmatch(pattern, name, re.IGNORECASE)
                for name in (ontology.labels[used], local_name(ontology.iris[used]))
            )
        ]
    else:
        wanted = [TermFinder(ontology).find(relation)]
        if not ontology.is_kind(PROPERTIES)[wanted[0]]:
            raise OntorankError(f"{relation!r} is not a relation")
    return rows[np.isin(rows[:, 1], wanted)][:, [0, 2]]
