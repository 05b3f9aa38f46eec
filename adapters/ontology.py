"""An ontology as an immutable value made of arrays."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import IntEnum, IntFlag, StrEnum
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import numpy as np

from ontorank.adapters.iris.prefixes import namespace_of
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, numbered, run_starts

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Kind(IntFlag):
    """The kinds of entity, as flags, because one IRI may be of several kinds at once."""

    CLASS = 1
    CONCEPT = 2
    OBJECT_PROPERTY = 4
    DATA_PROPERTY = 8
    ANNOTATION_PROPERTY = 16
    INDIVIDUAL = 32
    DATATYPE = 64


class Scope(IntEnum):
    """The scope of a label or synonym, from the closest in meaning to the loosest."""

    LABEL = 0
    EXACT = 1
    RELATED = 2
    NARROW = 3
    BROAD = 4


class NameMark(IntFlag):
    """Warnings that an ontology attaches to a name, as by OBO's synonym types."""

    ABBREVIATION = 1  # or an acronym
    AMBIGUOUS = 2  # or dubious


class Relation(StrEnum):
    """The kinds of edge between two entities. Symmetric ones are stored in both directions."""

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
    """A base for dataclasses that hold arrays, which compares them field by field."""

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
    """The strings of all entities, one to a row, sorted by the entity that owns them."""

    owner: Ints
    text: Strings
    language: Strings  # a lower-case tag, or ""

    def __len__(self) -> int:
        return len(self.owner)

    def rows_of(self, entity: int) -> slice:
        return slice(*np.searchsorted(self.owner, [entity, entity + 1]).tolist())

    def of(self, entity: int) -> list[str]:
        """Return the strings of the entity with this number."""
        return self.text[self.rows_of(entity)].tolist()


@dataclass(frozen=True, eq=False)
class Names(Texts):
    """The labels and synonyms of all entities.

    Each entity's are sorted by scope. Within a scope, English or untagged ones come first.
    """

    scope: Ints
    marks: Ints  # `NameMark` flags


@dataclass(frozen=True, eq=False)
class Statements(Texts):
    """Literals or IRIs that entities have under any predicate, sorted by owner and predicate."""

    predicate: Strings


