"""The axioms of OWL and SKOS are read here as edges between the nodes of a graph."""

from typing import NamedTuple

import numpy as np

from ontorank.adapters.errors import warn
from ontorank.adapters.iris.vocabulary import (
    OWL,
    RDF,
    RDFS,
    SKOS,
    SUBCLASS_OF,
    SUBPROPERTY_OF,
    THING,
    TYPE,
)
from ontorank.adapters.numeric.arrays import Bools, Ints, distinct_pairs, expand_ranges
from ontorank.adapters.ontology import Relation
from ontorank.adapters.readers.interpret.triples import NO_PAIRS, Triples, is_among
from ontorank.adapters.readers.syntaxes.limits import (
    MAX_DISJOINT_PAIRS,
    MAX_NESTING,
    MAX_UNFOLDED,
    TOO_DEEP,
    TOO_MANY,
    LimitError,
)

# The vocabularies whose domainIncludes and rangeIncludes list a property's usual classes.
_INCLUDES = ("http://schema.org/", "https://schema.org/", "http://purl.org/dc/dcam/")
_THESAURUS = "http://purl.org/iso25964/skos-thes#"


class Axioms(NamedTuple):
    """The axioms as rows of node numbers. Rows that are not between entities are dropped later."""

    edges: dict[Relation, Ints]
    existentials: Ints
    universals: Ints
    classes: Ints  # the nodes that are used as classes


def read_axioms(triples: Triples, is_blank: Bools, source: str) -> Axioms:
    """Read the edges and restrictions that the triples state, without any reasoning."""
    lists = _RdfLists(triples)
    intersections = lists.members(OWL + "intersectionOf")
    unions = lists.members(OWL + "unionOf", OWL + "disjointUnionOf")

    def with_parts(rows: Ints, parts: Ints) -> Ints:
        return _unfold(rows[~is_blank[rows[:, 0]]], parts, is_blank)

    equivalents = _with_chained(both_ways(triples.pairs(OWL + "equivalentClass")), is_blank)
    stated = _stack(triples.pairs(SUBCLASS_OF), intersections)
    supers = with_parts(_stack(stated, equivalents[is_blank[equivalents[:, 1]]]), intersections)
    expressions = supers[is_blank[supers[:, 1]]]
    covers = with_parts(_stack(unions, follow(expressions, unions)), unions)
    disjoint_classes = _stack(
        triples.pairs(OWL + "disjointWith", OWL + "complementOf"),
        follow(expressions, triples.pairs(OWL + "complementOf")),
        _group_pairs(lists.members(OWL + "disjointUnionOf"), source),
        _group_pairs(lists.members_of(OWL + "AllDisjointClasses"), source),
    )
    disjoint_properties = _stack(
        triples.pairs(OWL + "propertyDisjointWith"),
        _group_pairs(lists.members_of(OWL + "AllDisjointProperties"), source),
    )
    same = triples.pairs(OWL + "equivalentClass", OWL + "equivalentProperty", OWL + "sameAs")
    edges = {
        Relation.PARENT: _stack(supers, triples.pairs(SUBPROPERTY_OF), broader_pairs(triples)),
        Relation.EQUIVALENT: both_ways(same),
        Relation.DISJOINT: both_ways(_stack(disjoint_classes, disjoint_properties)),
        Relation.UNION_MEMBER: covers,
        Relation.INVERSE: both_ways(triples.pairs(OWL + "inverseOf")),
        Relation.TYPE: with_parts(triples.pairs(TYPE), intersections),
        Relation.RELATED: both_ways(triples.pairs(SKOS + "related")),
    }
    for whole, member in (
        (Relation.DOMAIN, Relation.DOMAIN_MEMBER),
        (Relation.RANGE, Relation.RANGE_MEMBER),
    ):
        edges[whole] = rows = with_parts(triples.pairs(RDFS + whole), intersections)
        listed = triples.pairs(*(f"{namespace}{whole}Includes" for namespace in _INCLUDES))
        edges[member] = with_parts(
            _stack(follow(rows[is_blank[rows[:, 1]]], unions), listed), unions
        )
    fillers = triples.pairs(OWL + "someValuesFrom", OWL + "allValuesFrom", OWL + "onClass")[:, 1]
    return Axioms(
        edges,
        existentials=_restrictions(triples, expressions, _existential_fillers(triples)),
        universals=_restrictions(triples, expressions, triples.pairs(OWL + "allValuesFrom")),
        classes=np.concatenate([stated, equivalents, unions, disjoint_classes, fillers], axis=None),
    )


def broader_pairs(triples: Triples) -> Ints:
    """Return (concept, broader concept) rows, from SKOS, its sub-properties and ISO 25964."""

    def stated(name: str) -> Ints:
        kinds = (_THESAURUS + name + kind for kind in ("Generic", "Partitive", "Instantial"))
        return triples.pairs(*triples.under(SUBPROPERTY_OF, SKOS + name, *kinds))

    return _stack(stated("broader"), stated("narrower")[:, ::-1])


def different_pairs(triples: Triples, source: str) -> Ints:
    """Return, in both directions, the pairs of individuals that are stated to be different."""
    rows = both_ways(triples.pairs(OWL + "differentFrom"))
    if len(triples.instances(OWL + "AllDifferent")):
        lists = _RdfLists(triples)
        groups = [lists.members_of(OWL + "AllDifferent"), lists.members(OWL + "distinctMembers")]
        rows = _stack(rows, _group_pairs(_stack(*groups), source))
    return rows[rows[:, 0] != rows[:, 1]]


def both_ways(rows: Ints) -> Ints:
    return _stack(rows, rows[:, ::-1])


