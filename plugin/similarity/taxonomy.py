"""An ontology's terms, arranged in aspects and in one hierarchy."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontorank.adapters.errors import OntorankError
from ontorank.adapters.hierarchy import Hierarchy
from ontorank.adapters.lookup import fold, some
from ontorank.adapters.numeric.arrays import Bools, Ints, distinct_pairs, numbered
from ontorank.adapters.ontology import Kind, Ontology, Relation
from ontorank.similarity.relations import PROPERTIES, Relations, edges_of, relation_weights

GO_ASPECTS = {
    "biological_process": ("bp", "p", "process"),
    "molecular_function": ("mf", "f", "function"),
    "cellular_component": ("cc", "c", "component"),
}
_THINGS = Kind.CLASS | Kind.CONCEPT | Kind.INDIVIDUAL


class Taxonomy:
    """The hierarchy that the chosen relations make, and each entity's aspect and partition.

    An aspect is an OBO namespace. A partition is an aspect together with all that `is_a` joins to
    it; in GO the partitions are the three aspects. Terms outside all aspects form one partition,
    and properties another. No edge leaves a partition, and each has its own information content.
    """

    def __init__(self, ontology: Ontology, relations: Relations) -> None:
        self.ontology = ontology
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
        """Return the namespace with that name or GO abbreviation, or nothing for all aspects."""
        if aspect is None or fold(aspect) == "all":
            return ()
        wanted = next((name for name, short in GO_ASPECTS.items() if fold(aspect) in short), aspect)
        if found := tuple(name for name in self.aspect_names[1:] if fold(name) == fold(wanted)):
            return found
        known = some(self.aspect_names[1:]) or "none"
        raise OntorankError(f"unknown aspect {aspect!r}; the ontology has {known}")

    def in_aspect(self, aspect: str | None) -> Bools:
        """Mark the current terms of one aspect, or of all."""
        places = [self.aspect_names.index(name) for name in self.aspect_named(aspect)]
        return self.is_term & np.isin(self.aspect_of, places) if places else self.is_term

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