@dataclass(frozen=True, eq=False, repr=False)
class Ontology(_ArrayValue):
    """An ontology's entities, with their text and the edges between them.

    `load` makes one, and every function takes one in place of a path. Entities are numbered in
    the order of their IRIs, and all arrays use those numbers. Two ontologies are equal when they
    say the same, whatever they were read from.

    Attributes
    ----------
    iris : ndarray of str
        The IRI of each entity.
    kinds : ndarray of int
        The `Kind` flags of each entity.
    deprecated, imported : ndarray of bool
        Whether each entity is obsolete, and whether it is known only through `owl:imports`.
    plain_property : ndarray of bool
        Whether each entity is a property, such as an `rdf:Property`, that is not declared as an
        object or a data property. Its `kinds` are then only a guess from its use.
    names, definitions, comments, xrefs, alt_ids, namespaces : Texts
        The text of the entities. `names.of(entity)` lists one entity's labels and synonyms.
    values, matches : Texts
        The literal values of individuals, and the IRIs that entities are said to match in SKOS or
        to be `owl:differentFrom`. Both have the `predicate` of each text.
    edges : mapping of Relation to ndarray
        The (subject, object) rows of each relation.
    existentials, universals, assertions : ndarray
        The (subject, property, object) rows of restrictions and of facts about individuals.
    iri, source, syntax : str
        The ontology's own IRI if it declares one, where it was read from, and in what syntax.
    version : str
        Its version IRI, or else its `owl:versionInfo`, if it has either.
    imports : tuple of str
        The IRIs that it imports.
    prefixes : mapping of str to str
        The namespace of each prefix that it declares.

    Examples
    --------
    >>> import ontorank
    >>> go = ontorank.load("go-excerpt")
    >>> repair = go.index["http://purl.obolibrary.org/obo/GO_0006281"]
    >>> go.labels[repair]
    'DNA repair'
    >>> go.namespaces.of(repair)
    ['biological_process']
    """

    iris: Strings
    kinds: Ints  # `Kind` flags
    deprecated: Bools
    imported: Bools  # known only through owl:imports
    plain_property: Bools
    names: Names
    definitions: Texts
    comments: Texts
    xrefs: Texts  # database cross-references, and the objects of SKOS exact and close matches
    alt_ids: Texts  # former identifiers, as CURIEs
    namespaces: Texts  # OBO's, such as "biological_process"
    values: Statements
    edges: Mapping[Relation, Ints]  # every relation: distinct sorted rows of (subject, object)
    # Distinct sorted rows of (subject, property, object):
    existentials: Ints  # subject ⊑ ∃ property . object
    universals: Ints  # subject ⊑ ∀ property . object
    assertions: Ints  # between individuals
    # Not compared: converters from OBO disagree on the IRIs of other databases' identifiers.
    matches: Statements = field(compare=False)
    iri: str = field(default="", compare=False)  # the ontology's own, if it declares one
    source: str = field(default="", compare=False)  # where it was read from, for messages
    syntax: str = field(default="", compare=False)
    imports: tuple[str, ...] = field(default=(), compare=False)
    prefixes: Mapping[str, str] = field(default_factory=dict, compare=False)
    version: str = field(default="", compare=False)

    def __len__(self) -> int:
        return len(self.iris)

    def __repr__(self) -> str:
        return f"<Ontology {self.iri or self.source}: {len(self):,} entities>"

    @cached_property
    def index(self) -> dict[str, int]:
        """A dictionary from each IRI to the number of its entity."""
        return dict(zip(self.iris.tolist(), range(len(self)), strict=True))

    @cached_property
    def labels(self) -> Strings:
        """Each entity's label, or the local name of its IRI if it has none."""
        first = run_starts(self.names.owner)
        first = first[self.names.scope[first] == Scope.LABEL]
        labels = np.empty(len(self), dtype=object)
        labels[self.names.owner[first]] = self.names.text[first]
        unlabelled = np.ones(len(self), dtype=bool)
        unlabelled[self.names.owner[first]] = False
        labels[unlabelled] = [local_name(iri) for iri in self.iris[unlabelled]]
        return labels

    @cached_property
    def only_mentioned(self) -> Bools:
        """Whether each entity is another vocabulary's, of which this ontology only uses the IRI.

        It has no text, parent, type, domain or range here. Nor does it lie in the ontology's own
        namespace, or in one whose entities are described here.
        """
        mutual = (Relation.EQUIVALENT, Relation.DISJOINT, Relation.INVERSE, Relation.RELATED)
        described = [rows[:, 0] for relation, rows in self.edges.items() if relation not in mutual]
        described += [rows[:, 0] for rows in (self.existentials, self.universals, self.assertions)]
        described += [t.owner for t in (self.names, self.definitions, self.comments, self.values)]
        is_bare = np.bincount(np.concatenate(described), minlength=len(self)) == 0
        described_iris = self.iris[~is_bare].tolist()

        def is_own(namespace: str) -> bool:
            # The IRIs are in order, so those that begin with the namespace lie together.
            places = range(bisect_left(described_iris, namespace), len(described_iris))
            within = takewhile(
                lambda iri: iri.startswith(namespace), map(described_iris.__getitem__, places)
            )
            is_ontology = namespace.rstrip("#/") == self.iri.rstrip("#/")
            return is_ontology or namespace in map(namespace_of, within)

        namespaces, namespace = numbered(map(namespace_of, self.iris[is_bare].tolist()))
        are_own = np.array(list(map(is_own, namespaces)), dtype=bool)
        # A bare list of declarations mentions nothing.
        is_bare[is_bare] = ~are_own[namespace] & (bool(described_iris) or are_own.any())
        return is_bare

    def is_kind(self, kinds: Kind) -> Bools:
        """Tell which entities are of any of the given kinds.

        Parameters
        ----------
        kinds : Kind
            One flag, or several joined with `|`.

        Returns
        -------
        ndarray of bool
            One value for each entity.

        Examples
        --------
        >>> import ontorank
        >>> go = ontorank.load("go-excerpt")
        >>> "part of" in go.labels[go.is_kind(Kind.OBJECT_PROPERTY)]
        True
        """
        return (self.kinds & int(kinds)) != 0

    def matrix(self, *edges: Relation | Ints) -> csr_array:
        """Build the adjacency matrix of some edges.

        Parameters
        ----------
        *edges : Relation or ndarray
            Relations of this ontology, or arrays of (subject, object) rows.

        Returns
        -------
        scipy.sparse.csr_array
            A square matrix with a 1 at [subject, object] for each edge.

        Examples
        --------
        >>> import ontorank
        >>> go = ontorank.load("go-excerpt")
        >>> repair = go.index["http://purl.obolibrary.org/obo/GO_0006281"]
        >>> parents = go.matrix(Relation.PARENT)[[repair]].indices
        >>> "DNA metabolic process" in go.labels[parents]
        True
        """
        from scipy.sparse import csr_array

        rows = np.concatenate([self.edges[e] if isinstance(e, Relation) else e for e in edges])
        ones = np.ones(len(rows), dtype=np.float32)
        matrix = csr_array((ones, (rows[:, 0], rows[:, 1])), shape=(len(self), len(self)))
        matrix.data[:] = 1
        return matrix


def local_name(iri: str) -> str:
    """Return the part of an IRI that follows its namespace, percent-decoded."""
    return unquote(iri.rstrip("#/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2])


def name_letters(name: str) -> str:
    """Return only the letters, in lower case, of a label or of an IRI's local name."""
    return re.sub("[^a-z]", "", local_name(name).lower())
