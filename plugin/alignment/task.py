"""Two ontologies as one graph: the source's entities first, then the target's."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontorank.adapters.families import FAMILIES, LEFT_OUT, families_of
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings
from ontorank.adapters.numeric.sparse import from_entries, leading_entries, present
from ontorank.adapters.ontology import Kind, Ontology, Relation
from ontorank.alignment.limits import NO_LIMITS, Limits

CLASSES, OBJECT_PROPERTIES, DATA_PROPERTIES, INDIVIDUALS = range(len(FAMILIES))
NO_PAIRS = np.zeros((0, 2), dtype=np.intp)

# A hub says little about each of its neighbours, and paths through it would be quadratic.
_MOST_ABOVE = 24


class Task:
    """The entities of both ontologies in one numbering, and which of them can be matched."""

    def __init__(
        self,
        source: Ontology,
        target: Ontology,
        match_imports: bool = False,
        *,
        limits: Limits = NO_LIMITS,
    ) -> None:
        self.source, self.target = source, target
        self.first_target = len(source)
        self.size = len(source) + len(target)
        self.in_target: Bools = np.arange(self.size) >= self.first_target
        self.iris: Strings = self.joined(lambda side: side.iris)

        kinds = self.joined(lambda side: np.where(side.deprecated, 0, side.kinds))
        self.family: Ints = families_of(kinds)
        self.is_property: Bools = np.isin(self.family, [OBJECT_PROPERTIES, DATA_PROPERTIES])
        self.is_concept: Bools = kinds & int(FAMILIES[CLASSES]) == int(Kind.CONCEPT)

        common = sorted(source.index.keys() & target.index.keys())
        shared = [(source.index[iri], target.index[iri] + self.first_target) for iri in common]
        self.shared: Ints = np.array(shared, dtype=np.intp).reshape(-1, 2)
        """Rows of the two numbers of an IRI that both sides use. They support their neighbours."""
        self.could_match: Bools = self.family != LEFT_OUT
        """The entities that could be matched if there were no limits."""
        # One that the other side merely mentions may still have a partner there.
        is_own = ~self.joined(lambda side: side.only_mentioned)
        self.could_match &= is_own
        self.could_match[self.shared[is_own[self.shared[:, ::-1]]]] = False
        if not match_imports:
            self.could_match &= ~self.joined(lambda side: side.imported)

        in_region = limits.regions((source, target), np.split(self.could_match, [len(source)]))
        self.is_within_limits: Bools = in_region & self.joined(limits.of_kind)
        self.is_matchable: Bools = self.could_match & in_region
        """The entities that are ranked. They are of all kinds, since properties rest on classes."""
        self.is_wanted: Bools = self.could_match & self.is_within_limits
        """The entities whose mappings are reported."""

    def wants(self, pairs: Ints) -> Bools:
        """Tell which rows of (source, target) lie within the limits."""
        return np.logical_and(*self.is_within_limits[pairs.T])

    def may_match(self, sources: Ints, targets: Ints) -> Bools:
        """Tell which pairs are of kinds that can be the same thing.

        Ontologies differ on whether a thing is a class, a concept or an individual. An object
        property is never a data property, but a plain `rdf:Property` may be either.
        """
        are_same = self.family[sources] == self.family[targets]
        is_plain = self._is_plain_property[sources] | self._is_plain_property[targets]
        first, second = self.is_property[sources], self.is_property[targets]
        return (first == second) & (are_same | is_plain | ~first)

    @cached_property
    def _is_plain_property(self) -> Bools:
        return self.joined(lambda side: side.plain_property)

    @cached_property
    def signatures(self) -> tuple[csr_array, csr_array]:
        """Properties by the classes that are their domains, and by those that are their ranges."""
        domains = self.edges(Relation.DOMAIN, Relation.DOMAIN_MEMBER)
        return self.matrix(domains), self.matrix(self.edges(Relation.RANGE, Relation.RANGE_MEMBER))

    @cached_property
    def labels(self) -> Strings:
        return self.joined(lambda side: side.labels)

    def joined(self, column: Callable[[Ontology], NDArray[Any]]) -> NDArray[Any]:
        """Return a column of the source, followed by the same column of the target."""
        return np.concatenate([column(self.source), column(self.target)])

    def numbers(self, entities: Callable[[Ontology], Ints]) -> Ints:
        """Return entity numbers of both sides as numbers of the task."""
        return np.concatenate([entities(self.source), entities(self.target) + self.first_target])

    def merged_numbers(self, same: Ints) -> Ints:
        """Number the entities so that the target of each `same` pair has its source's number."""
        numbers = np.arange(self.size)
        numbers[same[:, 1]] = same[:, 0]
        return numbers

    def edges(self, *relations: Relation) -> Ints:
        """Return the rows of (subject, object) that have one of the relations."""
        return self.numbers(lambda side: np.concatenate([side.edges[r] for r in relations]))

    def matrix(self, edges: Ints) -> csr_array:
        """Return a matrix of the edges that lead to another live entity, and not to a datatype."""
        edges = edges[(edges[:, 0] != edges[:, 1]) & (self.family[edges[:, 1]] != LEFT_OUT)]
        return _bounded(from_entries(edges[:, 0], edges[:, 1], (self.size, self.size)))

    @cached_property
    def parents(self) -> csr_array:
        return self.matrix(self.edges(Relation.PARENT, Relation.TYPE))

    def with_ancestors(self, classes: csr_array) -> csr_array:
        """Add to each row's classes their ancestors up to three steps above."""
        for _ in range(3):
            classes = _bounded(classes + classes @ self.parents, steps=3)
        return classes

    @cached_property
    def above(self) -> csr_array:
        """Parents, and wholes, domains, ranges and whatever else an entity is said to relate to."""
        named = self.edges(
            Relation.PARENT,
            Relation.TYPE,
            Relation.DOMAIN,
            Relation.RANGE,
            Relation.DOMAIN_MEMBER,
            Relation.RANGE_MEMBER,
            Relation.RELATED,
        )
        restricted = self.numbers(lambda side: np.concatenate([side.existentials, side.assertions]))
        return self.matrix(np.concatenate([named, restricted[:, [0, 2]]]))

    @cached_property
    def two_above(self) -> csr_array:
        """What lies one or two steps above."""
        return _bounded(self.above + self.above @ self.above, steps=2)

    @cached_property
    def three_above(self) -> csr_array:
        return _bounded(self.above + self.above @ self.two_above, steps=3)


def _bounded(matrix: csr_array, steps: int = 1) -> csr_array:
    return leading_entries(present(matrix), steps * _MOST_ABOVE)
