"""An ontology as an immutable value made of arrays."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import IntEnum, IntFlag, StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import numpy as np

from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, run_starts

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Kind(IntFlag):
    """What an entity is. One IRI may be several things at once."""

    CLASS = 1
    CONCEPT = 2
    OBJECT_PROPERTY = 4
    DATA_PROPERTY = 8
    ANNOTATION_PROPERTY = 16
    INDIVIDUAL = 32
    DATATYPE = 64


class Scope(IntEnum):
    """How closely a name stands for its entity, closest first."""

    LABEL = 0
    EXACT = 1
    RELATED = 2
    NARROW = 3
    BROAD = 4


class Relation(StrEnum):
    """Edges from one entity to another. Symmetric ones are stored in both directions."""

    PARENT = "parent"  # subclass, subproperty, skos:broader, or a named conjunct
    EQUIVALENT = "equivalent"  # equivalent class or property, owl:sameAs
    DISJOINT = "disjoint"
    UNION_MEMBER = "union_member"  # a class, and a member of a union that covers it
    DOMAIN = "domain"
    RANGE = "range"
    DOMAIN_MEMBER = "domain_member"  # a property, and a member of the union that is its domain
    RANGE_MEMBER = "range_member"
    INVERSE = "inverse"
    TYPE = "type"  # an individual, and its class
    RELATED = "related"  # skos:related
    REPLACED_BY = "replaced_by"


class _ArrayValue:
    """Equality for dataclasses that hold arrays."""

    def __eq__(self: Any, other: Any) -> bool:
        return type(other) is type(self) and all(
            _equal(getattr(self, part.name), getattr(other, part.name))
            for part in fields(self)
            if part.compare
        )


def _equal(one: Any, other: Any) -> bool:
    if isinstance(one, Mapping):
        return one.keys() == other.keys() and all(_equal(one[key], other[key]) for key in one)
    return np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other


@dataclass(frozen=True, eq=False)
class Texts(_ArrayValue):
    """Distinct strings that belong to entities, sorted by owner."""

    owner: Ints
    text: Strings
    language: Strings  # a lower-case tag, or ""

    def __len__(self) -> int:
        return len(self.owner)

    def rows_of(self, entity: int) -> slice:
        return slice(*np.searchsorted(self.owner, [entity, entity + 1]).tolist())

    def of(self, entity: int) -> list[str]:
        return self.text[self.rows_of(entity)].tolist()


@dataclass(frozen=True, eq=False)
class Names(Texts):
    """Labels and synonyms. An entity's closest come first, English or untagged before others."""

    scope: Ints


@dataclass(frozen=True, eq=False, repr=False)
class Ontology(_ArrayValue):
    """Entities, numbered in the order of their IRIs, with their text and their edges.

    Two ontologies are equal when they say the same, whatever they were read from.
    """

    iris: Strings
    kinds: Ints  # `Kind` flags
    deprecated: Bools
    imported: Bools  # known only through owl:imports
    names: Names
    definitions: Texts
    comments: Texts
    xrefs: Texts  # database cross-references, and the objects of SKOS exact and close matches
    alt_ids: Texts  # former identifiers, as CURIEs
    namespaces: Texts  # OBO's, such as "biological_process"
    edges: Mapping[Relation, Ints]  # every relation: distinct sorted rows of (subject, object)
    # Distinct sorted rows of (subject, property, object):
    existentials: Ints  # subject ⊑ ∃ property . object
    universals: Ints  # subject ⊑ ∀ property . object
    assertions: Ints  # between individuals
    iri: str = field(default="", compare=False)  # the ontology's own, if it declares one
    source: str = field(default="", compare=False)  # where it was read from, for messages
    syntax: str = field(default="", compare=False)
    imports: tuple[str, ...] = field(default=(), compare=False)
    prefixes: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __len__(self) -> int:
        return len(self.iris)

    def __repr__(self) -> str:
        return f"<Ontology {self.iri or self.source}: {len(self):,} entities>"

    @cached_property
    def index(self) -> dict[str, int]:
        """Each IRI's number."""
        return dict(zip(self.iris.tolist(), range(len(self)), strict=True))

    @cached_property
    def labels(self) -> Strings:
        """One name per entity to show to people: its label, or else the end of its IRI."""
        first = run_starts(self.names.owner)
        first = first[self.names.scope[first] == Scope.LABEL]
        labels = np.empty(len(self), dtype=object)
        labels[self.names.owner[first]] = self.names.text[first]
        unlabelled = np.ones(len(self), dtype=bool)
        unlabelled[self.names.owner[first]] = False
        labels[unlabelled] = [local_name(iri) for iri in self.iris[unlabelled]]
        return labels

    def is_kind(self, kinds: Kind) -> Bools:
        return (self.kinds & int(kinds)) != 0

    def edges_by(self, property_iri: str) -> Ints:
        """The (subject, object) rows that a property joins, by restriction or by assertion."""
        rows = np.concatenate([self.existentials, self.assertions])
        return rows[rows[:, 1] == self.index.get(property_iri, -1)][:, [0, 2]]

    def matrix(self, *edges: Relation | Ints) -> csr_array:
        """The subject-by-object 0/1 matrix of the given relations or (subject, object) rows."""
        from scipy.sparse import csr_array

        rows = np.concatenate([self.edges[e] if isinstance(e, Relation) else e for e in edges])
        ones = np.ones(len(rows), dtype=np.float32)
        matrix = csr_array((ones, (rows[:, 0], rows[:, 1])), shape=(len(self), len(self)))
        matrix.data[:] = 1
        return matrix


def local_name(iri: str) -> str:
    """What follows an IRI's namespace."""
    return unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])