def _stack(*parts: Ints) -> Ints:
    return np.concatenate(parts)


def matches(keys: Ints, table_keys: Ints) -> tuple[Ints, Ints]:
    """Return the positions (i, j) of every pair with `keys[i] == table_keys[j]`."""
    order = np.argsort(table_keys, kind="stable") if len(keys) else keys
    starts = np.searchsorted(table_keys[order], keys)
    lengths = np.searchsorted(table_keys[order], keys, side="right") - starts
    if lengths.sum() > max(MAX_UNFOLDED, len(keys), len(table_keys)):
        raise LimitError(TOO_MANY)
    which, places = expand_ranges(starts, lengths)
    return which, order[places]


def follow(first: Ints, second: Ints) -> Ints:
    """Compose two relations: return (a, c) for each (a, b) in `first` and (b, c) in `second`."""
    left, right = matches(first[:, 1], second[:, 0])
    return np.column_stack([first[left, 0], second[right, 1]])


def _unfold(rows: Ints, parts: Ints, is_blank: Bools) -> Ints:
    """Add (a, part) for each row (a, anonymous expression), and so on for nested expressions."""
    found = [rows]
    for _ in range(MAX_NESTING):
        rows = follow(rows[is_blank[rows[:, 1]]], parts)
        if not len(rows):
            return np.concatenate(found)
        rows = np.column_stack(distinct_pairs(*rows.T))
        found.append(rows)
        if sum(map(len, found[1:])) > MAX_UNFOLDED:
            raise LimitError(TOO_MANY)
    raise LimitError(TOO_DEEP)


def _with_chained(equivalents: Ints, is_blank: Bools) -> Ints:
    """Add (class, expression) rows for the anonymous expressions that are chained to a class's.

    RDF writes `EquivalentClasses(A X Y)` as A ≡ X and X ≡ Y, so Y is not stated of A itself.
    """
    steps = equivalents[is_blank[equivalents].all(axis=1)]
    rows = equivalents[~is_blank[equivalents[:, 0]]]
    rows, known = rows[is_among(rows[:, 1], steps[:, 0])], 0
    for _ in range(MAX_NESTING):
        rows = np.column_stack(distinct_pairs(*_stack(rows, follow(rows, steps)).T))
        if len(rows) == known:
            return _stack(equivalents, rows)
        known = len(rows)
    raise LimitError(TOO_DEEP)


def _restrictions(triples: Triples, expressions: Ints, fillers: Ints) -> Ints:
    """Join (class, restriction) and (restriction, filler) rows into (class, property, filler)."""
    properties = triples.pairs(OWL + "onProperty")
    stated, filler = matches(expressions[:, 1], fillers[:, 0])
    kept, on = matches(fillers[filler, 0], properties[:, 0])
    return np.column_stack(
        [expressions[stated[kept], 0], properties[on, 1], fillers[filler[kept], 1]]
    )


def _existential_fillers(triples: Triples) -> Ints:
    """Return (restriction, filler) for the restrictions that require a value.

    The filler is owl:Thing where any value will do.
    """

    def at_least_one(*cardinalities: str) -> Ints:
        owner, text, _ = triples.texts(*(OWL + name for name in cardinalities))
        return owner[np.array([bool(bound.strip("+0 \n")) for bound in text], dtype=bool)]

    qualified = triples.pairs(OWL + "onClass", OWL + "onDataRange")
    positive = at_least_one("qualifiedCardinality", "minQualifiedCardinality")
    with_literal = triples.texts(OWL + "hasValue").owner
    open_ended = _stack(at_least_one("cardinality", "minCardinality"), with_literal)
    rows = _stack(
        triples.pairs(OWL + "someValuesFrom", OWL + "hasValue"),
        qualified[is_among(qualified[:, 0], positive)],
        np.column_stack([open_ended, np.full_like(open_ended, triples.numbers[THING])]),
    )
    rows[rows[:, 1] == triples.numbers.get(RDFS + "Literal", -1), 1] = triples.numbers[THING]
    return rows


def _group_pairs(members: Ints, source: str) -> Ints:
    """Turn (group, member) rows into all pairs within each group, up to MAX_DISJOINT_PAIRS."""
    sizes = np.bincount(members[:, 0])
    smallest_first = np.argsort(sizes, kind="stable")
    kept = smallest_first[np.cumsum(sizes[smallest_first] ** 2) <= 2 * MAX_DISJOINT_PAIRS]
    fits = is_among(members[:, 0], kept)
    if not fits.all():
        warn(f"{source}: left out the disjointness of a group of {sizes.max():,} entities")
    return follow(members[fits, ::-1], members[fits])


class _RdfLists:
    """The members of a graph's RDF collections."""

    def __init__(self, triples: Triples) -> None:
        self._triples = triples
        rest = dict(triples.pairs(RDF + "rest").tolist())
        firsts = triples.pairs(RDF + "first")
        cells: list[int] = []
        for head in sorted(set(firsts[:, 0].tolist()) - set(rest.values())):
            cell: int | None = head
            while cell is not None:
                cells += head, cell
                cell = rest.pop(cell, None)  # popped, so that a list that loops still ends
        self._items = follow(np.reshape(cells, (-1, 2)), firsts) if cells else NO_PAIRS

    def members(self, *predicates: str) -> Ints:
        """Return (subject, item) rows for the lists that are objects of the predicates."""
        return follow(self._triples.pairs(*predicates), self._items)

    def members_of(self, axiom_type: str) -> Ints:
        """Return (axiom, item) rows for the `owl:members` of the axioms of one type."""
        rows = self.members(OWL + "members")
        return rows[is_among(rows[:, 0], self._triples.instances(axiom_type))]
