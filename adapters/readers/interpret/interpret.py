"""Triples become an `Ontology` here. Every source comes this way, so all are read alike."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import (
    BLANK,
    LABEL,
    LANGUAGES,
    OBSOLESCENCE_REASON,
    OWL,
    RDFS,
    TERMS_MERGED,
    THING,
    TYPE,
)
from ontorank.adapters.numeric.arrays import Bools, Ints, Strings, pair_keys, strings
from ontorank.adapters.ontology import Kind, Ontology, Relation
from ontorank.adapters.readers.interpret.axioms import read_axioms
from ontorank.adapters.readers.interpret.deprecation import deprecated_nodes, replacements
from ontorank.adapters.readers.interpret.entities import entity_kinds, properties_of_stated_kind
from ontorank.adapters.readers.interpret.own_triples import drop_own_triples
from ontorank.adapters.readers.interpret.statements import read_matches, read_values
from ontorank.adapters.readers.interpret.texts import read_annotations
from ontorank.adapters.readers.interpret.triples import Triples, is_among
from ontorank.adapters.readers.syntaxes.limits import LimitError


class NoEntitiesError(InputError):
    """An input is valid, but describes no entities."""


def interpret(
    triples: Triples,
    source: str,
    syntax: str,
    imported: Sequence[Triples] = (),
    labels_only: bool = False,
) -> Ontology:
    """Build the ontology that the triples and their imports describe. The triples are modified."""
    names, imports, version = triples.ontology_names(), triples.imports(), triples.version()
    for document in (triples, *imported):
        drop_own_triples(document)
    foreign = _merge(triples, imported)
    triples.number([THING, *triples.links, *triples.literals])
    nodes = strings(list(triples.numbers))
    is_blank = _start_with(nodes, BLANK)
    is_own = ~_start_with(nodes, (BLANK, *LANGUAGES))

    try:
        axioms = read_axioms(triples, is_blank, source)
    except LimitError as error:
        raise InputError(source, str(error)) from None
    kinds = entity_kinds(triples, axioms, nodes, is_own)
    # OWL gives each of OBO's former identifiers an empty class. Here it is an `alt_id` alone.
    reasons = triples.pairs(OBSOLESCENCE_REASON)
    merged = reasons[reasons[:, 1] == triples.numbers.get(TERMS_MERGED, -1), 0]
    kinds[merged[~is_among(merged, triples.texts(LABEL).owner)]] = 0

    members = np.flatnonzero(kinds)
    if not len(members):
        raise NoEntitiesError(source, "holds no classes, properties, individuals or concepts")
    # owl:Thing is kept, with no kind and no edges, as the filler of restrictions that name none.
    thing = triples.numbers[THING]
    existentials = axioms.existentials[(kinds[axioms.existentials[:, :2]] != 0).all(axis=1)]
    existentials[kinds[existentials[:, 2]] == 0, 2] = thing
    members = np.append(members, [thing]) if thing in existentials[:, 2] else members
    members = members[sorted(range(len(members)), key=nodes[members].tolist().__getitem__)]
    entity_of = np.full(len(nodes), -1, dtype=np.int32)
    entity_of[members] = np.arange(len(members))
    existentials = _distinct(entity_of[existentials])
    entity_of[thing] = -1

    is_individual = kinds == Kind.INDIVIDUAL
    replaced = replacements(triples, is_individual)
    deprecated = np.append(deprecated_nodes(triples, nodes, is_individual), replaced[:, 0])
    is_property = kinds[members] & int(Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY) != 0
    iris = nodes[members]
    edges = {**axioms.edges, Relation.REPLACED_BY: replaced}
    return Ontology(
        iris=iris,
        kinds=kinds[members],
        deprecated=is_among(members, deprecated),
        imported=is_among(members, foreign),
        plain_property=is_property & ~is_among(members, properties_of_stated_kind(triples)),
        **read_annotations(triples, nodes, entity_of, iris, labels_only),
        values=read_values(triples, nodes, entity_of, is_individual & (not labels_only)),
        matches=read_matches(triples, nodes, entity_of, source),
        edges={
            relation: _distinct(entity_of[rows[rows[:, 0] != rows[:, 1]]])
            for relation, rows in edges.items()
        },
        existentials=existentials,
        universals=_distinct(entity_of[axioms.universals]),
        assertions=_distinct(entity_of[_assertions(triples, kinds)]),
        iri=names[0] if names else "",
        source=source,
        syntax=syntax,
        imports=tuple(imports),
        prefixes=triples.prefixes,
        version=version,
    )


def _merge(triples: Triples, imported: Sequence[Triples]) -> Ints:
    """Add the imports' triples, and return the nodes that only the imports describe.

    Protégé declares again each imported entity that a file uses, so a bare declaration does not
    count as a description.
    """
    if not imported:
        return np.empty(0, dtype=np.int32)
    own_count = len(triples.numbers)
    types = triples.pairs(TYPE)
    is_declaration = _start_with(strings(list(triples.numbers))[types[:, 1]], (OWL, RDFS))
    described = [
        types[~is_declaration, 0],
        triples.pairs(*(triples.links.keys() - {TYPE}))[:, 0],
        triples.texts(*triples.literals).owner,
    ]
    declared = [triples.add(other)[other.pairs(*other.links)[:, 0]] for other in imported]
    brought = np.concatenate([np.arange(own_count, len(triples.numbers)), *declared])
    return brought[~is_among(brought, np.concatenate(described))]


def _start_with(nodes: Strings, start: str | tuple[str, ...]) -> Bools:
    return np.fromiter(map(str.startswith, nodes, repeat(start)), bool, len(nodes))


def _distinct(rows: Ints) -> Ints:
    """Sort the rows, and drop repeats and those with a node that is not an entity (-1)."""
    rows = rows[(rows >= 0).all(axis=1)]
    keys = pair_keys(rows[:, 0], rows[:, 1])
    rows = rows[np.argsort(keys) if rows.shape[1] == 2 else np.lexsort((rows[:, 2], keys))]
    is_new = np.ones(len(rows), dtype=bool)
    is_new[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    return rows[is_new]


def _assertions(triples: Triples, kinds: Ints) -> Ints:
    """Return the (subject, object property, object) rows between individuals or concepts."""
    rows = [np.empty((0, 3), dtype=np.int32)]
    for predicate in triples.links:
        node = triples.numbers[predicate]
        if kinds[node] & int(Kind.OBJECT_PROPERTY):
            pairs = triples.pairs(predicate)
            between = (kinds[pairs] & int(Kind.INDIVIDUAL | Kind.CONCEPT)).all(axis=1)
            rows.append(np.insert(pairs[between], 1, node, axis=1))
    return np.concatenate(rows)
