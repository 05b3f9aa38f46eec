"""Writing links into graphs that live in this process: rdflib's, and owlready2's."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from rdflib import BNode, Graph, Literal, URIRef

from ontorank.adapters.errors import OutputError
from ontorank.adapters.iris import link_vocabulary as terms
from ontorank.adapters.links import LinkCounts
from ontorank.adapters.writers import triples as rdf
from ontorank.adapters.writers.ownership import plan_change
from ontorank.adapters.writers.triples import LinkTriples

_WORLD_ONTOLOGY = f"{terms.OWN}links#"


def write_rdflib(triples: LinkTriples, graph: Graph) -> LinkCounts:
    """Write into a graph, or into the default graph of a dataset."""
    default = getattr(graph, "default_graph", None)
    default = getattr(graph, "default_context", graph) if default is None else default
    return _apply(triples, graph, default)


def write_owlready2(triples: LinkTriples, target: Any) -> LinkCounts:
    """Write into an ontology, or into one of our own in a world. The caller saves it."""
    try:
        ontology = target.get_ontology(_WORLD_ONTOLOGY) if target.world is target else target
        world = ontology.world.as_rdflib_graph()
        with ontology:
            counts = _apply(triples, world, world.get_context(ontology))
    except sqlite3.OperationalError as error:  # read-only, locked or full
        raise OutputError(f"owlready2's store: {error}") from None
    for name, _, _ in triples.declarations:
        ontology.world.get(name[1:-1])  # only a loaded property works as an attribute
    return counts


def _apply(triples: LinkTriples, seen: Graph, changed: Graph) -> LinkCounts:
    """Plan the change against all of `seen`, and carry it out in `changed`, a part of it."""
    found = _relevant(seen, triples)
    existing = {(_spelled(s), _spelled(p), _spelled(o)): (s, p, o) for s, p, o in found}
    change = plan_change(triples, existing)
    for triple in rdf.flattened(change.remove):
        changed.remove(existing[triple])
    added = list(rdf.flattened(change.add))
    nodes = {term: _node(term) for term in {term for triple in added for term in triple}}
    for subject, predicate, object_ in added:
        changed.add((nodes[subject], nodes[predicate], nodes[object_]))
    return change.counts


def _relevant(graph: Graph, triples: LinkTriples) -> Iterator[Any]:
    """Find the triples that bear on the change, through the graph's indexes."""
    yield from graph.triples((None, _node(rdf.IMPORTS), None))
    for name, _, _ in triples.declarations:
        yield from graph.triples((_node(name), _node(rdf.TYPE), None))
    for predicate in map(URIRef, terms.PREDICATE_OF):
        yield from graph.triples((None, predicate, None))
        for role in _node(rdf.PROPERTY), URIRef(terms.RDF + "predicate"):
            for node, _, _ in graph.triples((None, role, predicate)):
                yield from graph.triples((node, None, None))
                yield from graph.triples((None, None, node))


def _spelled(node: Any) -> str:
    """Spell an rdflib node as N-Triples does, but without a literal's datatype or language."""
    if isinstance(node, Literal):
        return rdf.literal(str(node))
    return f"_:{node}" if isinstance(node, BNode) else f"<{node}>"


def _node(term: str) -> URIRef | Literal:
    if term[0] == "<":
        return URIRef(term[1:-1])
    datatype = terms.XSD + "double" if term.endswith(rdf.DOUBLE) else None
    return Literal(rdf.text_of(term), datatype=datatype)
