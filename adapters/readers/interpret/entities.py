"""A node's kind of entity is taken from its declaration, or else from the way it is used."""

import numpy as np

from ontorank.adapters.iris.vocabulary import (
    OWL,
    RDF,
    RDFS,
    SKOS,
    SKOS_XL,
    STANDARD_ANNOTATIONS,
    SUBCLASS_OF,
    SUBPROPERTY_OF,
    XSD,
)
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, distinct
from ontorank.adapters.ontology import Kind, Relation
from ontorank.adapters.readers.interpret.axioms import Axioms, both_ways, broader_pairs
from ontorank.adapters.readers.interpret.triples import Triples, is_among

_OBJECT_TRAITS = ("Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive")
_DECLARATIONS = {
    Kind.CLASS: (OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass"),
    Kind.OBJECT_PROPERTY: tuple(f"{OWL}{name}Property" for name in ("Object", *_OBJECT_TRAITS)),
    Kind.DATA_PROPERTY: (OWL + "DatatypeProperty",),
    Kind.ANNOTATION_PROPERTY: (OWL + "AnnotationProperty",),
    Kind.INDIVIDUAL: (OWL + "NamedIndividual", OWL + "Thing"),
    Kind.DATATYPE: (RDFS + "Datatype",),
}
_ANY_PROPERTY = (RDF + "Property", OWL + "FunctionalProperty", OWL + "InverseFunctionalProperty")
_PROPERTY = int(Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY | Kind.ANNOTATION_PROPERTY)
_DATATYPES = (XSD, RDFS + "Literal", RDF + "PlainLiteral", RDF + "XMLLiteral", RDF + "langString")
_CONTAINERS = (
    OWL + "Ontology",
    OWL + "Axiom",
    SKOS + "ConceptScheme",
    SKOS + "Collection",
    SKOS + "OrderedCollection",
    SKOS_XL + "Label",
)


def entity_kinds(triples: Triples, axioms: Axioms, nodes: Strings, is_own: Bools) -> Ints:
    """Return the `Kind` flags of each node, which are 0 for a node that is not an entity.

    `is_own` marks the nodes that are neither blank nor standard vocabulary.
    """
    kinds = np.zeros(len(nodes), dtype=np.uint8)
    for kind, classes in _DECLARATIONS.items():
        kinds[triples.instances(*classes)] |= int(kind)
    kinds[_concepts(triples)] |= int(Kind.CONCEPT)

    edges = axioms.edges
    ranges = np.concatenate([edges[Relation.RANGE], edges[Relation.RANGE_MEMBER]])
    values = [ranges[:, 1], axioms.existentials[:, 2], axioms.universals[:, 2]]
    standard = distinct(np.concatenate([found[~is_own[found]] for found in values]))
    datatypes = [node for node in standard if nodes[node].startswith(_DATATYPES)]
    kinds[~is_own] = 0
    kinds[datatypes] = Kind.DATATYPE

    _add_undeclared_properties(triples, axioms, kinds, ranges)
    types = edges[Relation.TYPE]
    types = types[is_own[types[:, 1]]]
    bounds = np.concatenate([ranges, edges[Relation.DOMAIN], edges[Relation.DOMAIN_MEMBER]])
    used = np.concatenate([axioms.classes, bounds[:, 1], types[:, 1]])
    kinds[used[kinds[used] & (_PROPERTY | int(Kind.DATATYPE)) == 0]] |= int(Kind.CLASS)

    relations = [p for p in triples.links if kinds[triples.numbers[p]] & int(Kind.OBJECT_PROPERTY)]
    things = [types[:, 0], triples.pairs(*relations), triples.pairs(OWL + "hasValue")[:, 1]]
    _assume(kinds, np.concatenate(things, axis=None), Kind.INDIVIDUAL)
    # To OWL, concepts and their containers are individuals too.
    kinds[kinds & int(Kind.CONCEPT) != 0] &= ~np.uint8(Kind.INDIVIDUAL)
    kinds[triples.instances(*_CONTAINERS)] &= ~np.uint8(Kind.INDIVIDUAL)

    is_individual = kinds & int(Kind.INDIVIDUAL) != 0
    for predicate in triples.links:
        node = triples.numbers[predicate]
        if is_own[node] and is_individual[triples.pairs(predicate)].all(axis=1).any():
            _assume(kinds, np.array([node]), Kind.OBJECT_PROPERTY)

    # Only some syntaxes declare the standard annotation properties that they use.
    for node in np.flatnonzero(kinds == Kind.ANNOTATION_PROPERTY).tolist():
        if nodes[node].startswith(STANDARD_ANNOTATIONS):
            kinds[node] = 0
    kinds[~is_own] = 0
    kinds[datatypes] = Kind.DATATYPE
    return kinds


def properties_of_stated_kind(triples: Triples) -> Ints:
    """Return the nodes that are declared as object, data or annotation properties."""
    declarations = (iris for kind, iris in _DECLARATIONS.items() if kind & _PROPERTY)
    return triples.instances(*(iri for iris in declarations for iri in iris))


def _concepts(triples: Triples) -> Ints:
    classes = triples.under(SUBCLASS_OF, SKOS + "Concept")
    related = broader_pairs(triples)
    tops = [triples.pairs(SKOS + "topConceptOf")[:, 0], triples.pairs(SKOS + "hasTopConcept")[:, 1]]
    return np.concatenate([triples.instances(*classes), related, *tops], axis=None)


def _add_undeclared_properties(triples: Triples, axioms: Axioms, kinds: Ints, ranges: Ints) -> None:
    """Give each undeclared property the kind of its related properties, or else of its values."""
    related = both_ways(triples.pairs(SUBPROPERTY_OF, OWL + "equivalentProperty"))
    unknown = related[kinds[related[:, 0]] & _PROPERTY == 0]
    np.bitwise_or.at(kinds, unknown[:, 0], kinds[unknown[:, 1]] & _PROPERTY)

    valued = np.concatenate([ranges, axioms.existentials[:, 1:], axioms.universals[:, 1:]])
    _assume(kinds, valued[kinds[valued[:, 1]] == Kind.DATATYPE, 0], Kind.DATA_PROPERTY)
    uses = [
        triples.instances(*_ANY_PROPERTY),
        triples.pairs(OWL + "onProperty")[:, 1],
        triples.pairs(RDFS + "domain", RDFS + "range")[:, 0],
        triples.pairs(OWL + "inverseOf"),
        related,
    ]
    used = np.concatenate(uses, axis=None)
    with_literals = is_among(used, triples.number(list(triples.literals)))
    _assume(kinds, used[with_literals], Kind.DATA_PROPERTY)
    _assume(kinds, used, Kind.OBJECT_PROPERTY)


def _assume(kinds: Ints, nodes: Ints, kind: Kind) -> None:
    """Give the kind to those of the nodes that have none yet."""
    kinds[nodes[kinds[nodes] == 0]] = kind
